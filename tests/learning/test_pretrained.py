"""Hugging Face models on the desk. Only the slow tests load one: a toy stands in elsewhere."""

import threading
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from editorapp.api import tokens
from editorapp.desk import claims
from editorapp.desk.state import draft_statuses
from editorapp.drafting import answering, bases, batches, drafters, jobs, orders
from editorapp.drafting.models import Draft, DraftJob, HelpRequest, ModelVersion, Slot, TextRequest
from editorapp.drafting.versions import add_version, install_starter
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Queue
from editorapp.learning import downloading, promotion, runs
from editorapp.learning.dataset import is_held_out
from editorapp.learning.models import ModelDownload, Run
from editorapp.studies.models import Study
from editorapp.studies.planning import changes
from editorapp.workers import process, tasks
from summarizer.backends.base import Candidate
from summarizer.decoding.drafter import Drafter, Outcome
from summarizer.decoding.weights import DecodingWeights
from summarizer.models.fingerprints import fingerprint
from summarizer.models.folder import ModelFiles, read_folder, write_folder
from summarizer.models.pretrained import BaseUnavailableError, PretrainedBase, pretrained_files
from summarizer.text.language import Language
from summarizer.training.presets import PRESETS
from tests.editorapp.work import finish
from tests.english import BODY, add_english_article, add_english_slots
from tests.files import ROOT
from tests.learning.steps import archive, begin, default, model_files, stories
from tests.summarizer import tiny_hf

JAPANESE = {"Accept-Language": "ja"}
PAGES = ("/models/", "/status/")


@pytest.fixture(autouse=True)
def empty_cache(slots):
    drafters.drafter_for.cache_clear()
    yield
    drafters.drafter_for.cache_clear()


@pytest.fixture
def toy(monkeypatch):
    """Every model writes its own kind."""

    def load(files):
        if files.kind == "hf":
            PretrainedBase.of(files).folder()
        backend = SimpleNamespace(language=files.language, decoding=DecodingWeights())
        backend.kind = files.kind
        return Drafter(backend)

    def draft_each(self, articles, slots):
        outcome = Outcome(self.backend.kind, candidate=Candidate(self.backend.kind, 0))
        return iter([(outcome,) * len(slots)] * len(articles))

    monkeypatch.setattr(Drafter, "load", load)
    monkeypatch.setattr(Drafter, "draft_each", draft_each)
    install_starter(model_files("starter"))


def write_base(folder):
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors").write_bytes(b"0" * 100)
    return folder


@pytest.fixture
def base(tmp_path):
    return write_base(tmp_path / "base")


@pytest.fixture
def model(toy, base, slots):
    version = add_version(pretrained_files(str(base), Language.JAPANESE), "mine")
    promotion.assign(slots[0], version)
    return version


def add(client, source, **fields):
    return client.post("/models/add/", {"source": source, "language": "ja"} | fields, follow=True)


def texts(revision):
    return [d.text for d in Draft.objects.offered().filter(revision=revision).order_by("slot")]


def report_as_a_worker():
    fields = {"details": process._report([Queue.DRAFT]), "seen_at": timezone.now()}
    Worker.objects.update_or_create(name="worker", defaults=fields)


def test_a_model_is_offered_only_once_a_worker_has_run_it(toy, base, admin_client):
    assert "tanzaku work train" in add(admin_client, base).text
    assert "Another model is called base" in add(admin_client, base).text
    assert ModelVersion.objects.count() == 1
    tasks.train()
    version = ModelVersion.objects.get(name="base", kind="hf", is_current=False)
    assert f'<option value="{version.pk}">base<' in admin_client.get("/models/").text
    add(admin_client, base, name="again")
    tasks.train()
    assert "added already, as base" in admin_client.get("/models/").text


