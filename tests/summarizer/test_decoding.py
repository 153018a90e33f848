import pytest
import torch

from summarizer.backends.base import Candidate
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.networks.pointer_generator import PointerGenerator
from summarizer.backends.pointer.passage import read_passage
from summarizer.backends.pointer.search.banned_words import banned_words
from summarizer.backends.pointer.vocabulary import N_SPECIAL
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.filters import Evidence
from summarizer.decoding.ranking import rank, without_last_sentence
from summarizer.decoding.weights import DecodingWeights
from summarizer.text.counting import Rule, count
from summarizer.text.facts import numbers
from summarizer.text.form import Form, fault
from summarizer.text.language import Language
from summarizer.text.words import split
from tests.files import SAMPLES

ARTICLES = [Article(row["title"], row["body"]) for row in SAMPLES]


def texts(outcomes):
    return [outcome.text for outcome in outcomes]


def ranked(scores, article, constraints):
    candidates = [Candidate(text, log_prob) for text, log_prob in scores.items()]
    found = rank(candidates, constraints, Evidence(article, Language.JAPANESE), DecodingWeights())
    return [candidate.text for candidate in found]


@pytest.mark.parametrize(("form", "limit"), [(Form.HEADLINE, 9), (Form.SENTENCES, 32)])
@pytest.mark.parametrize("is_trained", [True, False])
def test_the_beam_cannot_pass_the_limit_whatever_the_model_wants(starter, form, limit, is_trained):
    torch.manual_seed(0)
    untrained = PointerGenerator(starter.network.architecture, starter.network.vocabulary)
    backend = starter if is_trained else PointerBackend(untrained)
    beams = backend.generate(ARTICLES, [DraftConstraints(limit, form)] * len(ARTICLES), 5)
    written = [found.text for beam in beams for found in beam]
    assert written
    assert max(map(count, written)) <= limit
    assert all(text.endswith("。") for text in written) or form == Form.HEADLINE


def test_without_constraints_it_can(starter):
    torch.manual_seed(0)
    untrained = PointerGenerator(starter.network.architecture, starter.network.vocabulary)
    free = DraftConstraints(9, Form.HEADLINE, free=True)
    [beam] = PointerBackend(untrained).generate(ARTICLES[:1], [free], 5)
    assert max(len(candidate.text) for candidate in beam) > 9


@pytest.mark.parametrize("options", [{}, {"free": True}, {"copy_target": 0.4}, {"least": 30}])
def test_articles_that_finish_early_leave_the_others_drafts_as_they_are_alone(starter, options):
    articles = [Article("", "地震があった。"), *ARTICLES[:2], Article("雨", "雨が降った。")]
    alone = [next(Drafter(starter).draft([article], 54, **options)) for article in articles]
    assert texts(Drafter(starter).draft(articles, 54, **options)) == texts(alone)


def test_an_article_is_encoded_once_for_all_its_slots(starter, monkeypatch):
    slots = [DraftConstraints(17, Form.HEADLINE), DraftConstraints(54, Form.SENTENCES, Rule.WIDTH)]
    drafter, real, calls = Drafter(starter), starter.network.encode, []
    apart = [texts(drafter.draft(ARTICLES[:3], **vars(constraints))) for constraints in slots]
    monkeypatch.setattr(starter.network, "encode", lambda source: calls.append(1) or real(source))
    together = zip(*drafter.draft_each(ARTICLES[:3], slots), strict=True)
    assert list(map(texts, together)) == apart
    assert len(calls) == 1


@pytest.mark.parametrize("limit", [8, 17, 54, 400])
def test_drafts_fit_end_properly_and_invent_no_number(starter, limit):
    for article, draft in zip(ARTICLES, Drafter(starter).draft(ARTICLES, limit), strict=True):
        assert count(draft.text) <= limit
        assert fault(draft.text, Form.for_limit(limit)) is None
        assert numbers(draft.text) <= numbers(article.text)


LATIN = Article(
    "AOBANO Mobileが新型Phone 12を25日に発売",
    "AOBANO Mobileは12日、新型のPhone 12を11月25日に発売すると発表した。価格は98,000円で、"
    "GPSとNFCに対応する。10月20日から全国の45店で予約を受け付ける。",
)


