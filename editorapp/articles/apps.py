from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext

from summarizer.messages import Message


class ArticlesConfig(AppConfig):
    name = "editorapp.articles"

    def ready(self) -> None:
        from editorapp.articles import search_index

        Message.translate = gettext
        post_migrate.connect(search_index.note_missing, sender=self)
