"""Things that the summary states as done, where the article denies, suspects or foresees them."""

import re
from collections.abc import Iterator

from summarizer.checks.findings import Finding, Kind, Span
from summarizer.checks.parsed_text import ParsedText, is_content
from summarizer.text.words import Morpheme

# Each of these is matched right after a word of the article.
_ENDING = r"(?:[はもがを]|た?こと[はがも])?"
_ENDING += r"(?:させ|でき|あり|(?<=[はがも])[い出]|[しさせれら]|て[はも]?(?:い|おら|おり)?){0,4}"
_CONDITION = r"と(?![いしみ見報の発述話説])|といけ|[かて]|なっ|なる"
"""After ない, these make a condition, a question or a change, where ないという is a denial."""
_DENIED = re.compile(
    f"{_ENDING}(?:なかった|な[いく](?!{_CONDITION})|なし|ず(?!つ)|ぬ|ません)|を?否[定認]"
)
_CALLED_OFF = re.compile(r"[のを]?(?:見送[りる]?|断念|中止|撤回|延期|拒否)")
_IF = r"場合|ときは|時は|なら(?!な)|とすれば"
_PROSPECTIVE = re.compile(
    rf"(?:(?:し|され)?[ただ]|する|される)(?:{_IF})|(?:す|され)れば"
    r"|へ(?=[。\s、―-]|$)|か(?=[。\s?]|$)"
    r"|(?:する|される|の|を|な|た|した)?(?:方針|見通し|見込み|予定|可能性|恐れ|おそれ|検討)"
)
_DONE = re.compile(
    rf"(?:し|され|を行っ|が行われ)?(?:[ただ](?!可能性|恐れ|おそれ|い|{_IF})|てい)|[。\s]"
)
_SUSPECTED = re.compile(
    r"(?:[しさ]れ?|てい|[たのだ]|など|[罪犯]|違反|未遂|\([^)]{1,20}\)){0,4}(?:疑い|容疑(?!者))"
)
_SUSPECT = re.compile("容疑者")

# Each of these is searched for in the summary.
_DENIAL_CUE = re.compile(
    r"な[いくしか]|ず|ぬ|ません|[否無未]|非(?!難)|(?<![非避遭盗])難|不(?!明)|見送|断念|拒|却下|棄却|退け|中止|撤回|延期|先[送延]|ゼロ"
)
_PROSPECTIVE_CUE = re.compile(
    r"へ|[かもに](?:[。\s]|$)|[?案]|方針|見通し|見込|予[定想報測]|可能性|恐れ|おそれ|検討|計画|方向|意向"
    r"|決[定めま]|発表|表明|合意|目指|から|来[年月春週]|み[らて]|見[らて]|調整|警戒|注意|申請|要請|示唆"
    r"|場合|とき|なら|れば|もし"
)
_SUSPICION_CUE = re.compile(
    r"疑(?!者)|か(?:[。\s]|$)|[?]|[有無]罪|判決|問わ|否[認定]|とされ|可能性|とみ|と見|起訴"
)
_NO_CHARGE = re.compile(r"逮捕|捜索|[^、。\s]{0,4}?(?:事件|問題|事故)")
"""From a word's start. The arrest is a fact, and so is the case."""
_PERSON_SUFFIX = re.compile(r"[^、。\s]{0,4}?(?:容疑者|被告|受刑者|死刑囚|氏|さん)")
_STATED = re.compile(r"(?:し|され)?[ただ](?:[。、\s]|$)|[。\s]|$")


_QUALIFIED = re.compile(
    "|".join(p.pattern for p in (_DENIED, _CALLED_OFF, _PROSPECTIVE, _SUSPECTED, _SUSPECT))
)


def may_drop_qualifiers(summary: ParsedText, article: ParsedText) -> bool:
    """Pre-check for `dropped_qualifiers`, without tagging the article.

    It misses other spellings.
    """
    for word in filter(is_content, summary.words):
        stem, max_ending = summary.spelling(word), 0
        if word.inflection != "*":
            stem, max_ending = stem[:-1] or stem, 2
        at = -1
        while (at := article.folded.find(stem, at + 1)) >= 0:
            ends = range(at + len(stem), at + len(stem) + max_ending + 1)
            if any(_QUALIFIED.match(article.folded, end) for end in ends):
                return True
    return False


