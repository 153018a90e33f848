"""What drafting, help, training and the gate do with a verifier's opinions."""

from dataclasses import replace

import pytest

from summarizer.__main__ import main
from summarizer.backends.base import Candidate
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.drafter import Drafter
from summarizer.decoding.suggestions import alternatives, shortened
from summarizer.decoding.weights import DecodingWeights
from summarizer.evaluation.cases import Case
from summarizer.evaluation.gate import Attempt, Objection, judge
from summarizer.text.form import Form
from summarizer.text.language import Language
from summarizer.training.attempts import with_verdicts
from summarizer.training.costs import costs_for
from summarizer.training.presets import PRESETS
from tests.files import SAMPLES, parse_lines, write_lines
from tests.verifier.tiny import Suspicious

ELECTION = Article("市長選", "市長選は、新人が現職を破り初当選した。")
HEADLINE = DraftConstraints(12, Form.HEADLINE)


class Scripted:
    """A backend of strings alone: what it offers with the headline, and what without."""

    language = Language.JAPANESE
    decoding = DecodingWeights(word_agreement=0, edit_agreement=0)

    def __init__(self, usual, from_body=()):
        self.usual, self.from_body = usual, from_body

    def generate(self, articles, constraints, n):
        lists = [self.usual if article.title else self.from_body for article in articles]
        return [[Candidate(text, -rank) for rank, text in enumerate(texts)] for texts in lists]


def draft(backend, verifier):
    return next(Drafter(backend, verifier).draft([ELECTION], 12))


def test_the_verifier_overrules_the_backends_order():
    backend = Scripted(["市長選、現職が初当選", "市長選、新人が初当選"])
    assert draft(backend, None).text == "市長選、現職が初当選"
    chosen = draft(backend, Suspicious("現職が"))
    assert (chosen.text, chosen.assessment.findings) == ("市長選、新人が初当選", ())


def test_a_leader_that_is_clearly_good_is_the_only_text_read():
    verifier = Suspicious("現職が")
    draft(Scripted(["市長選、新人が初当選", "市長選、現職が初当選"]), verifier)
    assert verifier.calls == [["市長選、新人が初当選"]]


def test_other_wordings_are_sought_when_the_whole_beam_is_wrong():
    backend = Scripted(
        ["市長選、現職が初当選", "現職が初当選"], from_body=["新人が現職を破り初当選"]
    )
    assert draft(backend, Suspicious("現職が")).text == "新人が現職を破り初当選"


def test_the_verifier_cannot_choose_what_the_filters_refuse():
    backend = Scripted(["現職が初当選", "市長選は新人が現職を破り初当選", "新人が3選"])
    assert draft(backend, Suspicious("現職が")).text == "現職が初当選"


def test_alternatives_and_shortenings_are_ranked_by_the_verifier():
    texts = ["現職が初当選", "市長選、新人が初当選", "新人が現職を破る"]
    drafter = Drafter(Scripted(texts), Suspicious("現職が"))
    assert alternatives(drafter, ELECTION, HEADLINE, "") == [*texts[1:], texts[0]]
    backend, typed = (
        Scripted(["市長選、現職破れず", "新人が初当選"]),
        "市長選、現職破れず新人が初当選",
    )
    assert shortened(Drafter(backend), ELECTION, HEADLINE, typed) == "市長選、現職破れず"
    assert (
        shortened(Drafter(backend, Suspicious("現職")), ELECTION, HEADLINE, typed) == "新人が初当選"
    )


def test_a_doubtful_alternative_is_offered_only_to_make_up_three():
    good = ["市長選、新人が初当選", "新人が現職を破る", "初当選した新人"]
    backend = Scripted(["現職が初当選", *good])
    assert len(alternatives(Drafter(backend), ELECTION, HEADLINE, "")) == 4
    offered = alternatives(Drafter(backend, Suspicious("現職が")), ELECTION, HEADLINE, "")
    assert sorted(offered) == sorted(good)


def test_golc_charges_a_sample_for_the_verifiers_verdict(starter):
    settings, texts = replace(PRESETS["starter"], faithfulness=0.5), ["新人が当選", "現職が当選"]
    plain, verified = (
        costs_for(starter, settings, verifier)(ELECTION, HEADLINE, texts)
        for verifier in (None, Suspicious("現職が"))
    )
    assert plain == pytest.approx([-1, -2 / 3])
    assert verified == pytest.approx([-1, -2 / 3 + 0.5 * (2 * 0.9 + 0.03 + 0.02)])


@pytest.mark.parametrize(("wrong", "is_refused"), [(1, False), (10, True)])
def test_the_gate_refuses_a_model_that_is_clearly_less_faithful(wrong, is_refused):
    right, reversed_ = "市長選、新人が初当選", "市長選、現職が初当選"
    cases = [Case(Article(str(n), ELECTION.body), HEADLINE, right) for n in range(40)]
    current = [Attempt(right, right, 0.3)] * 40
    new = [Attempt(reversed_, right, 0.2)] * wrong + [Attempt(right, right, 0.2)] * (40 - wrong)
    verdict = judge(cases, *with_verdicts(Suspicious("現職が"), cases, [current, new]))
    assert (Objection.LESS_FAITHFUL in verdict.objections) == is_refused
    assert "wrong" not in judge(cases, current, new).scores


def test_a_house_word_is_verified_as_the_word_that_it_stands_for():
    cases, attempt = [Case(ELECTION, HEADLINE, "当選")], Attempt("初陣飾る", "", 0, "初当選")
    [[verified]] = with_verdicts(Suspicious("初陣"), cases, [[attempt]])
    assert verified.wrong == 0.01


def test_the_commands_take_a_verifier(tiny_verifier, tmp_path, capsys):
    articles = str(write_lines(tmp_path / "articles.jsonl", SAMPLES[:2]))
    own = [f"--verifier={tiny_verifier.adapter}", f"--verifier-base={tiny_verifier.base_folder}"]
    assert main(["draft", "--limit=17", *own, articles]) == 0
    drafts = parse_lines(capsys.readouterr().out)
    assert [0 < row["length"] <= 17 for row in drafts] == [True, True]
    assert main(["check", *own, articles, str(write_lines(tmp_path / "texts", drafts))]) == 0
    for row in parse_lines(capsys.readouterr().out):
        assert {"meaning", "grammar"} & {warning["kind"] for warning in row["warnings"]}
    assert main(["draft", "--limit=17", "--free", "--verify", articles]) == 1
    assert "cannot go with" in capsys.readouterr().err
