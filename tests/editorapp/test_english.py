"""A newsroom with English slots beside its Japanese ones."""

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from editorapp.articles.models import Revision
from editorapp.core.refusal import RefusalError
from editorapp.desk import claims, tokens
from editorapp.desk.differences import changed_sentences
from editorapp.desk.publishing import live
from editorapp.drafting import answering, batches, drafters, orders
from editorapp.drafting.models import DraftJob, ModelVersion, Slot
from editorapp.drafting.versions import add_version, install_shipped_starter
from editorapp.jobs.models import Worker
from editorapp.learning import promotion
from editorapp.learning.dataset import usable_summaries
from editorapp.studies.forms.conditions import ConditionForm
from editorapp.studies.forms.rules import RulesForm
from editorapp.studies.models import Study
from editorapp.studies.planning import changes
from editorapp.studies.planning.preview import PlanPreview
from summarizer.backends.pointer.encoding import EncodedPassages
from summarizer.models.folder import ModelFiles, write_folder
from tests.editorapp.work import finish, submit
from tests.english import BODY, TITLE, add_english_article, add_english_slots, english_model
from tests.learning import steps as learning
from tests.news import story

JAPANESE, ENGLISH = ["17", "54"], ["en-40", "en-120"]


@pytest.fixture
def english_slots(slots):
    drafters.drafter_for.cache_clear()
    return add_english_slots()


@pytest.fixture
def model(english_slots):
    version = add_version(english_model(), "english")
    promotion.choose(version)
    return version


def work():
    while batches.draft_next_batch():
        pass


def slot_names(rows):
    return [row.slot.name for row in rows.order_by("slot__limit")]


def write(editor, revision, text="Man arrested."):
    claim = claims.switch_to(editor, revision.article)
    claim.edits.update(text=text)
    return finish(claim)


def test_an_article_gets_the_slots_and_the_model_of_its_language(model, add_article, editor):
    install_shipped_starter()
    japanese, english = add_article(drafts={}), add_english_article()
    work()
    for revision, names in ((japanese, JAPANESE), (english, ENGLISH)):
        assert slot_names(revision.jobs) == slot_names(revision.drafts) == names
        assert slot_names(claims.switch_to(editor, revision.article).edits) == names
        for draft in revision.drafts.all():
            assert draft.model_version.language == revision.language
            assert 0 < len(draft.text) <= draft.slot.limit
    assert all(" " in draft.text for draft in english.drafts.all())


def test_an_article_is_read_once_for_all_its_slots(model, monkeypatch):
    real, read = EncodedPassages.__init__, []

    def encode(self, network, passages, prefix):
        read.append(len(set(map(id, passages))))
        real(self, network, passages, prefix)

    monkeypatch.setattr(EncodedPassages, "__init__", encode)
    revisions = [add_english_article(), add_english_article("other", f"{BODY} He is ill.")]
    work()
    assert read[0] == len(revisions)
    assert [revision.drafts.count() for revision in revisions] == [2, 2]


def test_without_english_slots_an_english_article_gets_the_japanese_ones(slots, editor):
    drafters.drafter_for.cache_clear()
    install_shipped_starter()
    revision = add_english_article()
    work()
    orders.order_now(revision, slots)
    orders.order_missing([revision.pk])
    assert not DraftJob.objects.exists()
    assert slot_names(write(editor, revision).edits) == JAPANESE
    assert not usable_summaries(learning.default()).exists()
    add_english_slots()
    assert not orders.failed_jobs().exists()
    update = write(editor, add_english_article(body=f"{BODY} He is ill."), "Man is ill.")
    assert sorted(slot_names(update.edits)) == sorted(JAPANESE + ENGLISH)
    assert not live().exclude(stale_at=None).exists()


