"""Words that a model generates out of habit, and what an article must say before it may.

After "the actor So-and-so" the training headlines mostly go on "has died".
"""

import re

from summarizer.backends.pointer.passage import Passage
from summarizer.backends.pointer.vocabulary import Vocabulary

_DEATH = "(?<!必)死|亡く|逝|訃報|他界|永眠|息を引き|遺体|犠牲|享年|殺(?!到)"
_REQUIRED_EVIDENCE = {
    ("死去", "死亡", "逝去", "急死", "急逝"): _DEATH,
    ("逮捕",): "逮捕|捕ま|拘束",
    ("容疑",): "疑",
    ("五輪",): "五輪|オリンピック",
    ("リオ",): "リオ",
    ("米", "米国"): "米|アメリカ",
    ("英", "英国"): "英|イギリス|イングランド",
    ("仏",): "仏|フランス",
    ("独",): "独|ドイツ",
    ("伊",): "伊|イタリア",
    ("露",): "露|ロシア",
    ("豪",): "豪|オーストラリア",
    ("韓国",): "韓",
    ("欧州",): "欧|ヨーロッパ|EU",
    ("衆院",): "衆",
    ("参院",): "参",
    ("地裁",): "地裁|地方裁",
    ("高裁",): "高裁|高等裁",
    ("地検",): "地検|地方検",
}


def banned_words(passage: Passage, vocabulary: Vocabulary) -> list[int]:
    """Return the token ids that the passage gives no reason to write."""
    text, generated = "".join(word.key for word in passage.words), vocabulary.generated_ids
    return [
        generated[word]
        for words, evidence in _REQUIRED_EVIDENCE.items()
        if not re.search(evidence, text)
        for word in words
        if word in generated and word not in text
    ]
