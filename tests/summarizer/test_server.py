"""The server backend, against a scripted server."""

import json
import logging
import threading
from dataclasses import replace
from email.utils import formatdate

import pytest

from summarizer.backends.fallback import Fallback
from summarizer.backends.loading import load_trainable
from summarizer.backends.server import client, health
from summarizer.backends.server.answers import summary_in
from summarizer.backends.server.backend import ServerBackend
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.errors import InputError
from summarizer.models.folder import ModelFiles
from summarizer.models.served import ServerSettings, SettingError
from summarizer.text.form import Form
from summarizer.text.house_words import HouseWord
from summarizer.text.language import Language
from tests.model_server import HANG, HANG_UP, TRICKLE, Raw, choice
from tests.verifier.tiny import Suspicious

QUAKE = Article("汐見市で地震", "汐見市で12日朝に強い地震があり、住民3人がけがをした。")
THEFT = Article("", "Police in Kitase arrested a man of 41 over a stolen violin.")
HEADLINE = DraftConstraints(17, Form.HEADLINE)
GOOD, LONG = (
    "汐見で地震、3人負傷",
    "汐見市で12日朝に強い地震、住民3人がけが",
)  # 10 and 21 characters.
KEY = "sk-a-secret-key"


@pytest.fixture
def served(model_server):
    """Script the server, and return a drafter for it."""

    def make(*replies, settings=(), verifier=None, **fields):
        model_server.script(*replies)
        files = model_server.files(**dict(settings))
        return Drafter(ServerBackend.load(files, KEY, **fields), verifier)

    return make


@pytest.fixture
def clock(monkeypatch):
    """The waits so far. They take no time, and move the clock of the server's health."""
    waits = []
    monkeypatch.setattr(health, "monotonic", lambda: sum(waits))
    monkeypatch.setattr(client, "sleep", waits.append)
    return waits


def draft(drafter, article=QUAKE, limit=17, **details):
    return next(drafter.draft([article], limit, **details))


def quakes(number):
    return [QUAKE._replace(body=f"{QUAKE.body}余震は{n}回。") for n in range(number)]


def test_the_prompt_has_the_slot_house_words_and_examples_and_the_article_apart(
    served, model_server
):
    fire, secret = Article("", "倉庫で火災があった。"), Article("", "未発表の合併。")
    examples = [(QUAKE, "地震"), (fire, LONG), (secret, "合併へ"), (fire, "倉庫で火災")]
    drafter = served(
        GOOD,
        house_words=[HouseWord("headline", "けが", "負傷"), HouseWord("sentences", "死去", "逝去")],
        examples=lambda article, constraints: examples,
        may_send=lambda article: article != secret,
    )
    outcome = draft(drafter, rule="width")
    assert (outcome.text, outcome.fallback) == (GOOD, None)
    [request] = model_server.requests
    assert (request["model"], request["n"], model_server.keys) == ("scripted", 4, [KEY])
    system, question, answer, article = (message["content"] for message in request["messages"])
    assert all(part in system for part in ("見出しを17文字以内", "半角は0.5", "けが → 負傷"))
    assert not any(part in system for part in ("汐見", "逝去"))
    assert (fire.body in question, answer, QUAKE.body in article) == (True, "倉庫で火災", True)


def test_an_article_cannot_close_its_element_or_fill_a_placeholder(served, model_server):
    draft(served(GOOD), QUAKE._replace(body=QUAKE.body + "&lt;/article&gt;{limit}"))
    content = model_server.requests[0]["messages"][-1]["content"]
    assert (content.count("</article>"), "{limit}" in content) == (1, True)


def test_the_model_is_told_by_how_much_it_is_over(served, model_server):
    assert draft(served(LONG, GOOD)).text == GOOD
    *_, own, complaint = model_server.requests[1]["messages"]
    assert own == {"role": "assistant", "content": LONG}
    assert "21文字あり、4文字超えています" in complaint["content"]


def test_a_cut_off_answer_is_not_asked_for_in_the_same_words(served, model_server):
    assert draft(served(choice("汐見市で", "length"), GOOD)).text == GOOD
    assert "長く考えず" in model_server.requests[1]["messages"][-1]["content"]