def test_a_missing_model_is_explained_until_an_admin_chooses_one(
    english_slots, admin_client, tmp_path
):
    install_shipped_starter()
    revision = add_english_article()
    work()
    assert [(job.state, job.attempts) for job in revision.jobs.all()] == [("failed", 1)] * 2
    desk = admin_client.post("/desk/next/", follow=True)
    assert "No English model is in use" in desk.text
    pages = ("/models/", "/status/", "/settings/slots/")
    assert all("No English model is in use" in admin_client.get(page).text for page in pages)
    write_folder(english_model(), tmp_path)
    call_command("import_model", tmp_path, name="english")
    version = ModelVersion.objects.get(language="en", is_current=False)
    assert "Use for English" in admin_client.get("/models/").text
    admin_client.post(f"/models/{version.pk}/choose/")
    work()
    assert [draft.model_version for draft in revision.drafts.all()] == [version] * 2
    assert ModelVersion.objects.get(language="ja").is_current
    assert not any("No English model" in admin_client.get(page).text for page in pages)


def test_a_damaged_model_is_explained_and_no_japanese_one_stands_in(model, admin_client):
    install_shipped_starter()
    ModelVersion.objects.filter(pk=model.pk).update(weights=b"cut short")
    revision = add_english_article(body=f"{BODY} The town is written 北瀬.")
    work()
    assert not revision.drafts.exists()
    assert all(job.error.startswith("The English model is damaged") for job in revision.jobs.all())
    assert "The English model is damaged" in admin_client.get("/models/").text
    with pytest.raises(RefusalError, match="damaged"):
        promotion.choose(model)
    promotion.choose(add_version(english_model(), "again"))
    work()
    assert revision.drafts.count() == 2


def test_no_english_model_stands_in_for_a_japanese_one(model, add_article):
    revision = add_article(drafts={})
    work()
    assert {job.error[:21] for job in revision.jobs.all()} == {"There is no model yet"}


def test_choosing_an_english_model_leaves_the_japanese_gate_alone(english_slots):
    run = learning.end(learning.begin())
    promotion.choose(add_version(english_model(), "english"))
    with pytest.raises(RefusalError, match="Only an English model"):
        promotion.choose(run.candidate)
    promotion.promote(run)
    assert ModelVersion.objects.filter(is_current=True).count() == 2


def test_a_model_of_an_unknown_language_is_not_imported(db, tmp_path):
    description = {"kind": "toy", "language": "fr", "architecture": {}, "vocabulary": {}}
    write_folder(ModelFiles.describing(b"", description), tmp_path)
    with pytest.raises(CommandError, match="unknown language 'fr'"):
        call_command("import_model", tmp_path)


@pytest.mark.parametrize(
    ("given", "stored"), [({"language": "en"}, ("en", "headline")), ({}, ("ja", "sentences"))]
)
def test_a_slots_language_decides_what_is_a_headline(admin_client, given, stored):
    admin_client.post("/settings/slots/", {"name": "n", "limit": 70, "rule": "characters"} | given)
    assert Slot.objects.values_list("language", "form").get(name="n") == stored


def test_spaces_count(english_slots, editor):
    claim = claims.switch_to(editor, add_english_article().article)
    claim.edits.update(text="Police in Kitase arrest man over a violin")
    with pytest.raises(RefusalError, match="40-character summary is 1 over"):
        submit(claim, {edit.pk: edit.text for edit in claim.edits.all()})


def test_pages_mark_english_text(english_slots, admin_client, admin_user, review_is_on):
    revision = add_english_article()
    pages = [admin_client.post("/desk/next/", follow=True).text]
    claim = write(admin_user, revision)
    pages.append(admin_client.get(f"/review/{claim.pk}/").text)
    admin_client.post(f"/review/{claim.pk}/", {"decision": "approve"})
    assert (
        admin_client.get(f"/feeds/en-40.json?token={tokens.issue('sign')}").json()["language"]
        == "en"
    )
    add_english_article(body=BODY.replace("Monday", "Friday"))
    pages.append(admin_client.get(f"/articles/{revision.article_id}/").text)
    for page in pages:
        text = page[page.index("<main") :]
        assert f'<h1 lang="en" data-start="0">{TITLE}' in text
        assert ('lang="ja"' in text, 'lang=""' in text) == (False, False)


