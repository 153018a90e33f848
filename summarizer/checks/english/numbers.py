"""Numbers that an English article lacks. They are compared by value, not by spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from summarizer.checks.english.parsed_text import ParsedText
from summarizer.checks.findings import Finding, Kind, Span

_BELOW_20 = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_VALUES = {
    **{word: number for number, word in enumerate(_BELOW_20.split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
    **{word: number for number, word in enumerate(_ORDINALS.split(), 1)},
    "dozen": 12,
}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12}
_SUFFIXES = {"k": 10**3, "m": 10**6, "bn": 10**9, "b": 10**9, "tn": 10**12}
_SCALE = rf"[ -](?:{'|'.join(_SCALES)})\b"
_BELOW_100 = (
    rf"(?:(?:{'|'.join(_TENS.split())})[ -](?:{'|'.join(w for w in _VALUES if _VALUES[w] < 10)})"
    rf"|{'|'.join(_VALUES)})\b"
)
_AMOUNT = re.compile(
    rf"(?P<currency>[$£€¥])?(?P<number>"
    rf"\d{{1,30}}(?:,\d{{3}}(?!\d)){{0,9}}(?:\.\d{{1,30}})?"
    rf"(?:(?:{_SCALE}){{1,3}}|(?P<suffix>{'|'.join(_SUFFIXES)})\b)?"
    rf"|\b(?:{_BELOW_100}|a(?={_SCALE}))"
    rf"(?:(?:{_SCALE}){{1,3}}(?:(?: and)? {_BELOW_100})?){{0,4}}"
    rf")(?P<percent> ?%| per ?cent\b)?",
    re.IGNORECASE | re.ASCII,
)
_IDIOMATIC_NUMBERS = frozenset({"one", "first", "second"})
_ABOUT = re.compile(
    r"\b(?:about|around|nearly|almost|some|roughly|approximately|over|under|than|least|up to) "
    r"[A-Z]{0,2}$",
    re.IGNORECASE,
)


class Amount(NamedTuple):
    span: Span
    values: frozenset[Decimal]
    """`5m` may be five million, or five metres."""
    unit: str
    """A currency's sign or `%`. Other units go unread."""


def unknown_numbers(summary: ParsedText, article: ParsedText) -> Iterator[Finding]:
    for amount in amounts(summary):
        is_idiom = summary.folded[slice(*amount.span)].lower() in _IDIOMATIC_NUMBERS
        if not (is_idiom or _is_known(amount, summary, article)):
            yield Finding(Kind.NUMBER, amount.span)


@lru_cache(maxsize=64)
def amounts(text: ParsedText) -> list[Amount]:
    found = []
    for match in _AMOUNT.finditer(text.folded):
        number, suffix = match["number"].lower(), (match["suffix"] or "").lower()
        value = _value(number.removesuffix(suffix))
        values = {value * _SUFFIXES.get(suffix, 1)}
        if not match["currency"]:
            values.add(value)
        unit = "%" if match["percent"] else match["currency"] or ""
        found.append(Amount(Span(*match.span()), frozenset(values), unit))
    return found


def _value(text: str) -> Decimal:
    total = group = Decimal(0)
    for part in re.split("[ -]", text.replace(",", "")):
        if part == "hundred":
            group *= 100
        elif part in _SCALES:
            scale = _SCALES[part]
            total = total + group * scale if group else total * scale
            group = Decimal(0)
        elif part != "and":
            group += Decimal(part) if part[0].isdigit() else _VALUES.get(part, 1)
    return total + group


def _is_known(amount: Amount, summary: ParsedText, article: ParsedText) -> bool:
    # The article may name a currency in words, but it would not leave out a "percent".
    alike = {
        value
        for other in amounts(article)
        if other.unit == amount.unit or (not (other.unit and amount.unit) and amount.unit != "%")
        for value in other.values
    }
    start, end = amount.span
    is_vague = bool(_ABOUT.search(summary.folded, 0, start)) or summary.folded[end : end + 1] == "+"
    for value in amount.values:
        step = Decimal(10) ** int(value.normalize().as_tuple().exponent)
        is_rounded = is_vague or (value >= 10**6 and value >= 10 * step)  # $3.5bn for $3.512bn
        if value in alike or (is_rounded and any(_rounds(n, value, step) for n in alike)):
            return True
    return False


def _rounds(exact: Decimal, value: Decimal, step: Decimal) -> bool:
    return abs(exact - value) < min(step, value / 3)