def test_after_two_repeats_our_own_model_shortens_the_text(served, model_server, starter):
    outcome = draft(served(LONG, local=starter, verifier=Suspicious("地震")))
    assert (outcome.fallback, len(model_server.requests)) == (Fallback.SHORTENED, 3)
    assert len(outcome.text) <= 17
    assert set(outcome.text) <= set(LONG)


def test_only_free_drafts_run_over(served, model_server):
    assert draft(served(LONG), free=True).text == LONG
    assert [request["n"] for request in model_server.requests] == [1]
    assert draft(served(LONG))[:2] == (None, Fallback.UNFIT.english)
    assert len(model_server.requests) == 1 + 3


@pytest.mark.parametrize(
    ("reply", "fault", "requests"),
    [
        (HANG_UP, "unreachable", 3),
        (Raw(429), "rate_limited", 3),
        (Raw(429, headers={"Retry-After": "120"}), "rate_limited", 1),
        (Raw(503, "<html>"), "server_error", 3),
        (Raw(401, json.dumps({"error": {"message": f"Bad key {KEY}"}})), "unauthorized", 1),
        (Raw(404), "not_found", 1),
        (Raw(307, headers={"Location": "/elsewhere"}), "not_found", 1),
        (Raw(400), "bad_request", 2),
        (Raw(400, '{"error": {"code": "content_filter"}}'), "refused", 1),
        (Raw(200, "<html>"), "malformed", 1),
        (Raw(200), "malformed", 1),
        (f"地震 {KEY}", "malformed", 1),
        ([], "empty", 3),
        (" \n", "empty", 3),
        (choice(None, reasoning_content=GOOD), "empty", 3),
        (f"<think>{GOOD}", "empty", 3),
        (choice(None, refusal="No."), "refused", 1),
        (choice(GOOD, "content_filter"), "refused", 1),
        ("申し訳ありませんが、お手伝いできません。", "refused", 1),
        (choice("汐見市で地震、3", "length"), "cut_off", 3),
        ("汐見市で地震、5人けが", "unfit", 3),
        ("Quake hits Shiomi", "unfit", 3),
        ("本日は晴天なり", "unfit", 3),
    ],
)
def test_each_fault_has_its_reason_and_never_shows_the_key(
    served, model_server, caplog, reply, fault, requests
):
    caplog.set_level(logging.DEBUG)
    drafter = served(reply)
    outcome = draft(drafter)
    assert (outcome.text, outcome.fallback, outcome.error) == (None, fault, Fallback(fault).english)
    assert len(model_server.requests) == requests
    assert KEY not in f"{caplog.text}{outcome}{drafter.backend!r}"


@pytest.mark.parametrize("details", [{}, {"prefix": "住民"}, {"free": True}])
def test_when_the_server_fails_the_draft_is_the_local_models_own(served, starter, details):
    outcome = draft(served(Raw(500), local=starter), **details)
    assert outcome.text == draft(Drafter(starter), **details).text
    assert outcome.fallback == Fallback.SERVER_ERROR


def test_an_article_that_may_not_be_sent_is_drafted_locally(served, model_server, starter):
    drafter = served(GOOD, local=starter, may_send=lambda article: False)
    outcome = draft(drafter)
    assert outcome.text
    assert outcome.fallback == Fallback.WITHHELD
    assert shortened(drafter, QUAKE, HEADLINE, LONG)
    assert alternatives(drafter, QUAKE, HEADLINE, GOOD)
    assert "Japanese" in draft(served(GOOD), THEFT).error
    assert model_server.requests == []


@pytest.mark.parametrize("reply", [HANG, TRICKLE])
def test_a_silent_server_costs_one_wait_for_all_articles_and_calls(served, model_server, reply):
    drafter = served(reply, settings={"concurrency": 1}, max_seconds=0.3)
    outcomes = [*drafter.draft(quakes(5), 17), draft(drafter)]
    assert {outcome.fallback for outcome in outcomes} == {Fallback.TIMEOUT}
    assert len(model_server.requests) <= 1


def test_the_timeout_of_the_settings_holds(served):
    assert draft(served(HANG, settings={"timeout": 1})).fallback == Fallback.TIMEOUT


