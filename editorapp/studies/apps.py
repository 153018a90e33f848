from django.apps import AppConfig


class StudiesConfig(AppConfig):
    name = "editorapp.studies"

    def ready(self) -> None:
        from editorapp.articles.intake import articles_changed
        from editorapp.studies.running.exposure import note_urgent

        articles_changed.connect(note_urgent)
