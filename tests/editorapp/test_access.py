"""Every route, tried by every kind of caller against the table in routes.py."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import URLResolver, get_resolver, resolve

from editorapp.desk.models import Claim
from tests.editorapp.routes import ALLOWED, GROUPS, MARKUP, credentials
from tests.editorapp.work import finish


def all_routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from all_routes(pattern.url_patterns, route)
        else:
            yield route


def is_refusal(response, address):
    to_sign_in = re.match(r"(/admin)?/login/\?next=", response.get("Location", ""))
    is_out = address == "/admin/logout/" and response.get("Location") == "/admin/"
    return bool(to_sign_in) or is_out or response.status_code in (401, 403, 404, 405)


@pytest.mark.parametrize("caller", sorted(GROUPS["anyone"]))
def test_every_route_admits_those_in_the_table_and_nobody_else(send, ids, editor, caller):
    """A sign has a feed token. The wrong key is an admin's: a session for the API, and a token for
    pages. Roles use the API by token."""
    paths = (address.format(**ids).partition("?")[0] for address in ALLOWED)
    listed = {resolve(path).route.removeprefix("^") for path in paths}
    assert listed == set(all_routes(get_resolver().url_patterns))

    for_pages, for_api = credentials(caller, editor)
    faults = []
    for template, allowed in ALLOWED.items():
        address = template.format(**ids)
        headers = for_api if address.startswith("/api/") else for_pages
        is_named = any(caller in callers for callers in allowed.values())
        is_djangos = address.startswith("/admin/")  # Its views take any method.
        for method in sorted({*allowed, *([] if is_named and is_djangos else ["GET", "POST"])}):
            response = send(method, address, headers)
            offered = set(re.findall(r"\w+", response.get("Allow", ""))) - {"HEAD", "OPTIONS"}
            problems = {
                "wrong answer": is_refusal(response, address)
                == (caller in allowed.get(method, ())),
                "fails": response.status_code == 500
                or (method, response.status_code) == ("GET", 400),
                "takes a method that is not listed": not offered <= set(allowed),
                "no policy": "Content-Security-Policy" not in response,
                "text became markup": "html" in response.get("Content-Type", "")
                and MARKUP in response.text,
            }
            found = [problem for problem, holds in problems.items() if holds]
            faults += [f"{method} {template}: {response.status_code}, {each}" for each in found]
    assert faults == []


def test_an_edit_and_a_part_in_a_study_are_closed_even_to_an_admin(send, ids, admin_user):
    session, _ = credentials("admin", admin_user)
    own = [a for a in ALLOWED if re.search(r"{claim}|{running}|{closed}/rate/", a)]
    answers = {send(m, a.format(**ids), session).status_code for a in own for m in ALLOWED[a]}
    assert answers == {404}


@pytest.mark.parametrize("number", ["99999", "9" * 30])
def test_an_unknown_id_is_not_found(send, admin_user, number):
    session, token = credentials("admin", admin_user)
    for template, allowed in ALLOWED.items():
        # Revoking twice is no error, and Django's admin answers with a notice.
        if "{" in template and not re.search("revoke|^/admin/", template):
            address = re.sub("{.*?}", number, template)
            response = send(max(allowed), address, token if "/api/" in address else session)
            assert (template, response.status_code) == (template, 404)


def test_staff_status_does_not_open_the_accounts_in_djangos_admin(send, editor):
    session, _ = credentials("researcher", editor)
    User.objects.update(is_staff=True)
    for address in (a.format(person=editor.pk) for a in ALLOWED if "/admin/auth/user/" in a):
        answers = {send(method, address, session).status_code for method in ("GET", "POST")}
        assert answers == {403} or address.endswith(f"/{editor.pk}/")  # That one only redirects.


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
