import pytest

from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.evaluation.cases import Case
from summarizer.evaluation.gate import Attempt, Objection, judge, paired_bootstrap
from summarizer.text.form import Form

SUMMARY, OTHER = "汐見市で地震", "港の再開を市長が発表"
GOOD, BETTER = Attempt(SUMMARY, SUMMARY, 0.3), Attempt(SUMMARY, SUMMARY, 0.2)


def cases(number=40, text=SUMMARY, **details):
    articles = [Article("", f"汐見市で地震があった。第{n}報。") for n in range(number)]
    return [
        Case(article, DraftConstraints(17, Form.HEADLINE), text, **details) for article in articles
    ]


def objections(candidate, held_out=None, current=GOOD):
    held_out = held_out or cases()
    new = candidate if isinstance(candidate, list) else [candidate] * len(held_out)
    return judge(held_out, [current] * len(held_out), new).objections


def test_only_a_better_model_passes():
    assert objections(BETTER) == []
    assert objections(GOOD) == [Objection.NOT_BETTER]


def test_a_gain_that_chance_explains_is_not_enough():
    mixed = [GOOD._replace(missed=0.1)] * 21 + [GOOD._replace(missed=0.5)] * 19
    assert objections(mixed) == [Objection.NOT_BETTER]


def test_a_narrow_gain_passes_only_if_nothing_is_lost():
    assert objections([BETTER] + [GOOD] * 39) == []
    assert objections([BETTER] * 2 + [GOOD._replace(missed=0.31)] + [GOOD] * 37) == [
        Objection.NOT_BETTER
    ]


def test_drafts_accepted_unchanged_do_not_vote():
    held_out = cases(15) + cases(200, is_machine_text=True)[15:]
    verdict = judge(held_out, [GOOD] * 200, [BETTER] * 15 + [GOOD._replace(missed=0.9)] * 185)
    assert (verdict.objections, verdict.judged) == ([], 15)
    assert objections(BETTER, cases(is_machine_text=True)) == [Objection.TOO_FEW]


def test_worse_drafts_are_refused_whatever_else_improves():
    assert objections(BETTER._replace(draft="汐見市で大きな地震")) == [Objection.WORSE_DRAFTS]


def test_the_model_whose_draft_the_editor_began_with_has_a_bounded_head_start():
    anchored = cases(began_as=SUMMARY)
    reworded = [BETTER._replace(draft="汐見市で大きな地震"), BETTER] * 20  # 5.6 points down
    assert (objections(reworded, anchored), objections(reworded)) == ([], [Objection.WORSE_DRAFTS])
    assert objections(BETTER._replace(draft="地震"), anchored) == [Objection.WORSE_DRAFTS]


def test_summaries_of_other_articles_prove_nothing():
    assert objections(Attempt(OTHER, OTHER, 0), cases(text=OTHER)) == [Objection.UNRELATED]


@pytest.mark.parametrize(
    ("change", "tolerated", "objection"),
    [
        ({"draft": ""}, 2, Objection.BROKEN),
        ({"draft": "汐見市で地震が"}, 2, Objection.BROKEN),
        ({"draft": "汐見市で地震、999人"}, 0, Objection.UNKNOWN_NUMBER),
        ({"free_draft": SUMMARY * 3}, 2, Objection.OVERLENGTH),
    ],
)
def test_more_faults_are_refused(change, tolerated, objection):
    def faulty(number):
        return [BETTER._replace(**change)] * number + [BETTER] * (40 - number)

    assert objection not in objections(faulty(tolerated))
    assert objection in objections(faulty(tolerated + 1))


def test_an_articles_summaries_are_resampled_together():
    pairs = [(0, 1)] * 30 + [(1, 0)] * 10
    assert paired_bootstrap(pairs, range(40)).low > 0
    assert paired_bootstrap(pairs, [n // 10 for n in range(40)]) == (25, 75, -50, 100)
