"""English text as the words that a summary is assembled from.

A word's text begins with the space before it, so lengths add up with spaces counted. Punctuation
that clings to the word before has none, and an opening bracket borrows that of the word after.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import regex

from summarizer.text.words import Word, fold

WORD, NAME, NUMBER, FUNCTION = "en-word", "en-name", "en-number", "en-function"
OPENING, CLOSING, STOP, MARK = "en-opening", "en-closing", "en-stop", "en-mark"
GRAMMAR_TAGS = (FUNCTION, OPENING, CLOSING, STOP, MARK)

HANGING = frozenset(
    regex.split(" ", "a an the of to and or but nor with from by at as for into than its their")
)
"""Words that always promise more."""
NEGATIONS = frozenset({"not", "no", "never", "nor", "neither", "without", "cannot", "none"})
_FUNCTION_WORDS = HANGING.union(
    regex.split(
        " ",
        "in on is are was were be been being has have had that which who whose it he she they we "
        "his her this these those there after before over about while when if will would also 's",
    )
)
_TITLES = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Gen|Col|Lt|Sgt|Capt|Gov|Sen|Rep|Rev|Jr|Sr|vs|No(?=\\.\\s?\\d)"
_MONTHS = "(?:Jan|Feb|Aug|Sept?|Oct|Nov|Dec)(?=\\.\\s\\d)"
_PART = r"[\p{L}\p{N}\p{M}]+"
_TOKEN = regex.compile(
    rf"""
      (?:\p{{L}}\.){{2,}}(?!\p{{L}}) | (?i:{_TITLES}|{_MONTHS})\. | \p{{Lu}}\.(?=\ \p{{Lu}})
    | (?:(?<!\S)[-−+](?=\d))? (?:(?:US|A|C|NZ|HK)?\p{{Sc}})? {_PART}
      (?: (?:[-/&.] | (?<=\d)[,:–](?=\d) | ['’](?![sS]\b)) {_PART} )*
      (?: % | (?<=\d)\ (?:thousand|million|billion|trillion)\b )?
    | ['’][sS]\b | `` | '' | -- | \.{{3}} | (?!\s)\X
    """,
    regex.VERBOSE,
)
_QUOTES = {'"': ("“", "”"), "``": ("“", "“"), "''": ("”", "”"), "“": ("“", "“"), "”": ("”", "”")}
"""Each quotation mark's key where it opens a quotation, and where it closes one."""
_SENTENCE_END = regex.compile(r"""[.!?]["”’')\]]*$""")


def split(text: str) -> list[Word]:
    """Split English text.

    An amount (`$1.5 million`), abbreviation or hyphenated word is one word.
    """
    return [word for word, _ in _words_with_offsets(text)]


def join(words: Sequence[Word]) -> str:
    """Join words into text, with a capital at the start of each sentence."""
    parts = []
    is_first = True
    is_attached = True
    for word in words:
        text = word.text.lstrip()
        if is_first and text[:1].isalnum():
            is_first = False
            if text.islower() and len(capital := text[0].upper()) == 1:
                text = capital + text[1:]
        is_spaced = word.tag == OPENING or word.text.startswith(" ")
        parts.append(" " + text if is_spaced and not is_attached else text)
        is_first, is_attached = is_first or word.tag == STOP, word.tag == OPENING
    return "".join(parts)


def usual_spellings(words: Sequence[Word]) -> dict[str, Word]:
    """Map each key to its commonest spelling, ignoring capitals that may only begin a sentence."""
    votes = Counter(
        word for before, word in pairwise(words) if before.tag != STOP or word.text.islower()
    )
    return {word.key: word for word, _ in reversed(votes.most_common())}


def sentences(text: str) -> list[str]:
    """Return the text's lines if it has several, and otherwise cut it after each full stop."""
    if len(lines := [line.strip() for line in text.splitlines() if line.strip()]) > 1:
        return lines
    cuts, has_ended = [0], False
    for word, start in _words_with_offsets(text):
        if has_ended and word.tag not in (STOP, CLOSING):
            cuts.append(start)
        has_ended = word.tag == STOP or (has_ended and word.tag == CLOSING)
    return [part for a, b in pairwise([*cuts, len(text)]) if (part := text[a:b].strip())]


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text.rstrip()) is not None


def _words_with_offsets(text: str) -> list[tuple[Word, int]]:
    folded = fold(text)
    found = []
    is_first = True
    for match in _TOKEN.finditer(folded):
        start, end = match.span()
        written, key = text[start:end].replace("\xa0", " "), match[0].replace("’", "'")
        if key in _QUOTES or key == "'":
            is_after_space = start == 0 or folded[start - 1].isspace() or folded[start - 1] in "(["
            opens = is_after_space and (end == len(folded) or not folded[end].isspace())
            opening, closing = _QUOTES.get(key, ("‘", "'"))
            key = opening if opens else closing
        tag = _tag(key, is_first)
        if tag == NAME and key.istitle() and key.lower() in _FUNCTION_WORDS and len(key) > 1:
            tag = FUNCTION
        if is_first and tag == FUNCTION:
            written = written.lower()
        if not (key.isupper() and len(key) > 1):  # US is not us.
            key = key.lower()
        clings = tag in (OPENING, CLOSING, STOP) or key in (",", ";", ":", "'s", "...", "%")
        found.append((Word(written if clings else f" {written}", key, tag, "*"), start))
        is_first = tag == STOP or (is_first and tag in (OPENING, CLOSING))
    return found


def _tag(key: str, is_first: bool) -> str:
    if any(char.isdigit() for char in key):
        return NUMBER
    if key in _FUNCTION_WORDS or (is_first and key.capitalize() == key and _is_function(key)):
        return FUNCTION
    if key[0].isalpha():
        return NAME if key[0].isupper() else WORD
    if key in ("(", "[", "“", "‘"):
        return OPENING
    if key in (")", "]", "”", "'"):
        return CLOSING
    return STOP if key in (".", "!", "?") else MARK


def _is_function(key: str) -> bool:
    return key.lower() in _FUNCTION_WORDS
