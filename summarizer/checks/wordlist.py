"""Words that mean the same, and the newsroom's own spellings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from summarizer.checks.english.parsed_text import first_key
from summarizer.checks.findings import Span
from summarizer.checks.parsed_text import ParsedText, normalised
from summarizer.text.house_style import ONLY_AS_NAMES, HouseStyle, Width
from summarizer.text.language import Language

_MAX_ENTRY_MORPHEMES = 10
_USUAL = """
米 米国 アメリカ 全米; 英 英国 イギリス; 仏 フランス; 独 ドイツ; 伊 イタリア; 露 ロ ロシア;
豪 豪州 オーストラリア; 加 カナダ; 印 インド; 比 フィリピン; 蘭 オランダ; 中 中国 中華人民共和国;
韓 韓国 大韓民国; 朝 北朝鮮 朝鮮民主主義人民共和国; 台 台湾 中華民国; 日 日本 邦人;
欧 欧州 ヨーロッパ; 南ア 南アフリカ; NZ ニュージーランド;
NY ニューヨーク; ロス ロサンゼルス; UAE アラブ首長国連邦;
EU 欧州連合; 国連 国際連合; WHO 世界保健機関; IOC 国際オリンピック委員会; IAEA 国際原子力機関;
NASA 航空宇宙局; JAXA 宇宙航空研究開発機構; JRA 日本中央競馬会; NHK 日本放送協会;
JAL 日航 日本航空; ANA 全日空 全日本空輸; MLB 大リーグ メジャーリーグ; 五輪 オリンピック;
W杯 ワールドカップ; 首相 総理; 地デジ 地上デジタル; PC パソコン; GP グランプリ; HP ホームページ;
日テレ 日本テレビ; 陸連 陸上競技連盟; 地裁 地方裁判所; 高裁 高等裁判所; 家裁 家庭裁判所;
衆院 衆議院; 参院 参議院; TV テレビ; 巨人 ジャイアンツ
"""
USUAL_EQUIVALENTS = tuple(tuple(group.split()) for group in _USUAL.split(";"))
"""The abbreviations that every Japanese desk uses."""


@dataclass(frozen=True)
class WordList:
    equivalents: Sequence[Sequence[str]] = ()
    """Groups of words, any of which may stand for another."""
    spellings: Sequence[Sequence[str]] = ()
    """The house spelling, then the spellings that it replaces."""

    @cached_property
    def groups(self) -> Sequence[Sequence[str]]:
        return (*self.equivalents, *self.spellings)

    @cached_property
    def _synonyms(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for group in (*USUAL_EQUIVALENTS, *self.groups):
            for word in group:
                found.setdefault(normalised(word), set()).update(set(group) - {word})
        return found

    def style(self, language: Language, width: Width) -> HouseStyle:
        """Return the house style for a slot. It is made once, since it indexes the list."""
        return self._styles[language, width]

    @cached_property
    def _styles(self) -> dict[tuple[Language, Width], HouseStyle]:
        spellings = tuple(map(tuple, self.spellings))
        return {(lang, w): HouseStyle(spellings, w, lang) for lang in Language for w in Width}

    @cached_property
    def by_first_english_word(self) -> dict[str, set[int]]:
        """Map the key of each entry's first word to its groups' places in `groups`."""
        found: dict[str, set[int]] = {}
        for place, group in enumerate(self.groups):
            for entry in group:
                found.setdefault(first_key(entry), set()).add(place)
        return found

    def stand_ins(self, summary: ParsedText, article: ParsedText) -> Iterator[tuple[Span, Span]]:
        """Yield each span of the summary that has a synonym in the article, and the synonym's."""
        for i, first in enumerate(summary.words):
            for last in summary.words[i : i + _MAX_ENTRY_MORPHEMES]:
                start, end = first.start, last.end
                for other in self._synonyms.get(normalised(summary.text[start:end]), ()):
                    if found := _occurrences(other, article, whole=len(other) == 1):
                        yield Span(start, end), found[0]


def _occurrences(word: str, text: ParsedText, *, whole: bool) -> list[Span]:
    """Find a word. With `whole`, only at word boundaries: 京都 is not in 東京都, nor 中 in 中止."""
    pattern = re.escape(ParsedText(word).folded)
    spans = [Span(*match.span()) for match in re.finditer(pattern, text.folded, re.IGNORECASE)]
    if not whole or not spans:
        return spans
    words = [w for w in text.words if word not in ONLY_AS_NAMES or "固有名詞" in w.tag]
    starts, ends = {w.start for w in words}, {w.end for w in words}
    return [span for span in spans if span.start in starts and span.end in ends]
