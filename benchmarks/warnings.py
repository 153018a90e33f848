"""How often the warnings fire on good summaries, and how many planted errors they catch."""

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from summarizer.checks.checker import Checker
from summarizer.checks.findings import Kind
from summarizer.checks.parsed_text import ParsedText
from summarizer.corpus import Example, read_examples

Mistake = Callable[[str, Example], str | None]
"""From a good summary to one with an error, if this kind of error can be made in it."""


class Planter:
    """Plants errors without asking the checks what they would see."""

    def __init__(self, examples: list[Example]) -> None:
        self._random = random.Random(0)
        self._names: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            for _, _, name, tag in _names(example.article.text):
                self._names[tag].append(name)

    def mistakes(self) -> dict[str, tuple[Kind, Mistake]]:
        return {
            "number: one digit changed": (Kind.NUMBER, self.digit),
            "number: ten times too large or small": (Kind.NUMBER, self.magnitude),
            "name: swapped for another article's": (Kind.NAME, self.other_name),
            "name: one character changed": (Kind.NAME, self.misspelling),
            "negation dropped": (Kind.NEGATION, _replacing(_NEGATIONS)),
            "hedge dropped": (Kind.HEDGE, _replacing(_HEDGES)),
        }

    def digit(self, text: str, _: Example) -> str | None:
        if not (digits := list(re.finditer(r"[1-9]", text))):
            return None
        digit = self._random.choice(digits)
        other = self._random.choice("123456789".replace(digit[0], ""))
        return text[: digit.start()] + other + text[digit.end() :]

    def magnitude(self, text: str, _: Example) -> str | None:
        if not (numbers := list(re.finditer(r"(?<![\d.,])[1-9]\d*(?![\d.,])", text))):
            return None
        number = self._random.choice(numbers)
        other = number[0][:-1] if number[0].endswith("0") else f"{number[0]}0"
        return text[: number.start()] + other + text[number.end() :]

    def other_name(self, text: str, example: Example) -> str | None:
        if not (names := list(_names(text))):
            return None
        start, end, _, tag = self._random.choice(names)
        others = [name for name in self._names[tag] if name not in example.article.text]
        return text[:start] + self._random.choice(others) + text[end:] if others else None

    def misspelling(self, text: str, example: Example) -> str | None:
        if not (names := list(_names(text))):
            return None
        start, end, _, tag = self._random.choice(names)
        at = self._random.randrange(start, end)
        is_kanji = text[at] > "\u3400"
        others = [c for name in self._names[tag] for c in name if (c > "\u3400") == is_kanji]
        wrong = text[:at] + self._random.choice(others or [text[at]]) + text[at + 1 :]
        return None if wrong[start:end] in example.article.text else wrong


_NEGATIONS = {
    "(?<=[しれめけきえいせ])なかった": "た",
    "(?<=[はが])なかった": "あった",
    "(?<=[はが])ない(?!か)": "ある",
    "(?<=てい)ない": "る",
    "(?<=[れめけえ])(?:ない|ず(?!ら))": "る",
    "しない|せず": "する",
    "なし$": "あり",
}
_HEDGES = {
    "(?:の疑い|の?容疑)(?=で)": "",
    "(?<=[\u3400-\u9fffげけ])(?<![東西南北])へ$": "",
    "する(?:方針|見通し|予定)だ?。": "した。",
}


def _replacing(patterns: dict[str, str]) -> Mistake:
    def mistake(text: str, _: Example) -> str | None:
        changed = (re.sub(old, new, text, count=1) for old, new in patterns.items())
        return next((other for other in changed if other != text), None)

    return mistake


def _names(text: str) -> Iterator[tuple[int, int, str, str]]:
    for word in ParsedText(text).words:
        if word.tag.startswith("名詞-固有名詞") and word.end - word.start > 1:
            yield word.start, word.end, text[word.start : word.end], word.tag


def measure(examples: list[Example], *, show: bool = False) -> tuple[Counter[str], Counter[str]]:
    """For each figure, how often it happened and how often it could have."""
    mistakes = Planter(examples).mistakes()
    hits: Counter[str] = Counter()
    totals: Counter[str] = Counter()
    for example in examples:
        checker = Checker(example.article)
        for text, form, _ in example.references:
            found = checker.check(text).findings
            for name in ("any warning", f"any warning, {form}"):
                totals[name] += 1
                hits[name] += bool(found)
            for kind in (Kind.NUMBER, Kind.NAME, Kind.NEGATION, Kind.HEDGE):
                totals[f"{kind} warning"] += 1
                hits[f"{kind} warning"] += any(finding.kind == kind for finding in found)
            for kind, span, instead in found if show else ():
                print("alarm", kind, text[slice(*span)], instead, text, sep="\t")
            for name, (kind, mistake) in mistakes.items():
                if (wrong := mistake(text, example)) is None:
                    continue
                before = {text[slice(*f.span)] for f in found if f.kind == kind}
                after = checker.check(wrong).findings
                is_caught = any(
                    f.kind == kind and wrong[slice(*f.span)] not in before for f in after
                )
                totals[f"caught: {name}"] += 1
                hits[f"caught: {name}"] += is_caught
                if show and not is_caught:
                    print("miss", name, wrong, text, sep="\t")
    return hits, totals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="JSON lines with reference summaries")
    parser.add_argument("--show", action="store_true", help="print each false alarm and miss")
    options = parser.parse_args()
    hits, totals = measure(read_examples(options.file), show=options.show)
    for name, total in sorted(totals.items()):
        print(f"{name:48}{100 * hits[name] / total:6.1f}%  ({hits[name]} of {total})")


if __name__ == "__main__":
    main()
