from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class DeskConfig(AppConfig):
    name = "editorapp.desk"

    def ready(self) -> None:
        from editorapp.articles.intake import article_placed, articles_changed, revisions_added
        from editorapp.desk.claims import release_untouched
        from editorapp.desk.drafts_ahead import order_for_queue
        from editorapp.desk.house_style import house_style, house_words, similar_summaries
        from editorapp.desk.publishing import on_article_placed, on_articles_changed
        from editorapp.desk.queue import enqueue_new_articles
        from editorapp.desk.reservations import lift_if_urgent
        from editorapp.drafting.house_style import (
            examples_wanted,
            house_style_wanted,
            house_words_wanted,
        )
        from editorapp.drafting.slots import slot_activated

        revisions_added.connect(enqueue_new_articles)
        articles_changed.connect(lift_if_urgent)
        articles_changed.connect(on_articles_changed)
        article_placed.connect(on_article_placed)
        slot_activated.connect(order_for_queue)
        house_style_wanted.connect(house_style)
        house_words_wanted.connect(house_words)
        examples_wanted.connect(similar_summaries)
        user_logged_out.connect(release_untouched)
