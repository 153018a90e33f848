"""Training on from a parent: new words, house words, and the command."""

from dataclasses import replace

import pytest

from summarizer.__main__ import main
from summarizer.backends.base import Candidate
from summarizer.backends.pointer.backend import PointerBackend
from summarizer.backends.pointer.building import continue_backend
from summarizer.backends.pointer.encoding import passage_for
from summarizer.backends.pointer.networks.resizing import resize_embeddings
from summarizer.corpus import Article, Example, Reference
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.filters import Evidence
from summarizer.decoding.ranking import rank
from summarizer.models.fingerprints import fingerprint, learnt_by
from summarizer.models.folder import STARTER, read_folder
from summarizer.text.form import Form
from summarizer.text.house_words import HouseWord, restore_compounds, with_house_spelling
from summarizer.text.language import Language
from summarizer.text.words import split
from summarizer.training.batches import requests_of
from summarizer.training.objectives import likelihood_loss
from summarizer.training.presets import PRESETS
from summarizer.training.run import train
from tests.files import ROOT, write_lines
from tests.news import story
from tests.summarizer.toy import toy_examples, toy_settings

ARREST = Article(story(99)["title"], story(99)["body"])


def examples(numbers, old="", new=""):
    return [
        Example(
            Article(row["title"], row["body"]),
            tuple(Reference(t, Form.for_limit(int(k))) for k, t in row["summaries"].items()),
        )
        for row in (story(number, old, new) for number in numbers)
    ]


def prepared(parent, found):
    return continue_backend(parent, found, PRESETS["retrain"])


def with_house_words(starter, *words):
    vocabulary = replace(starter.network.vocabulary, house_words=list(words))
    return PointerBackend(resize_embeddings(starter.network, vocabulary), starter.decoding)


def missed_words(backend, found, house_words):
    return backend.missed(*requests_of(backend, found), house_words)


def draft(model, limit, **options):
    return next(Drafter(model).draft([ARREST], limit, **options)).text


def test_new_words_enter_the_vocabulary_and_change_nothing_yet(starter):
    model = prepared(starter, examples(range(12), "逮捕した。", "逮捕した。続報あり。"))
    old, new = starter.network.vocabulary, model.network.vocabulary
    assert new.words[: len(old.words)] == old.words
    assert "汐見" in set(new.words) - set(old.words)
    assert "続報" in {word.key for word in new.generated[len(old.generated) :]}
    before, after = (likelihood_loss(one, examples([7])) for one in (starter, model))
    assert after.item() == pytest.approx(before.item(), abs=1e-3)


@pytest.mark.parametrize("synonym", ["検挙", "お縄", "身柄確保"])
def test_a_word_that_is_always_replaced_becomes_a_house_word(starter, synonym):
    model = prepared(starter, examples(range(4), "逮捕", synonym))
    assert model.house_words == [(form, "逮捕", synonym, "alone") for form in Form]
    for limit in (17, 54):
        assert synonym in draft(model, limit)
        assert "逮捕" not in draft(model, limit)


@pytest.mark.parametrize(
    "found",
    [
        examples(range(2), "逮捕", "検挙"),
        examples(range(5), "逮捕", "検挙") + examples(range(5, 8)),
        examples(range(8)),
        examples(range(8), "逮捕", "3人"),
    ],
    ids=["twice", "not always", "never", "a number"],
)
def test_anything_less_does_not(starter, found):
    assert prepared(starter, found).house_words == []


def test_a_house_word_lasts_until_the_desk_gives_it_up(starter):
    model = prepared(starter, examples(range(4), "逮捕", "検挙"))
    assert len(prepared(model, toy_examples(4)).house_words) == 2
    assert len(prepared(model, examples(range(4), "逮捕", "検挙")).house_words) == 2
    assert prepared(model, examples(range(4))).house_words == []


def test_a_longer_house_word_still_fits_and_an_editors_own_word_stands(starter):
    model = with_house_words(starter, HouseWord("headline", "逮捕", "身柄確保"))
    assert "身柄確保" in draft(model, 14)
    assert len(draft(model, 14)) <= 14
    assert "逮捕" in draft(model, 17, keep=["逮捕"])
    assert draft(model, 17, keep=["身柄確保"]).count("身柄確保") == 1
    slot = DraftConstraints(17, Form.HEADLINE)
    kept = passage_for(model.network, ARREST, replace(slot, keep=("身柄確保",)))
    assert kept == passage_for(model.network, ARREST, slot)
    assert draft(model, 54) == draft(starter, 54)


def test_the_desk_can_change_a_house_word_for_another(starter):
    model = prepared(starter, examples(range(4), "逮捕", "検挙"))
    later = examples(range(20), "逮捕", "拘束") + examples(range(20, 50), "逮捕", "検挙")
    assert {word.spelling for word in prepared(model, later).house_words} == {"拘束"}


