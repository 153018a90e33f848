from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from editorapp.articles import search, search_index
from editorapp.articles.incoming import Incoming, WireStatus
from editorapp.articles.intake import receive
from editorapp.articles.models import Article, Revision, UnindexedRevision
from editorapp.desk import claims, publishing
from editorapp.desk.listing import ListFilter, search_revision_ids
from editorapp.desk.models import Summary, UnratedArticle
from tests.conftest import UPDATE
from tests.editorapp.work import finish

HEADLINE = "ＪＲ止まる、鰯も"


def keys(words):
    found = search_revision_ids(ListFilter.ALL, words)
    return list(found.values_list("article__key", flat=True))


@pytest.fixture
def publish(add_article, editor):
    def add(key="a1", **details):
        return finish(claims.switch_to(editor, add_article(key, **details).article), HEADLINE)

    return add


@pytest.mark.parametrize("max_candidates", [0, 10])
def test_any_part_of_a_text_is_found(add_article, monkeypatch, max_candidates):
    monkeypatch.setattr(search, "_MAX_CANDIDATES", max_candidates)
    body = '𠮷田氏は"NOT"とo\'neil_%\\*(a-b)に\x07言った😀'
    add_article("odd", body=body)
    add_article("other", body="田氏。吉田。")
    for length in (1, 2, 5):
        for start in range(len(body) - length + 1):
            assert "odd" in keys(body[start : start + length])
    assert (keys("吉田氏"), keys("田氏"), keys("田氏 not")) == ([], ["other", "odd"], ["odd"])


def test_a_summary_is_found_and_shown_until_it_is_withdrawn(publish, admin_client, chief):
    publish()
    assert keys("jr 鰯") == keys("鰯 けがをした") == ["a1"]
    assert HEADLINE in admin_client.get("/", {"q": "鰯"}).text
    publishing.withdraw(Summary.objects.get(text=HEADLINE), chief, "")
    assert keys("鰯") == search_index.find(["鰯"], 9) == []
    assert HEADLINE not in admin_client.get("/", {"q": "地震"}).text


def test_a_newer_text_replaces_the_old_one_and_keeps_the_summaries(publish, add_article):
    publish(body="鯖が取れた。")
    add_article(**UPDATE)
    assert (keys("鰯"), keys("5人"), search_index.find(["鯖"], 9)) == (["a1"], ["a1"], [])


def test_a_held_summary_is_neither_found_nor_shown(publish, admin_client):
    publish(wire_status=WireStatus(embargo=timezone.now() + timedelta(days=1)))
    assert (keys("鰯"), keys("地震")) == ([], ["a1"])
    assert HEADLINE not in admin_client.get("/", {"q": "地震"}).text


def test_a_rater_does_not_find_the_summary_of_an_unrated_article(publish, admin_client, admin_user):
    UnratedArticle.objects.create(article=publish().article, rater=admin_user)
    assert HEADLINE not in admin_client.get("/", {"q": "鰯"}).text


def test_migrating_fills_in_what_the_index_lacks(publish, add_article):
    article = publish().article
    add_article("a2")
    search_index.remove([article.pk])
    assert keys("地震") == ["a2"]
    call_command("migrate", verbosity=0)
    assert (keys("地震"), keys("鰯")) == (["a2", "a1"], ["a1"])


@pytest.mark.parametrize("max_candidates", [0, 100])
def test_a_large_import_is_found_before_while_and_after_it_is_indexed(
    add_article, monkeypatch, max_candidates
):
    monkeypatch.setattr(search, "_MAX_CANDIDATES", max_candidates)
    monkeypatch.setattr(search_index, "_BATCH_SIZE", 20)
    add_article("before", body="鯖が来た。")
    receive([Incoming("", f"鯖が{number}匹。", f"n{number}") for number in range(30)])
    receive([Incoming("", "鮪が来た。", "n1")])
    search.set_summaries(Article.objects.get(key="n2").pk, [HEADLINE])
    search_index.erase([Article.objects.get(key="n3").pk])
    assert not search_index.index_next_batch()  # More may be coming.
    Revision.objects.update(received_at=timezone.now() - timedelta(minutes=1))
    expected = [f"n{number}" for number in range(29, -1, -1) if number not in (1, 3)] + ["before"]
    for left in (30, 10, 0):
        assert UnindexedRevision.objects.count() == left
        assert (keys("鯖"), keys("鮪"), keys("鰯")) == (expected, ["n1"], ["n2"])
        assert search_index.index_next_batch() == bool(left)
    assert len(search_index.find(["鯖"], 99)) == len(expected)


def test_erasing_leaves_nothing_in_the_index(publish, add_article):
    article = publish(body="鯖が取れた。").article
    add_article("a1", body="鮪が取れた。")
    add_article("a2")
    for _ in range(2):
        search_index.erase([article.pk])
    assert [search_index.find([word], 9) for word in "鯖鮪鰯"] == [[], [], []]
    assert keys("地震") == ["a2"]
    assert Article.objects.get(key="a1").summary_text == ""
    if connection.vendor == "sqlite":
        rows = connection.cursor().execute("SELECT block FROM articles_searchindex_data")
        stored = b"".join(block for (block,) in rows.fetchall())
        # A term is stored without the bytes that it shares with the one before it.
        assert [word for word in "鯖鮪鰯震" if word.encode()[1:] in stored] == ["震"]
