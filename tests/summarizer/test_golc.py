from statistics import fmean

import pytest
import torch

from summarizer.decoding.drafter import Drafter
from summarizer.text.language import Language
from summarizer.training.costs import golc_cost, mrt_cost
from summarizer.training.objectives import expected_cost
from summarizer.training.run import train
from summarizer.training.settings import Objective
from tests.summarizer.toy import toy_examples, toy_settings


def test_figure_1_of_makino_et_al():
    reference = "malaysia markets closed for holiday"  # 35 characters
    sample = "markets in malaysia closed for holiday"  # 38
    assert mrt_cost(reference, sample, Language.ENGLISH, variant="rouge1") == -1.0
    assert golc_cost(reference, sample, 35, Language.ENGLISH, variant="rouge1") == pytest.approx(
        -0.8 + 3.0
    )


def test_the_reference_has_the_lowest_cost():
    reference = "汐見市で地震、3人けが"
    assert golc_cost(reference, reference, 11) == -1.0


def test_a_word_that_straddles_the_limit_earns_nothing():
    # 台風が接近 is 5 characters. In 大型台風接近, 接近 ends at the sixth.
    assert golc_cost("台風が接近", "大型台風接近", 5) == pytest.approx(-1 / 3 + 1)


def test_expected_cost_weights_by_sharpened_probability_and_counts_a_repeat_once():
    log_probs = torch.tensor([[0.09, 0.01, 0.01]]).log()  # square roots 0.3 and 0.1
    costs, distinct = torch.tensor([[-1.0, 3.0, 3.0]]), torch.tensor([[True, True, False]])
    assert expected_cost(log_probs, costs, distinct, 0.5).item() == pytest.approx(
        0.75 * -1 + 0.25 * 3, abs=1e-6
    )


@pytest.mark.slow
def test_golc_lowers_the_overlength_rate_where_mrt_does_not(tmp_path):
    examples, unseen = toy_examples(320), [e.article for e in toy_examples(100, seed=1)]

    def excesses(objective):
        settings = toy_settings(
            objective=objective, epochs=4, risk_steps=40, risk_learning_rate=1e-3
        )
        drafter = Drafter.load(train(examples, examples[:8], tmp_path / objective, settings))
        return [
            len(draft.text) - limit
            for limit in (6, 8, 10, 12)
            for draft in drafter.draft(unseen, limit, free=True)
        ]

    def overlength_rate(values):
        return fmean(excess > 0 for excess in values)

    mle, mrt, golc = map(excesses, (Objective.MLE, Objective.MRT, Objective.GOLC))
    assert overlength_rate(golc) < overlength_rate(mle) / 2
    assert overlength_rate(golc) < overlength_rate(mrt) / 2
    assert fmean(golc) > -1  # It has not simply learnt to stop early.