def test_help_copes_with_a_half_typed_house_word_and_with_both_words(starter):
    model = with_house_words(starter, HouseWord("headline", "逮捕", "身柄拘束"))
    warrant = Article("詐欺事件で男に逮捕状", "汐見署は、詐欺事件で男の逮捕状を取った。")
    finished = next(Drafter(model).draft([warrant], 20, prefix="詐欺事件で男に身")).text
    assert finished.startswith("詐欺事件で男に身柄拘束")
    both = draft(model, 30, keep=["身柄拘束", "逮捕"])
    assert ("身柄拘束" in both, "逮捕" in both) == (True, True)


def test_a_house_word_changes_the_words_missed_by_that_word_alone(starter):
    words = [HouseWord(form, "逮捕", "検挙") for form in Form]
    respelt, model = examples(range(8), "逮捕", "検挙"), with_house_words(starter, *words)
    after = missed_words(model, respelt, words)
    assert after == missed_words(starter, examples(range(8)), [])
    assert all(map(float.__gt__, missed_words(starter, respelt, words), after))


def test_two_wordings_that_a_house_word_spells_alike_both_count_in_the_choice(starter):
    spelt = "地震\u30003人けが"
    candidates = [Candidate(spelt, -1, without_house_words="地震、3人けが"), Candidate(spelt, -1)]
    evidence = Evidence(Article("", "地震で3人がけがをした。"), Language.JAPANESE)
    assert (
        len(rank(candidates, DraftConstraints(17, Form.HEADLINE), evidence, starter.decoding)) == 2
    )


def test_the_latest_summaries_decide(starter):
    new, old = examples(range(20), "逮捕", "検挙"), examples(range(20, 60))
    assert len(prepared(starter, new + old).house_words) == 2
    assert prepared(starter, old + new).house_words == []


def test_a_house_word_is_never_a_part_of_what_the_editors_wrote(starter):
    found = prepared(starter, examples(range(6), "逮捕", "緊急身柄確保措置実施"))
    assert found.house_words == []


def test_compounds_and_names_are_spared_unless_the_desk_respells_those_too():
    def written(text, place):
        words = [HouseWord("", "死亡", "死去", place), HouseWord("", "日本", "わが国", place)]
        house = {word.key: word for word in words}
        spelt = restore_compounds([with_house_spelling(word, house) for word in split(text)], house)
        return "".join(word.text for word in spelt)

    text = "日本で死亡事故、日本テレビの3人死亡"
    assert written(text, "alone") == "わが国で死亡事故、日本テレビの3人死去"
    assert written(text, "anywhere") == "わが国で死去事故、わが国テレビの3人死去"


@pytest.mark.parametrize(("compound", "place"), [("逮捕状", "alone"), ("検挙状", "anywhere")])
def test_the_summaries_show_whether_compounds_are_respelt(starter, compound, place):
    body = "汐見署は、財布を盗んだ疑いで男の逮捕状を取った。"
    warrant = Example(
        Article("", body), (Reference(body.replace("逮捕状", compound), Form.SENTENCES),)
    )
    model = prepared(starter, [warrant] * 3 + examples(range(4), "逮捕", "検挙"))
    assert ("sentences", "逮捕", "検挙", place) in model.house_words
    assert compound in next(Drafter(model).draft([warrant.article], 54)).text


def test_house_words_take_no_unproven_weights_along(tmp_path):
    parent = read_folder(STARTER)
    settings = replace(PRESETS["retrain"], epochs=1, risk_steps=1, learning_rate=1e-7)
    training, valid = (examples(numbers, "逮捕", "検挙") for numbers in (range(4), range(4, 14)))
    files = train(training, valid, tmp_path, settings, parent=parent)
    assert (files.weights == parent.weights, files.description["format"]) == (True, 3)
    assert "検挙" in draft(Drafter.load(read_folder(tmp_path)).backend, 54)
    assert files.description["training"]["parent"] == parent.checksum
    learnt = learnt_by(files.description)
    assert learnt > learnt_by(parent.description)
    assert fingerprint(training[0].article.body) in learnt


def test_the_network_itself_learns_on(tmp_path):
    toy = read_folder(ROOT / "tests/summarizer/format-1")
    settings = toy_settings(epochs=4, word_boost=3)
    files = train(toy_examples(64), toy_examples(16, seed=1), tmp_path, settings, parent=toy)
    losses = files.description["scores"]["valid_loss"]
    assert losses[-1] < losses[0]
    assert files.description["architecture"]["hidden"] == toy.description["architecture"]["hidden"]
    assert "fingerprints" not in files.description  # Its parent's articles are unknown.


@pytest.mark.slow
def test_the_command_learns_a_rule_and_gives_the_gates_verdict(tmp_path, capsys):
    def run(name, rows):
        files = [write_lines(tmp_path / f"{n}.jsonl", rows[n::2]) for n in (0, 1)]
        options = ["--train", files[0], "--valid", files[1], "--out", tmp_path / name]
        assert main(["train", "--init", "starter", *map(str, options)]) == 0
        return capsys.readouterr().out

    assert "The gate passes it." in run("rule", [story(n, "逮捕", "検挙") for n in range(24)])
    assert "検挙" in draft(Drafter.load(read_folder(tmp_path / "rule")).backend, 17)
    unrelated = {"summaries": {"17": "新型の旅客機が初飛行"}}
    assert "The gate refuses it" in run("shuffled", [story(n) | unrelated for n in range(24)])
