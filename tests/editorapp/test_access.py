"""Who may use each route. A new route needs a row in TABLE, and its id a line in `ids`."""

import re

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from editorapp.api import tokens as api_tokens
from editorapp.api.models import ApiToken
from editorapp.articles.models import Revision
from editorapp.core.roles import Role, roles_of, set_roles
from editorapp.desk import claims, review
from editorapp.desk import tokens as feed_tokens
from editorapp.desk.models import Claim, FeedToken, HelpUse, Summary
from editorapp.drafting.models import DraftJob, HelpRequest, ModelVersion
from editorapp.learning.models import Archive, Run
from editorapp.sources.models import Source, Upload
from editorapp.studies.models import Study
from editorapp.studies.planning import changes
from editorapp.studies.running import lifecycle, participation
from tests.editorapp.work import finish
from tests.studies import steps

TABLE = """
GET,POST /healthz                                        anyone
GET,POST /language/                                      anyone
GET,POST /login/                                         anyone
POST     /logout/                                        members
GET,POST /password/                                      members
GET      /feeds/17.json                                  signs
GET      /feeds/17.atom                                  signs

GET      /                                               members
GET,POST /paste/                                         editors
GET,POST /desk/next/                                     editors
GET      /desk/{claim}/                                  editors
GET      /desk/{claim}/drafts/                           editors
POST     /desk/{claim}/save/                             editors
POST     /desk/{claim}/submit/                           editors
POST     /desk/{claim}/rate/                             editors
POST     /desk/{claim}/skip/                             editors
POST     /desk/{claim}/check/                            editors
POST     /desk/{claim}/meaning/                          editors
POST     /desk/{claim}/help/                             editors
POST     /desk/{claim}/help/{help}/                      editors
GET      /articles/{article}/                            members
GET,POST /articles/{article}/open/                       editors
GET,POST /articles/{article}/correct/{slot}/             editors
GET,POST /articles/{article}/urgency/                    editors
GET,POST /articles/{article}/paste/                      editors
GET,POST /articles/{article}/dismiss/                    chiefs
GET,POST /articles/{article}/let-out/                    chiefs
GET,POST /summaries/{summary}/withdraw/                  chiefs
GET      /review/                                        chiefs
GET,POST /review/{submission}/                           chiefs
GET,POST /import/                                        chiefs
GET,POST /import/{upload}/                               chiefs

GET      /figures/                                       members
GET      /figures/edits.csv                              members
GET      /timings/                                       researchers
GET      /timings/edits.csv                              researchers
GET      /studies/                                       members
GET,POST /studies/new/                                   researchers
GET,POST /studies/{plan}/                                researchers
GET,POST /studies/{plan}/rules/                          researchers
GET,POST /studies/{plan}/conditions/                     researchers
GET,POST /studies/{plan}/articles/                       researchers
GET,POST /studies/{plan}/articles.jsonl                  researchers
GET,POST /studies/{plan}/drafts/                         researchers
GET,POST /studies/{closed}/raters/                       researchers
GET,POST /studies/{closed}/results/                      researchers
GET,POST /studies/{closed}/export.zip                    researchers
GET,POST /studies/{closed}/rate/                         members
GET,POST /studies/{running}/take-part/                   members
GET      /studies/{running}/items/{item}/                editors

GET,POST /status/                                        admins
GET,POST /models/                                        admins
GET,POST /models/{model}/go-back/                        admins
GET,POST /models/{model}/choose/                         admins
GET,POST /models/runs/                                   admins
GET,POST /models/runs/{run}/                             admins
GET,POST /models/runs/{run}/live/                        admins
GET,POST /models/schedule/                               admins
GET,POST /models/archives/                               admins
GET,POST /models/archives/{archive}/remove/              admins
GET,POST /settings/                                      admins
GET,POST /settings/slots/                                admins
GET,POST /settings/slots/{slot}/                         admins
GET,POST /settings/words/                                admins
GET,POST /settings/feeds/                                admins
GET,POST /settings/feeds/{feed_token}/revoke/            admins
GET,POST /settings/api/                                  admins
GET,POST /settings/api/{api_token}/revoke/               admins
GET,POST /settings/sources/                              admins
GET,POST /settings/sources/{source}/                     admins
GET,POST /settings/people/                               admins
GET,POST /settings/people/{person}/                      admins
GET,POST /settings/people/{person}/password/             admins

GET      /api/v1/                                        anyone
GET      /api/v1/openapi.json                            anyone
GET,POST /api/nothing                                    nobody
GET      /api/v1/articles/                               members
POST     /api/v1/articles/                               editors
GET      /api/v1/articles/{key}/                         members
GET      /api/v1/revisions/?article={key}                members
POST     /api/v1/imports/                                chiefs
GET      /api/v1/summaries/                              members
POST     /api/v1/summaries/{summary}/withdraw/           chiefs
POST     /api/v1/summarize/                              editors
GET      /api/v1/drafts/                                 editors
GET      /api/v1/edits/                                  members
GET      /api/v1/slots/                                  members
GET      /api/v1/studies/                                researchers
GET      /api/v1/studies/{closed}/                       researchers
GET      /api/v1/exports/edits.csv                       members
GET      /api/v1/exports/studies/{closed}.zip            researchers
GET      /api/v1/models/                                 admins
GET      /api/v1/jobs/                                   admins
GET      /api/v1/jobs/{job}/                             admins
POST     /api/v1/jobs/{job}/retry/                       admins

GET,POST /admin/login/                                   strangers admins
POST     /admin/logout/                                  admins
GET,POST /admin/password_change/                         members
GET      /admin/password_change/done/                    admins
GET,POST /admin/                                         admins
GET      /admin/jsi18n/                                  admins
GET,POST /admin/auth/                                    admins
GET,POST /admin/auth/user/                               admins
GET,POST /admin/auth/user/add/                           admins
GET,POST /admin/auth/user/{person}/                      admins
GET,POST /admin/auth/user/{person}/change/               admins
GET,POST /admin/auth/user/{person}/password/             admins
GET,POST /admin/auth/user/{person}/history/              admins
GET,POST /admin/auth/user/{person}/delete/               admins
GET      /admin/autocomplete/                            nobody
GET,POST /admin/r/1/1/                                   nobody
GET,POST /admin/nothing/                                 nobody
"""
STRANGERS = {"stranger", "sign", "wrong key"}
GROUPS = {
    "anyone": {*STRANGERS, *Role.values},
    "strangers": STRANGERS,
    "signs": {"sign"},
    "members": set(Role.values),
    "editors": {"editor", "chief", "admin"},
    "chiefs": {"chief", "admin"},
    "researchers": {"researcher", "admin"},
    "admins": {"admin"},
    "nobody": set(),
}
MARKUP = "<i id=x>"
BODY = '{"reason": "None."}'  # Enough for the one call that reads its body before its id.


