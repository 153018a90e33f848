import pytest

from editorapp.desk import claims

OWN = ["", "drafts/", "save/", "submit/", "rate/", "skip/"]
ADMIN = ["/timings/", "/timings/edits.csv"]


def call(client, claim, action):
    send = client.get if action in OWN[:2] else client.post
    return send(f"/desk/{claim.pk}/{action}").status_code


@pytest.mark.parametrize("action", OWN)
def test_an_edit_is_its_editors_alone(client, add_article, editor, colleague, action):
    add_article()
    claim = claims.claim_next(editor)
    assert call(client, claim, action) in (302, 403)
    client.force_login(colleague)
    assert call(client, claim, action) == 404


@pytest.mark.parametrize("address", ["/", "/paste/", "/desk/next/", "/password/", *ADMIN])
def test_strangers_are_sent_to_sign_in(client, address):
    assert client.get(address).url.startswith("/login/")


@pytest.mark.parametrize("address", ADMIN)
def test_timings_are_for_admins(client, admin_client, editor, address):
    client.force_login(editor)
    assert client.get(address).status_code == 403
    assert admin_client.get(address).status_code == 200


def test_article_text_stays_text(client, add_article, editor):
    add_article(body="<script>alert(1)</script>", drafts={17: "</textarea><b>"})
    client.force_login(editor)
    page = client.post("/desk/next/", follow=True).text
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert" not in page
    assert "</textarea><b>" not in page


def test_an_admin_adds_an_editor_who_can_sign_in(admin_client, client):
    form = {"username": "desk1", "password1": "a long phrase", "password2": "a long phrase"}
    assert admin_client.post("/admin/auth/user/add/", form, follow=True).status_code == 200
    assert client.post("/login/", {"username": "desk1", "password": "a long phrase"}).url == "/"
