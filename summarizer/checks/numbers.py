"""Numbers that the article lacks. They are compared by value and unit, not by spelling."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from summarizer.checks.findings import Finding, Kind, Span
from summarizer.checks.parsed_text import ParsedText
from summarizer.text.words import NUMBER_TAG

_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九・", "0123456789.", ",")
_SMALL_MULTIPLIERS = {"十": 10, "百": 100, "千": 1000}
_LARGE_MULTIPLIERS = {"万": 10**4, "億": 10**8, "兆": 10**12}
_NUMBER = re.compile(
    r"(?:[0-9]{1,30}(?:,[0-9]{3}(?![0-9]))*(?:[.・][0-9]{1,30})?[十百千万億兆]*){1,8}"
    r"|[〇一二三四五六七八九十百千][〇一二三四五六七八九十百千万億兆]{0,30}"
    r"(?:・[〇一二三四五六七八九]{1,9})?"
)
_UNITS = (
    "人|名", "歳|才", "円", "ドル", "ユーロ", "%|パーセント", "割", "倍", "件", "位", "勝", "敗",
    "年", "[かヶカケヵ箇]月", "月", "週", "日", "時", "分", "秒", "号", "台", "棟", "戸|世帯|軒",
    "キロ|km", "センチ|cm", "ミリ|mm", "メートル|m", "トン", "回|度", "連[覇続]",
    r"(?<=震度\d)弱", r"(?<=震度\d)強",
)  # fmt: skip
_UNIT = re.compile("[余数]?(?:" + "|".join(f"({unit})" for unit in _UNITS) + ")")
_PEOPLE, _AGE, _YEAR, _PERCENT, _TENTHS = (
    _UNITS.index(unit) + 1 for unit in ("人|名", "歳|才", "年", "%|パーセント", "割")
)
_AGE_IN_BRACKETS = re.compile(r"(?<=[ぁ-ヺー\u3400-\u9fff々])\(\d{1,3}(?:\)|[=、]\D)")
"""After a name or a word for a person, as in 男性(61) and 男性(61=汐見市)."""
_WORD_CHARACTER = re.compile(r"[A-Za-zァ-ヺー\u3400-\u9fff-]")
_LISTED = re.compile(r"(?:[、,・~〜\-―と]|から)\d[\d,.万億]{0,20}")
_ABOUT_BEFORE = re.compile(r"(?:約|およそ)$")
_ABOUT_AFTER = re.compile(
    r"[^、。\d]{0,4}?(?:超|余|以上|近[くい]|(?<!\d)[弱強]|台|前後|規模|未満|突破|割れ)"
)
_DEAD_BEFORE = re.compile(r"(?:死者|死亡者|犠牲者)数?[はがも]?、?(?:\d+人から)?[計約]?$")
_SUPERSEDED = re.compile(r"[^\d、。]{0,3}から[^、。]{1,14}?[にへ](?:増|減|修正|訂正|改め|なっ)")
_DEAD_AFTER = re.compile(r"[人名][^、。\d]{0,12}?(?:死[亡者ん]|亡くな|遺体|犠牲)")
_DEAD_RIGHT_AFTER = re.compile(r"[人名]が?死亡")


class _Amount(NamedTuple):
    span: Span
    value: Decimal
    unit: int | None
    before: str
    after: str
    """The neighbouring characters, where they belong to a word, as in J1 and 9頭."""


def unknown_numbers(summary: ParsedText, article: ParsedText) -> Iterator[Finding]:
    for amount in _amounts(summary):
        if not _is_known(amount, summary, article) or _is_wrong_death_toll(
            amount, summary, article
        ):
            start, end = amount.span
            unit = _UNIT.match(summary.folded, end)
            yield Finding(Kind.NUMBER, Span(start, unit.end() if unit else end))


@lru_cache(maxsize=64)
def _amounts(parsed: ParsedText) -> list[_Amount]:
    found, text = [], parsed.folded
    others = {at for w in parsed.words if w.tag != NUMBER_TAG for at in range(w.start, w.end)}
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        listed = _LISTED.match(text, end)  # The 89 of 89、90年 has no unit of its own.
        counter = _UNIT.match(text, listed.end() if listed else end)
        value, unit = _value(match[0]), counter.lastindex if counter else None
        if start in others and not text[start].isdigit() and text[end : end + 1] != "人":
            continue  # 千葉, 一部
        if unit is None and _AGE_IN_BRACKETS.match(text, max(0, start - 1)):
            unit = _AGE
        if unit == _TENTHS:
            value, unit = value * 10, _PERCENT
        before, after = (
            char if _WORD_CHARACTER.fullmatch(char) else ""
            for char in (text[start - 1 : start], text[end : end + 1])
        )
        found.append(_Amount(Span(start, end), value, unit, before, after))
    return found


def _value(text: str) -> Decimal:
    total = group = digits = Decimal(0)
    for part in re.findall(r"[0-9]+(?:\.[0-9]+)?|[^.]", text.translate(_KANJI_DIGITS)):
        if part in _SMALL_MULTIPLIERS:
            group += (digits or 1) * _SMALL_MULTIPLIERS[part]
            digits = Decimal(0)
        elif part in _LARGE_MULTIPLIERS:
            total += (group + digits) * _LARGE_MULTIPLIERS[part]
            group = digits = Decimal(0)
        else:
            digits = Decimal(part)
    return total + group + digits


def _is_known(amount: _Amount, summary: ParsedText, article: ParsedText) -> bool:
    start, end = amount.span
    value, text = amount.value, summary.folded
    others = _amounts(article)
    if not re.search("から|→|増|減|当初", text):  # 10人から15人に増えた does not vouch for 10人.
        others = [
            other for other in others if not _SUPERSEDED.match(article.folded, other.span.end)
        ]
    alike = [other.value for other in others if _is_same_kind(amount, other, article)]
    if value in alike:
        return True
    if amount.unit == _YEAR:
        short = [other % 100 for other in alike if 1900 <= other < 2100] if end - start == 2 else []
        return value in short or (1900 <= value < 2100 and value % 100 in alike)
    if "・" in text[start:end]:  # 3・4位 is a list, where 3・4% is a decimal.
        return all(_value(part) in alike for part in text[start:end].split("・"))
    step = Decimal(10) ** int(value.normalize().as_tuple().exponent)
    is_approximate = (
        _is_approximate(amount, text)
        or text.startswith("割", end)
        or (text[end - 1] in _LARGE_MULTIPLIERS and value >= 10 * step)  # 3.5兆円 for 3兆5123億円
    )
    return (
        is_approximate and step != 1 and any(abs(n - value) < min(step, value / 3) for n in alike)
    )


def _is_approximate(amount: _Amount, text: str) -> bool:
    start, end = amount.span
    return bool(_ABOUT_BEFORE.search(text, 0, start) or _ABOUT_AFTER.match(text, end))


def _is_same_kind(amount: _Amount, other: _Amount, article: ParsedText) -> bool:
    """Return whether the two count the same sort of thing."""
    if other.unit is None and _LISTED.match(article.folded, other.span.end):
        return amount.value == other.value
    if amount.unit and other.unit:
        return amount.unit == other.unit
    if amount.after and amount.after == other.after:
        return True
    if amount.before and amount.before == other.before:
        return True
    if amount.unit is None and other.unit == _PEOPLE and amount.after >= "\u3400":  # 5遺体
        return (
            amount.value == other.value
            and amount.after in article.folded[max(0, other.span.start - 12) : other.span.end + 12]
        )
    if amount.before in ("小", "中", "高"):  # A school year.
        return other.unit == _YEAR
    # A number with nothing attached could be anything, and long ones are seldom equal by chance.
    is_bare = not (amount.unit or amount.before or amount.after)
    is_long = amount.span.end - amount.span.start > (3 if other.after else 2)
    return amount.value == other.value and (is_bare or is_long)


def _is_wrong_death_toll(amount: _Amount, summary: ParsedText, article: ParsedText) -> bool:
    """Return whether the number is a death toll here, but counts something else in the article."""

    def is_toll(span: Span, text: str, after: re.Pattern[str]) -> bool:
        before = text[max(0, span.start - 14) : span.start]
        return bool(_DEAD_BEFORE.search(before) or after.match(text, span.end))

    if _is_approximate(amount, summary.folded) or not is_toll(
        amount.span, summary.folded, _DEAD_RIGHT_AFTER
    ):
        return False
    tolls = [a.value for a in _amounts(article) if is_toll(a.span, article.folded, _DEAD_AFTER)]
    return bool(tolls) and amount.value not in tolls
