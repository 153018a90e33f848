"""Other publishers' habits, taken out of the text that the model reads. The stored text stays."""

import re

from summarizer.corpus import Article
from summarizer.models.vocabulary import Vocabulary
from summarizer.text.language import Language
from summarizer.text.politeness import plain

_CHARACTERS_PER_WORD = 8
"""No run of news words averages as many."""
_LABELS = r"[速詳続訃特]報|第[\d一二三四五六七八九]報|独自|号外|(?:随時)?更新"
_LABELS += "|動画|写真|図解|解説|特集"
_LABEL = rf"(?:\s*[【\[［＜<〈(（](?:{_LABELS})(?:あり|付き)?[】\]］＞>〉)）]\s*)+"
_OUTER_LABELS = re.compile(f"^{_LABEL}|{_LABEL}$")
_BYLINE = re.compile(
    r"^【[^】\n]{1,20}(?:[=＝][^】\d\n]{1,15}|共同|時事|AFP|ＡＦＰ|日発)】"
    r"|^[(（][^)）\n]{1,12}(?:通信|新聞)[)）]"
)
_JAPANESE, _KANA, _POWER = r"[、-ヿ㐀-鿿]", r"[ぁ-ゖ、]", "[百千万億兆]"
_IN_AMOUNT = re.compile(rf"(?<=\d {_POWER}) (?=\d)|(?<=\d) (?={_POWER})")
_GAPS = re.compile(
    "|".join(
        (
            rf"(?<={_KANA})\s+(?=\S)|(?<=\S)\s+(?={_KANA})",
            # Between two nouns, a space or the end of a short line may be all that parts them.
            rf"(?<=[^\n]{{20}}{_JAPANESE})\n(?={_JAPANESE})",
            rf"(?<=\d)[ \t]+(?={_JAPANESE})|(?<=\d)\n(?={_POWER})",
            rf"(?:(?<=\d{_POWER})|(?<=\d{_POWER}{_POWER})|(?<=\d[,.，．]))[ \n](?=\d)",
        )
    )
)
_WRAPPED_NUMBER = re.compile(r"(?<=[ぁ-ゖ])([^\nぁ-ゖ]*\d)\n(?=\d)")


def tidied(article: Article, vocabulary: Vocabulary, most_words: int, wishes: str = "") -> Article:
    """A polite ending stays if the model has learnt to write such, or `wishes` has it."""
    if vocabulary.language != Language.JAPANESE:
        return article
    read = _CHARACTERS_PER_WORD * most_words
    title, body = article.title[:read], article.body.lstrip()
    title = _IN_AMOUNT.sub("", _OUTER_LABELS.sub("", title.strip())) or title
    opening = _IN_AMOUNT.sub("", _BYLINE.sub("", body[:read].replace("\r\n", "\n")))
    opening = _GAPS.sub("", _WRAPPED_NUMBER.sub(r"\1", opening)) or body[:read]
    if "まし" not in vocabulary.generated_ids:
        title, opening = plain(title, wishes), plain(opening, wishes)
    return Article(title, opening + body[read:])
