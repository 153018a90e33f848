import json
import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from editorapp.articles.holds import set_embargo
from editorapp.articles.incoming import Notice, WireStatus
from editorapp.articles.intake import lift_hold, receive, set_placement
from editorapp.articles.models import Article, Dispatch, Status
from editorapp.delivery.webhooks import outbox, sending, subscriptions
from editorapp.delivery.webhooks.models import Delivery, Webhook
from editorapp.delivery.webhooks.signatures import signed_headers
from editorapp.desk import claims, publishing, tokens
from editorapp.desk.models import Summary
from editorapp.jobs.recovery import delete_expired
from tests.conftest import DRAFTS, UPDATE
from tests.editorapp.work import finish
from tests.sources.steps import answer, text_of

LIST = "/settings/webhooks/"
TEXT = DRAFTS[17]
PUBLISHED, HELD, WITHDRAWN = ("published", TEXT), ("withdrawn", "held"), ("withdrawn", "withdrawn")


def in_hours(hours):
    return timezone.now() + timedelta(hours=hours)


def work():
    sending.start_due()
    for webhook in Webhook.objects.all():
        sending.deliver_all(webhook.pk)


def time_passes():
    Delivery.objects.update(due_at=timezone.now())
    work()


@pytest.fixture(autouse=True)
def one_slot(slots):
    slots[1].delete()
    del slots[1]


@pytest.fixture
def webhook(server):
    server.routes["/hook"] = answer(status=204)
    found = Webhook(name="CMS", url="http://wire.example/hook")
    subscriptions.add(found)
    return found


@pytest.fixture
def heard(webhook, server):
    """Works, and returns what the receiver has got since it was last asked."""

    def ask():
        work()
        found = [json.loads(request.body) for request in server.requests]
        server.requests.clear()
        return [
            (one["type"].split(".")[1], one["data"].get("content_text", one["data"].get("reason")))
            for one in found
        ]

    return ask


@pytest.fixture
def publish(webhook, add_article, editor):
    def publish(key="a1", **details):
        return finish(claims.switch_to(editor, add_article(key, **details).article)).article

    return publish


@pytest.fixture
def correct(editor, slots):
    return lambda text: finish(claims.switch_to(editor, Article.objects.get(), slots[0]), text)