def test_a_failure_is_told_in_the_readers_language_until_it_is_closed(toy, tmp_path, admin_client):
    assert "full path" in add(admin_client, "../a model").text
    add(admin_client, tmp_path / "missing")
    tasks.train()
    assert "no such folder" in admin_client.get("/models/").text
    assert "no such folder" not in admin_client.get("/models/", headers=JAPANESE).text
    address = f"/models/downloads/{ModelDownload.objects.get().pk}/remove/"
    assert "not added" not in admin_client.post(address, follow=True).text


def test_a_download_says_that_it_waits_for_a_retraining(toy, base, admin_client):
    Worker.objects.create(name="worker", queues=Queue.TRAIN, seen_at=timezone.now())
    assert "to be free" in add(admin_client, base).text
    begin()
    assert "This starts when that ends" in admin_client.get("/models/").text


def test_a_network_that_cannot_be_told_a_length_is_not_retrained(toy, slots):
    description = model_files("pg").description | {"kind": "pg"}
    promotion.assign(slots[0], add_version(ModelFiles.describing(b"pg", description), "pg"))
    assert runs.retrainable() == [default()]


def test_a_cancelled_download_adds_nothing(toy, base, admin_client, monkeypatch):
    add(admin_client, base)
    monkeypatch.setattr(downloading, "prove", lambda _: ModelDownload.objects.all().delete())
    tasks.train()
    assert ModelVersion.objects.count() == 1


def test_the_command_takes_a_base_or_a_folder_that_names_one(toy, base, tmp_path):
    call_command("import_model", f"hf:{base}", language="en")
    write_folder(pretrained_files(str(base), Language.JAPANESE), tmp_path)
    call_command("import_model", tmp_path, name="adapter")
    stored = ModelVersion.objects.slow().order_by("pk").values_list("name", "language")
    assert list(stored) == [("base", "en"), ("adapter", "ja")]
    with pytest.raises(CommandError, match="no such folder"):
        call_command("import_model", f"hf:{tmp_path}/missing")


def test_drafts_and_help_follow_the_slot_and_record_the_base(model, add_article, slots):
    revision = add_article(drafts={})
    tasks.draft()
    assert texts(revision) == ["hf", "toy"]
    assert Draft.objects.get(text="hf").settings["base"] == model.base
    assert set(model.base) == {"name", "revision"}
    for slot in slots:
        HelpRequest.objects.create(kind="finish", revision=revision, slot=slot)
    answering.answer_all()
    assert [request.answers for request in HelpRequest.objects.order_by("pk")] == [["hf"], ["toy"]]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"slot": "17"}, "hf"),
        ({"limit": 17}, "hf"),
        ({"limit": 17, "rule": "width"}, "toy"),
        ({"slot": "54"}, "toy"),
        ({"slot": "17", "limit": 9}, None),
        ({"slot": "none"}, None),
        ({}, None),
    ],
)
def test_the_api_uses_the_slot_that_a_call_names_or_matches(
    model, client, editor, monkeypatch, given, expected
):
    monkeypatch.setattr(type(TextRequest.objects.all()), "wait", lambda *_: answering.answer_all())
    Worker.objects.create(name="worker", seen_at=timezone.now())
    body = {"body": "汐見市で地震があった。", "count": 1} | given
    headers = {"Authorization": f"Bearer {tokens.issue('cms', editor)}"}
    answer = client.post("/api/v1/summarize/", body, "application/json", headers=headers)
    if expected:
        assert answer.json()["results"][0]["text"] == expected
    else:
        assert answer.status_code == 400


def test_the_default_stands_in_while_the_base_is_away(
    model, base, add_article, admin_client, monkeypatch
):
    monkeypatch.setattr(drafters, "_RETRY_SECONDS", 0)
    away = base.rename(base.with_name("away"))
    first = add_article(drafts={})
    tasks.draft()
    report_as_a_worker()
    assert texts(first) == ["toy", "toy"]
    assert first.drafts.get(slot__limit=17).settings["stands_in_for"] == "mine"
    assert ModelVersion.objects.usable().filter(slots__limit=17).get() == model
    assert all("cannot use the model mine" in admin_client.get(p).text for p in PAGES)
    away.rename(base)
    second = add_article("b", "北瀬町で火事があった。", drafts={})
    tasks.draft()
    report_as_a_worker()
    assert texts(second) == ["hf", "toy"]
    assert not any("cannot use" in admin_client.get(page).text for page in PAGES)


