"""Everything follows the model that an admin has assigned to a slot."""

from datetime import timedelta

import pytest
from django.utils import timezone

from editorapp.core.refusal import RefusalError
from editorapp.desk import claims
from editorapp.drafting import jobs
from editorapp.drafting.models import Draft, DraftJob, ModelVersion, Slot
from editorapp.drafting.versions import add_version, mark_damaged
from editorapp.learning import promotion, pruning, runs, schedule
from editorapp.learning.dataset import build_dataset
from editorapp.learning.models import Run, Schedule
from editorapp.studies.planning.changes import changing
from editorapp.studies.running import participation
from summarizer.models.folder import ModelFiles
from tests.learning.steps import archive, arrive, begin, default, end, model_files, publish, stories
from tests.news import story
from tests.studies import steps as studies


@pytest.fixture
def own(slots):
    """A model that drafts the headlines, beside the default."""
    default()
    version = add_version(model_files("own"), "own")
    promotion.assign(slots[0], version)
    return ModelVersion.objects.get(pk=version.pk)


def assigned():
    return [slot.model_version for slot in Slot.objects.all()]


def served():
    description = {"format": 4, "kind": "openai", "language": "ja"}
    return add_version(ModelFiles.describing(b"", description), "served")


def test_assigning_redrafts_only_that_slot_of_unopened_articles(slots, editor, admin_client):
    version = add_version(model_files("own"), "own")
    default_model = ModelVersion.objects.create(name="d", language="ja", is_current=True)
    waiting, _opened = arrive(story(0)), arrive(story(1))
    claims.claim_next(editor)
    for chosen, expected in ((version.pk, version), ("", None)):
        DraftJob.objects.update(state="done")
        admin_client.post(f"/models/slots/{slots[0].pk}/", {"model": chosen})
        assert [(job.revision, job.slot) for job in jobs.claim_batch()] == [(waiting, slots[0])]
        assert assigned() == [expected, None]
    assert (default(), Draft.objects.offered().count()) == (default_model, 4)


def test_a_draft_that_the_earlier_model_had_begun_is_not_stored(own, slots):
    arrive(story(0))
    job, _ = jobs.claim_batch()
    promotion.assign(slots[0], None)
    late = Draft(revision=job.revision, slot=job.slot, text="遅い", model_version=own)
    jobs.store_drafts({job: late})
    assert (late.pk, jobs.claim_batch()) == (None, [job])


@pytest.mark.parametrize(
    "flaw", [{"language": "en"}, {"fault": "Bad."}, {"pruned_at": timezone.now()}, {"weights": b""}]
)
def test_an_unusable_model_is_not_assigned(slots, admin_client, flaw):
    version = add_version(model_files("own"), "own")
    ModelVersion.objects.update(**flaw)
    page = admin_client.post(f"/models/slots/{slots[0].pk}/", {"model": version.pk}, follow=True)
    assert ("That model" in page.text, assigned()) == (True, [None, None])


def test_a_child_takes_its_parents_slots_and_going_back_rejects_only_it(own):
    starter, of_default, of_own = default(), end(begin()), end(begin(own))
    promotion.promote(of_own)
    assert (assigned(), default()) == ([of_own.candidate, None], starter)
    promotion.promote(of_default)
    promotion.go_back_to(own)
    assert (assigned(), default()) == ([own, None], of_default.candidate)
    assert list(ModelVersion.objects.rejected()) == [of_own.candidate]
    promotion.go_back_to(of_own.candidate)
    promotion.go_back_to(starter)
    assert (assigned(), default()) == ([of_own.candidate, None], starter)


def test_after_going_back_only_that_models_next_child_waits(own):
    Schedule.objects.create(pk=1, promotes_itself=True)
    end(begin(own))
    promotion.go_back_to(own)
    assert (end(begin(own)).state, end(begin()).state) == ("passed", "promoted")


def test_a_model_that_left_its_slot_is_not_promoted_nor_made_the_default(own, slots):
    run = end(begin(own))
    promotion.assign(slots[0], None)
    assert Run.objects.get().state == "declined"
    for way_round in (lambda: promotion.promote(run), lambda: promotion.go_back_to(own)):
        with pytest.raises(RefusalError):
            way_round()


def test_a_damaged_model_leaves_its_slots_to_its_parent_and_then_to_the_default(own, monkeypatch):
    monkeypatch.setattr("editorapp.drafting.versions.install_shipped_starter", lambda: None)
    run = end(begin(own))
    promotion.promote(run)
    mark_damaged(run.candidate_id, "Bad.")
    assert assigned() == [own, None]
    mark_damaged(own.pk, "Bad.")
    assert assigned() == [None, None]


def test_an_assigned_model_is_never_pruned(slots, monkeypatch):
    refused = end(begin(), "BROKEN").candidate
    promotion.assign(slots[0], refused)
    monkeypatch.setattr(pruning, "MAX_KEPT_SERVED", 0)
    monkeypatch.setattr(pruning, "MAX_KEPT_UNSERVED", 0)
    pruning.prune()
    assert not ModelVersion.objects.exclude(pruned_at=None).exists()


def test_each_model_learns_from_its_own_slots_on_schedule(own, editor):
    first, second = stories(2, held_out=False)
    publish(editor, first)
    archive([second])
    for version, limits in ((own, [17, 17]), (default(), [54, 17, 54])):
        cases = build_dataset(version, timezone.now(), 0).training
        assert [case.constraints.limit for case in cases] == limits
    Schedule.objects.create(pk=1, least_new=3, handled_until=timezone.now() - timedelta(days=2))
    schedule.tick()
    assert {run.parent for run in Run.objects.all()} == {own, default()}
    Run.objects.all().delete()
    end(begin(own), "BROKEN")
    assert (runs.count_new_summaries(own), runs.count_new_summaries(default())) == (0, 3)


def test_a_served_model_is_assigned_but_not_retrained(slots, editor):
    starter, version = default(), served()
    promotion.assign(slots[0], version)
    publish(editor, story(0))
    with pytest.raises(RefusalError, match="cannot be retrained"):
        runs.request(None, version.pk)
    runs.request(None)
    assert Run.objects.get().parent == starter


def test_a_slow_model_drafts_after_the_others_and_in_small_batches(slots):
    promotion.assign(slots[0], served())
    for number in range(5):
        arrive(story(number))
    batches = [[job.slot.limit for job in jobs.claim_batch()] for _ in range(3)]
    assert batches == [[54] * 5, [17] * 4, [17]]


def test_a_study_freezes_each_slots_model_for_help(slots):
    study = studies.plan(articles=8)
    study.slots.set(slots)
    study.allowed_help = ["shorten"]
    study.save()
    with changing(study):
        promotion.assign(slots[1], served())
    studies.make_drafts()
    participant = studies.start(study)[0]
    promotion.assign(slots[1], None)
    helpers = set()
    while trial := participation.open_next(participant):
        helpers.add((trial.slot.limit, trial.claim.help_model.name))
        claims.skip(trial.claim)
    assert helpers == {(17, "model"), (54, "served")}
