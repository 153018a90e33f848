"""How writers, imports and requests share one database and one process."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.db import OperationalError, connection, transaction

from editorapp.articles import pacing
from editorapp.articles.incoming import Incoming
from editorapp.desk import claims
from editorapp.operations import turns
from editorapp.prepared import Prepared
from tests.servers import IS_STACK


def sizes(items):
    return [len(batch) for batch in pacing.batches(items)]


def test_an_import_makes_room_while_five_editors_are_active(add_article):
    items = [Incoming("", "本文", str(number)) for number in range(100)]
    for number in range(5):
        assert sizes(items) == [100]
        add_article(f"a{number}")
        claims.claim_next(User.objects.create_user(f"e{number}"))
    assert sizes(items) == [40, 40, 20]


def test_long_articles_make_shorter_batches(db):
    assert sizes([Incoming("", "あ" * 100_000, str(number)) for number in range(7)]) == [5, 2]


def test_a_prepared_query_answers_as_its_queryset_does(db):
    def build(name):
        return User.objects.filter(username__gt=name, last_name="5% 'off'").order_by("pk")

    for name in "abc":
        User.objects.create(username=name, last_name="5% 'off'")
    prepared = Prepared(build)
    for name, number in (("a", 2), ("b", 1), ("%s", 3), ("c", 0)):
        found = [(user.pk, user.date_joined, user.is_active) for user in prepared(name)]
        assert found == list(build(name).values_list("pk", "date_joined", "is_active"))
        assert len(found) == number


@pytest.mark.skipif(IS_STACK, reason="SQLite's own")
def test_a_writer_gives_up_when_its_turn_never_comes(transactional_db, monkeypatch):
    def write():
        connection.ensure_connection()
        try:
            with transaction.atomic():
                User.objects.create(username="second")
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        with transaction.atomic(), monkeypatch.context() as patch:
            patch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0)
            assert isinstance(pool.submit(write).exception(), OperationalError)
        pool.submit(write).result()
    assert User.objects.get().username == "second"


@pytest.mark.parametrize(
    ("path", "patience"), [("/desk/1/help/", 600), ("/desk/1/help/2/", 600), ("/desk/1/save/", 0)]
)
def test_a_call_that_hangs_stops_no_other(monkeypatch, path, patience):
    """Help never takes a turn. Any other call is waited for only so long."""
    monkeypatch.setattr(turns, "_PATIENCE_SECONDS", patience)
    all_inside = threading.Barrier(3, timeout=30)
    serve = turns.in_turns(lambda *_: all_inside.wait())
    with ThreadPoolExecutor(3) as pool:
        assert set(pool.map(serve, [{"PATH_INFO": path}] * 3, [None] * 3)) == {0, 1, 2}