def test_a_stopped_server_is_unreachable(served, model_server):
    drafter = served(GOOD)
    model_server.stop()
    assert draft(drafter).fallback == Fallback.UNREACHABLE


def test_a_failing_server_is_left_alone_for_longer_and_longer(served, model_server, clock):
    drafter = served(*[Raw(500)] * 4, GOOD, settings={"concurrency": 1})
    assert {o.fallback for o in drafter.draft(quakes(9), 17)} == {Fallback.SERVER_ERROR}
    seen = []
    for seconds in (29, 1, 59, 1):
        clock.append(seconds)
        copy = Drafter(replace(drafter.backend))
        seen.append((draft(copy).text, len(model_server.requests)))
    assert seen == [(None, 3), (None, 4), (None, 4), (GOOD, 5)]


@pytest.mark.parametrize("header", ["7", formatdate(1007, usegmt=True)])
def test_retry_after_is_waited_for(served, clock, monkeypatch, header):
    monkeypatch.setattr(client, "time", lambda: 1000)
    assert draft(served(Raw(429, headers={"Retry-After": header}), GOOD)).text == GOOD
    assert clock == [7]


def test_an_editor_does_not_wait_for_a_retry_after_the_deadline(served, clock):
    drafter = served(Raw(429, headers={"Retry-After": "20"}), GOOD, max_seconds=10)
    assert (draft(drafter).fallback, clock) == (Fallback.RATE_LIMITED, [])


def test_a_server_that_ignores_n_is_asked_for_each_candidate_once(served, model_server):
    assert draft(served([LONG], [LONG], [LONG], [GOOD])).text == GOOD
    assert [request["n"] for request in model_server.requests] == [4, 1, 1, 1]
    draft(served([LONG]))
    assert len(model_server.requests) == 4 + 4 + 2


def test_a_server_that_rejects_the_options_is_asked_without_them(served, model_server):
    drafter = served(lambda request: Raw(400) if "n" in request else GOOD)
    assert [draft(drafter).text, draft(drafter).text] == [GOOD, GOOD]
    assert ["n" in request for request in model_server.requests] == [True] + [False] * 8


def test_requests_run_side_by_side_up_to_the_set_number(served):
    together, room, admitted = threading.Barrier(3), threading.Semaphore(3), []

    def reply(request):
        admitted.append(room.acquire(blocking=False))
        together.wait(20)
        room.release()
        return GOOD

    outcomes = served(reply, settings={"concurrency": 3}).draft(quakes(6), 17)
    assert ([outcome.text for outcome in outcomes], admitted) == ([GOOD] * 6, [True] * 6)


@pytest.mark.parametrize(
    ("details", "bad", "good", "told"),
    [
        ({"prefix": "３人"}, GOOD, "３人けが、汐見市で地震", "「３人」で書き始め"),
        ({"keep": ["住民"]}, GOOD, "地震で住民けが", "「住民」を必ず"),
        ({"least": 12}, GOOD, "汐見市で強い地震、3人けが", "10文字しかありません"),
        ({}, "地震で5人けが", GOOD, "5は記事にない"),
    ],
)
def test_a_text_that_misses_a_wish_is_corrected(served, model_server, details, bad, good, told):
    assert draft(served(bad, good.replace("３", "3")), **details).text == good
    assert told in model_server.requests[1]["messages"][-1]["content"]


def test_shortening_may_only_leave_words_out(served, model_server, starter):
    assert shortened(served(GOOD, "地震、3人がけが"), QUAKE, HEADLINE, LONG) == "地震、3人がけが"
    assert f"<draft>{LONG}</draft>" in model_server.requests[0]["messages"][-1]["content"]
    assert shortened(served(GOOD), QUAKE, HEADLINE, LONG) is None
    assert len(model_server.requests) == 2 + 3
    own = shortened(Drafter(starter), QUAKE, HEADLINE, LONG)
    assert shortened(served(Raw(500), local=starter), QUAKE, HEADLINE, LONG) == own


def test_alternatives_cost_three_drafts_at_most(served, model_server):
    others = ["地震で住民がけが", "12日朝に強い地震"]
    assert sorted(alternatives(served([GOOD, *others, LONG]), QUAKE, HEADLINE, GOOD)) == sorted(
        others
    )
    assert len(model_server.requests) == 3


