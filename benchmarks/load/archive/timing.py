"""Timing the pages, the periodic jobs and the largest inputs, all in this process."""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from statistics import median

from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client, override_settings

from benchmarks.load.archive.addresses import addresses
from editorapp.api import tokens as api_tokens
from editorapp.articles.models import MAX_BODY_LENGTH, Article, Revision
from editorapp.desk import checking, claims, differences, verified_drafts
from editorapp.desk import tokens as feed_tokens
from editorapp.desk.models import Preferences
from editorapp.drafting import jobs
from editorapp.drafting.models import ModelVersion, Slot
from editorapp.drafting.slots import save_slot
from editorapp.jobs.recovery import recover_jobs
from editorapp.learning import runs
from editorapp.learning.models import Run
from editorapp.studies.planning.paper import create_replication
from editorapp.workers import tasks
from summarizer.verifier.adapter import SHIPPED

Work = tuple[str, Callable[[], object]]
_ROUNDS = 3
_GOAL_MS = 500
_STREAMED_PIECES = 1000
"""A download of every edit grows with the archive, so only its start is timed: a day's rows."""
_WORD_LIST_LINES = 10_000


@override_settings(ALLOWED_HOSTS=["testserver"], TANZAKU_VERIFIER=SHIPPED)
@transaction.atomic
def report(match: str) -> None:
    """Print the median times of all whose name has `match`, and leave the database as it was."""
    print(f"{Article.objects.count():,} articles\n      ms  CPU ms")
    admin = User.objects.get(username="chief")
    slow = []
    for source in (_pages(admin), _jobs(), _large_inputs()):
        for name, action in source:
            if match not in name:
                continue
            wall, cpu = map(median, zip(*(_time(action) for _ in range(_ROUNDS)), strict=True))
            print(f"{wall:8.0f}{cpu:8.0f}  {name}", flush=True)
            if wall > _GOAL_MS:
                slow.append(name)
    print(f"Over {_GOAL_MS} ms: {', '.join(slow) or 'none'}")
    transaction.set_rollback(True)


@transaction.atomic
def _time(action: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    action()
    transaction.set_rollback(True)
    return (time.perf_counter() - wall) * 1000, (time.process_time() - cpu) * 1000


def _pages(admin: User) -> Iterator[Work]:
    browser, editors_browser = Client(), Client()
    browser.force_login(admin)
    editors_browser.force_login(editor := User.objects.get(username="editor0"))
    clients = {
        "api": _with_token(api_tokens.issue("benchmark", admin)),
        "feeds": _with_token(feed_tokens.issue("benchmark")),
        "figures": editors_browser,
    }
    for address in addresses(admin):
        yield address, partial(_get, clients.get(address.split("/")[1], browser), address)
    editors_program = _with_token(api_tokens.issue("editor", editor))
    yield "/api/v1/edits/ as an editor", partial(_get, editors_program, "/api/v1/edits/")
    newcomers_program = _with_token(api_tokens.issue("new", User.objects.create_user("new")))
    yield "/api/v1/edits/ with none", partial(_get, newcomers_program, "/api/v1/edits/")
    yield "Claim the next article", partial(claims.claim_next, editor)
    yield "Add a slot", lambda: save_slot(Slot(name="13", limit=13, form="headline"))
    yield "Set up the paper's comparison", _set_up_comparison


def _set_up_comparison() -> None:
    if not create_replication().candidates.exists():
        raise RuntimeError("The study found no article to use, so its time would mean nothing.")


def _with_token(token: str) -> Client:
    return Client(headers={"Authorization": f"Bearer {token}"})


def _get(client: Client, address: str) -> None:
    response = client.get(address)
    if response.status_code >= 400 and address != "/healthz":  # No worker runs.
        raise RuntimeError(f"{address}: {response.status_code}")
    list(islice(response, _STREAMED_PIECES))


def _jobs() -> Iterator[Work]:
    yield "Job: tick", tasks.tick
    model = ModelVersion.objects.get(is_current=True)
    yield "Job: whether there is enough to retrain", lambda: runs.count_new_summaries(model)
    Run.objects.create(state=Run.State.REFUSED, candidate=model)
    yield "Job: the same, just after a retraining", lambda: runs.count_new_summaries(model)
    yield "Job: clean up", tasks.clean_up
    yield "Job: recover abandoned jobs", recover_jobs
    yield "Job: look for drafts to make", jobs.claim_batch
    yield "Job: look for drafts to verify", jobs.claim_verification
    yield "Job: order verified drafts", partial(verified_drafts.order_next, 500)


def _large_inputs() -> Iterator[Work]:
    text = "".join(Revision.objects.order_by("pk").values_list("body", flat=True)[:250])
    text = (text * (MAX_BODY_LENGTH // len(text) + 1))[:MAX_BODY_LENGTH]
    old, new = Revision(body=text), Revision(body=text[::-1])
    yield "Compare a rewritten longest article", partial(differences.changed_sentences, old, new)

    rng = random.Random(0)
    lines = (
        ",".join("".join(rng.sample(text, 3)).replace("\n", "。") for _ in range(2))
        for _ in range(_WORD_LIST_LINES)
    )
    Preferences.objects.update(spellings="\n".join(lines))
    revision, slot = Revision.objects.earliest("pk"), Slot.objects.get(name="54")
    yield "Check with a long word list", partial(checking.check, revision, slot, text[:54])
