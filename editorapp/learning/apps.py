from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "editorapp.learning"

    def ready(self) -> None:
        from editorapp.drafting.bases import base_loaded
        from editorapp.learning.redrafting import redraft_after_stand_in

        base_loaded.connect(redraft_after_stand_in)
