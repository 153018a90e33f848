"""Keeping articles unseen for a study, and knowing who has seen which."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Article, Revision
from editorapp.desk import queue
from editorapp.desk.blinding import hidden_from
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


def lift_if_urgent(articles: Sequence[Article], **kwargs: Any) -> None:
    """Give reserved articles that have turned urgent back to the desk. News comes first."""
    urgent = Reservation.objects.filter(article__in=articles, article__is_urgent=True)
    if lifted := list(urgent.filter(is_lifted=False).values_list("article", flat=True)):
        urgent.update(is_lifted=True)
        queue.refresh(lifted)


def is_reserved(article_id: int) -> bool:
    return Reservation.objects.filter(article=article_id, is_lifted=False).exists()


def why_hidden(article_id: int, user: User) -> str:
    """Return why this person may not see the article, or "" if they may."""
    if Article.objects.filter(pk=article_id, erased_at__isnull=False).exists():
        return _("That article has been erased.")
    if is_reserved(article_id):
        return _("That article is set aside for a study. A researcher can give it back.")
    if article_id in hidden_from(user):
        return _("That article is kept from you until you have rated its texts under Studies.")
    return ""


def hidden_keys(user: User) -> set[str]:
    """Return the keys of all the articles that a study keeps from this person."""
    reserved = Reservation.objects.filter(is_lifted=False).values_list("article__key", flat=True)
    unrated = Article.objects.filter(pk__in=hidden_from(user)).values_list("key", flat=True)
    return {*reserved, *unrated}


def is_seen_by(users: QuerySet[User]) -> Q:
    """Return a condition on revisions: one of these users has opened the article."""
    claims = Claim.objects.filter(article=OuterRef("article"), editor__in=users)
    views = ArticleView.objects.filter(article=OuterRef("article"), user__in=users)
    return Q(Exists(claims)) | Q(Exists(views))


def revisions_seen_by(users: QuerySet[User]) -> QuerySet[Revision]:
    """Return every revision of the articles that any of these users has opened."""
    seen = Q(article__in=Claim.objects.filter(editor__in=users).values("article"))
    seen |= Q(article__in=ArticleView.objects.filter(user__in=users).values("article"))
    return Revision.objects.filter(seen)


def record_views(user: User, article_ids: Iterable[int]) -> None:
    # Reading first spares most page views a write.
    new_ids = set(article_ids)
    known = ArticleView.objects.filter(user=user, article__in=new_ids)
    new_ids -= set(known.values_list("article", flat=True))
    views = [ArticleView(user=user, article_id=pk) for pk in new_ids]
    ArticleView.objects.bulk_create(views, ignore_conflicts=True)
