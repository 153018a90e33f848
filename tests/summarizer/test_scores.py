import pytest

from summarizer.evaluation.meteor import meteor
from summarizer.evaluation.overlap import overlaps
from summarizer.evaluation.report import length_variance, signature
from summarizer.text.language import Language

JA, EN = Language.JAPANESE, Language.ENGLISH


def test_meteor_matches_stems_and_charges_for_fragments():
    # Three of three words match in one chunk: 1 - 0.5 * (1 / 3) ** 3.
    assert meteor("ferries stayed in", "ferry stays in", EN) == pytest.approx(1 - 0.5 / 27)
    assert meteor("ferries stayed in", "in stays ferry", EN) == pytest.approx(0.5)
    assert meteor("ferries stayed", "boats remained", EN) == 0


def test_meteor_matches_japanese_words_by_their_dictionary_form():
    assert meteor("船が止まる", "船が止まり", JA) == pytest.approx(1 - 0.5 / 27)
    assert meteor("船が止まる", "", JA) == 0


def test_overlap_is_the_share_of_n_grams_that_the_article_has():
    found = overlaps("a b c x d e", "a b c d e", EN)
    assert found == {2: 3 / 5, 3: 1 / 4, 4: 0, 5: 0, 6: 0}
    text = " ".join(map(str, range(30)))
    assert overlaps(text, text, EN) == dict.fromkeys(range(2, 26), 1)


def test_var_is_equation_7():
    assert length_variance([10, 20], [13, 16]) == pytest.approx(0.001 * (9 + 16) / 2)


def test_scores_computed_differently_have_different_signatures():
    assert len({signature(JA, 17), signature(JA, 54), signature(JA, None), signature(EN, 17)}) == 4
