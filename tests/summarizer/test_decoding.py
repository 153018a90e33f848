import pytest
import torch

from summarizer.corpus import Article
from summarizer.decoding.beam import beam_search
from summarizer.decoding.brief import Brief
from summarizer.decoding.choice import Candidate, rank
from summarizer.decoding.constraints import Constraints
from summarizer.decoding.drafter import Drafter
from summarizer.models.passage import read_passage
from summarizer.models.pointer_generator import PointerGenerator
from summarizer.models.source import make_source, stack
from summarizer.text.counting import Rule, count
from summarizer.text.facts import numbers
from summarizer.text.form import Form, fault
from summarizer.text.words import split
from summarizer.training.batches import pad_summaries
from tests.files import SAMPLES

ARTICLES = [Article(row["title"], row["body"]) for row in SAMPLES]


@torch.inference_mode()
def search(model, articles, form, budget, limit):
    sources = [make_source(read_passage(a, 150), model.vocabulary) for a in articles]
    memory = model.encode(stack(sources, model.device))
    constraints = Constraints(sources, Brief(limit, form), model.device) if limit else None
    budgets = [[budget]] * len(articles)
    return sources, beam_search(model, memory, form, budgets, width=5, constraints=constraints)


@pytest.mark.parametrize(("form", "limit"), [(Form.HEADLINE, 9), (Form.SENTENCES, 32)])
@pytest.mark.parametrize("is_trained", [True, False])
def test_the_beam_cannot_pass_the_limit_whatever_the_model_wants(starter, form, limit, is_trained):
    torch.manual_seed(0)
    untrained = PointerGenerator(starter.architecture, starter.vocabulary).eval()
    sources, beams = search(starter if is_trained else untrained, ARTICLES, form, 54, limit)
    texts = [
        "".join(word.text for word in source.words(found.entries))
        for source, beam in zip(sources, beams, strict=True)
        for found in beam
    ]
    assert texts
    assert max(map(count, texts)) <= limit
    assert all(text.endswith("。") for text in texts) or form == Form.HEADLINE


def test_without_constraints_it_can(starter):
    sources, beams = search(starter, ARTICLES[:1], Form.SENTENCES, 54, None)
    assert sum(len(word.text) for word in sources[0].words(beams[0][0].entries)) > 32


def test_step_by_step_in_a_batch_equals_teacher_forcing_alone(starter):
    short = Article("地震", "汐見市で地震があった。")
    sources, beams = search(starter, [short, ARTICLES[1]], Form.HEADLINE, 10, 10)
    found = beams[0][0]
    batch = pad_summaries(sources[:1], [[sources[0].words(found.entries)]], starter.device)
    memory = starter.encode(stack(sources[:1], starter.device))
    forced = starter.log_probabilities(
        memory, Form.HEADLINE, batch.entries, batch.lengths, torch.tensor([[10]])
    )
    assert forced.sum().item() == pytest.approx(found.log_probability, abs=1e-3)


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
    drafts = {n: next(Drafter(starter).draft([LATIN], n, rule=rule)).text for n in (24, 26, 32)}
    assert any(count(text) > limit for limit, text in drafts.items())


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
    assert good == next(Drafter(starter).draft(ARTICLES[:1], 17))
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
def test_a_sound_candidate_beats_a_likelier_faulty_one(starter, likelier):
    candidates = [Candidate(split(likelier), -1, 54), Candidate(split("地震で男がけが。"), -20, 50)]
    article, brief = Article("", "地震で男がけがをした。"), Brief(54, Form.SENTENCES)
    assert rank(candidates, article, brief, starter.vocabulary)[0].text == "地震で男がけが。"
