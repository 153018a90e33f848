"""Two things at once, on real connections. `make test-stack` shows what the locks are for."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from urllib.parse import quote

import psycopg
import pytest
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.utils import timezone

from editorapp.articles.incoming import Incoming, Notice, WireStatus
from editorapp.articles.intake import receive, set_urgent
from editorapp.articles.locks import lock_articles
from editorapp.articles.models import Dispatch, Revision, Status
from editorapp.audit.models import Agent
from editorapp.core import locks
from editorapp.core.database import OUTAGE_ERRORS
from editorapp.core.refusal import RefusalError
from editorapp.desk import claims, publishing, queue, review
from editorapp.desk.models import Claim, QueueEntry, Summary
from editorapp.drafting import jobs
from editorapp.drafting.models import DraftJob
from editorapp.drafting.slots import remove_slot
from editorapp.erasure.erasing import erase
from editorapp.jobs.running import run_all
from tests.api.conftest import Caller
from tests.conftest import UPDATE
from tests.editorapp.test_desk import Tab
from tests.editorapp.work import finish, submit
from tests.servers import POSTGRES, wait_for

pytestmark = pytest.mark.django_db(transaction=True)


def on_own_connection(action):
    with closing(connection):
        return action()


def at_once(*actions):
    barrier = threading.Barrier(len(actions))

    def run(action):
        barrier.wait()
        return on_own_connection(action)

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


@contextmanager
def uncommitted(action):
    """Another connection has done this, and commits when the block ends."""
    done, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def hold():
        try:
            action()
        finally:
            done.set()
        may_commit.wait()

    with ThreadPoolExecutor(1) as pool:
        holding = pool.submit(on_own_connection, hold)
        done.wait()
        try:
            yield
        finally:
            may_commit.set()
        holding.result()


def behind(first, second):
    """Runs `second` so that it waits for a lock which `first` holds, and returns its future."""
    with ThreadPoolExecutor(1) as pool, uncommitted(first), connection.cursor() as cursor:
        waiting = pool.submit(on_own_connection, second)
        wait_for(lambda: cursor.execute("select 1 from pg_locks where not granted").fetchone(), 9)
    return waiting


def texts_of(claim):
    return {edit.pk: edit.text for edit in claim.edits.all()}


def test_one_editor_asking_four_times_at_once_gets_one_article(add_article, editor):
    for key in "abcd":
        add_article(key)
    assert len(set(at_once(*[partial(claims.claim_next, editor)] * 4))) == 1


def test_four_submissions_at_once_publish_once(add_article, editor):
    add_article()
    claim = claims.claim_next(editor)
    copies = [Claim.objects.get(pk=claim.pk) for _ in range(4)]
    results = at_once(*(partial(submit, copy, texts_of(claim)) for copy in copies))
    assert (sorted(results), Summary.objects.count()) == ([False, False, False, True], 2)


def test_imports_of_one_new_story_at_once_number_its_texts(slots):
    at_once(*(partial(receive, [Incoming("", f"第{n}報。", "story")]) for n in range(4)))
    assert sorted(Revision.objects.values_list("number", flat=True)) == [1, 2, 3, 4]
    assert QueueEntry.objects.get().revision.number == 4


def test_an_erasure_leaves_no_text_of_an_update_or_a_submission_at_once(add_article, editor):
    article = add_article().article
    claim = claims.claim_next(editor)
    texts = dict.fromkeys(texts_of(claim), "実名")

    def try_to_submit():
        with suppress(RefusalError):
            submit(claim, texts)

    at_once(
        partial(erase, [article.pk], Agent.COMMAND),
        partial(receive, [Incoming("", "続報。", article.key)]),
        try_to_submit,
    )
    for rows in (Revision.objects.exclude(body=""), Summary.objects.exclude(text="")):
        assert not rows.exists()
    assert set(texts_of(claim).values()) == {""}
    assert not QueueEntry.objects.exists()


def test_workers_claiming_at_once_share_no_job(add_article):
    for number in range(40):
        add_article(f"a{number}", drafts={})
    claimed = [job.pk for batch in at_once(*[jobs.claim_batch] * 4) for job in batch]
    assert len(claimed) == len(set(claimed)) == DraftJob.objects.running().count() > 0


@pytest.mark.postgres
def test_an_open_transaction_on_one_article_delays_nothing_on_others(add_article, editor, chief):
    add_article("published")
    finish(claims.claim_next(editor))
    add_article("free")
    stuck = add_article("stuck").article
    client = Client()
    client.force_login(editor)

    def stall():
        set_urgent(stuck, True)
        publishing.withdraw(Summary.objects.first(), chief, "誤り")
        receive([Incoming("", "続報。", "stuck")])

    with uncommitted(stall):  # Whatever waited for it would fail, at the lock's timeout.
        claim = claims.claim_next(editor)
        assert Tab(client, claim).save("保存", 1)["conflicts"] == []
        finish(claim)
        assert claims.claim_next(editor) is None
        add_article("later")
        assert jobs.claim_batch()
    assert claim.article.key == "free"


@pytest.mark.postgres
def test_a_submission_behind_an_update_is_refused(add_article, editor):
    add_article()
    claim = claims.claim_next(editor)
    late = behind(partial(add_article, **UPDATE), partial(submit, claim, texts_of(claim)))
    assert isinstance(late.exception(), RefusalError)
    assert not Summary.objects.exists()


@pytest.mark.postgres
def test_an_update_behind_a_submission_makes_it_stale(add_article, editor):
    add_article()
    claim = claims.claim_next(editor)
    behind(partial(finish, claim), partial(add_article, **UPDATE)).result()
    assert publishing.live().exclude(stale_at=None).count() == 2
    assert QueueEntry.objects.get().priority == QueueEntry.Priority.STALE


@pytest.mark.postgres
def test_an_approval_behind_a_hold_does_not_go_out(add_article, editor, chief, review_is_on):
    add_article()
    claim = finish(claims.claim_next(editor))
    assert not claim.article.is_held_back
    withhold = partial(receive, [Notice("a1", WireStatus(Status.WITHHELD))])
    behind(withhold, partial(review.approve, claim, chief)).result()
    assert (publishing.live().count(), publishing.outgoing().count()) == (2, 0)


@pytest.mark.postgres
def test_a_first_text_behind_its_cancellation_is_not_queued(slots):
    cancel = partial(receive, [Notice("a1", WireStatus(Status.CANCELLED))])
    behind(cancel, partial(receive, [Incoming("", "本文。", "a1")])).result()
    assert (Dispatch.objects.get().is_cancelled, QueueEntry.objects.count()) == (True, 0)


@pytest.mark.postgres
def test_the_cursor_misses_no_change_that_commits_out_of_order(add_article, editor, chief):
    add_article("first")
    finish(claims.claim_next(editor))
    add_article("second")
    cms = Caller(chief)
    cursor = cms.get("summaries/?slot=17").json()["cursor"]

    def poll(cursor):
        page = cms.get(f"summaries/?slot=17&cursor={cursor}&since={since}").json()
        return [(row["article"], row["state"]) for row in page["results"]], page["cursor"]

    summary = Summary.objects.get(slot__limit=17)
    with uncommitted(partial(publishing.withdraw, summary, chief, "誤り")):
        since = quote(timezone.now().isoformat())
        finish(claims.claim_next(editor))
        early, cursor = poll(cursor)
    late, cursor = poll(cursor)
    assert (early, late) == ([("second", "published")], [("first", "withdrawn")])
    assert poll(cursor)[0] == []


@pytest.mark.postgres
def test_a_slot_is_removed_only_after_an_import_that_has_read_it(add_article, slots):
    assert behind(partial(add_article, drafts={}), partial(remove_slot, slots[0])).result()
    assert DraftJob.objects.get().slot == slots[1]


@pytest.mark.postgres
def test_a_statement_that_always_times_out_ends_its_job(add_article):
    def time_out(job):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("set local statement_timeout = 1; select pg_sleep(1)")

    add_article(drafts={})
    run_all(DraftJob.objects.all(), time_out)
    assert set(DraftJob.objects.values_list("state", "attempts")) == {("failed", 3)}


@pytest.mark.postgres
def test_waiting_for_a_lock_ends_as_an_outage(add_article, monkeypatch):
    monkeypatch.setattr(locks, "LOCK_TIMEOUT", "50ms")
    change = partial(set_urgent, add_article().article, True)
    with uncommitted(change), pytest.raises(OperationalError):
        change()


@pytest.mark.postgres
def test_a_process_that_freezes_with_a_lock_loses_it(add_article, monkeypatch):
    monkeypatch.setattr(locks, "IDLE_TIMEOUT", "100ms")
    article = add_article().article

    @transaction.atomic
    def freeze():
        lock_articles(pk=article.pk)
        with psycopg.connect(POSTGRES.url(connection.settings_dict["NAME"])) as other:
            other.execute("update articles_article set is_urgent = true")

    with pytest.raises(OUTAGE_ERRORS):
        on_own_connection(freeze)
    article.refresh_from_db()
    assert article.is_urgent


@pytest.mark.postgres
def test_editors_who_change_articles_during_updates_neither_deadlock_nor_share_one(
    add_article, editor, colleague, chief
):
    articles = [add_article(key).article for key in "abcd"]

    def work(user):
        for article in articles * 3:
            with suppress(RefusalError):
                claims.switch_to(user, article)
            claims.claim_next(user, stale_first=True)

    def update():
        for number in range(12):
            receive([Incoming("", f"第{number}報。", key) for key in "abcd"])
            set_urgent(articles[number % 4], number % 3 == 0)

    at_once(update, *(partial(work, user) for user in (editor, colleague, chief)))
    held = list(queue.live_claims().values_list("editor", flat=True))
    assert (len(held), QueueEntry.objects.count()) == (len(set(held)), 4)
