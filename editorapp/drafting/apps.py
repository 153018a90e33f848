from django.apps import AppConfig


class DraftingConfig(AppConfig):
    name = "editorapp.drafting"

    def ready(self) -> None:
        from editorapp.articles.intake import revisions_received
        from editorapp.drafting.jobs import request_drafts

        revisions_received.connect(request_drafts)
