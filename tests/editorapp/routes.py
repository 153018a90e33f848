"""Who may use each route. A new route needs a row in TABLE, and its id a line in conftest.py."""

from django.test import Client

from editorapp.api import tokens as api_tokens
from editorapp.core.roles import Role, set_roles
from editorapp.desk import tokens as feed_tokens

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
GET,POST /sections/                                      editors
GET,POST /desk/next/                                     editors
GET      /desk/news/                                     editors
GET      /desk/colleagues/                               editors
GET      /desk/{claim}/                                  editors
GET      /desk/{claim}/drafts/                           editors
POST     /desk/{claim}/save/                             editors
POST     /desk/{claim}/submit/                           editors
POST     /desk/{claim}/rate/                             editors
POST     /desk/{claim}/skip/                             editors
POST     /desk/{claim}/cancel/                           editors
POST     /desk/{claim}/hand-over/                        editors
POST     /desk/{claim}/park/                             editors
POST     /desk/{claim}/check/                            editors
POST     /desk/{claim}/meaning/                          editors
POST     /desk/{claim}/help/                             editors
POST     /desk/{claim}/help/{help}/                      editors
GET      /articles/{article}/                            readers
GET,POST /articles/{article}/open/                       editors
GET,POST /articles/{article}/correct/{slot}/             editors
GET,POST /articles/{article}/urgency/                    editors
GET,POST /articles/{article}/paste/                      editors
GET,POST /articles/{article}/embargo/                    editors
GET,POST /articles/{article}/dismiss/                    chiefs
GET,POST /articles/{article}/let-out/                    chiefs
GET,POST /articles/{article}/erase/                      admins
GET,POST /summaries/{summary}/withdraw/                  chiefs
GET      /review/                                        chiefs
GET,POST /review/{submission}/                           chiefs
GET,POST /import/                                        importers
GET,POST /import/{upload}/                               importers

GET      /figures/                                       readers
GET      /figures/edits.csv                              readers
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
GET,POST /models/add/                                    admins
GET,POST /models/add/server/                             admins
GET,POST /models/{served}/server/                        admins
GET,POST /models/add-english/                            admins
GET,POST /models/downloads/{download}/remove/            admins
GET,POST /models/slots/{slot}/                           admins
GET,POST /models/slots/{slot}/try/                       admins
GET,POST /models/trials/                                 admins
GET,POST /models/trials/{model_trial}/                   admins
GET,POST /models/trials/{model_trial}/remove/            admins
GET,POST /models/runs/                                   admins
GET,POST /models/runs/{run}/                             admins
GET,POST /models/runs/{run}/live/                        admins
GET,POST /models/schedule/                               admins
GET,POST /models/archives/                               admins
GET,POST /models/archives/{archive}/remove/              admins
GET,POST /settings/                                      admins
GET,POST /settings/slots/                                admins
GET,POST /settings/slots/{slot}/                         admins
GET,POST /settings/erasing/                              admins
GET      /settings/log/                                  admins
GET,POST /settings/words/                                admins
GET,POST /settings/statuses/                             admins
GET,POST /settings/statuses/{status_word}/forget/        admins
GET,POST /settings/feeds/                                admins
GET,POST /settings/feeds/{feed_token}/revoke/            admins
GET,POST /settings/api/                                  admins
GET,POST /settings/api/{api_token}/revoke/               admins
GET,POST /settings/webhooks/                             admins
GET,POST /settings/webhooks/{webhook}/                   admins
GET,POST /settings/webhooks/{webhook}/change/            admins
GET,POST /settings/sources/                              admins
GET,POST /settings/sources/{source}/                     admins
GET,POST /settings/people/                               admins
GET,POST /settings/people/{person}/                      admins
GET,POST /settings/people/{person}/password/             admins

GET      /api/v1/                                        anyone
GET      /api/v1/openapi.json                            anyone
GET,POST /api/nothing                                    nobody
GET      /api/v1/articles/                               readers
POST     /api/v1/articles/                               editors
GET      /api/v1/articles/{key}/                         readers
DELETE   /api/v1/articles/{key}/                         admins
GET      /api/v1/revisions/?article={key}                readers
POST     /api/v1/imports/                                importers
GET      /api/v1/summaries/                              readers
POST     /api/v1/summaries/{summary}/withdraw/           chiefs
POST     /api/v1/summarize/                              editors
GET      /api/v1/drafts/                                 editors
GET      /api/v1/edits/                                  readers
GET      /api/v1/slots/                                  readers
GET      /api/v1/studies/                                researchers
GET      /api/v1/studies/{closed}/                       researchers
GET      /api/v1/exports/edits.csv                       readers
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
    "readers": set(Role.values) - {"rater"},
    "editors": {"editor", "chief", "admin"},
    "chiefs": {"chief", "admin"},
    "importers": {"chief", "researcher", "admin"},
    "researchers": {"researcher", "admin"},
    "admins": {"admin"},
    "nobody": set(),
}
MARKUP = "<i id=x>"


def allowed_by_address():
    found = {}
    for methods, address, *groups in filter(None, map(str.split, TABLE.splitlines())):
        callers = set().union(*(GROUPS[group] for group in groups))
        found.setdefault(address, {}).update(dict.fromkeys(methods.split(","), callers))
    return found


ALLOWED = allowed_by_address()


def credentials(caller, user):
    """Return the headers that this caller sends to pages, and those for the API."""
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
