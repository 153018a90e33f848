"""Keeping articles unseen for a study, and knowing who has seen which."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article, Revision
from editorapp.core.refusal import RefusalError
from editorapp.desk import queue
from editorapp.desk.models import ArticleView, Claim, Reservation


@transaction.atomic
def reserve(article_ids: Collection[int]) -> None:
    lock_articles(pk__in=article_ids)
    Reservation.objects.bulk_create(Reservation(article_id=pk) for pk in article_ids)
    queue.refresh(article_ids)


@transaction.atomic
def release(article_ids: Collection[int]) -> None:
    lock_articles(pk__in=article_ids)
    Reservation.objects.filter(article__in=article_ids).delete()
    queue.refresh(article_ids)


def lift_urgent(articles: Sequence[Article], **_: Any) -> None:
    """News comes before a study."""
    urgent = Reservation.objects.filter(article__in=articles, article__is_urgent=True)
    if lifted := list(urgent.filter(is_lifted=False).values_list("article", flat=True)):
        urgent.update(is_lifted=True)
        queue.refresh(lifted)


def is_reserved(article_id: int) -> bool:
    return Reservation.objects.filter(article=article_id, is_lifted=False).exists()


def refuse_reserved(article_id: int) -> None:
    if is_reserved(article_id):
        raise RefusalError(
            _("That article is set aside for a study. A researcher can give it back.")
        )


def seen_by(users: QuerySet[User]) -> QuerySet[Revision]:
    """Every text of the articles that any of them has opened."""
    seen = Q(article__in=Claim.objects.filter(editor__in=users).values("article"))
    seen |= Q(article__in=ArticleView.objects.filter(user__in=users).values("article"))
    return Revision.objects.filter(seen)


def record_views(user: User, article_ids: Iterable[int]) -> None:
    # Reading first spares most page views a write.
    wanted = set(article_ids)
    known = ArticleView.objects.filter(user=user, article__in=wanted).values_list(
        "article", flat=True
    )
    views = [ArticleView(user=user, article_id=pk) for pk in wanted - set(known)]
    ArticleView.objects.bulk_create(views, ignore_conflicts=True)
