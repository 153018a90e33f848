"""Once an admin has gone back from a model, no editor is handed its drafts."""

from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from editorapp.desk import claims, drafts_ahead, queue, reservations
from editorapp.desk.models import Claim
from editorapp.desk.state import draft_statuses
from editorapp.drafting import jobs
from editorapp.drafting.models import Draft, DraftJob, ModelVersion, VerifierVersion
from editorapp.learning import promotion, redrafting
from tests.learning.steps import arrive, begin, current, end
from tests.news import story
from tests.studies.steps import make_drafts


@pytest.fixture
def run(slots):
    promoted = end(begin())
    promotion.promote(promoted)
    return promoted


@pytest.fixture
def revision(run):
    """An article that the promoted model has drafted."""
    arrived = arrive(story(0))
    DraftJob.objects.update(state="done")
    return arrived


def statuses(claim):
    return {found["status"] for found in draft_statuses(claim, claim.ordered_edits).values()}


def lapse(claim):
    Claim.objects.filter(pk=claim.pk).update(expires_at=timezone.now())


@pytest.fixture
def open_as(django_capture_on_commit_callbacks):
    def open_article(editor, revision):
        with django_capture_on_commit_callbacks(execute=True):
            return claims.switch_to(editor, revision.article)

    return open_article


@pytest.mark.parametrize(
    "way", ["skipped", "lapsed", "released", "reserved", "dismissed", "verified", "far back"]
)
def test_the_next_editor_gets_a_new_draft(way, run, revision, editor, chief, open_as, monkeypatch):
    if way in ("skipped", "lapsed", "released"):
        claim = claims.claim_next(editor)
    elif way == "reserved":
        reservations.reserve([revision.article_id])
    elif way == "dismissed":
        queue.dismiss(revision, chief)
    elif way == "verified":
        Draft.objects.update(verifier=VerifierVersion.objects.create(name="v"))
    else:
        monkeypatch.setattr(redrafting, "_MAX_REDRAFTED", 0)
        monkeypatch.setattr(drafts_ahead, "_MAX_AHEAD", 0)
    promotion.go_back_to(run.parent)
    if way == "skipped":
        claims.skip(claim)
    elif way == "lapsed":
        lapse(claim)
    elif way == "released":
        claims.release_untouched(editor)
    reservations.release([revision.article_id])

    claim = open_as(chief, revision)
    assert {(edit.draft, edit.text) for edit in claim.ordered_edits} == {(None, "")}
    assert "ready" not in statuses(claim)
    make_drafts()
    assert statuses(claim) == {"ready"}
    assert not Draft.objects.filter(is_current=True, model_version=run.candidate).exists()


@pytest.mark.parametrize("has_typed", [False, True])
def test_a_lapsed_claim_is_continued_only_if_it_holds_work(run, revision, editor, has_typed):
    claim = claims.claim_next(editor)
    promotion.go_back_to(run.parent)
    assert {edit.draft.model_version for edit in claims.claim_next(editor).edits.all()} == {
        run.candidate
    }
    if has_typed:
        claim.edits.filter(slot__limit=17).update(text="書きかけ")
    lapse(claim)
    drafts_ahead.order_for_queue()
    assert (claims.claim_next(editor) == claim) == has_typed


def test_a_draft_that_was_being_made_is_made_again(run):
    arrive(story(0))
    job, other = jobs.claim_batch()
    promotion.go_back_to(run.parent)
    late = Draft(revision=job.revision, slot=job.slot, text="遅い", model_version=run.candidate)
    jobs.store_drafts({job: late})
    assert (late.pk, jobs.claim_batch()) == (None, [job, other])


def test_a_promotion_rejects_nothing_and_going_back_can_be_undone(run, revision):
    later = end(begin())
    promotion.promote(later)
    assert Draft.objects.offered().count() == 2
    promotion.go_back_to(run.parent)
    assert Draft.objects.offered().count() == 0
    promotion.go_back_to(run.candidate)
    assert (current(), Draft.objects.offered().count()) == (run.candidate, 2)


def test_an_upgrade_rejects_the_models_that_were_gone_back_from(run):
    promotion.go_back_to(run.parent)
    promotion.promote(end(begin()))
    ModelVersion.objects.update(is_rejected=False)
    migration = import_module("editorapp.drafting.migrations.0011_rejected_models")
    migration.reject_abandoned(apps, None)
    assert list(ModelVersion.objects.rejected()) == [run.candidate]
