import itertools
import threading
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from kombu import Connection

from benchmarks.launches import cpu_as_gpu
from editorapp.desk.drafts_ahead import order_for_queue
from editorapp.drafting import batches, drafters, jobs, orders
from editorapp.drafting.models import Draft, DraftJob, ModelVersion, Recipe
from editorapp.drafting.versions import install_starter, training_fingerprints
from editorapp.jobs.models import Worker
from editorapp.jobs.recovery import recover_jobs
from summarizer.decoding.drafter import Drafter
from summarizer.models.folder import STARTER, ModelFiles, read_folder, write_folder
from tests.files import ROOT, SAMPLES
from tests.servers import IS_STACK


@pytest.fixture
def queued(add_article):
    def add(*bodies):
        drafters.drafter_for.cache_clear()
        install_starter(read_folder(STARTER))
        return [add_article(f"a{n}", body, drafts={}) for n, body in enumerate(bodies)]

    return add


def work():
    while batches.draft_next_batch():
        pass


def test_each_slot_gets_one_draft_however_often_it_is_asked_for(queued, slots):
    revisions = queued(SAMPLES[0]["body"], SAMPLES[1]["body"])
    work()
    orders.order_now(revisions[0], slots)
    DraftJob.objects.all().delete()  # As the clean-up does in time.
    orders.order_now(revisions[0], slots)
    order_for_queue()
    work()
    assert Draft.objects.count() == 4
    assert all(0 < len(draft.text) <= draft.slot.limit for draft in Draft.objects.all())
    assert {draft.model_version for draft in Draft.objects.all()} == {ModelVersion.objects.get()}


def test_an_article_that_always_fails_gets_a_reason_and_spoils_no_other(queued, monkeypatch):
    real = Drafter.draft_each

    def fragile(self, articles, *arguments, **options):
        if any("毒" in article.body for article in articles):
            raise RuntimeError("poison")
        return real(self, articles, *arguments, **options)

    monkeypatch.setattr(Drafter, "draft_each", fragile)
    good, bad = queued(SAMPLES[0]["body"], "毒がある。")
    work()
    assert good.drafts.count() == 2
    assert {(job.state, job.error) for job in bad.jobs.all()} == {
        ("failed", "RuntimeError: poison")
    }


def test_a_silent_workers_jobs_go_to_another_and_its_late_result_is_dropped(queued):
    queued(SAMPLES[0]["body"])
    job, _ = jobs.claim_batch()
    recover_jobs()
    work()
    jobs.store_drafts({job: Draft(revision=job.revision, slot=job.slot, text="遅い")})
    assert Draft.objects.count() == 2
    assert not Draft.objects.filter(text="遅い").exists()


@pytest.mark.skipif(IS_STACK, reason="the faults stop the real Redis")
@pytest.mark.django_db(transaction=True)
def test_a_broken_broker_loses_no_job(add_article, monkeypatch, caplog):
    def broken(*_, **__):
        raise OSError("disk full")

    monkeypatch.setattr("editorapp.broker.write_atomically", broken)
    add_article(drafts={})
    assert DraftJob.objects.filter(state="waiting").count() == 2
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
    batches.draft_next_batch(opened.pk)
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


def ordered(revisions, slots, decoding, model=None, **over):
    model = model or ModelVersion.objects.get(is_current=True)
    recipe = Recipe.objects.create(model_version=model, decoding=decoding, **over)
    orders.order_for_study([revision.pk for revision in revisions], slots, [recipe])
    return DraftJob.objects.filter(recipe=recipe).order_by("revision", "slot")


def test_overlength_drafts_are_the_models_own_and_leave_the_desks_alone(queued, slots):
    revisions = queued(SAMPLES[0]["body"], "地震があった。")
    made = ordered(revisions, slots, "overlength", least_over=10, most_over=30)
    work()
    for job, (least, most) in zip(made[:2], [(19, 22), (60, 70)], strict=True):
        settings, length = job.draft.settings, len(job.draft.text)
        assert least <= length <= most
        assert least <= settings["budget"] <= most
        assert (settings["decoding"], settings["excess"]) == ("overlength", length - job.slot.limit)
        usual = Draft.objects.get(revision=job.revision, slot=job.slot, is_current=True)
        assert len(usual.text) <= job.slot.limit
    assert [job.draft for job in made[2:]] == [None, None]  # It could only have been padded.


def test_between_the_desk_and_a_study_the_later_order_is_drafted_first(queued, slots):
    made = ordered(queued("昨日の記事。"), slots, "constrained")
    assert set(jobs.claim_batch()) == set(made)
    ordered([made[0].revision], slots, "free")
    queued("速報。")
    assert {job.recipe for job in jobs.claim_batch()} == {None}


def test_free_decoding_by_an_imported_model_keeps_only_overruns(queued, slots):
    revisions = queued(*(sample["body"] for sample in SAMPLES[:3]))
    DraftJob.objects.all().delete()
    call_command("import_model", ROOT / "tests/summarizer/format-1", name="toy")
    toy = ModelVersion.objects.get(name="toy", is_current=False)
    slots[0].limit = 3
    slots[0].save()
    texts = drafters.drafter_for(toy.pk).draft([r.content for r in revisions], 3, free=True)
    overruns = [outcome.text if len(outcome.text) > 3 else None for outcome in texts]
    made = ordered(revisions, slots[:1], "free", toy)
    fitting = ordered(revisions, slots[1:], "free")
    work()
    assert any(overruns)
    assert [job.draft and job.draft.text for job in made] == overruns
    assert {job.error for job in fitting} == {"The draft did not run over the limit."}
    assert training_fingerprints(toy.checksum) is None
    assert len(training_fingerprints(ModelVersion.objects.get(is_current=True).checksum)) > 3000


def test_importing_a_model_refuses_a_wrong_folder_or_a_taken_name(db, tmp_path):
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("import_model", tmp_path)
    write_folder(ModelFiles.describing(b"", {"kind": "other"}), tmp_path)
    with pytest.raises(CommandError, match='"language" is missing'):
        call_command("import_model", tmp_path)
    call_command("import_model", STARTER, name="mine")
    install_starter(read_folder(STARTER))
    assert ModelVersion.objects.get().is_current
    with pytest.raises(CommandError, match="Another model"):
        call_command("import_model", ROOT / "tests/summarizer/format-1", name="mine")


@pytest.mark.parametrize(
    ("device", "seconds", "sizes"),
    [
        (nullcontext, 0.1, [32, 32, 32, 32, 32]),
        (cpu_as_gpu, 0.1, [32, 64, 128, 256, 256]),
        (cpu_as_gpu, 5, [32, 32, 32, 32, 32]),
    ],
)
def test_a_gpus_batches_grow_while_they_are_quick(monkeypatch, device, seconds, sizes):
    claimed, clock = [], itertools.count(step=seconds)
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr(batches, "_next_size", jobs.BATCH_SIZE)
    monkeypatch.setattr(batches, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    monkeypatch.setattr(batches, "claim_batch", lambda revision_id, size: [None] * size)
    monkeypatch.setattr(batches, "run_batch", lambda batch, handle: claimed.append(len(batch)))
    with device():
        for _ in sizes:
            batches.draft_next_batch()
    assert claimed == sizes