def dropped_qualifiers(summary: ParsedText, article: ParsedText) -> Iterator[Finding]:
    by_lemma: dict[str, list[Morpheme]] = {}
    for word in article.words:
        by_lemma.setdefault(word.lemma or article.spelling(word), []).append(word)
    for word in filter(is_content, summary.words):
        mentions = by_lemma.get(word.lemma or summary.spelling(word), [])
        for kind, check in _CHECKS:
            if mentions and (quote := check(word, summary, mentions, article)):
                yield Finding(kind, Span(word.start, word.end), quote)
                break


def _lost_negation(
    word: Morpheme, summary: ParsedText, mentions: list[Morpheme], article: ParsedText
) -> str:
    if _DENIAL_CUE.search(_sentence(summary, word.start - 1)[:16]):
        return ""
    in_headline = [other for other in mentions if other.start < article.text.index("\n")]
    called_off = _first(_quotes(_CALLED_OFF, in_headline, article))
    if called_off and not _DENIAL_CUE.search(summary.folded):
        return called_off
    # A noun may be mentioned in passing, unless the summary ends on it or makes a verb of it.
    rest = summary.folded[word.end :]
    if word.tag.startswith("名詞") and not re.match(
        r"[。\s]|$|し|され|する|でき|[はがも]?あ[るりっ]", rest
    ):
        return ""
    quotes = _quotes(_DENIED, _best_matching(summary, mentions, article), article)
    return _first(quotes) if 2 * sum(map(bool, quotes)) > len(quotes) else ""


def _lost_prospect(
    word: Morpheme, summary: ParsedText, mentions: list[Morpheme], article: ParsedText
) -> str:
    is_action = (
        "サ変" in word.tag or word.tag.startswith("動詞") or summary.spelling(word)[-1] < "ん"
    )
    if not is_action or not _STATED.match(summary.folded, word.end):
        return ""
    if word.inflection.startswith(("終止形", "連体形")):
        return ""
    is_hedged = _PROSPECTIVE_CUE.search(_sentence(summary, word.start))
    if is_hedged or any(_quotes(_DONE, mentions, article)):
        return ""
    return _first(_quotes(_PROSPECTIVE, mentions, article))


def _lost_suspicion(
    word: Morpheme, summary: ParsedText, mentions: list[Morpheme], article: ParsedText
) -> str:
    if _SUSPICION_CUE.search(summary.folded):
        return ""
    if "人名" in word.tag and not _PERSON_SUFFIX.match(summary.folded, word.end):
        return _first(_quotes(_SUSPECT, mentions, article))
    if _NO_CHARGE.match(summary.folded, word.start):
        return ""
    return _first(_quotes(_SUSPECTED, mentions, article))


_CHECKS = (
    (Kind.NEGATION, _lost_negation),
    (Kind.HEDGE, _lost_suspicion),
    (Kind.HEDGE, _lost_prospect),
)


def _sentence(text: ParsedText, start: int) -> str:
    return text.folded[max(0, start) :].lstrip("。").partition("。")[0]


def _quotes(pattern: re.Pattern[str], words: list[Morpheme], article: ParsedText) -> list[str]:
    """Quote each word with the match that follows it, or give "" where there is none."""
    matches = [(word, pattern.match(article.folded, word.end)) for word in words]
    return [article.text[word.start : match.end()] if match else "" for word, match in matches]


def _first(quotes: list[str]) -> str:
    return next((quote for quote in quotes if quote), "")


def _best_matching(
    summary: ParsedText, words: list[Morpheme], article: ParsedText
) -> list[Morpheme]:
    """Return the mentions that are preceded, in their sentence, by most of the summary's words."""
    spellings = {summary.spelling(word) for word in summary.words if is_content(word)}

    def shared(word: Morpheme) -> int:
        before = article.folded[max(0, word.start - 40) : word.start].rpartition("。")[2]
        return sum(spelling in before for spelling in spellings)

    scores = [shared(word) for word in words]
    return [word for word, score in zip(words, scores, strict=True) if score == max(scores)]
