"""Trying a model beside a slot's current one."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from editorapp.articles.models import Dispatch
from editorapp.desk import reservations
from editorapp.desk.models import ArticleView, Summary, UnratedArticle
from editorapp.drafting import drafters
from editorapp.drafting.bases import StillDownloadingError
from editorapp.drafting.models import Draft, ModelVersion, Slot
from editorapp.drafting.slots import remove_slot
from editorapp.drafting.versions import add_version
from editorapp.jobs.recovery import delete_expired
from editorapp.learning import trial_articles, trying
from editorapp.learning.models import ModelTrial
from editorapp.learning.trial_articles import choose_articles
from editorapp.workers import tasks
from summarizer.backends.base import Candidate
from summarizer.backends.fallback import Fallback
from summarizer.decoding.drafter import Drafter, Outcome
from summarizer.models.fingerprints import fingerprint
from summarizer.models.folder import STARTER, read_folder
from summarizer.models.pretrained import BaseUnavailableError
from tests.learning.steps import arrive, default, model_files, publish
from tests.news import story

HEADLINE = "汐見市で地震"


@pytest.fixture
def script(monkeypatch, slots):
    """What each model answers, by its weights. An exception is raised when it is loaded."""
    outcomes = {b"starter": Outcome("汐見市で99人けが"), b"new": Outcome(HEADLINE)}

    def load(files):
        if isinstance(outcome := outcomes[files.weights], Exception):
            raise outcome
        return SimpleNamespace(is_remote=False, draft_each=lambda *_: iter([(outcome,)]))

    monkeypatch.setattr(Drafter, "load", load)
    monkeypatch.setattr(trying, "free_memory", lambda: None)
    drafters.drafter_for.cache_clear()
    return outcomes


@pytest.fixture
def new(slots):
    default()
    return add_version(model_files("new"), "new")


@pytest.fixture
def start(admin_client, slots, new):
    def post(model=new.pk):
        return admin_client.post(f"/models/slots/{slots[0].pk}/try/", {"model": model}, follow=True)

    return post


@pytest.fixture
def page(admin_client):
    def get(**headers):
        tasks.train()
        return admin_client.get(f"/models/trials/{ModelTrial.objects.get().pk}/", headers=headers)

    return get


def test_a_trial_compares_the_models_and_leaves_the_desk_alone(
    script, start, page, editor, admin_client, new
):
    for number in range(5):
        publish(editor, story(number), HEADLINE)
    arrive(story(5))
    drafts = Draft.objects.count()
    assert "tanzaku work train" in start().text
    start()  # A second press finds the same trial.
    shown = page()
    table = {str(row["label"]): row for row in shown.context["measures"]}
    assert table["Drafts that fit (%)"]["means"] == ["100.0", "100.0"]
    assert table["Drafts that fit (%)"]["verdict"] == "The same"
    assert table["Edit distance to the published text"]["means"] == ["5.0", "0.0"]
    assert table["Edit distance to the published text"]["interval"] == "-5.0 (-5.0 … -5.0)"
    assert table["Edit distance to the published text"]["verdict"] == "Better"
    assert table["ROUGE-L F"]["verdict"] == "Better"
    assert f"began as drafts by {default()}: 5." in shown.text
    assert "does not match the article’s numbers" in shown.text
    assert (Draft.objects.count(), ArticleView.objects.count()) == (drafts, 6)
    assert f'name="model" value="{new.pk}">Assign new' in shown.text
    admin_client.post(f"/models/slots/{Slot.objects.first().pk}/", {"model": new.pk})
    assert "This model now drafts for the slot." in page().text
    assert "new</a>" in admin_client.get("/models/trials/").text


def test_a_trial_keeps_its_half_limit(script, start, page):
    Slot.objects.filter(name="17").update(limit=13.5, rule="width")
    arrive(story(0))
    start()
    assert " / 13.5" in page().text
    Slot.objects.filter(name="17").update(limit=13)
    assert " / 13.5" in page().text


def test_the_starter_drafts_in_a_trial(start, page):
    starter = add_version(read_folder(STARTER), "real")
    ModelVersion.objects.update(is_current=False)  # A slot without a model has no baseline.
    arrive(story(0))
    start(starter.pk)
    assert page().context["measures"][0]["means"] == ["100.0"]


def test_published_articles_come_first_and_of_those_the_unlearnt(
    monkeypatch, slots, new, editor, admin_user
):
    old, learnt, newer = (publish(editor, story(number)).revision for number in range(3))
    _, waiting = arrive(story(3)), arrive(story(4))
    monkeypatch.setattr(trial_articles, "TRIAL_SIZE", 4)
    keys = {fingerprint(learnt.body)}
    monkeypatch.setattr(trial_articles, "training_fingerprints", lambda _: keys)
    chosen = choose_articles(slots[0], [new], admin_user)
    assert [a.revision_id for a in chosen] == [newer.pk, old.pk, learnt.pk, waiting.pk]
    assert [a.is_learnt for a in chosen] == [False, False, True, False]


def test_hidden_embargoed_and_withdrawn_articles_are_not_tried(slots, editor, admin_user):
    kept, unrated, embargoed, withdrawn, plain = (
        publish(editor, story(number)).article for number in range(5)
    )
    reservations.reserve([kept.pk])
    UnratedArticle.objects.create(rater=admin_user, article=unrated)
    tomorrow = timezone.now() + timedelta(days=1)
    Dispatch.objects.update_or_create(article=embargoed, defaults={"desk_embargo": tomorrow})
    Summary.objects.filter(article=withdrawn).update(withdrawn_at=timezone.now())
    [chosen] = choose_articles(slots[0], [], admin_user)
    assert chosen.revision_id == plain.revisions.get().pk


def test_an_article_that_a_study_takes_later_is_not_shown(script, start, page):
    revision = arrive(story(0))
    start()
    assert "Too few articles to tell" in page().text
    reservations.reserve([revision.article_id])
    text = page().text
    assert "a study has taken them since: 1" in text
    assert revision.title not in text


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (Outcome(None, "No well-formed draft fits in 17 characters."), "No draft. No well-formed"),
        (Outcome("代役", "", Candidate("代役", 0, fallback=Fallback.TIMEOUT)), "answer in time"),
        (BaseUnavailableError("No hub."), "new cannot be used: No hub."),
    ],
)
def test_a_failure_or_a_stand_in_is_shown(script, start, page, outcome, expected):
    script[b"new"] = outcome
    arrive(story(0))
    start()
    assert expected in page().text
    assert not drafters.drafter_for.unavailable


def test_a_trial_waits_for_a_download_until_it_is_cancelled(
    script, start, monkeypatch, admin_client
):
    script[b"new"] = StillDownloadingError("On its way.")
    arrive(story(0))
    start()
    address = f"/models/trials/{ModelTrial.objects.get().pk}/remove/"
    clock = SimpleNamespace(perf_counter=lambda: 0, sleep=lambda _: admin_client.post(address))
    monkeypatch.setattr(trying, "time", clock)
    tasks.train()
    assert not ModelTrial.objects.exists()


def test_a_pointless_trial_is_refused(start, new):
    assert "There is no article to try it on." in start().text
    arrive(story(0))
    assert "Choose a model other than" in start("").text
    ModelVersion.objects.filter(pk=new.pk).update(language="en")
    assert "cannot be used for this slot" in start().text
    assert not ModelTrial.objects.exists()


def test_a_trial_goes_when_it_is_old_or_its_slot_is_removed(start, slots):
    arrive(story(0))
    for days, left in ((29, 1), (31, 0)):
        start()
        ModelTrial.objects.update(created_at=timezone.now() - timedelta(days=days))
        delete_expired()
        assert ModelTrial.objects.count() == left
    start()
    assert remove_slot(slots[0])
