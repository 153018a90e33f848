from django.apps import AppConfig


class DeskConfig(AppConfig):
    name = "editorapp.desk"

    def ready(self) -> None:
        from editorapp.articles.intake import articles_changed
        from editorapp.desk.publishing import take_note

        articles_changed.connect(take_note)
