import json
import threading
import time
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.http import http_date

from editorapp.articles.models import Article, Revision
from editorapp.sources import polling
from editorapp.sources.models import Source
from editorapp.workers import tasks
from tests.servers import wait_for
from tests.sources.steps import answer, lines, polling_in_a_thread, send, text_of, work

pytestmark = pytest.mark.django_db(transaction=True)
LIST = "/settings/sources/"
FEED = "http://wire.example/feed"


@pytest.fixture
def add(admin_client):
    def post(address=FEED, name="Wire", **more):
        admin_client.post(LIST, {"name": name, "address": address, "minutes": 5, **more})
        return f"{LIST}{Source.objects.get(name=name).pk}/"

    return post


def time_passes():
    Source.objects.update(finished_at=timezone.now() - timedelta(minutes=5))
    work()


def held(server, path="/feed"):
    """The feed is sent only once the event is set."""
    go = threading.Event()
    server.routes[path] = lambda request: go.wait(60) and answer(lines("held"))(request)
    return go


def test_a_feed_is_finished_at_once_and_then_at_its_interval(admin_client, add, server):
    server.routes["/feed"] = answer(lines(1, 2))
    add()
    assert "No import worker is running" in text_of(admin_client.get(LIST))
    work()
    Source.objects.update(finished_at=timezone.now() - timedelta(minutes=4))
    assert "JSON lines · New: 2" in text_of(admin_client.get(LIST))
    server.routes["/feed"] = answer(lines(1) + lines(2, 3, body="続報。"))
    work()
    assert len(server.requests) == 1
    time_passes()
    assert "New: 1 · Updated: 1 · Unchanged: 1" in text_of(admin_client.get(LIST))
    assert Revision.objects.count() == 4


def test_an_unchanged_feed_is_a_success_that_keeps_the_last_counts(add, server):
    day = "Mon, 05 Jan 2026 00:00:00 GMT"
    server.routes["/feed"] = answer(lines(1), ETag='"a"', Last_Modified=day)
    add()
    work()
    for unchanged in (answer(status=304), answer(lines(1))):
        before, server.routes["/feed"] = Source.objects.get(), unchanged
        time_passes()
        headers, after = server.requests[-1].headers, Source.objects.get()
        assert (headers["If-None-Match"], headers["If-Modified-Since"]) == ('"a"', day)
        assert after.succeeded_at > before.succeeded_at
        assert (after.changed_at, after.counts) == (before.changed_at, {"new": 1})


def test_a_failing_source_is_on_the_status_page_until_it_mends(admin_client, add, server, caplog):
    server.routes["/feed"] = answer(lines(1) + b"{broken\n", ETag='"a"')
    add("http://desk:hunter2@wire.example/feed?key=hunter2")
    work()
    time_passes()
    page = text_of(admin_client.get("/status/"))
    assert "Wire : The feed cannot be read" in page
    assert ("line 2" in page, "Nothing has failed" in page) == (True, False)
    assert (Article.objects.count(), server.requests[1].headers["If-None-Match"]) == (0, None)
    assert (caplog.text.count("'Wire' fails"), "hunter2" in caplog.text) == (1, False)
    server.routes["/feed"] = answer(lines(1))
    time_passes()
    assert "Nothing has failed" in text_of(admin_client.get("/status/"))


def test_an_apology_in_place_of_the_feed_does_not_become_an_article(add, server):
    server.routes["/feed"] = answer(lines(1))
    add()
    work()
    server.routes["/feed"] = answer(b"Down for maintenance")
    time_passes()
    assert Source.objects.get().error_detail == "Wire: this is plain text, not a feed."
    assert Article.objects.count() == 1


def test_a_private_address_needs_the_admins_leave(admin_client, add, server):
    server.routes["/feed"] = answer(lines(1))
    page = add(f"{server.url}/feed")
    work()
    assert ("private address" in text_of(admin_client.get(LIST)), server.requests) == (True, [])
    admin_client.post(page, {"name": "Wire", "minutes": 5, "allows_private": "on"})
    work()
    assert (Article.objects.count(), Source.objects.get().error) == (1, "")


def test_no_page_shows_the_credentials_and_an_edit_keeps_them(admin_client, add):
    url = "http://desk:hunter2@wire.example/feed?key=hunter2"
    page = add(url)
    work()
    admin_client.post(page, {"name": "Renamed", "minutes": 9})
    refused = [admin_client.post(to, {"address": url}) for to in (LIST, page)]
    for response in (*map(admin_client.get, (LIST, page, "/status/")), *refused):
        assert (response.status_code, "hunter2" in response.text) == (200, False)
    assert [(s.name, s.minutes, s.url) for s in Source.objects.all()] == [("Renamed", 9, url)]


def test_only_a_sound_web_address_is_taken(admin_client):
    for address in (
        *("wire.example/feed", "ftp://wire.example/", "file:///feed", "http://", "http://[::"),
        *("http://a b/", "http://a:0/", "http://a:99999/", "http://desk:12/34@wire.example/"),
    ):
        response = admin_client.post(LIST, {"name": "Wire", "address": address, "minutes": 5})
        assert "no http:// or https:// address" in response.text, address


def test_a_paused_source_is_polled_only_on_request(admin_client, add, server):
    server.routes["/feed"] = answer(status=500)
    page = add()
    for action, requests in (("pause", 0), ("poll", 1), ("pause", 1), ("resume", 2), ("remove", 2)):
        admin_client.post(page, {"action": action})
        time_passes()
        assert len(server.requests) == requests, action
        assert Source.failing().exists() == (action == "resume")
    assert not Source.objects.exists()


