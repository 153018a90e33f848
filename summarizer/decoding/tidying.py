"""Other publishers' habits, taken out of the text that the model reads. The stored text stays."""

import re

from summarizer.corpus import Article
from summarizer.models.vocabulary import Vocabulary
from summarizer.text.language import Language
from summarizer.text.politeness import plain

_CHARACTERS_PER_WORD = 8
"""No run of news words averages as many."""
_LABELS = "速報|独自|詳報|続報|訃報|特報|号外|動画|写真|図解|解説|特集|(?:随時)?更新|第?.報|PR|ＰＲ"
_LABEL = re.compile(rf"\s*[【\[［＜<〈(（](?:{_LABELS})(?:あり|付き)?[】\]］＞>〉)）]\s*")
_BYLINE = re.compile(
    r"^\s*(?:【[^】\n]{0,30}(?:[=＝]|共同|時事|AFP|ＡＦＰ|発)[^】\n]{0,20}】|[(（][^)）\n]{1,12}(?:通信|新聞)[)）])"
)
_JAPANESE = r"[、-ヿ㐀-鿿]"
_KANA = r"[ぁ-ゖ、]"
# Between two nouns, a space or a line break may be all that parts them.
_GAP = re.compile(rf"(?<={_KANA})\s+(?=\S)|(?<=\S)\s+(?={_KANA})|(?<=\d)[ \t]+(?={_JAPANESE})")
_WRAP = re.compile(rf"(?<=[^\n]{{20}}{_JAPANESE})\r?\n(?={_JAPANESE})")


def tidied(article: Article, vocabulary: Vocabulary, most_words: int) -> Article:
    """A model that has learnt to write politely gets polite text as it is."""
    if vocabulary.language != Language.JAPANESE:
        return article
    read = _CHARACTERS_PER_WORD * most_words
    title, body = article.title[:read], article.body.lstrip()
    title = _LABEL.sub("\u3000", title).strip() or title
    opening = _GAP.sub("", _WRAP.sub("", _BYLINE.sub("", body[:read]))) or body[:read]
    if "まし" not in vocabulary.generated_ids:
        title, opening = plain(title), plain(opening)
    return Article(title, opening + body[read:])