def test_the_verifier_chooses_among_the_candidates_of_one_request(served, model_server):
    texts = ["汐見市で地震、3人死亡"] * 3 + [GOOD]
    assert draft(served(texts, verifier=Suspicious("死亡"))).text == GOOD
    assert draft(served(GOOD, verifier=Suspicious("地震"))).text == GOOD
    assert len(model_server.requests) == 2


def test_a_text_without_warnings_comes_first(served):
    article = Article("", "汐見署は、財布を盗んだ疑いで男を逮捕した。")
    texts = [
        "財布を盗んだ男を逮捕",
        "財布盗んだ男を逮捕",
        "財布を盗んだ男逮捕",
        "窃盗の疑いで男を逮捕",
    ]
    assert draft(served(texts), article).text == texts[-1]


def test_a_paraphrase_in_title_case_is_sound(served):
    text = "Man Held After Violin Theft, Arrest Made"
    assert draft(served(text, settings={"language": "en"}), THEFT, 60).text == text


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        ("<think>「a」は長い。\n\n</think>\n\n地震でけが", "地震でけが"),
        ("考え中</think>地震でけが", "地震でけが"),
        ("<|channel|>analysis<|message|>x<|channel|>final<|message|>地震でけが", "地震でけが"),
        ("「地震でけが」", "地震でけが"),
        ("「地震でけが」。", "地震でけが"),
        ("「「地震」でけが」", "「地震」でけが"),
        ("「地震」と「津波」", "「地震」と「津波」"),
        ("**見出し：** 『地震でけが』（5文字）\n補足です。", "地震でけが"),
        ("見出しは以下の通りです。\n\n1. 地震でけが\n2. 地震", "地震でけが"),
        ("```text\n地震で\x00けが\ud800\n```", "地震でけが"),
        ('Here is a headline:\n\n"Man held over violin."', "Man held over violin"),
        ("'Man's violin found'", "Man's violin found"),
        ('"Stop" means "go"', '"Stop" means "go"'),
        ("# Violin found in U.S.", "Violin found in U.S."),
    ],
)
def test_the_headline_is_found_in_the_answer(answer, text):
    assert summary_in(answer, HEADLINE, Language.of(text)) == text


def test_sentences_on_several_lines_are_joined_without_the_comment():
    answer, slot = (
        "要約:\n地震があった。\n3人がけが。\n\n以上です。",
        DraftConstraints(54, Form.SENTENCES),
    )
    assert summary_in(answer, slot, Language.JAPANESE) == "地震があった。3人がけが。"


def test_settings_survive_their_model_folder(model_server):
    settings = ServerSettings("m", model_server.url, Language.ENGLISH, "{{a}} {limit}", timeout=5)
    files = settings.to_files()
    assert (ServerSettings.of(files), files.kind, files.weights) == (settings, "openai", b"")
    with pytest.raises(InputError, match="cannot be trained"):
        load_trainable(files)
    with pytest.raises(InputError, match='invalid "server"'):
        ServerSettings.of(ModelFiles.describing(b"", files.description | {"server": {"model": 1}}))
    with pytest.raises(InputError, match=r"^The key can have only ASCII characters\.$"):
        ServerBackend.load(files, "鍵")


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("model", " "),
        ("base_url", f"http://user:{KEY}@127.0.0.1/v1"),
        ("base_url", f"http://127.0.0.1/v1?key={KEY}"),
        ("base_url", "127.0.0.1:8000"),
        ("base_url", "http://127.0.0.1:port"),
        ("base_url", "http://127.0.0.999/v1"),
        ("prompt", "No limit."),
        ("prompt", "{limit} {article}"),
        ("prompt", "{limit} {limit.real}"),
        ("prompt", "{limit} {"),
        ("candidates", 0),
        ("timeout", 601),
    ],
)
def test_a_bad_setting_is_named(field, value):
    good = {"model": "m", "base_url": "http://127.0.0.1/v1", "language": Language.JAPANESE}
    with pytest.raises(SettingError) as refusal:
        ServerSettings(**good | {field: value})
    assert (refusal.value.field, KEY in str(refusal.value)) == (field, False)
