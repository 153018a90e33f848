"""Flags that decide where a word can stand in a summary."""

from summarizer.text import english
from summarizer.text.form import BRACKETS, HANGING_PARTICLES, SEPARATORS
from summarizer.text.language import is_english
from summarizer.text.words import Word

SEPARATOR, FULL_STOP, HANGING, DEPENDENT, OPENS, DIGIT_FIRST, DIGIT_LAST = (2**n for n in range(7))
"""Bit flags. A dependent word cannot come first, and a hanging one cannot come last."""
_OPENING = {pair[0] for pair in BRACKETS}
_CLOSING = {pair[1] for pair in BRACKETS}
_GRAMMAR_TAGS = ("助詞", "助動詞", "補助記号", "空白", "動詞-非自立可能", *english.GRAMMAR_TAGS)


def is_function_word(word: Word) -> bool:
    return word.tag.startswith(_GRAMMAR_TAGS)


def depth(word: Word) -> int:
    """Return 1 if the word opens a bracket, -1 if it closes one, and otherwise 0."""
    return sum((char in _OPENING) - (char in _CLOSING) for char in word.key)


def is_full_stop(word: Word) -> bool:
    return word.key == "。" or word.tag == english.STOP


def traits(word: Word) -> int:
    """Return the word's flags, as one bit mask."""
    if is_english(word):
        flags = {
            SEPARATOR: word.tag in (english.STOP, english.MARK),
            FULL_STOP: is_full_stop(word),
            HANGING: word.key in english.HANGING,
            DEPENDENT: word.tag == english.CLOSING or word.key == "'s",
            OPENS: word.tag == english.OPENING,
        }
    else:
        flags = {
            SEPARATOR: word.key != "" and word.key[0] in SEPARATORS,
            FULL_STOP: is_full_stop(word),
            HANGING: word.key in HANGING_PARTICLES,
            DEPENDENT: word.tag.startswith(("助詞", "助動詞")),
            OPENS: depth(word) > 0,
            DIGIT_FIRST: word.key[:1].isdigit(),
            DIGIT_LAST: word.key[-1:].isdigit(),
        }
    return sum(flag for flag, is_set in flags.items() if is_set)