def test_a_stand_ins_unopened_drafts_are_replaced_when_the_base_is_back(
    model, base, add_article, editor, monkeypatch
):
    monkeypatch.setattr(drafters, "_RETRY_SECONDS", 0)
    away = base.rename(base.with_name("away"))
    opened, unopened = add_article(drafts={}), add_article("b", "北瀬町で火事があった。", drafts={})
    tasks.draft()
    claims.switch_to(editor, opened.article)
    away.rename(base)
    tasks.draft()
    assert (texts(opened), texts(unopened)) == (["toy", "toy"], ["hf", "toy"])
    drafters.drafter_for.cache_clear()
    drafters.drafter_for(model.pk)
    assert not DraftJob.objects.unfinished().exists()


def test_a_verify_worker_without_the_base_keeps_the_models_draft(model, base, add_article, slots):
    revision = add_article(drafts={})
    tasks.draft()
    drafters.drafter_for.cache_clear()
    base.rename(base.with_name("away"))
    DraftJob.objects.create(kind="verify", revision=revision, slot=slots[0])
    assert batches.make_drafts(jobs.claim_verification(), verifier=object()) == {}
    assert not DraftJob.objects.exclude(state="done").exists()


def test_nothing_stands_in_for_a_study_or_for_english_and_both_catch_up(
    model, base, add_article, slots, monkeypatch
):
    monkeypatch.setattr(drafters, "_RETRY_SECONDS", 0)
    add_english_slots()
    promotion.choose(add_version(pretrained_files(str(base), Language.ENGLISH), "english"))
    away = base.rename(base.with_name("away"))
    study = Study.objects.create()
    study.slots.set(slots[:1])
    changes.add_condition(study, "mine", "in-length", model)
    changes.add_articles(study, [add_article().pk])
    english = add_english_article()
    tasks.draft()
    assert (orders.failed_jobs().count(), texts(english)) == (3, [])
    away.rename(base)
    tasks.draft()
    assert (orders.failed_jobs().count(), texts(english)) == (0, ["hf", "hf"])
    assert DraftJob.objects.exclude(recipe=None).get().draft.model_version == model


def test_a_download_does_not_hold_the_worker(monkeypatch):
    arrived, base = threading.Event(), PretrainedBase("maker/model", "0")
    monkeypatch.setattr(PretrainedBase, "folder", lambda _: arrived.wait() and "folder")
    monkeypatch.setattr(bases, "_WAIT_SECONDS", 0)
    with pytest.raises(bases.StillDownloadingError):
        bases.local_folder(base)
    arrived.set()
    bases._downloads[base].result()
    assert bases.local_folder(base) == "folder"


def test_a_worker_holds_only_the_bases_that_fit(model, tmp_path, monkeypatch):
    other = add_version(pretrained_files(str(write_base(tmp_path / "b")), Language.JAPANESE), "b")
    memory = SimpleNamespace(total=750, available=500)  # A fifth holds one base of 100 bytes.
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    first = drafters.drafter_for(model.pk)
    assert drafters.drafter_for(model.pk) is first
    drafters.drafter_for(other.pk)
    assert drafters.drafter_for(model.pk) is not first
    memory.available = 99
    with pytest.raises(BaseUnavailableError, match="Too little memory"):
        drafters.drafter_for(other.pk)


