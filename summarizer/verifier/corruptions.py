"""False summaries made from true ones, for the slips that people make and drafts seldom do."""

import random
import re
from collections.abc import Iterator

from summarizer.checks.findings import Span
from summarizer.corpus import Article
from summarizer.text.words import NUMBER_TAG, Word, fold, split
from summarizer.verifier.excerpts import excerpt
from summarizer.verifier.judged import JudgedText
from summarizer.verifier.verdicts import Verdict

_OPPOSITES = """
円高/円安 銭高/銭安 %高/%安 最高/最低 上昇/下落 上昇/低下 黒字/赤字 増加/減少 増え/減っ 増益/減益
増収/減収 %増/%減 有罪/無罪 勝訴/敗訴 勝利/敗北 可決/否決 死亡/負傷 死亡/けが 重傷/軽傷 解除/発令
再開/中止 再開/停止 開始/終了 開幕/閉幕 値上げ/値下げ 上方/下方 続伸/続落 反発/反落 利上げ/利下げ
引き上げ/引き下げ 上回/下回 拡大/縮小 改善/悪化 賛成/反対 当選/落選 就任/辞任 成功/失敗 承認/却下
容認/否定 棄却/認容 最多/最少 午前/午後 輸出/輸入 買収/売却 開業/廃業 延期/実施 撤回/決定 合意/決裂
優勝/敗退 5強/5弱 6強/6弱 以上/以下 違法/適法 違憲/合憲 陽性/陰性 億円/万円 兆円/億円 来年/昨年
来月/先月
"""
_PAIRS = [pair.split("/") for pair in _OPPOSITES.split()]
_REWRITES = [
    *((old, new) for pair in _PAIRS for old, new in (pair, pair[::-1])),
    ("の(恐れ|可能性|見通し|見込み)$", ""),
    ("した(可能性がある|とみられる|恐れがある)", "した"),
    ("する(見通しだ|見込みだ|方針だ|方針を固めた|予定だ|恐れがある)", "した"),
    ("しなかった", "した"),
    ("しない", "する"),
    ("はなかった", "があった"),
    ("はない", "がある"),
    ("はいない", "がいる"),
    ("なし$", "あり"),
    ("(せず|を?否定|を?見送り)$", ""),
    ("されていない", "されている"),
    ("(?<!発表)した。", "しなかった。"),
    ("された。", "されなかった。"),
]
_FOREIGN_NAME = re.compile(
    "(?<![ァ-ヺー])[ァ-ヺ][ァ-ヺー]{4,}(?=氏|さん|監督|選手|大統領|首相|社|市)"
)
_COUNTER = re.compile(r"\D*$")

Change = tuple[Span, str]


def corrupt(summary: str, article: Article, rng: random.Random) -> JudgedText | None:
    """Return the summary with one fact changed, if any of the rules applies to it."""
    source = split(excerpt(article).text)
    kinds = [list(_reversals(summary)), list(_swaps(summary, source)), list(_cut_names(summary))]
    if not (kinds := [changes for changes in kinds if changes]):
        return None
    (start, end), new = rng.choice(rng.choice(kinds))
    fault = Span(start, start + len(new)) if new else Span(max(0, start - 1), start + 1)
    return JudgedText(summary[:start] + new + summary[end:], Verdict.WRONG, fault)


def _reversals(summary: str) -> Iterator[Change]:
    for old, new in _REWRITES:
        for match in re.finditer(old, fold(summary)):
            yield Span(*match.span()), new


def _swaps(summary: str, source: list[Word]) -> Iterator[Change]:
    """Yield an amount, a surname or a country in the place of another of the same kind."""
    others = sorted({word for word in source if word.key not in fold(summary)})
    for word in split(summary):
        if (kind := _kind(word)) and (start := summary.find(word.text)) >= 0:
            span = Span(start, start + len(word.text))
            yield from ((span, other.text) for other in others if _kind(other) == kind)


def _kind(word: Word) -> str | None:
    if word.tag == NUMBER_TAG and word.key[0].isdigit():
        return f"amount {_COUNTER.findall(word.key)[0]}"
    is_name = word.tag.endswith(("人名", "地名")) and len(word.key) > 1
    return word.tag if is_name else None


def _cut_names(summary: str) -> Iterator[Change]:
    for name in _FOREIGN_NAME.finditer(summary):
        for cut in range(2, len(name[0]) - 2):
            if name[0][cut] not in "ーァィゥェォッャュョン":
                yield Span(*name.span()), name[0][cut:]
