from django.apps import AppConfig


class DeliveryConfig(AppConfig):
    name = "editorapp.delivery"

    def ready(self) -> None:
        from editorapp.delivery.webhooks.outbox import record_change
        from editorapp.desk.publishing import summaries_changed

        summaries_changed.connect(record_change)
