"""The verifier on the desk. Its worker runs in this process, with set opinions."""

import threading
from datetime import timedelta

import psutil
import pytest
from django.db import connection
from django.utils import timezone

from benchmarks.launches import cpu_as_gpu
from editorapp.desk import claims, verified_drafts
from editorapp.desk.models import Claim, MeaningCheck
from editorapp.drafting import answering, batches, drafters, orders
from editorapp.drafting.models import Draft, DraftJob, ModelVersion, VerifierVersion, VerifyRequest
from editorapp.drafting.remote_verifier import RemoteVerifier
from editorapp.drafting.versions import install_shipped_starter
from editorapp.jobs.models import Worker
from editorapp.jobs.queues import Task
from editorapp.jobs.recovery import recover_jobs
from editorapp.studies.models import Study
from editorapp.studies.planning import changes
from editorapp.studies.planning.preview import PlanPreview
from editorapp.workers import verifying
from editorapp.workers.verifier_loading import LoadedVerifier, VerifierLoader
from summarizer.corpus import Article
from summarizer.verifier.adapter import SHIPPED
from tests.editorapp import work
from tests.files import SAMPLES
from tests.studies.steps import add_articles
from tests.verifier.tiny import Suspicious


@pytest.fixture
def verifier(db, settings, monkeypatch):
    settings.TANZAKU_VERIFIER = SHIPPED
    opinions, version = Suspicious("死亡"), VerifierVersion.objects.create(name="verifier-1")
    Worker.objects.create(
        name="v", queues="verify help", seen_at=timezone.now(), details={"verifier_id": version.pk}
    )
    monkeypatch.setattr(verifying.loader, "verifier_id", version.pk)
    monkeypatch.setattr(verifying.loader, "get", lambda _: LoadedVerifier(opinions, opinions))
    monkeypatch.setattr("editorapp.desk.views.assistance._WAIT_SECONDS", 0)
    opinions.version = version
    return opinions


@pytest.fixture
def starter(db):
    drafters.drafter_for.cache_clear()
    install_shipped_starter()


def work_ahead(steps=99):
    for _ in range(steps):
        if not verifying.work_one_step():
            return


def verified():
    drafts = Draft.objects.filter(is_current=True).exclude(verifier=None)
    return sorted(drafts.values_list("revision__article__key", "slot__limit"))


def test_drafts_are_verified_in_the_queues_order_and_record_how(verifier, starter, add_article):
    add_article("urgent", is_urgent=True)
    for key in ("older", "newer"):
        add_article(key)
    work_ahead(2)
    assert verified() == [("newer", 17), ("newer", 54), ("urgent", 17), ("urgent", 54)]
    work_ahead()
    assert (len(verified()), DraftJob.objects.filter(kind="verify").count()) == (6, 0)
    record = Draft.objects.filter(is_current=True).first().settings
    assert record["verdicts"]["good"] == 0.97
    assert record["weights"]["beam_size"] > 1


def test_a_draft_that_someone_has_opened_is_never_swapped(verifier, starter, add_article, editor):
    add_article("skipped")
    claims.skip(claims.claim_next(editor))
    add_article("opened meanwhile")
    assert verified_drafts.order_next(10)
    claims.claim_next(editor)
    work_ahead()
    assert verified() == []
    assert not DraftJob.objects.filter(kind="verify").exists()


def test_a_draft_that_is_made_again_is_verified_again(verifier, starter, add_article):
    add_article()
    work_ahead()
    batches.draft_next_batch()
    assert verified() == []
    work_ahead()
    assert len(verified()) == 2


def test_a_draft_made_long_after_a_skip_is_verified(verifier, starter, add_article, editor):
    add_article()
    claims.skip(claims.claim_next(editor))
    Claim.objects.update(expires_at=timezone.now() - timedelta(hours=1))
    work_ahead()
    assert len(verified()) == 2


def test_an_article_that_crashes_the_verifier_keeps_its_draft(verifier, starter, add_article):
    verifier.assess = lambda *_: 1 / 0
    add_article()
    work_ahead()
    assert Draft.objects.filter(is_current=True).count() == 2
    assert {(job.kind, job.attempts) for job in orders.failed_jobs()} == {
        ("verify", DraftJob.max_attempts)
    }