def test_one_click_adds_english_and_drafts_what_waits(
    toy, base, tmp_path, admin_client, monkeypatch
):
    write_folder(pretrained_files(str(base), Language.ENGLISH), tmp_path)
    monkeypatch.setattr(downloading, "ENGLISH_STARTER", tmp_path)
    Slot.objects.create(name="en-60", limit=60, form="sentences", is_active=False)
    revision = add_english_article()
    assert "Add English" not in admin_client.post("/models/add-english/", follow=True).text
    assert "added already" in admin_client.post("/models/add-english/", follow=True).text
    tasks.train()
    tasks.draft()
    assert [slot.name for slot in Slot.objects.filter(language="en")] == ["en-60-2", "en-160"]
    assert (texts(revision), orders.failed_jobs().count()) == (["hf", "hf"], 0)
    Slot.objects.filter(language="en").update(is_active=False)
    admin_client.post("/models/add-english/")
    assert Slot.objects.filter(language="en", is_active=True).count() == 2


def test_an_article_in_the_other_language_is_no_failure(slots, add_article, editor, admin_client):
    english = add_english_article()
    DraftJob.objects.create(revision=english, slot=slots[0], state="failed")  # From a release.
    assert "Nothing has failed" in admin_client.get("/status/").text
    add_english_slots()
    Slot.objects.filter(language="ja").update(is_active=False)
    japanese = add_article(drafts={})
    claim = claims.switch_to(editor, japanese.article)
    reasons = {found["reason"] for found in draft_statuses(claim, claim.ordered_edits).values()}
    assert reasons == {"The article is in Japanese, and this slot is for English."}
    assert not japanese.jobs.exists()


@pytest.mark.slow
def test_a_real_one_is_added_drafts_freely_and_retrains(
    slots, add_article, admin_client, tmp_path, settings, monkeypatch
):
    settings.TANZAKU_HOME = tmp_path
    short = replace(PRESETS["lora"], epochs=1, most_steps=2, risk_steps=1, samples=2)
    monkeypatch.setitem(PRESETS, "lora", short)
    install_starter(read_folder(ROOT / "tests/summarizer/format-1"))
    rows = stories(4, held_out=False) + stories(10, held_out=True)
    add(admin_client, write_base(tmp_path / "broken"))
    add(admin_client, tiny_hf.decoder_only(tmp_path / "tiny", [r["body"] for r in rows], 300))
    tasks.train()
    version = ModelVersion.objects.slow().get()
    assert ModelDownload.objects.get(name="broken").fault
    promotion.assign(slots[0], version)
    study = Study.objects.create()
    study.slots.set(slots[:1])
    changes.add_condition(study, "free", "overrun", version)
    changes.add_articles(study, [add_article(drafts={}).pk])
    tasks.draft()
    assert DraftJob.objects.exclude(recipe=None).get().draft.settings["excess"] > 0
    archive(rows)
    admin_client.post("/models/", {"model": version.pk})
    tasks.train()
    run = Run.objects.get()
    assert (run.error, run.parent, run.candidate.base) == ("", version, version.base)
    assert admin_client.get(f"/models/runs/{run.pk}/").status_code == 200


@pytest.mark.slow
def test_an_english_one_retrains_on_what_editors_published(
    editor, admin_client, tmp_path, settings, monkeypatch
):
    settings.TANZAKU_HOME = tmp_path
    short = replace(PRESETS["lora"], epochs=1, most_steps=2, risk_steps=1, samples=2)
    monkeypatch.setitem(PRESETS, "lora", short)
    bodies = [f"Case {number}. {BODY}" for number in range(100)]
    bodies.sort(key=lambda body: is_held_out(fingerprint(body)))
    folder = tiny_hf.encoder_decoder(tmp_path / "tiny", bodies, 100)
    version = add_version(pretrained_files(str(folder), Language.ENGLISH), "tiny")
    Slot.objects.create(name="en", language="en", limit=20, form="headline")
    promotion.choose(version)
    for number, body in enumerate(bodies[:2] + bodies[-10:]):
        claim = claims.switch_to(editor, add_english_article(str(number), body).article)
        claim.edits.update(text="Police arrest man")
        finish(claim)
    admin_client.post("/models/")
    tasks.train()
    run = Run.objects.get()
    assert (run.error, run.candidate.parent, run.verdict["judged"]) == ("", version, 10)
    assert "reads only Japanese" in admin_client.get(f"/models/runs/{run.pk}/").text
