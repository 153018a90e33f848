from hypothesis import given, settings
from hypothesis import strategies as st

from summarizer.text.counting import Rule, count, graphemes

_AWKWARD = "12aé地𠮷ｶﾞﾟか\u3099\U000e0100\u200d👩🇯🇵\r\n\0"
texts = st.text(st.characters() | st.sampled_from(_AWKWARD))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@seeded
@given(texts)
def test_any_text_has_a_length_within_what_its_characters_allow(text):
    characters = count(text)
    assert "".join(graphemes(text)) == text
    assert bool(text) <= characters <= len(text)
    assert characters / 2 <= count(text, Rule.WIDTH) <= len(text)
    assert count(text, Rule.WIDTH) % 0.5 == 0
    assert characters - sum(map(str.isdigit, text)) / 2 <= count(text, Rule.VERTICAL) <= characters


@seeded
@given(texts, texts, st.sampled_from(Rule))
def test_the_lengths_of_two_lines_add_up(first, second, rule):
    assert count(f"{first}\n{second}", rule) == count(f"{first}\n", rule) + count(second, rule)
