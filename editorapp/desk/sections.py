"""The sections that an editor keeps to."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from editorapp.articles.models import Article
from editorapp.core.locks import lock_names
from editorapp.desk.models import ChosenSection, QueueEntry

_RECENT_ARTICLES = 5_000


def chosen_by(editor: User) -> list[str]:
    """Return the editor's sections. None means all."""
    chosen = ChosenSection.objects.filter(editor=editor).order_by("name")
    return list(chosen.values_list("name", flat=True))


def offered_to(editor: User) -> list[str]:
    """Return the sections of the latest articles, and those that the editor has chosen."""
    recent = Article.objects.order_by("-pk").values_list("section", flat=True)[:_RECENT_ARTICLES]
    return sorted({*recent, *chosen_by(editor)} - {""})


@transaction.atomic
def keep_to(editor: User, names: Collection[str]) -> None:
    lock_names([f"editor {editor.pk}"])
    ChosenSection.objects.filter(editor=editor).delete()
    ChosenSection.objects.bulk_create(ChosenSection(editor=editor, name=one) for one in set(names))


def entries_in(names: Collection[str]) -> Q:
    """Return a condition on queue entries, for an editor who keeps to these sections.

    What is pressing passes too, and so does a story with no section, which nobody could choose.
    """
    if not names:
        return Q()
    return Q(article__section__in=[*names, ""]) | Q(priority__gt=QueueEntry.Priority.ORDINARY)