def test_the_signature_is_that_of_the_specification_s_test_vector():
    secret, message = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "msg_p5jXN8AQM9LWM0D4loKWxJek"
    assert signed_headers(secret, message, 1614265330, b'{"test": 2432232314}') == {
        "webhook-id": message,
        "webhook-timestamp": "1614265330",
        "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    }


def test_a_test_is_signed_with_the_secret_that_is_shown_once(admin_client, server):
    server.routes["/hook"] = answer()
    form = {"name": "CMS", "address": "http://desk:hunter2@wire.example/hook?key=sesame"}
    secret = re.search(r"whsec_[^<]+", admin_client.post(LIST, form).text)[0]
    page = f"{LIST}{Webhook.objects.get().pk}/"
    admin_client.post(page, {"action": "test"})
    work()
    [request] = server.requests
    sent = request.headers
    signed = signed_headers(secret, sent["webhook-id"], sent["webhook-timestamp"], request.body)
    assert sent["webhook-signature"] == signed["webhook-signature"]
    assert (request.path, sent["Authorization"]) == ("/hook?key=sesame", "Basic ZGVzazpodW50ZXIy")
    shown = "".join(admin_client.get(address).text for address in (LIST, page, f"{page}change/"))
    assert "Delivered" in shown
    assert not re.search("whsec_|hunter2|sesame", shown + str(Webhook.objects.values().get()))


def test_a_message_has_the_feed_s_item_and_stores_no_text(publish, server, client):
    publish()
    work()
    [item] = client.get("/feeds/17.json", {"token": tokens.issue("sign")}).json()["items"]
    assert json.loads(server.requests[0].body)["data"] == {"slot": "17", **item}
    assert TEXT not in str(Delivery.objects.values().get())


def test_each_step_of_a_summary_s_life_is_told(publish, correct, heard, add_article, chief):
    publish()
    correct("訂正")
    add_article(**UPDATE)
    correct("訂正")
    assert heard() == [PUBLISHED, ("corrected", "訂正"), ("stale", "訂正"), ("published", "訂正")]
    publishing.withdraw(publishing.live().get(), chief, "誤報")
    correct("再開")
    assert heard() == [WITHDRAWN, ("corrected", "再開")]


def test_a_late_message_is_not_marked_for_the_correction_that_follows_it(publish, correct, server):
    publish()
    correct("訂正")
    work()
    tags = [json.loads(request.body)["data"]["tags"] for request in server.requests]
    assert tags == [[], ["corrected"]]


def test_a_text_that_was_changed_during_a_hold_comes_back_as_a_correction(publish, correct, heard):
    article = publish()
    assert heard() == [PUBLISHED]
    set_embargo(article, in_hours(1), may_shorten=False)
    correct("訂正")
    lift_hold(article)
    assert heard() == [HELD, ("corrected", "訂正")]


def test_a_new_link_is_told_and_makes_no_stale_text_fresh(publish, heard, add_article, server):
    article = publish()
    assert heard() == [PUBLISHED]
    set_placement(article, "https://news.example/1", None)
    work()
    assert json.loads(server.requests[0].body)["data"]["url"] == "https://news.example/1"
    add_article(**UPDATE)
    set_placement(article, None, "社会")
    assert heard() == [PUBLISHED, ("stale", TEXT), ("stale", TEXT)]


def test_a_text_that_went_stale_under_embargo_is_told_as_stale(publish, heard, add_article):
    article = publish(wire_status=WireStatus(embargo=in_hours(1)))
    add_article(**UPDATE)
    set_placement(article, None, "社会")
    assert heard() == []
    lift_hold(article)
    assert heard() == [PUBLISHED, ("stale", TEXT)]


def test_a_change_that_is_rolled_back_is_not_told(publish, heard):
    with transaction.atomic():
        publish()
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert heard() == []


def test_nothing_is_told_under_embargo_and_its_end_sends(publish, correct, heard):
    publish(wire_status=WireStatus(Status.USABLE, embargo=in_hours(1)))
    correct("訂正")
    assert heard() == []
    Dispatch.objects.update(embargo=in_hours(-1))
    assert (heard(), heard()) == ([("published", "訂正")], [])


HOLDS = {
    "cancelled": lambda article: receive([Notice("a1", WireStatus(Status.CANCELLED))]),
    "withheld": lambda article: receive([Notice("a1", WireStatus(Status.WITHHELD))]),
    "embargoed": lambda article: set_embargo(article, in_hours(1), may_shorten=False),
    "expired": lambda article: Dispatch.objects.create(pk="a1", expires_at=in_hours(-1)),
}


@pytest.mark.parametrize("hold", HOLDS)
def test_a_hold_is_told_and_its_text_leaves_in_no_retry(hold, publish, heard, server):
    server.routes["/hook"] = answer(status=500)
    article = publish()
    assert heard() == [PUBLISHED]
    server.routes["/hook"] = answer()
    HOLDS[hold](article)
    assert heard() == [HELD]
    lift_hold(article)
    assert Delivery.objects.waiting().count() == 1
    assert heard() == [PUBLISHED]


def test_a_text_that_expires_while_connecting_is_not_sent(publish, heard, monkeypatch):
    article, connect = publish(), sending.connect

    def slowly(*arguments, **options):
        monkeypatch.setattr(sending, "connect", connect)
        HOLDS["expired"](article)
        return connect(*arguments, **options)

    monkeypatch.setattr(sending, "connect", slowly)
    assert (heard(), heard()) == ([], [HELD])


def test_a_withdrawn_summary_does_not_return_with_the_end_of_a_hold(publish, heard, chief):
    article = publish()
    publishing.withdraw(Summary.objects.get(), chief, "誤報")
    HOLDS["withheld"](article)
    lift_hold(article)
    assert heard() == [WITHDRAWN]


def test_send_again_keeps_the_id_and_never_undoes_a_later_message(
    publish, webhook, heard, server, admin_client
):
    article = publish()
    work()
    again = (f"{LIST}{webhook.pk}/", {"delivery": Delivery.objects.get().pk})
    admin_client.post(*again)
    work()
    assert len({request.headers["webhook-id"] for request in server.requests}) == 1
    assert heard() == [PUBLISHED, PUBLISHED]
    HOLDS["embargoed"](article)
    assert "a later message" in text_of(admin_client.post(*again, follow=True))
    assert heard() == [HELD]


def test_a_failing_message_holds_up_only_its_own_article(publish, correct, heard, server):
    server.routes["/hook"] = answer(status=503, Retry_After=120)
    publish()
    correct("訂正")
    assert heard() == [PUBLISHED]
    assert Delivery.failing().get().due_at > in_hours(100 / 3600)
    server.routes["/hook"] = answer()
    publish("a2", body="別の記事。", drafts={17: "別件"})
    assert heard() == [("published", "別件")]
    time_passes()
    assert heard() == [PUBLISHED, ("corrected", "訂正")]


def test_it_backs_off_fails_after_a_day_and_can_be_sent_again(
    publish, webhook, server, admin_client
):
    server.routes["/hook"] = answer(status=500)
    publish()
    for attempts, seconds in ((0, 5), (2, 20), (100, 600)):
        Delivery.objects.update(attempts=attempts)
        start = timezone.now()
        time_passes()
        due_at = Delivery.objects.get().due_at
        assert start + timedelta(0, 0.8 * seconds) < due_at < timezone.now() + timedelta(0, seconds)
    Delivery.objects.update(failing_since=in_hours(-24))
    time_passes()
    assert Delivery.objects.get().state == "failed"
    assert "CMS : This webhook has" in text_of(admin_client.get("/status/"))
    server.routes["/hook"] = answer()
    admin_client.post(f"{LIST}{webhook.pk}/", {"action": "retry"})
    work()
    assert (Delivery.objects.get().state, Webhook.failing().count()) == ("done", 0)
    Delivery.objects.update(created_at=in_hours(-31 * 24))
    delete_expired()
    assert not Delivery.objects.exists()


def test_gone_pauses_the_webhook_and_nothing_is_lost(publish, correct, webhook, heard, server):
    server.routes["/hook"] = answer(status=410)
    publish()
    assert heard() == [PUBLISHED]
    correct("訂正")
    assert heard() == []
    server.routes["/hook"] = answer()
    subscriptions.resume(webhook)
    assert heard() == [PUBLISHED, ("corrected", "訂正")]


def test_private_addresses_redirects_hangs_and_another_key_each_fail_plainly(
    webhook, server, monkeypatch, settings
):
    def error():
        outbox.send_test(webhook)
        work()
        return Delivery.objects.filter(state="failed").latest("pk").error

    server.routes["/hook"] = answer(status=307, Location="/other")
    assert "redirects" in error()
    Webhook.objects.update(shown_url=f"{server.url}/hook")
    assert ("private address" in error(), len(server.requests)) == (True, 1)
    Webhook.objects.update(allows_private=True)
    monkeypatch.setattr(sending, "MAX_SECONDS", 0.05)
    server.routes["/hook"] = lambda request: server.closing.wait()
    assert "time limit" in error()
    settings.SECRET_KEY = "another"
    assert "TANZAKU_SECRET_KEY" in error()


def test_an_erasure_sends_removed_and_no_text_that_was_waiting(publish, heard):
    outbox.record_erasure(publish())
    outbox.record_erasure(publish("a2", body="別。", wire_status=WireStatus(Status.WITHHELD)))
    assert not Delivery.objects.exclude(summary=None).exists()
    assert heard() == [("removed", "erased")]


def test_webhooks_are_limited_and_can_be_removed(publish, webhook, admin_client, monkeypatch):
    publish()
    monkeypatch.setattr(subscriptions, "MAX_WEBHOOKS", 1)
    refused = admin_client.post(LIST, {"name": "Sign", "address": "http://wire.example/"})
    assert "Remove one first" in refused.text
    admin_client.post(f"{LIST}{webhook.pk}/change/", {"remove": ""})
    assert (Webhook.objects.count(), Delivery.objects.count()) == (0, 0)
