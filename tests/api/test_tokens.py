"""A token's life."""

import re

from django.contrib.auth.models import User
from django.test import Client

from editorapp.api.models import ApiToken
from editorapp.core.roles import set_roles
from editorapp.desk import tokens as feed_tokens
from tests.api.conftest import refusal


def test_a_token_is_shown_once_stored_as_a_hash_and_dead_once_revoked(admin_client, editor):
    page = admin_client.post("/settings/api/", {"name": "CMS", "user": editor.pk})
    [secret] = re.findall(r"tzk_[\w-]+", page.text)
    assert "no-store" in page["Cache-Control"]
    assert secret not in str(ApiToken.objects.values().get())
    later = admin_client.get("/settings/api/").text
    assert secret not in later
    assert "Not yet used" in later

    program = Client(headers={"Authorization": f"bearer {secret}"})
    assert program.get("/api/v1/slots/").status_code == 200
    assert "Not yet used" not in admin_client.get("/settings/api/").text
    admin_client.post(f"/settings/api/{ApiToken.objects.get().pk}/revoke/")
    assert program.get("/api/v1/slots/").status_code == 401


def test_a_name_is_given_once_and_only_to_an_active_account(admin_client, cms, editor):
    User.objects.filter(pk=editor.pk).update(is_active=False)
    page = admin_client.post("/settings/api/", {"name": cms.user.username, "user": editor.pk})
    assert set(page.context["form"].errors) == {"name", "user"}


def test_a_token_follows_its_accounts_roles_and_deactivation(admin):
    assert admin.get("jobs/").status_code == 200
    set_roles(admin.user, ["editor"])
    assert refusal(admin.get("jobs/")) == (403, "forbidden")
    User.objects.update(is_active=False)
    response = admin.get("slots/")
    assert (*refusal(response), response["WWW-Authenticate"]) == (401, "unauthenticated", "Bearer")


def test_each_kind_of_key_opens_only_its_own_door(admin, admin_client):
    assert admin_client.get("/api/v1/slots/").status_code == 401
    for wrong in (f"Bearer {feed_tokens.issue('sign')}", f"Basic {admin.token}", "Bearer \xe9"):
        assert admin.get("slots/", authorization=wrong).status_code == 401
    assert admin.client.get("/settings/api/").status_code == 302
    assert admin.client.get("/feeds/17.json").status_code == 401


def test_reading_does_not_write_the_last_use_each_time(cms):
    cms.get("slots/")
    first = ApiToken.objects.get().used_at
    cms.get("slots/")
    assert ApiToken.objects.get().used_at == first
