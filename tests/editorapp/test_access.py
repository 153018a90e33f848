import re

import pytest
from django.test import Client

from editorapp.desk import claims
from editorapp.desk.models import Claim, Summary
from editorapp.drafting.models import ModelVersion
from editorapp.learning.models import Archive, Run
from editorapp.roles import Role, roles_of, set_roles
from editorapp.studies.models import Study
from editorapp.urls import urlpatterns
from tests.editorapp.work import finish

EVERYONE, EDITORS, CHIEFS = "editor chief researcher admin", "editor chief admin", "chief admin"
OWN = ["", "drafts/", "save/", "submit/", "rate/", "skip/", "check/", "help/", "help/1/"]
PAGES = {
    **dict.fromkeys(["", "articles/N/", "figures/", "figures/edits.csv", "password/"], EVERYONE),
    **dict.fromkeys(["paste/", "desk/next/", "articles/N/open/", "articles/N/urgency/"], EDITORS),
    **dict.fromkeys(["articles/N/correct/N/", "articles/N/paste/"], EDITORS),
    "articles/N/dismiss/": CHIEFS,
    **dict.fromkeys(["review/", "review/N/", "summaries/N/withdraw/"], CHIEFS),
    **dict.fromkeys(["timings/", "timings/edits.csv", "studies/new/"], "researcher admin"),
    "studies/": EVERYONE,
    "status/": "admin",
    **{
        f"models/{page}": "admin"
        for page in (
            *("", "N/go-back/", "N/choose/", "runs/", "runs/N/", "runs/N/live/"),
            *("schedule/", "archives/", "archives/N/remove/"),
        )
    },
    **{
        f"studies/N/{page}": "researcher admin"
        for page in (
            *("", "rules/", "conditions/", "articles/", "articles.jsonl", "drafts/"),
            *("raters/", "results/", "export.zip"),
        )
    },
    **{
        f"settings/{page}": "admin"
        for page in (
            *("", "slots/", "slots/N/", "words/", "feeds/", "feeds/N/revoke/"),
            *("people/", "people/N/", "people/N/password/"),
        )
    },
}
TESTED_ELSEWHERE = ["feeds/N.json", "feeds/N.atom", "healthz", "language/", "login/", "logout/"]
TESTED_ELSEWHERE += ["studies/N/take-part/", "studies/N/items/N/", "studies/N/rate/"]


def call(client, claim, action):
    send = client.get if action in OWN[:2] else client.post
    return send(f"/desk/{claim.pk}/{action}").status_code


def test_every_route_is_listed_here():
    routes = {re.sub("<.*?>", "N", str(pattern.pattern)) for pattern in urlpatterns}
    own = [f"desk/N/{action}".replace("1", "N") for action in OWN]
    assert routes == {*PAGES, *own, *TESTED_ELSEWHERE, "admin/"}


@pytest.mark.parametrize("action", OWN)
def test_an_edit_is_its_editors_alone(client, add_article, editor, colleague, action):
    add_article()
    claim = claims.claim_next(editor)
    assert call(client, claim, action) in (302, 403)
    client.force_login(colleague)
    assert call(client, claim, action) == 404
    set_roles(editor, ["researcher"])
    client.force_login(editor)
    assert call(client, claim, action) == 403


@pytest.mark.parametrize("page", PAGES)
def test_strangers_are_sent_to_sign_in(client, page):
    assert client.get(f"/{page.replace('N', '1')}").url.startswith("/login/")


@pytest.mark.parametrize("role", Role.values)
def test_a_role_opens_its_own_pages_and_no_others(client, add_article, editor, role):
    add_article()
    claim = finish(claims.claim_next(editor))
    Claim.objects.update(review="approved")
    set_roles(editor, [role])
    client.force_login(editor)
    summary = Summary.objects.first()
    ids = {"articles": claim.article_id, "review": claim.pk, "summaries": summary.pk}
    ids |= {"slots": summary.slot_id, "correct": summary.slot_id, "people": editor.pk, "feeds": 1}
    ids |= {"studies": Study.objects.create().pk, "runs": Run.objects.create().pk}
    ids["models"] = ModelVersion.objects.create().pk
    ids["archives"] = Archive.objects.create(articles=0, summaries=0).pk
    for page, allowed in PAGES.items():
        address = "/" + re.sub(r"(\w+)/N", lambda match: f"{match[1]}/{ids[match[1]]}", page)
        expected = 200 if role in allowed.split() else 403
        assert (address, client.get(address, follow=True).status_code) == (address, expected)
        assert expected == 200 or client.post(address).status_code in (403, 405)


@pytest.mark.parametrize("page", [page for page in PAGES if "N" in page and "revoke" not in page])
def test_an_unknown_id_is_not_found(admin_client, page):
    for number in ("99999", "9" * 30):
        assert admin_client.post(f"/{page.replace('N', number)}").status_code in (404, 405)
    assert admin_client.get(f"/{page.replace('N', '9' * 30)}").status_code == 404


def test_accounts_without_a_role_keep_what_they_could_do(editor, admin_user):
    assert (roles_of(editor), roles_of(admin_user)) == (["editor"], ["admin"])
    editor.is_staff = True
    assert roles_of(editor) == ["editor", "researcher"]


def test_article_text_stays_text(client, add_article, admin_user, review_is_on):
    add_article(body="<script>alert(1)</script>", drafts={17: "</textarea><b>", 54: "<b>。"})
    client.force_login(admin_user)
    pages = [client.post("/desk/next/", follow=True).text]
    claim = finish(Claim.objects.get())
    pages.append(client.get("/review/", follow=True).text)
    client.post(f"/review/{claim.pk}/", {"decision": "approve"})
    add_article(body="<script>alert(2)</script>")
    pages.append(client.get(f"/articles/{claim.article_id}/").text)
    for page in pages:
        assert "&lt;script&gt;alert(" in page
        assert "<script>alert" not in page
        assert "</textarea><b>" not in page


@pytest.mark.parametrize("address", ["/settings/people/", "/admin/auth/user/add/"])
def test_an_admin_adds_an_editor_who_can_sign_in(admin_client, address):
    form = {"username": "desk1", "password1": "a long phrase", "password2": "a long phrase"}
    assert admin_client.post(address, form | {"roles": "editor"}).status_code == 302
    assert Client().post("/login/", {"username": "desk1", "password": "a long phrase"}).url == "/"
