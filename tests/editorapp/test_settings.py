"""The admin's pages."""

import pytest

from editorapp.desk import claims
from editorapp.desk.checking import check
from editorapp.drafting.models import DraftJob, Slot
from tests.editorapp.work import finish

SIGN = {"name": "sign-13", "limit": 13, "rule": "width", "charset": "jis-x-0208"}


def test_a_new_slot_is_drafted_and_on_the_next_article(admin_client, add_article, editor):
    add_article()
    admin_client.post("/settings/slots/", SIGN)
    slot = Slot.objects.get(name="sign-13")
    assert (slot.form, DraftJob.objects.filter(slot=slot).count()) == ("headline", 1)
    assert sorted(edit.slot.limit for edit in claims.claim_next(editor).edits.all()) == [13, 17, 54]


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"name": "17"}, "taken"),
        ({"name": "a/b"}, "letters, digits"),
        ({"limit": 0}, "greater than or equal to 1"),
        ({"limit": 13.25}, "Give a whole number"),
        ({"limit": 13.5, "rule": "characters"}, "Give a whole number"),
        ({"limit": "nan"}, "Enter a number"),
        ({"limit": ""}, "required"),
        ({"rule": "bytes"}, "valid choice"),
    ],
)
def test_a_bad_slot_is_explained(admin_client, slots, wrong, error):
    assert error in admin_client.post("/settings/slots/", SIGN | wrong).text
    assert Slot.objects.count() == 2


def test_a_slot_with_work_can_be_retired_but_not_removed(admin_client, add_article, editor, slots):
    add_article()
    finish(claims.claim_next(editor))
    first, second = (f"/settings/slots/{slot.pk}/" for slot in slots)
    assert "has edits" in admin_client.post(second, {"remove": ""}, follow=True).text
    admin_client.post(second, {"limit": 1})
    assert "must stay in use" in admin_client.post(first, {}).text
    add_article("next")
    assert [edit.slot.limit for edit in claims.claim_next(editor).edits.all()] == [17]
    assert Slot.objects.get(is_active=False).limit == 54


def test_an_unused_slot_is_removed_with_its_drafts(admin_client, add_article, slots):
    revision = add_article()
    admin_client.post(f"/settings/slots/{slots[1].pk}/", {"remove": ""})
    assert (Slot.objects.count(), revision.drafts.count()) == (1, 1)


def test_the_word_list_reaches_the_checks(admin_client, add_article, slots):
    revision = add_article(body="阪神電気鉄道で子どもがけが。")

    def warnings():
        return [row["message"] for row in check(revision, slots[0], "京阪で子供けが")["warnings"]]

    assert warnings() == ["“京阪” is not in the article."]
    words = {"equivalents": "\r\n京阪\t阪神電気鉄道\r\n", "spellings": "子ども、子供，こども"}
    admin_client.post("/settings/words/", words)
    assert warnings() == ["“子供”: the house spelling is “子ども”."]
    refusal = admin_client.post("/settings/words/", {"equivalents": "a,b\n米 アメリカ"})
    assert "Line 2 has only “米 アメリカ”" in refusal.text


def test_editors_see_their_own_figures_and_no_one_elses(client, add_article, editor, colleague):
    for key, person, seconds in (("a", editor, 4), ("b", editor, 8), ("c", colleague, 99)):
        add_article(key)
        finish(claims.claim_next(person), "地震" if key == "a" else None).edits.update(
            edit_seconds=seconds, slot_order=1
        )
    client.force_login(editor)
    _, _, today = client.get("/figures/").context["rows"][0]
    assert (today.states["submitted"], today.unchanged) == (2, 1)
    assert (today.median_seconds, today.minutes) == (6, 0.2)
    rows = b"".join(client.get("/figures/edits.csv").streaming_content).decode()
    assert (rows.count(",editor,"), rows.count("colleague")) == (4 + 1, 0)  # And the header.
