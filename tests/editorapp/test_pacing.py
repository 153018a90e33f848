"""How an import makes room for editors."""

from django.contrib.auth.models import User

from editorapp.articles import pacing
from editorapp.articles.incoming import Incoming
from editorapp.desk import claims


def sizes(items):
    return [len(batch) for batch in pacing.batches(items, claims.is_desk_busy)]


def test_an_import_makes_room_while_five_editors_are_active(add_article):
    items = [Incoming("", "本文", str(number)) for number in range(100)]
    for number in range(5):
        assert sizes(items) == [100]
        add_article(f"a{number}")
        claims.claim_next(User.objects.create_user(f"e{number}"))
    assert sizes(items) == [40, 40, 20]


def test_long_articles_make_shorter_batches(db):
    assert sizes([Incoming("", "あ" * 100_000, str(number)) for number in range(7)]) == [5, 2]