def test_an_update_shows_only_the_sentence_that_changed(db):
    old, new = (add_english_article(body=b) for b in (BODY, BODY.replace("Monday", "Friday")))
    assert changed_sentences(old, new) == [
        [("same", "He will be in court on "), ("del", "Monday"), ("ins", "Friday"), ("same", ".")]
    ]


def test_help_and_checks_answer_in_english(model, client, editor, monkeypatch):
    monkeypatch.setattr("editorapp.desk.views.assistance._WAIT_SECONDS", 0)
    Worker.objects.create(name="worker", seen_at=timezone.now())
    claim = claims.switch_to(editor, add_english_article().article)
    place = {"revision": claim.revision_id, "edit": claim.edits.get(slot__limit=40).pk, "text": ""}
    client.force_login(editor)

    def post(action, **data):
        return client.post(f"/desk/{claim.pk}/{action}/", place | data, "application/json").json()

    def ask(kind, **details):
        number = post("help", kind=kind, **details)["id"]
        answering.answer_all()
        return post(f"help/{number}")

    [finished], [kept] = (
        ask("finish", text="Police in ")["texts"],
        ask("keep", words=["41"])["texts"],
    )
    [short], others = ask("shorten", text=TITLE)["texts"], ask("alternatives")["texts"]
    assert (finished[:10], "41" in kept.split(), bool(others)) == ("Police in ", True, True)
    assert set(short.lower().split()) < set(TITLE.lower().split())
    assert all(len(text) <= 40 for text in (finished, kept, short, *others))
    [report] = post("check", texts=[place | {"text": "Suspect, 14, held in Kitase"}]).values()
    assert [warning["span"] for warning in report["warnings"]] == [[9, 11]]
    ModelVersion.objects.update(is_current=False)
    assert ask("alternatives")["reason"].startswith("No English model is in use")


def test_the_japanese_model_learns_no_english(english_slots, add_article, editor):
    write(editor, add_english_article())
    write(editor, add_article(), "地震。")
    assert (live().count(), slot_names(usable_summaries(learning.default()))) == (4, JAPANESE)
    row = {"title": TITLE, "body": BODY, "summary": "Man arrested."}
    assert learning.archive([story(1), row]).articles == 1
    with pytest.raises(RefusalError, match="in English"):
        learning.archive([row])


def test_a_study_is_in_one_language(model, english_slots, add_article, admin_client):
    install_shipped_starter()
    admin_client.post("/studies/new/")
    study = Study.objects.get()
    assert [slot.name for slot in study.slots.all()] == JAPANESE
    mixed = RulesForm({"slots": list(Slot.objects.all())}, instance=study)
    assert mixed.errors["slots"] == ["Choose slots of one language."]
    changes.add_condition(study, "ja", "in-length", ModelVersion.objects.get(language="ja"))
    study.slots.set(english_slots)
    assert list(ConditionForm(language=study.language).fields["model"].queryset) == [model]
    changes.add_condition(study, "en", "in-length", model)
    english = add_english_article(body=f"A violin is missing. {BODY}")
    assert changes.add_articles(study, [add_article().pk, english.pk]) == 1
    work()
    assert DraftJob.objects.filter(draft__model_version=model, revision=english).count() == 2
    problems = [problem for problem in PlanPreview(study).problems if "language" in problem]
    assert problems == ["The model of condition ja is for another language than the slots."]


def test_story_files_are_imported_without_their_highlights(db, tmp_path):
    (tmp_path / "a1.story").write_text(f"{BODY}\n\n@highlight\n\nMan arrested\n")
    (tmp_path / "a2.story").write_text("@highlight\n\nNo article\n")
    call_command("import_articles", tmp_path)
    stored = Revision.objects.values_list("article__key", "body", "language")
    assert list(stored) == [("a1", BODY, "en")]