@pytest.mark.parametrize("limit", [13, 26, 32, 48])
@pytest.mark.parametrize("rule", Rule)
def test_drafts_keep_to_the_rule_at_limits_that_were_never_trained(starter, rule, limit):
    for draft in Drafter(starter).draft([LATIN, *ARTICLES[:2]], limit, rule=rule):
        assert limit / 2 < count(draft.text, rule) <= limit
        assert fault(draft.text, Form.for_limit(limit)) is None


@pytest.mark.parametrize("rule", [Rule.WIDTH, Rule.VERTICAL])
def test_drafts_use_the_room_that_the_rule_gives(starter, rule):
    drafts = ((n, next(Drafter(starter).draft([LATIN], n, rule=rule)).text) for n in range(20, 54))
    assert any(count(text) > limit for limit, text in drafts)


@pytest.mark.parametrize("limit", [17, 54])
@pytest.mark.parametrize(
    "article",
    [
        Article("", SAMPLES[1]["body"]),
        Article(SAMPLES[1]["title"], ""),
        Article("【速報】地震 😀", "汐見市で\0地震があった。\r\n\r\n\u3000けが人は ３人。👨‍👩‍👧"),
        Article("地震", "汐見市で地震があった。" * 100_000),
    ],
    ids=["no headline", "no body", "odd characters", "a million characters"],
)
def test_odd_articles_get_a_draft_on_one_line(starter, article, limit):
    [draft] = Drafter(starter).draft([article], limit)
    assert 0 < count(draft.text) <= limit
    assert not set(draft.text) & set("\0\r\n")


def test_an_article_that_cannot_be_drafted_gets_a_reason_and_spoils_no_other(starter):
    articles = [Article("", ""), ARTICLES[0], Article("Quake", "A quake hit the city.")]
    empty, good, latin = Drafter(starter).draft(articles, 17)
    assert good.text == next(Drafter(starter).draft(ARTICLES[:1], 17)).text
    assert (empty.text, latin.text) == (None, None)
    assert "Japanese" in latin.error


@pytest.mark.parametrize(
    "likelier",
    [
        "地震で男が。",
        "地震で5人がけが。",
        "米国の五輪選手が死去。",
        "地震で「男がけが。",
        "地震で" * 20 + "けが。",
    ],
)
def test_a_sound_candidate_beats_a_likelier_faulty_one(likelier):
    scores = {likelier: -1, "地震で男がけが。": -20}
    article, slot = Article("", "地震で男がけがをした。"), DraftConstraints(54, Form.SENTENCES)
    assert ranked(scores, article, slot)[0] == "地震で男がけが。"


@pytest.mark.parametrize("limit", [13, 17])
def test_nobody_dies_unless_the_article_says_so(starter, limit):
    start = "女優のAさんが28日、東京都内"
    endings = ("で開かれた映画の試写会に出席した。", "の病院に入院した。", "の病院で亡くなった。")
    *living, dead = Drafter(starter).draft([Article("", start + e) for e in endings], limit)
    assert not any("死" in draft.text for draft in living)
    assert "死去" in dead.text or "亡くな" in dead.text


def test_a_short_name_is_written_only_for_what_the_article_names(starter):
    def banned(text):
        entries = banned_words(read_passage(Article("", text), 150), starter.network.vocabulary)
        return {starter.network.vocabulary.generated[entry - N_SPECIAL].key for entry in entries}

    assert banned("大会が開かれた。") - banned("アメリカでオリンピック。") == {"米", "米国", "五輪"}


def test_a_candidate_that_keeps_a_denial_beats_a_likelier_one_that_loses_it():
    article = Article("支援の要請に反応なし", "支援の要請に反応はなかった。")
    scores = {"支援の要請に反応": -1, "支援の要請に反応なし": -1.2}
    assert ranked(scores, article, DraftConstraints(17, Form.HEADLINE))[0] == "支援の要請に反応なし"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("男を逮捕。市の調べ。", "男を逮捕。"), ("男は「違う。知らない」と話した。", None)],
)
def test_a_last_sentence_can_be_left_out_but_not_within_a_quotation(text, expected):
    shorter = without_last_sentence(Candidate(text, 0, tuple(word.text for word in split(text))))
    assert (shorter and shorter.text) == expected