def test_a_studys_drafts_are_chosen_by_the_verifier_that_it_pinned(verifier, starter, slots):
    pinned, study = VerifierVersion.objects.create(name="earlier"), Study.objects.create()
    study.slots.set(slots[:1])
    for name, own in (("verified", pinned), ("plain", None)):
        changes.add_condition(study, name, "in-length", ModelVersion.objects.get(), verifier=own)
    changes.add_articles(study, [revision.pk for revision in add_articles(1)])
    while batches.draft_next_batch():
        pass
    assert DraftJob.objects.get(recipe__verifier=pinned).state == "waiting"
    work_ahead()
    made = DraftJob.objects.exclude(recipe=None).values_list(
        "recipe__condition__name", "draft__verifier"
    )
    assert dict(made) == {"verified": pinned.pk, "plain": None}


@pytest.fixture
def typed(client, add_article, editor):
    add_article()
    claim = claims.claim_next(editor)
    edit = claim.edits.get(slot__limit=17)
    client.force_login(editor)

    def ask(text):
        sent = {"revision": claim.revision_id, "texts": [{"edit": edit.pk, "text": text}]}
        answer = client.post(f"/desk/{claim.pk}/meaning/", sent, "application/json").json()
        return answer["status"], answer["checks"].get(str(edit.pk))

    ask.claim = claim
    return ask


def test_a_warning_marks_the_words_and_the_articles_passage(verifier, typed):
    assert typed("3人死亡") == ("waiting", None)
    verifying.check_claim(typed.claim.pk)
    status, report = typed("3人死亡")
    [warning], [(start, end)] = report["warnings"], report["evidence"]
    assert (status, warning["span"]) == ("done", [2, 4])
    assert "汐見市で12日朝に地震があった。" in warning["message"]
    assert typed.claim.revision.content.text[start:end] == "汐見市で12日朝に地震があった。"


def test_an_answer_about_an_earlier_text_is_dropped(verifier, typed):
    typed("3人死亡")
    [earlier] = MeaningCheck.objects.claim()
    typed("3人けが")
    earlier.finish(findings=verifier.assess(Article("", ""), [earlier.text])[0].findings)
    assert typed("3人けが") == ("waiting", None)
    verifying.check_claim(typed.claim.pk)
    assert typed("3人けが") == ("done", {"warnings": [], "evidence": []})


def test_a_check_outlives_the_death_of_its_worker(verifier, typed):
    typed("3人死亡")
    MeaningCheck.objects.claim()
    MeaningCheck.objects.update(worker="dead")
    recover_jobs()
    verifying.check_claim(typed.claim.pk)
    assert typed("3人死亡")[0] == "done"


def test_the_page_is_told_when_meaning_is_not_checked(verifier, typed, settings):
    Worker.objects.update(details={})
    assert typed("3人死亡") == ("unavailable", None)
    settings.TANZAKU_VERIFIER = None
    assert typed("3人死亡") == ("off", None)


def test_an_english_article_is_not_sent_to_the_verifier(verifier, typed):
    with connection.cursor() as cursor:
        cursor.execute("update articles_revision set language = 'en'")
    assert typed("3人死亡") == ("done", {"warnings": [], "evidence": []})


def test_a_late_call_leaves_the_submitted_texts_check_alone(verifier, typed, review_is_on):
    work.finish(typed.claim, "汐見市で地震、3人死亡")
    assert typed("3人けが") == ("over", None)
    assert MeaningCheck.objects.get(edit__slot__limit=17).text == "汐見市で地震、3人死亡"


def test_a_study_has_warnings_only_from_a_verifier_of_its_own(verifier, typed, settings):
    Claim.objects.update(purpose="study")
    assert typed("3人死亡") == ("off", None)
    Claim.objects.update(verifier=verifier.version)
    assert typed("3人死亡") == ("waiting", None)
    settings.TANZAKU_VERIFIER = None
    assert typed("3人死亡") == ("unavailable", None)


def test_a_study_cannot_start_without_the_verifier_that_it_names(verifier, settings):
    study, problem = Study.objects.create(verifier=verifier.version), "none is running"
    assert problem not in " ".join(PlanPreview(study).problems)
    settings.TANZAKU_VERIFIER = None
    assert problem in " ".join(PlanPreview(study).problems)


