"""The word list, applied to whole English words."""

from collections.abc import Iterator

from summarizer.checks.english.parsed_text import ParsedText
from summarizer.checks.findings import Span
from summarizer.checks.wordlist import WordList

_USUAL = """
US, USA, United States, America, American, Americans; UK, United Kingdom, Britain, British, Briton;
UN, United Nations; EU, European Union; France, French; Spain, Spanish; Netherlands, Dutch;
Switzerland, Swiss; Germany, German, Germans; Greece, Greek; Poland, Polish; Ireland, Irish;
Scotland, Scottish, Scots; Wales, Welsh; England, English; Denmark, Danish; Finland, Finnish;
Sweden, Swedish; Norway, Norwegian; Portugal, Portuguese; Belgium, Belgian; Thailand, Thai;
Philippines, Philippine, Filipino; Afghanistan, Afghan; Lebanon, Lebanese; Mexico, Mexican
"""
_USUAL_EQUIVALENTS = tuple(
    tuple(word.strip() for word in group.split(",")) for group in _USUAL.split(";")
)


def stand_ins(
    words: WordList, summary: ParsedText, article: ParsedText
) -> Iterator[tuple[Span, Span]]:
    """Yield each span of the summary that has a synonym in the article, with the synonym's span."""
    index = words.by_first_english_word
    places = {place for token in summary.tokens for place in index.get(token.key, ())}
    for group in (*_USUAL_EQUIVALENTS, *(words.groups[place] for place in sorted(places))):
        if ours := [span for word in group for span in summary.find(word)]:
            theirs = sorted(span for word in group for span in article.find(word))
            yield from ((span, first) for span in ours for first in theirs[:1])