@pytest.mark.parametrize(
    "change", [{"action": "remove"}, {"name": "Wire", "minutes": 5, "address": f"{FEED}2"}]
)
def test_a_poll_is_dropped_if_its_source_changes_meanwhile(admin_client, add, server, change):
    go, page = held(server), add()
    server.routes["/feed2"] = answer(lines("moved"))
    thread = polling_in_a_thread()
    wait_for(lambda: server.requests)
    admin_client.post(page, change)
    go.set()
    thread.join()
    expected = ["moved"] if "address" in change else []
    assert list(Article.objects.values_list("key", flat=True)) == expected


def test_a_slow_feed_holds_up_nothing_and_is_not_polled_twice(admin_client, add, server):
    go = held(server)
    add()
    slow = polling_in_a_thread()
    wait_for(lambda: server.requests)
    server.routes["/quick"] = answer(lines("quick"))
    add("http://wire.example/quick", "Quick")
    upload = send(admin_client, news=lines(1))
    tasks.preview_uploads()
    tasks.poll()
    upload.refresh_from_db()
    assert (upload.state, Article.objects.get().key) == ("ready", "quick")
    go.set()
    slow.join()
    assert (Article.objects.count(), len(server.requests)) == (2, 2)


def test_poll_now_does_not_wait_for_a_poll_that_hangs(admin_client, add, server):
    go, page = held(server), add()
    slow = polling_in_a_thread()
    wait_for(lambda: server.requests)
    server.routes["/feed"] = answer(lines("mended"))
    admin_client.post(page, {"action": "poll"})
    tasks.poll()
    go.set()
    slow.join()
    assert Article.objects.get().key == "mended"


def test_a_dead_workers_poll_is_taken_over(add, server):
    server.routes["/feed"] = answer(lines(1))
    add()
    Source.objects.update(worker="dead", attempts=1, state="running")
    work()
    assert Article.objects.count() == 1


def test_a_crash_fails_the_poll_and_the_next_one_is_made(add, server, monkeypatch):
    server.routes["/feed"] = answer(lines(1))
    add()
    with monkeypatch.context() as patch:
        patch.setattr(polling, "read", lambda *_: 1 / 0)
        work()
    assert Source.objects.get().error.startswith("Tanzaku failed unexpectedly")
    time_passes()
    assert Article.objects.count() == 1


@pytest.mark.parametrize(
    ("header", "minutes"),
    [("3600", 60), ("date", 60), ("9" * 30, 24 * 60), ("1", 5), ("soon", 5), ("-9", 5)],
)
def test_a_server_is_left_alone_for_as_long_as_it_asks(admin_client, add, server, header, minutes):
    header = http_date(time.time() + 3600) if header == "date" else header
    server.routes["/feed"] = answer(status=429, Retry_After=header)
    add()
    work()
    server.routes["/feed"] = answer(lines(1))
    for passed, requests in ((minutes - 1, 1), (minutes, 2)):
        Source.objects.update(finished_at=timezone.now() - timedelta(minutes=passed))
        work()
        assert len(server.requests) == requests
    time_passes()
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    "apology",
    [
        {"error": True, "title": "障害", "text": "しばらくお待ちください。"},
        {"statusCode": 500, "body": "Internal server error"},
        {"errors": [{"id": "e1", "title": "Quota", "text": "Too many calls."}]},
        {"text": "メンテナンス中です。"},
        {"title": "お知らせ", "body": "メンテナンス中です。"},
    ],
)
def test_an_error_in_json_does_not_become_an_article(add, server, apology):
    server.routes["/feed"] = answer(b"<rss><channel/></rss>")
    add()
    work()
    server.routes["/feed"] = answer(json.dumps(apology).encode())
    time_passes()
    assert (Source.failing().count(), Article.objects.count()) == (1, 0)


def test_the_charset_of_the_answer_counts_though_the_feed_declares_another(add, server):
    feed = '<?xml version="1.0" encoding="UTF-8"?><entry><content>Café Müller</content></entry>'
    kind = "application/atom+xml; charset=ISO-8859-1"
    server.routes["/feed"] = answer(feed.encode("latin-1"), Content_Type=kind)
    add()
    work()
    assert Revision.objects.get().body == "Café Müller"


def test_a_fault_is_shown_in_the_readers_language(admin_client, add, server):
    server.routes["/feed"] = answer(b"<rss>\n<channel>")
    add()
    work()
    for language, cause in (("ja", "2行目"), ("en", "line 2: not valid XML")):
        assert cause in admin_client.get(LIST, headers={"Accept-Language": language}).text
    Source.objects.update(error_detail="An old cause.", error_details={})
    assert "An old cause." in admin_client.get(LIST, headers={"Accept-Language": "ja"}).text


def test_a_password_is_stored_encrypted_and_asked_for_under_another_key(
    admin_client, add, server, settings
):
    server.routes["/feed"] = answer(lines(1))
    address = "http://desk:hunter2@wire.example/feed?key=sesame"
    page = add(address)
    stored = str(Source.objects.values().get())
    assert "hunter2" not in stored
    assert "sesame" not in stored
    settings.SECRET_KEY = "another"
    admin_client.force_login(User.objects.get())
    work()
    assert "TANZAKU_SECRET_KEY" in text_of(admin_client.get(page))
    assert not server.requests
    admin_client.post(page, {"name": "Wire", "address": address, "minutes": 5})
    work()
    assert (server.requests[0].path, Article.objects.count()) == ("/feed?key=sesame", 1)
