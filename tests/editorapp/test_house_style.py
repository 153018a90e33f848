"""House style and half limits, at the desk."""

from types import SimpleNamespace

import pytest
from django.urls import reverse

from editorapp.core.refusal import RefusalError
from editorapp.desk import claims, texts
from editorapp.desk.checking import check
from editorapp.desk.models import MeaningCheck, Preferences
from editorapp.drafting.models import DraftJob, HelpRequest, Recipe, Slot
from editorapp.workers import verifying
from summarizer.checks.findings import Finding, Kind, Span
from summarizer.verifier.verdicts import Assessment


@pytest.fixture
def sign(slots):
    Preferences.objects.create(pk=1, spellings="負傷者, けが")
    Slot.objects.filter(name="17").update(limit=13.5, rule="width", width="full")
    return Slot.objects.get(name="17")


def test_daily_work_is_in_house_style_and_a_study_is_not(sign):
    daily = [DraftJob(slot=sign), HelpRequest(slot=sign)]
    study = [DraftJob(slot=sign, recipe=Recipe()), HelpRequest(slot=sign, model_version_id=1)]
    assert {job.constraints.styled("3人けが") for job in daily} == {"３人負傷者"}
    assert {job.constraints.styled("3人けが") for job in study} == {"3人けが"}


def test_a_change_of_style_redrafts_what_nobody_has_opened(sign, add_article, editor, admin_client):
    def redrafted(address, data):
        DraftJob.objects.all().delete()
        assert admin_client.post(address, data).status_code == 302
        return set(DraftJob.objects.values_list("revision__article__key", "slot__name"))

    add_article("waiting")
    add_article("opened")
    claims.claim_next(editor)
    words, slot = reverse("words"), reverse("slot", args=[sign.pk])
    assert redrafted(words, {"spellings": "負傷者, けが", "equivalents": "汐見電鉄, 汐電"}) == set()
    assert redrafted(words, {"spellings": "子ども, 子供"}) == {("waiting", "17"), ("waiting", "54")}
    assert redrafted(slot, {"is_active": True, "width": "full"}) == set()
    assert redrafted(slot, {"is_active": True, "width": "half"}) == {("waiting", "17")}


def test_a_warning_of_a_spelling_or_a_width_has_a_fix(sign, add_article):
    warnings = check(add_article(), sign, "地震、3人けが")["warnings"]
    assert [(row["span"], row["fix"]) for row in warnings] == [((3, 4), "３"), ((5, 7), "負傷者")]


def test_the_verifier_reads_the_articles_spelling(sign, add_article, editor, monkeypatch):
    def assess(article, texts):
        assert texts == ["けがは地震で"]
        return [Assessment(0, 1, 0, 0, (Finding(Kind.MEANING, Span(3, 5)),))]

    loaded = SimpleNamespace(for_editors=SimpleNamespace(assess=assess))
    monkeypatch.setattr(verifying, "loader", SimpleNamespace(verifier_id=1, get=lambda _: loaded))
    revision, claim = add_article(), claims.claim_next(editor)
    MeaningCheck.objects.create(edit=claim.edits.first(), revision=revision, text="負傷者は地震で")
    verifying.check_claim(claim.pk)
    assert MeaningCheck.objects.get().findings == [["meaning", [4, 6], ""]]


def test_a_half_limit_is_kept_to_the_half(sign):
    texts.validate("あ" * 13 + "a", sign)
    with pytest.raises(RefusalError, match=r"13\.5-character summary is 1 over"):
        texts.validate("あ" * 14 + "a", sign)
    assert repr(list(Slot.objects.values_list("limit", flat=True))) == "[13.5, 54]"
