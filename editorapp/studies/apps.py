from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "editorapp.studies"

    def ready(self) -> None:
        from editorapp.articles.intake import articles_changed
        from editorapp.studies.running.exposure import mark_urgent_as_exposed

        articles_changed.connect(mark_urgent_as_exposed)
