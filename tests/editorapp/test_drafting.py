import threading

import pytest
from django.utils import timezone
from kombu import Connection

from editorapp.drafting import batches, jobs
from editorapp.drafting.models import SILENCE, Draft, Job, ModelVersion, Worker
from editorapp.drafting.versions import install_starter
from summarizer.decoding.drafter import Drafter
from summarizer.models.folder import STARTER, ModelFiles, read_folder
from tests.files import SAMPLES


@pytest.fixture
def queued(add_article):
    def add(*bodies):
        batches.drafter_for.cache_clear()
        install_starter(read_folder(STARTER))
        revisions = [add_article(f"a{n}", body, drafts={}) for n, body in enumerate(bodies)]
        jobs.request_missing_drafts()
        return revisions

    return add


def work():
    while batches.draft_batch("worker"):
        pass


def test_each_slot_gets_one_draft_however_often_it_is_asked_for(queued):
    revisions = queued(SAMPLES[0]["body"], SAMPLES[1]["body"])
    work()
    jobs.request_drafts(revisions)
    work()
    assert Draft.objects.count() == 4
    assert all(0 < len(draft.text) <= draft.slot.limit for draft in Draft.objects.all())
    assert {draft.model_version for draft in Draft.objects.all()} == {ModelVersion.objects.get()}


def test_an_article_that_always_fails_gets_a_reason_and_spoils_no_other(queued, monkeypatch):
    real = Drafter.draft

    def fragile(self, articles, *arguments, **options):
        if any("毒" in article.body for article in articles):
            raise RuntimeError("poison")
        return real(self, articles, *arguments, **options)

    monkeypatch.setattr(Drafter, "draft", fragile)
    good, bad = queued(SAMPLES[0]["body"], "毒がある。")
    work()
    assert good.drafts.count() == 2
    assert {(job.state, job.error) for job in bad.jobs.all()} == {
        ("failed", "RuntimeError: poison")
    }


def test_a_silent_workers_jobs_go_to_another_and_its_late_result_is_dropped(queued):
    queued(SAMPLES[0]["body"])
    Worker.objects.create(name="slow", seen_at=timezone.now())
    job, _ = jobs.claim_jobs("slow")
    jobs.sweep()
    assert jobs.claim_jobs("worker") == []
    Worker.objects.update(seen_at=timezone.now() - SILENCE)
    jobs.sweep()
    work()
    jobs.finish(job, Draft(revision=job.revision, slot=job.slot, text="遅い"))
    assert Draft.objects.count() == 2
    assert not Draft.objects.filter(text="遅い").exists()


def test_a_broken_broker_loses_no_job(add_article, monkeypatch, caplog):
    def broken(*_, **__):
        raise OSError("disk full")

    monkeypatch.setattr("editorapp.broker.write_atomically", broken)
    jobs.request_drafts([add_article(drafts={})])
    assert Job.objects.filter(state="waiting").count() == 2
    assert "No worker could be woken" in caplog.text


def test_a_new_starter_replaces_an_old_one_but_not_the_newsrooms_own(db):
    old, new, newest = (
        ModelFiles.describing(data, {"language": "ja"}) for data in (b"1", b"2", b"3")
    )
    for files in (old, new, new):
        install_starter(files)
    assert ModelVersion.objects.get(is_current=True).checksum == new.checksum
    ModelVersion.objects.filter(is_current=True).update(is_starter=False)
    install_starter(newest)
    assert ModelVersion.objects.get(is_current=True).checksum == new.checksum


def test_an_opened_article_is_drafted_out_of_turn(queued):
    opened, newer = queued(SAMPLES[0]["body"], SAMPLES[1]["body"])
    batches.draft_batch("worker", opened.pk)
    assert (opened.drafts.count(), newer.drafts.count()) == (2, 0)


def test_health_follows_the_worker(client, db):
    assert client.get("/healthz").status_code == 503
    Worker.objects.create(name="worker", seen_at=timezone.now())
    assert client.get("/healthz").status_code == 200


def test_a_reader_never_sees_half_a_message(tmp_path):
    options = dict.fromkeys(["data_folder_in", "data_folder_out", "control_folder"], str(tmp_path))

    def connect():
        options["polling_interval"] = 0.0001
        return Connection(transport="editorapp.broker:Transport", transport_options=options)

    def send():
        with connect() as connection:
            queue = connection.SimpleQueue("test")
            for number in range(300):
                queue.put([number, "x" * 100_000])

    with connect() as connection:
        queue, sender = connection.SimpleQueue("test", no_ack=True), threading.Thread(target=send)
        sender.start()
        received = [queue.get(timeout=30).payload[0] for _ in range(300)]
        sender.join()
    assert sorted(received) == list(range(300))
