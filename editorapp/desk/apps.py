from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class DeskConfig(AppConfig):
    name = "editorapp.desk"

    def ready(self) -> None:
        from editorapp.articles.intake import articles_changed, texts_added
        from editorapp.articles.pacing import asking_for_room
        from editorapp.desk.claims import is_crowded, release_untouched
        from editorapp.desk.publishing import take_note
        from editorapp.desk.queue import add_new
        from editorapp.desk.reservations import lift_urgent

        texts_added.connect(add_new)
        articles_changed.connect(lift_urgent)
        articles_changed.connect(take_note)
        asking_for_room.connect(is_crowded)
        user_logged_out.connect(release_untouched)
