"""An archive of 500 articles a day. The desk's own actions do one shift, and SQL repeats it.

Where newsrooms differ, it takes the costlier case: no done job has expired yet, and no retraining
has reached the gate.
"""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import cycle, islice
from typing import Any
from unittest.mock import patch

from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from benchmarks.load.archive.copies import repeat
from editorapp.articles import search_index
from editorapp.articles.incoming import Incoming, Notice, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Article, Dispatch, Revision, Status
from editorapp.desk import claims, publishing, queue
from editorapp.desk.models import (
    RATINGS,
    ArticleView,
    Claim,
    Dismissal,
    Edit,
    HelpUse,
    MeaningCheck,
    Summary,
)
from editorapp.drafting import jobs, versions
from editorapp.drafting.models import Draft, DraftJob, HelpRequest, ModelVersion
from editorapp.jobs.models import JobState
from tests.editorapp import work

_SHIFT_ARTICLES, _SHIFT_HOURS = 250, 12
_EDITORS = 8
_LATER_MODELS = 14
"""Each drafted for one of the last weeks. They more than fill the Models page."""
_REPEATED: tuple[type[Model], ...] = (
    Article,
    Dispatch,
    Revision,
    Draft,
    DraftJob,
    HelpRequest,
    Dismissal,
    ArticleView,
    Claim,
    Edit,
    HelpUse,
    MeaningCheck,
    Summary,
)


def fill(rows: Sequence[dict[str, Any]], articles: int) -> None:
    """Store about this many articles, up to now. The last 250 wait in the queue."""
    call_command("migrate", verbosity=0)
    if Article.objects.exists():
        raise SystemExit("error: this installation has articles. Give it a new one.")
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA synchronous=OFF")
        connection.cursor().execute("PRAGMA cache_size=-500000")
    versions.install_shipped_starter()
    shifts = max(1, articles // _SHIFT_ARTICLES - 1)
    stories = [
        Incoming(row["title"], f"{row['body']}（{number}）")  # A short file must not repeat a text.
        for number, row in enumerate(islice(cycle(rows), _SHIFT_ARTICLES))
    ]
    _work_one_shift(stories, timezone.now() - timedelta(hours=shifts * _SHIFT_HOURS))
    repeat(_REPEATED, shifts - 1, _SHIFT_HOURS)
    search_index.note_missing()
    while search_index.index_next_batch():
        pass
    DraftJob.objects.update(finished_at=timezone.now())
    _add_models()
    for number, story in enumerate(stories):
        # Its own opening makes it a text that nobody has seen, which a study may use.
        _arrive(Incoming(story.title, f"第{number}報。{story.body}", f"waiting-{number}"))
    if connection.vendor == "postgresql":  # As its autovacuum would have.
        connection.cursor().execute("VACUUM ANALYZE")


@transaction.atomic
def _work_one_shift(stories: Sequence[Incoming], start: datetime) -> None:
    editors = [User.objects.create_user(f"editor{number}") for number in range(_EDITORS)]
    chief = User.objects.create_superuser("chief")
    rng = random.Random(0)
    with patch.object(timezone, "datetime") as clock:
        for number, story in enumerate(stories):
            clock.now.return_value = start + timedelta(hours=_SHIFT_HOURS) * number / len(stories)
            key, editor = f"wire-{number}", rng.choice(editors)
            status = WireStatus(issued_at=timezone.now())
            revision = _arrive(Incoming(story.title, story.body, key, number % 50 == 1, status))
            if number % 50 == 2:
                claims.skip(claims.switch_to(editor, revision.article))
                queue.dismiss(revision, chief)
                continue
            _edit(editor, revision, rng)
            if number % 25 == 3:
                _edit(editor, _arrive(Incoming(story.title, f"{story.body}続報。", key)), rng)
            elif number == 4:
                publishing.withdraw(revision.article.summaries.all()[0], chief, "誤り")
            elif number == 5:
                receive([Notice(key, WireStatus(Status.CANCELLED))])
            elif number == 6:
                reason = "No well-formed draft fits in 17 characters."
                revision.jobs.filter(slot__limit=17).update(state=JobState.FAILED, error=reason)
    publishing.changes()


def _arrive(story: Incoming) -> Revision:
    """Store the story, with the start of its text as each draft."""
    receive([story])
    model_id = versions.current_version_id("ja")
    text = "".join(f"{story.title}。{story.body}".split())
    drafts = {
        job: Draft(
            revision=job.revision,
            slot=job.slot,
            model_version_id=model_id,
            text=text[: job.slot.limit - 1],
        )
        for job in jobs.claim_batch()
    }
    jobs.store_drafts(drafts)
    return Revision.objects.get(article__key=story.key, is_current=True)


def _edit(editor: User, revision: Revision, rng: random.Random) -> None:
    claim = claims.switch_to(editor, revision.article)
    edits = list(claim.edits.order_by("slot__limit"))
    for place, edit in enumerate(edits, 1):
        if rng.random() < 0.6:
            edit.text, edit.input_events = f"{edit.text[:-3]}と発表", rng.randint(3, 40)
        edit.slot_order = place
        edit.edit_seconds, edit.rating_seconds = rng.lognormvariate(3, 0.5), rng.uniform(1, 5)
        edit.save()
        MeaningCheck.objects.update_or_create(
            edit=edit, defaults={"revision": revision, "text": edit.text, "state": JobState.DONE}
        )
        if rng.random() < 0.1:
            asked = HelpRequest.objects.create(
                kind="alternatives", revision=revision, slot=edit.slot, state=JobState.DONE
            )
            HelpUse.objects.create(edit=edit, request=asked)
    work.submit(claim, {edit.pk: edit.text for edit in edits})
    work.rate(claim, {edit: {name: rng.randint(2, 5) for name in RATINGS} for edit in edits})


def _add_models() -> None:
    """Give the last weeks' drafts to other models. The starter is in use, since it can draft."""
    starter = ModelVersion.objects.get()
    for week in range(_LATER_MODELS, 0, -1):
        first = timezone.now() - timedelta(weeks=week)
        name = f"{first:%Y-%m-%d}"
        model = ModelVersion.objects.create(
            name=name, checksum=name, language="ja", weights=starter.weights, served_at=first
        )
        drafts = Draft.objects.filter(created_at__range=(first, first + timedelta(weeks=1)))
        drafts.update(model_version=model)
