from django.apps import AppConfig


class DraftingConfig(AppConfig):
    name = "editorapp.drafting"

    def ready(self) -> None:
        from editorapp.articles.intake import receipt_finished, texts_added
        from editorapp.drafting.jobs import add_jobs, send_for_worker

        texts_added.connect(add_jobs)
        receipt_finished.connect(send_for_worker)
