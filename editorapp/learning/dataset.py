"""What a run learns from, and what is held out to check it."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q, QuerySet
from django.db.models.functions import Substr

from editorapp.articles.models import Revision, held_back
from editorapp.desk.models import HelpUse, Purpose, Reservation, Summary
from editorapp.drafting.models import Draft, ModelVersion
from editorapp.drafting.versions import slots_of
from editorapp.learning.models import Archive, ArchivedArticle
from editorapp.studies.models import Study, Trial
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.evaluation.cases import Case
from summarizer.evaluation.gate import MAX_ARTICLES
from summarizer.models.fingerprints import OPENING, fingerprint
from summarizer.text.form import Form
from summarizer.text.language import Language

MAX_TRAINED = 4000
"""Articles in one run, which bounds its time and memory."""
_HOLD_OUT_ONE_IN = 5


@dataclass
class Dataset:
    training: list[Case] = field(default_factory=list)
    held_out: list[Case] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """Summaries under `withdrawn` and `stale`; articles under the other reasons."""

    @property
    def counts(self) -> dict[str, int]:
        return {
            "trained": len(self.training),
            "held_out": len(self.held_out),
            "unchanged": sum(case.is_machine_text for case in self.held_out),
            **{reason: count for reason, count in self.left_out.items() if count > 0},
        }


def is_held_out(key: str) -> bool:
    """Tell whether a fingerprint is held out. So a story is on the same side under any id."""
    return int(key, 16) % _HOLD_OUT_ONE_IN == 0


def usable_summaries(version: ModelVersion) -> QuerySet[Summary]:
    return _published(version).filter(withdrawn_at=None, stale_at=None).exclude(in_a_study())


def archives_for(version: ModelVersion) -> QuerySet[Archive]:
    """Return the archives that a model learns from. They hold only Japanese."""
    archives = Archive.objects.exclude(added_at=None)
    return archives if version.language == Language.JAPANESE else archives.none()


def build_dataset(version: ModelVersion, until: datetime, seed: int) -> Dataset:
    """Return the newest work in a model's slots, and a sample of the archives in the room left."""
    dataset = Dataset()
    published = _published(version).filter(published_at__lte=until)
    live = published.filter(withdrawn_at=None)
    dataset.left_out.update(
        withdrawn=published.exclude(withdrawn_at=None).count(),
        stale=live.exclude(stale_at=None).count(),
        study=live.filter(in_a_study(), stale_at=None).values("article").distinct().count(),
    )
    summaries = usable_summaries(version).filter(published_at__lte=until)
    studied = {key for _, key in _fingerprints(Revision.objects.filter(in_a_study()))}
    training, held_out, known = _split_desk(summaries, studied, dataset.left_out)
    dataset.training += _desk_cases(summaries.filter(article__in=training))
    dataset.held_out += _desk_cases(summaries.filter(article__in=held_out))

    rows = ArchivedArticle.objects.filter(
        archive__in=archives_for(version).filter(added_at__lte=until)
    )
    latest = dict(rows.order_by("pk").values_list("fingerprint", "pk"))
    dataset.left_out["study"] += len(studied & latest.keys())
    dataset.left_out["repeated"] += rows.count() - len(latest.keys() - (known - studied))
    fresh = sorted(latest.keys() - known - studied)
    random.Random(seed).shuffle(fresh)

    # A default must be ready for any slot, and for the API. An assigned model has only its own.
    forms = set(Form) if version.is_current else {Form(slot.form) for slot in slots_of(version)}

    def take(row_ids: list[int], room: int) -> list[Case]:
        dataset.left_out["no_room"] += len(row_ids[room:])
        cases = archive_cases(rows.filter(pk__in=row_ids[:room]).order_by("pk"))
        return [case for case in cases if case.constraints.form in forms]

    for_training = [latest[key] for key in fresh if not is_held_out(key)]
    for_checking = [latest[key] for key in fresh if is_held_out(key)]
    dataset.training += take(for_training, MAX_TRAINED - len(training))
    dataset.held_out += take(for_checking, MAX_ARTICLES - len(held_out))
    return dataset


def _published(version: ModelVersion) -> QuerySet[Summary]:
    found = Summary.objects.filter(is_current=True, edit__purpose=Purpose.DAILY)
    found = found.filter(edit__claim__revision__language=version.language).exclude(held_back())
    return found.filter(slot__in=slots_of(version))


def in_a_study() -> Q:
    """Match rows whose `article` is in a study, even a planned one, which would else lose it."""
    planned = Study.objects.filter(state=Study.State.PLANNING, candidates__isnull=False)
    return (
        Q(article__in=Trial.objects.values("revision__article"))
        | Q(article__in=planned.values("candidates__article"))
        | Q(article__in=Reservation.objects.values("article"))
    )


def _fingerprints(revisions: QuerySet[Revision]) -> Iterable[tuple[int, str]]:
    """Yield each revision's article and fingerprint, oldest first."""
    rows = revisions.order_by("pk").values_list("article", Substr("body", 1, OPENING))
    return ((article, fingerprint(body)) for article, body in rows.iterator())


def _split_desk(
    summaries: QuerySet[Summary], studied: set[str], left_out: Counter[str]
) -> tuple[list[int], list[int], set[str]]:
    """Return the articles to train on, those to hold out, and all their texts' fingerprints.

    An article keeps the side of its first text. One that shares a later text with an article on
    the training side is not used for checking.
    """
    texts: dict[int, list[str]] = defaultdict(list)
    revisions = Revision.objects.filter(article__in=summaries.values("article"))
    for article, key in _fingerprints(revisions):
        texts[article].append(key)
    trained = {text for found in texts.values() if not is_held_out(found[0]) for text in found}
    training: list[int] = []
    held_out: list[int] = []
    for article, found in reversed(texts.items()):
        side = held_out if is_held_out(found[0]) else training
        if studied.intersection(found):
            left_out["study"] += 1
        elif side is held_out and trained.intersection(found):
            left_out["repeated"] += 1
        elif len(side) == (MAX_ARTICLES if side is held_out else MAX_TRAINED):
            left_out["no_room"] += 1
        else:
            side.append(article)
    return training, held_out, {text for found in texts.values() for text in found}


def _desk_cases(summaries: QuerySet[Summary]) -> list[Case]:
    articles = summaries.values("article")
    # Of any revision, since an unchanged draft is carried over when its story is updated.
    drafts = Draft.objects.filter(revision__article__in=articles)
    by_machine = set(drafts.values_list("revision__article", "text"))
    helped = HelpUse.objects.filter(edit__claim__article__in=articles)
    for article, answers in helped.values_list("edit__claim__article", "request__answers"):
        by_machine.update((article, answer) for answer in answers)
    found = summaries.select_related("slot", "edit__draft", "edit__claim__revision")
    return [
        Case(
            summary.edit.claim.revision.content,
            summary.slot.constraints,
            summary.text,
            began_as=summary.edit.draft.text if summary.edit.draft else "",
            is_machine_text=(summary.article_id, summary.text) in by_machine,
            language=Language(summary.slot.language),
        )
        for summary in found.defer("edit__claim__revision__search_text").order_by("-pk")
    ]


def archive_cases(rows: Iterable[ArchivedArticle]) -> list[Case]:
    return [
        Case(Article(row.title, row.body), DraftConstraints(limit, Form(form)), text)
        for row in rows
        for limit, form, text in row.summaries
    ]
