import pytest
from django.test import Client

from editorapp.core.roles import roles_of


def test_accounts_without_a_role_keep_what_they_could_do(editor, admin_user):
    assert (roles_of(editor), roles_of(admin_user)) == (["editor"], ["admin"])
    editor.is_staff = True
    assert roles_of(editor) == ["editor", "researcher"]


@pytest.mark.parametrize("address", ["/settings/people/", "/admin/auth/user/add/"])
def test_an_admin_adds_an_editor_who_can_sign_in(admin_client, address):
    form = {"username": "desk1", "password1": "a long phrase", "password2": "a long phrase"}
    assert admin_client.post(address, form | {"roles": "editor"}).status_code == 302
    assert Client().post("/login/", {"username": "desk1", "password": "a long phrase"}).url == "/"


def test_an_admin_changes_roles_and_resets_a_password(admin_client, editor):
    session = Client()
    session.force_login(editor)
    address = f"/settings/people/{editor.pk}/"
    admin_client.post(address, {"roles": ["chief", "researcher"], "is_active": "on"})
    assert roles_of(editor) == ["chief", "researcher"]
    admin_client.post(
        f"{address}password/", dict.fromkeys(["new_password1", "new_password2"], "a new phrase")
    )
    assert session.get("/").status_code == 302
    assert session.login(username="editor", password="a new phrase")
    admin_client.post(address, {"roles": ["editor"]})
    assert session.get("/").status_code == 302


@pytest.mark.parametrize("form", [{"roles": "editor", "is_active": "on"}, {"roles": "admin"}])
def test_admins_cannot_lock_themselves_out(admin_client, admin_user, form):
    assert "lock yourself out" in admin_client.post(f"/settings/people/{admin_user.pk}/", form).text
    assert admin_client.get("/settings/").status_code == 200
