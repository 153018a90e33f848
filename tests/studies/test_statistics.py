"""All times here are simulated."""

import numpy as np
import pytest
import scipy

from benchmarks.coverage import RATIO, SCENARIOS, simulate
from editorapp.studies.statistics.agreement import ordinal_alpha
from editorapp.studies.statistics.effects import Design, TooLittleDataError, estimate_effect
from editorapp.studies.statistics.simulation import (
    LogTimeSDs,
    min_detectable_savings,
    simulate_log_times,
)


def crossed(editors, articles, treated=lambda editor, article: (editor + article) % 2):
    editor, article = np.divmod(np.arange(editors * articles), articles)
    return Design(editor, article, treated(editor, article) == 1)


def refit(design, y, rows):
    dummies = [np.eye(codes.max() + 1)[codes] for codes in (design.editors, design.articles)]
    x = np.column_stack([design.treated, np.log(design.order), *dummies])[rows]
    coefficients, _, rank, _ = scipy.linalg.lstsq(x, y[rows], cond=1e-10)
    df = len(x) - rank
    residual_variance = ((y[rows] - x @ coefficients) ** 2).sum() / df
    return coefficients[0], residual_variance * np.linalg.pinv(x.T @ x)[0, 0], df


@pytest.mark.parametrize(("editors", "articles"), [(8, 20), (20, 8)])
def test_the_shortcuts_give_what_refitting_gives(editors, articles):
    rng = np.random.default_rng(0)
    whole = crossed(editors, articles)
    kept = rng.random(len(whole.treated)) < 0.95
    order = rng.integers(1, 20, kept.sum()).astype(float)
    design = Design(whole.editors[kept], whole.articles[kept], whole.treated[kept], order)
    y = simulate_log_times(design, LogTimeSDs(effect_by_editor=0.6, effect_by_article=0.6), rng, 1)
    effect, residual, df = refit(design, y[:, 0], slice(None))
    parts = [(-residual, df)]
    for codes in (design.editors, design.articles):
        without = [refit(design, y[:, 0], codes != level)[0] for level in set(codes)]
        parts.append(((len(without) - 1) * np.var(without), len(without) - 1))
        assert parts[-1][0] > residual
    total = sum(variance for variance, _ in parts)
    degrees = total**2 / sum(variance**2 / df for variance, df in parts)
    margin = scipy.stats.t.ppf(0.975, degrees) * total**0.5
    found = np.ravel(estimate_effect(design, y)[:3])
    assert found == pytest.approx([effect, effect - margin, effect + margin], abs=1e-6)


def test_the_interval_covers_the_truth_with_seven_editors():
    results = {name: simulate(scenario, 7, 20, 150) for name, scenario in SCENARIOS.items()}
    for name, result in results.items():
        assert result.coverage >= 0.92, name
        assert result.ratio == pytest.approx(RATIO, rel=0.07), name
    assert 0.95 <= np.mean([result.coverage for result in results.values()]) <= 0.985


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Counterbalanced", "Each article in one condition"])
def test_the_interval_covers_the_truth_with_thirty_editors(name):
    assert 0.92 <= simulate(SCENARIOS[name], 30, 200, replications=200).coverage <= 0.99


def test_fast_editors_with_more_of_one_condition_fool_only_the_raw_means():
    result = simulate(SCENARIOS["Fast editors got 80% of one condition"], 30, 200, replications=10)
    assert result.raw_ratio < 0.55
    assert result.ratio == pytest.approx(RATIO, rel=0.05)


@pytest.mark.parametrize(
    ("design", "fitted"),
    [
        (crossed(4, 6), (True, True)),
        (crossed(3, 6), (True, False)),
        (crossed(7, 20, lambda editor, article: article % 2), (True, False)),
        (crossed(7, 20, lambda e, a: np.where(a == 0, e, a) % 2), (True, False)),
        (crossed(6, 20, lambda editor, article: editor % 2), (False, True)),
        # A few stray rows change neither design.
        (crossed(30, 20, lambda e, a: (e + ((a == 0) & (e < 3))) % 2), (False, True)),
        (crossed(7, 200, lambda e, a: (a + ((e == 0) & (a < 5))) % 2), (True, False)),
        # Lopsided, but every editor met both conditions.
        (crossed(30, 200, lambda e, a: (e + ((a + 7 * e) % 200 < 3)) % 2), (True, True)),
        (crossed(4, 450), (True, True)),
    ],
)
def test_effects_are_fitted_where_the_design_allows(design, fitted):
    y = simulate_log_times(design, LogTimeSDs(0.01, 0.01, 0.01, 0, 0), np.random.default_rng(0), 1)
    found = estimate_effect(design, y + design.treated[:, None])
    assert (found.has_editor_effects, found.has_article_effects) == fitted
    assert 0.9 < found.low < found.estimate < found.high < 1.1


@pytest.mark.parametrize(
    ("design", "shortage"),
    [
        (crossed(1, 40), "editors"),
        (crossed(2, 40), "editors"),
        (crossed(4, 20, lambda editor, article: editor % 2), "editors"),
        (crossed(9, 2), "articles"),
        (crossed(9, 9, lambda editor, article: 0 * editor), "articles"),
    ],
)
def test_too_little_data_gives_no_number(design, shortage):
    with pytest.raises(TooLittleDataError, match=shortage):
        estimate_effect(
            design, simulate_log_times(design, LogTimeSDs(), np.random.default_rng(0), 1)
        )


def test_the_saving_said_to_be_detectable_is_detected_four_times_in_five():
    saving = min_detectable_savings(7, 20, 2)[1]
    design = crossed(7, 20)
    y = simulate_log_times(design, LogTimeSDs(), np.random.default_rng(5), 2000)
    found = estimate_effect(design, y + np.log(1 - saving) * design.treated[:, None])
    assert (found.high < 0).mean() == pytest.approx(0.8, abs=0.04)
    assert min_detectable_savings(14, 40, 2)[1] < saving < min_detectable_savings(7, 20, 3)[1]
    assert min_detectable_savings(2, 20, 2) is None


def test_agreement_is_krippendorffs_alpha():
    assert ordinal_alpha([[1, 1], [3, 3, 3], [5]]) == 1
    # Mid-ranks are 1.5 and 3.5: observed disagreement 4, expected 8/3.
    assert ordinal_alpha([[1, 5], [5, 1]]) == pytest.approx(-0.5)
    # Mid-ranks are 1.5, 3 and 5: observed disagreement 8/6, expected 6.
    assert ordinal_alpha([[1, 1], [2, 4], [4, 4]]) == pytest.approx(1 - (8 / 6) / 6)
    assert ordinal_alpha([[3, 3], [3, 3]]) is None
    assert ordinal_alpha([[3], [4]]) is None