def allowed_by_address():
    found = {}
    for methods, address, *groups in filter(None, map(str.split, TABLE.splitlines())):
        callers = set().union(*(GROUPS[group] for group in groups))
        found.setdefault(address, {}).update(dict.fromkeys(methods.split(","), callers))
    return found


ALLOWED = allowed_by_address()


@pytest.fixture
def ids(add_article, editor, colleague, review_is_on):
    """One of everything. `editor` holds the claim, takes part in one study and rates another."""
    closed = steps.plan(articles=2)
    steps.edit_all(steps.start(closed), text=MARKUP)
    lifecycle.close(closed)
    closed.raters.add(editor)
    running = steps.plan(articles=0)
    running.editors.set([editor])
    changes.add_articles(running, [r.pk for r in steps.add_articles(2, "running")])
    trial = participation.open_next(*steps.start(running))

    def claim(key, user):
        revision = add_article(key, f"地震{MARKUP}{key}", {17: MARKUP, 54: f"{MARKUP}。"})
        return claims.switch_to(user, revision.article)

    published = finish(claim(MARKUP, colleague))
    review.approve(published, colleague)
    submission, own = finish(claim("submitted", colleague)), claim("open", editor)
    edit = own.edits.first()
    asked = HelpRequest.objects.create(revision=own.revision, slot=edit.slot, state="done")
    HelpUse.objects.create(edit=edit, request=asked)
    plan = Study.objects.create()
    Revision.objects.update(title=MARKUP)
    Study.objects.update(name=MARKUP)
    feed_tokens.issue(MARKUP)
    api_tokens.issue(MARKUP, colleague)
    things = {
        "claim": own,
        "help": asked,
        "article": published.article,
        "slot": edit.slot,
        "summary": Summary.objects.first(),
        "submission": submission,
        "upload": Upload.objects.create(names=[MARKUP]),
        "source": Source.objects.create(name=MARKUP, url="http://127.0.0.1/", is_paused=True),
        "plan": plan,
        "running": running,
        "closed": closed,
        "job": DraftJob.objects.first(),
        "model": ModelVersion.objects.first(),
        "run": Run.objects.create(),
        "archive": Archive.objects.create(name=MARKUP, articles=0, summaries=0),
        "feed_token": FeedToken.objects.get(),
        "api_token": ApiToken.objects.get(),
        "person": colleague,
    }
    return {name: thing.pk for name, thing in things.items()} | {
        "item": trial.position,
        "key": "open",
    }


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def keys_of(caller, user):
    """The headers that this caller sends to pages, and those for the API."""
    if caller == "stranger":
        return {}, {}
    if caller == "sign":
        return [{"Authorization": f"Bearer {feed_tokens.issue('sign')}"}] * 2
    set_roles(user, ["admin" if caller == "wrong key" else caller])
    browser = Client()
    browser.force_login(user)
    session = {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"}
    token = {"Authorization": f"Bearer {api_tokens.issue('program', user)}"}
    return (token, session) if caller == "wrong key" else (session, token)


@pytest.fixture
def send(client):
    def one_request(method, address, headers):
        """It leaves nothing behind for the next."""
        with transaction.atomic():
            client.cookies.clear()
            response = client.generic(method, address, BODY, "application/json", headers=headers)
            transaction.set_rollback(True)
        return response

    return one_request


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
    assert listed == set(routes(get_resolver().url_patterns))

    for_pages, for_api = keys_of(caller, editor)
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
    session, _ = keys_of("admin", admin_user)
    own = [a for a in ALLOWED if re.search(r"{claim}|{running}|{closed}/rate/", a)]
    answers = {send(m, a.format(**ids), session).status_code for a in own for m in ALLOWED[a]}
    assert answers == {404}


@pytest.mark.parametrize("number", ["99999", "9" * 30])
def test_an_unknown_id_is_not_found(send, admin_user, number):
    session, token = keys_of("admin", admin_user)
    for template, allowed in ALLOWED.items():
        # Revoking twice is no error, and Django's admin answers with a notice.
        if "{" in template and not re.search("revoke|^/admin/", template):
            address = re.sub("{.*?}", number, template)
            response = send(max(allowed), address, token if "/api/" in address else session)
            assert (template, response.status_code) == (template, 404)


def test_accounts_without_a_role_keep_what_they_could_do(editor, admin_user):
    assert (roles_of(editor), roles_of(admin_user)) == (["editor"], ["admin"])
    editor.is_staff = True
    assert roles_of(editor) == ["editor", "researcher"]


def test_staff_status_does_not_open_the_accounts_in_djangos_admin(send, editor):
    session, _ = keys_of("researcher", editor)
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


@pytest.mark.parametrize("address", ["/settings/people/", "/admin/auth/user/add/"])
def test_an_admin_adds_an_editor_who_can_sign_in(admin_client, address):
    form = {"username": "desk1", "password1": "a long phrase", "password2": "a long phrase"}
    assert admin_client.post(address, form | {"roles": "editor"}).status_code == 302
    assert Client().post("/login/", {"username": "desk1", "password": "a long phrase"}).url == "/"
