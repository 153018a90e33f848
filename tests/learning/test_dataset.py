import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone, translation

from editorapp.articles.models import Article
from editorapp.desk import claims, publishing, reservations, review
from editorapp.desk.models import HelpUse, Summary
from editorapp.drafting.models import HelpRequest
from editorapp.learning import dataset
from editorapp.learning.archives import add_archive
from editorapp.learning.models import Archive, ArchivedArticle
from editorapp.studies.running import lifecycle
from summarizer.errors import InputError
from tests.editorapp.work import finish
from tests.files import write_lines
from tests.learning.steps import archive, arrive, default, publish, stories
from tests.news import story
from tests.studies import steps as study_steps

pytestmark = pytest.mark.usefixtures("slots")
TRAINED, HELD = stories(4, held_out=False), stories(4, held_out=True)


def gathered():
    return dataset.build_dataset(default(), timezone.now(), seed=0)


def bodies(cases):
    return {case.article.body for case in cases}


def test_the_side_of_a_text_never_changes():
    """These are pinned: another hash would move articles that models have learnt into checking."""
    assert [row["id"] for row in HELD] == ["story-3", "story-9", "story-11", "story-18"]


def test_a_story_keeps_its_side_under_any_id_and_in_any_archive(editor):
    for row in (TRAINED[0], HELD[0], HELD[0] | {"id": "resent"}):
        publish(editor, row)
    archive([*TRAINED[:2], *HELD[:2], HELD[1]])
    found = gathered()
    assert bodies(found.training) == {row["body"] for row in TRAINED[:2]}
    assert bodies(found.held_out) == {row["body"] for row in HELD[:2]}
    assert (len(found.training), found.left_out["repeated"]) == (4, 3)


def test_an_update_does_not_carry_a_story_across(editor):
    publish(editor, TRAINED[0])
    publish(editor, HELD[0] | {"id": TRAINED[0]["id"]})
    publish(editor, HELD[0] | {"id": "a copy of the update"})
    archive([HELD[0]])
    found = gathered()
    assert (bodies(found.training), found.held_out) == ({HELD[0]["body"]}, [])


def test_withdrawn_and_stale_summaries_are_left_out(editor, chief):
    for row in TRAINED[:2]:
        publish(editor, row)
    withdrawn = Summary.objects.get(article__key=TRAINED[0]["id"], slot__limit=17)
    publishing.withdraw(withdrawn, chief, "wrong")
    arrive(TRAINED[1] | {"body": "続報があった。"})
    found = gathered()
    assert [case.text for case in found.training] == [TRAINED[0]["summaries"]["54"]]
    assert (found.counts["withdrawn"], found.counts["stale"]) == (1, 2)


def test_only_what_a_chief_has_approved_is_used(editor, chief, review_is_on):
    claim = publish(editor, TRAINED[0])
    assert gathered().training == []
    review.approve(claim, chief)
    assert len(gathered().training) == 2


def test_a_studys_articles_stay_out_before_during_and_after_it(editor):
    study = study_steps.plan()
    copies = [{"body": r.body, "summary": "市議会"} for r in study.candidates.all()]
    archive(copies)
    assert gathered().counts == {"trained": 0, "held_out": 0, "unchanged": 0, "study": 4}
    study_steps.edit_all(study_steps.start(study))
    assert gathered().counts["study"] == 4
    lifecycle.close(study)
    while claim := claims.claim_next(editor):
        claim.edits.update(text="市議会。")
        finish(claim)
    assert Summary.objects.count() == 8
    assert gathered().training == gathered().held_out == []


def test_an_urgent_story_that_left_its_study_stays_out(editor):
    revision = arrive(TRAINED[0])
    reservations.reserve([revision.article_id])
    Article.objects.update(is_urgent=True)
    reservations.lift_if_urgent([revision.article])
    finish(claims.claim_next(editor))
    assert gathered().training == []


