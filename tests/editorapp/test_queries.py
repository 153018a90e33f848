"""No page asks the database once for each row."""

from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from editorapp.api import tokens as api_tokens
from editorapp.articles.incoming import WireStatus
from editorapp.articles.models import Status
from editorapp.core.roles import set_roles
from editorapp.delivery.webhooks.models import Webhook
from editorapp.desk import claims, review
from editorapp.desk import tokens as feed_tokens
from editorapp.drafting.models import DraftJob, ModelVersion
from editorapp.learning.models import Archive, Run
from editorapp.sources.models import Source, Upload
from editorapp.studies.models import Study
from tests.editorapp.routes import ALLOWED, credentials
from tests.editorapp.work import finish


def add_one_of_everything(add_article, editor, name):
    person = User.objects.create_user(name)
    set_roles(person, ["chief"])

    def claim(kind, user=person, **details):
        return claims.switch_to(user, add_article(f"{kind}-{name}", **details).article)

    review.approve(finish(claim("published")), person)
    review.approve(finish(claim("own", editor)), person)
    review.approve(finish(claim("held", wire_status=WireStatus(Status.WITHHELD))), person)
    review.send_back(finish(claim("returned")), person, "直す")
    finish(claim("pending"))
    claims.skip(claim("skipped"))
    DraftJob.objects.filter(revision=claim("open").revision).update(state="failed", error="No.")
    feed_tokens.issue(name)
    api_tokens.issue(name, person)
    Study.objects.create(name=name)
    Run.objects.create(state="failed")
    ModelVersion.objects.create(name=name, checksum=name, language="ja")
    Archive.objects.create(name=name, checksum=name, articles=0, summaries=0)
    Webhook.objects.create(name=name, url="http://127.0.0.1/", is_paused=True)
    Upload.objects.create(names=[name])
    Source.objects.create(name=name, url=f"http://127.0.0.1/{name}", is_paused=True)


def test_queries_do_not_grow_with_the_data(send, ids, add_article, editor):
    (session, token), (sign, _) = credentials("admin", editor), credentials("sign", editor)
    addresses = [address.format(**ids) for address in ALLOWED if "GET" in ALLOWED[address]]

    def queries(address):
        kind = address.split("/")[1]
        with CaptureQueriesContext(connection) as made:
            send("GET", address, {"api": token, "feeds": sign}.get(kind, session)).getvalue()
        return len(made)

    add_one_of_everything(add_article, editor, "first")
    before = {address: queries(address) for address in [*addresses, "/?show=all"]}
    for name in ("second", "third"):
        add_one_of_everything(add_article, editor, name)
    grown = {a: (few, many) for a, few in before.items() if (many := queries(a)) > few}
    assert grown == {}