def test_a_text_submitted_with_a_warning_is_marked_for_the_reviewer(
    verifier, add_article, editor, chief, review_is_on, client
):
    add_article("a1")
    clean = work.finish(claims.claim_next(editor))
    add_article("a2")
    hasty = work.finish(claims.claim_next(editor), "汐見市で地震、3人死亡")
    client.force_login(chief)
    assert "has not checked this text" in client.get(f"/review/{hasty.pk}/").text
    work_ahead()
    own, listing = (client.get(f"/review/{claim.pk}/").text for claim in (hasty, clean))
    assert "“死亡”: this may not be what the article says." in own
    assert [page.count("Check the meaning") for page in (own, listing)] == [1, 1]
    assert "may not be what" not in listing
    assert "has not checked" not in own + listing


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("is_urgent", [True, False])
def test_another_worker_gets_assessments_through_the_database(verifier, monkeypatch, is_urgent):
    def answer_in_a_thread(task):
        def serve():
            verifying.answer_urgent_requests() if is_urgent else verifying.work_one_step()
            connection.close()

        threading.Thread(target=serve).start()

    monkeypatch.setattr(Task, "send", answer_in_a_thread)
    article, texts = Article("地震", "3人がけがをした。"), ["3人死亡", "3人けが"]
    remote = RemoteVerifier(verifier.version.pk, is_urgent=is_urgent)
    assert remote.assess(article, texts) == Suspicious("死亡").assess(article, texts)
    assert not VerifyRequest.objects.exists()


@pytest.mark.parametrize("answers", [True, False])
def test_help_is_ranked_if_the_verifier_answers_and_comes_anyway(
    verifier, starter, add_article, editor, client, monkeypatch, answers
):
    monkeypatch.setattr(Task, "send", lambda _: verifying.answer_urgent_requests())
    if not answers:
        verifier.assess = lambda *_: 1 / 0
    add_article(body=SAMPLES[1]["body"])
    claim = claims.claim_next(editor)
    client.force_login(editor)
    sent = {"revision": claim.revision_id, "edit": claim.edits.first().pk, "kind": "alternatives"}
    asked = client.post(f"/desk/{claim.pk}/help/", sent | {"text": ""}, "application/json").json()
    answering.answer_all()
    texts = client.post(f"/desk/{claim.pk}/help/{asked['id']}/").json()["texts"]
    assert len(texts) >= 3
    assert verifier.calls == ([texts] if answers else [])


@pytest.mark.parametrize(
    ("free", "base", "reason", "in_japanese"),
    [
        (10**8, None, "Too little memory", "空きは0.1 GB"),
        (10**10, "nowhere", "has no config.json", "config.json がありません"),
    ],
)
def test_status_says_why_there_is_no_verifier(
    settings, admin_client, monkeypatch, tmp_path, free, base, reason, in_japanese
):
    memory = psutil.virtual_memory()._replace(available=free)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)
    assert "turned off" in admin_client.get("/status/").text
    settings.TANZAKU_VERIFIER, settings.TANZAKU_VERIFIER_BASE = SHIPPED, base and tmp_path / base
    assert "No verify worker is running" in admin_client.get("/status/").text
    loader = VerifierLoader()
    assert loader.ready() is None
    Worker.objects.create(
        name="v", queues="verify", seen_at=timezone.now(), details=loader.report()
    )
    assert reason in admin_client.get("/status/").text
    assert in_japanese in admin_client.get("/status/", headers={"Accept-Language": "ja"}).text
    Worker.objects.update(details=loader.report() | {"fault": "", "downloaded": 37})
    assert 'value="37"' in admin_client.get("/status/").text


def test_a_draft_made_after_a_skip_is_verified(verifier, starter, add_article, editor, slots):
    revision = add_article()
    claims.skip(claims.claim_next(editor))
    orders.order_again([revision.pk], slots)
    batches.draft_next_batch()
    work_ahead()
    assert verified() == [("a1", 17), ("a1", 54)]


def test_a_gpu_verifies_several_articles_in_one_step(verifier, starter, add_article):
    for key in ("a1", "a2"):
        add_article(key, SAMPLES[0]["body"] + key)
    with cpu_as_gpu():
        work_ahead(1)
    assert verified() == [("a1", 17), ("a1", 54), ("a2", 17), ("a2", 54)]
