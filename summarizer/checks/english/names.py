"""Names that an English article lacks. A capital is the only sign of a name."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA, Prefix

from summarizer.checks.english.parsed_text import ParsedText, Token
from summarizer.checks.findings import Finding, Kind, Span

_TITLES = "mr mrs ms dr sir st prof gen gov sen rep president minister prime king queen pope"
_NOT_NAMES = frozenset([*_TITLES.split(), "tv", "ceo", "mp", "mps"])
_MIN_MISSPELT_LENGTH = 5
_DEMONYM_ENDINGS = ("n", "an", "ian", "i", "ese", "ish", "ns", "ans", "ians", "is")


def unknown_names(
    summary: ParsedText, article: ParsedText, stand_ins: Sequence[Span]
) -> list[Finding]:
    """Return the names that the article lacks, apart from those at the `stand_ins` spans."""
    words = [token for token in summary.tokens if token.is_content and token.key.isalpha()]
    # In Title Case or capitals throughout, a name looks like any other word.
    has_lower_case = any(token.written.islower() and len(token.key) > 3 for token in words)
    is_capitals, found = summary.text.isupper(), []
    for token in words:
        if not token.written[0].isupper() or len(token.key) == 1 or _is_known(token, article):
            continue
        if any(start <= token.span.start < end for start, end in stand_ins):
            continue
        is_acronym = token.written.isupper() and not is_capitals
        instead = next(_near_misses(token, article), "")
        if instead or is_acronym or (has_lower_case and not token.opens_sentence):
            found.append(Finding(Kind.NAME, token.span, instead))
    return found


def _is_known(token: Token, article: ParsedText) -> bool:
    if token.key in _NOT_NAMES or token.stem in article.places:
        return True
    if token.written.isupper():
        return any(token.key in initials for initials in _initials(article))
    return any(_is_demonym_pair(token.key, name) for name in _names(article))


def _is_demonym_pair(one: str, other: str) -> bool:
    """Match a place with its people: Italy with Italian, but not Austria with Australia."""
    short, long = sorted((one, other), key=len)
    shared = Prefix.similarity(short, long)
    endings = (long[cut:] for cut in range(max(4, len(short) - 1), shared + 1))
    return len(long) > len(short) and any(ending in _DEMONYM_ENDINGS for ending in endings)


def _near_misses(token: Token, article: ParsedText) -> Iterator[str]:
    if len(token.key) >= _MIN_MISSPELT_LENGTH:
        for key, written in _names(article).items():
            if key[0] == token.key[0] and OSA.distance(key, token.key, score_cutoff=1) == 1:
                yield written


@lru_cache(maxsize=64)
def _names(article: ParsedText) -> dict[str, str]:
    """Return the words that the article never writes in lower case, by key."""
    common = {token.key for token in article.tokens if token.written.islower()}
    names = (t for t in article.tokens if t.written[0].isupper() and t.key not in common)
    return {token.key: token.written for token in names}


@lru_cache(maxsize=64)
def _initials(article: ParsedText) -> tuple[str, str]:
    """Return the initials of each run of capitalised words, with and without `of` and the like."""
    every = content = ""
    for token in article.tokens:
        is_capital = token.written[0].isupper()
        every += token.key[:1] if is_capital or token.key == "of" else " "
        if token.is_content:
            content += token.key[:1] if is_capital else " "
    return every, content
