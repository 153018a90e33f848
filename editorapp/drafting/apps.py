from django.apps import AppConfig


class DraftingConfig(AppConfig):
    name = "editorapp.drafting"

    def ready(self) -> None:
        from editorapp.articles.intake import import_finished, revisions_added
        from editorapp.drafting.orders import order_for_new, wake_drafter

        revisions_added.connect(order_for_new)
        import_finished.connect(wake_drafter)