def test_the_models_own_text_is_known_however_it_was_accepted(editor):
    publish(editor, HELD[0], "編集者の見出し")
    helped = publish(editor, HELD[1], "別案の見出し").edits.get(slot__limit=17)
    place = {"revision": helped.claim.revision, "slot": helped.slot}
    HelpUse.objects.create(
        edit=helped, request=HelpRequest.objects.create(answers=["別案の見出し"], **place)
    )
    publish(editor, HELD[2])
    publish(editor, HELD[3] | {"id": HELD[2]["id"]})  # The old drafts are carried over.
    by_people = [case for case in gathered().held_out if not case.is_machine_text]
    assert [(c.text, c.began_as) for c in by_people] == [("編集者の見出し", HELD[0]["title"])]


def test_the_desks_newest_work_goes_before_the_archive(editor, monkeypatch):
    monkeypatch.setattr(dataset, "MAX_TRAINED", 2)
    archive(TRAINED[3:])
    for row in TRAINED[:3]:
        publish(editor, row)
    found = gathered()
    assert bodies(found.training) == {row["body"] for row in TRAINED[1:3]}
    assert found.counts["no_room"] == 2


def test_a_second_attempt_gets_the_same_data(editor):
    publish(editor, TRAINED[0])
    then, before = timezone.now(), gathered()
    publish(editor, TRAINED[1])
    archive(TRAINED[2:])
    assert dataset.build_dataset(default(), then, seed=0) == before


def upload(client, tmp_path, rows, encoding="utf-8"):
    data = write_lines(tmp_path / "old.jsonl", rows, encoding).read_bytes()
    file = SimpleUploadedFile("old.jsonl", data)
    return client.post("/models/archives/", {"file": file}, follow=True).text


def test_an_archive_is_added_once_stays_off_the_desk_and_can_be_removed(admin_client, tmp_path):
    assert "Summaries added: 8." in upload(admin_client, tmp_path, TRAINED, "cp932")
    assert "added already" in upload(admin_client, tmp_path, TRAINED, "cp932")
    assert (len(gathered().training), Article.objects.count()) == (8, 0)
    admin_client.post(f"/models/archives/{Archive.objects.get().pk}/remove/")
    assert gathered().training == []


def test_an_upload_that_was_cut_short_is_not_used_and_can_be_finished():
    archive(TRAINED)
    Archive.objects.update(added_at=None)
    ArchivedArticle.objects.filter(line__gt=2).delete()
    assert gathered().training == []
    archive(TRAINED)
    assert len(gathered().training) == 8


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"body": "本文。"}, "line 2: there is neither"),
        ({"body": "本文。", "summary": "\0あ"}, "line 2: a summary has a NUL"),
        ({"body": "あ" * 100_001, "summary": "あ"}, "the limit is 100,000"),
        ("{", "line 2: not valid JSON"),
    ],
)
def test_a_bad_row_adds_nothing(admin_client, tmp_path, bad, message):
    assert message in upload(admin_client, tmp_path, [story(0), bad])
    assert not Archive.objects.exists()


@pytest.mark.parametrize(
    "rows",
    [
        [],
        ["{"],
        ["[]"],
        [{"summary": "あ"}],
        [{"body": "本文。"}],
        [{"body": "本文。", "summaries": []}],
        [{"body": "本文。", "summaries": {}}],
        [{"body": "本文。", "summaries": {"17": 1}}],
        [{"body": "本文。", "summaries": {"9" * 5000: "あ"}}],
        [{"body": "本文。", "summary": "あ" * 401}],
        [{"body": "本文。", "summary": "\u200b"}],
        [{"body": "本文。", "summary": "\0あ"}],
        [{"body": " ", "summary": "あ"}],
        [{"title": "題", "body": "", "summary": "あ"}],
        [{"body": "あ" * 100_001, "summary": "あ"}],
    ],
)
def test_a_bad_archive_is_explained_in_japanese(tmp_path, rows):
    data = write_lines(tmp_path / "old.jsonl", rows).read_bytes()
    with translation.override("ja"):
        with pytest.raises(InputError) as caught:
            add_archive(data, "old.jsonl")
        assert not re.search(r"\b(the|is|has|must)\b", str(caught.value))


def test_summaries_in_the_wrong_rows_are_pointed_out(admin_client, tmp_path):
    rows = [row | {"summaries": {"17": "新型の旅客機が初飛行"}} for row in TRAINED]
    assert "in the right rows?" in upload(admin_client, tmp_path, rows)
    assert "in the right rows?" not in upload(admin_client, tmp_path, TRAINED)
