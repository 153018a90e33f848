"""Keeping names whole. Part of a name is no name, or someone else's."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from summarizer.text.words import WIDE_SPACE, Word, fold

PERSON_TAG = "名詞-固有名詞-人名"
_KATAKANA = re.compile("[ァ-ヺー]+")
_KANJI = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff々]+")
_LATIN_END, _LATIN_START = re.compile("[A-Za-zÀ-ɏ]$"), re.compile("[A-Za-zÀ-ɏ]")
_TITLE = re.compile(
    "氏|さん|容疑者|被告|[前元新副]?(?:監督|選手|投手|主将|コーチ|大統領|首相|外相|議[員長]|[社会市]長|知事|教授|CEO)"
)
_NAME_NEIGHBOURS = frozenset(
    "元前現新旧故副側氏様君宅家派役著作組対戦党県市町村区国長男女妻夫父母子兄弟姉妹"
)
"""Single kanji that stand next to a name, and are no part of it."""
_MAX_KANJI_NAME_LENGTH = 5


def with_whole_names(words: Sequence[Word]) -> list[Word]:
    """Join the pieces into which MeCab has split a name. A surname stays a word of its own."""
    joined, done = [], 0
    for start, end in _pieces_to_join(words):
        parts = words[start:end]
        tag = parts[0].tag if _LATIN_START.match(parts[-1].key) else PERSON_TAG
        key = "".join(word.key for word in parts).replace(WIDE_SPACE, " ")
        joined += [*words[done:start], Word("".join(word.text for word in parts), key, tag, "*")]
        done = end
    return [*joined, *words[done:]]


def names_in(words: Sequence[Word]) -> set[str]:
    """Return the people's names and the Latin names of several words, width-folded."""
    whole = with_whole_names(words)
    return {
        fold(word.text)
        for at, word in enumerate(whole)
        if word.tag == PERSON_TAG
        or (" " in word.key and _LATIN_START.search(word.key))
        or (_KATAKANA.fullmatch(word.key) and _has_title(whole, at + 1))
    }


def cuts_a_name(text: str, names: set[str], source: str) -> bool:
    """Return whether `text` has a piece of a name that `source` has only within that name."""
    text = fold(text)
    for name in names:
        rest = text.replace(name, "\n")
        if pieces := [a + b for a, b in pairwise(name) if a + b in rest]:
            elsewhere = _folded(source).replace(name, "\n")
            if any(piece not in elsewhere for piece in pieces):
                return True
    return False


_folded = lru_cache(maxsize=4)(fold)
"""Every candidate of an article is compared with the same source."""


def _pieces_to_join(words: Sequence[Word]) -> Iterator[tuple[int, int]]:
    start, is_piece = 0, list(map(_may_be_a_piece, words))
    while start + 1 < len(words):
        if not (is_piece[start] and is_piece[start + 1]) and words[start + 1].key != WIDE_SPACE:
            start += 1
            continue
        end = max(_latin_end(words, start), _katakana_end(words, start), _kanji_end(words, start))
        is_surname = words[start].tag == PERSON_TAG and _KANJI.fullmatch(words[start].key)
        if is_surname and (len(words[start].key) > 1 or end - start == 2):
            start += 1
        if end - start > 1:
            yield start, end
        start = end


@lru_cache(maxsize=16384)
def _may_be_a_piece(word: Word) -> bool:
    return _KATAKANA.fullmatch(word.key) is not None or _may_be_in_a_name(word)


def _latin_end(words: Sequence[Word], start: int) -> int:
    """Return the end of a Latin name with full-width spaces. `split` handles ASCII spaces."""
    end = start + 1
    while (
        end + 1 < len(words)
        and words[end].key == WIDE_SPACE
        and _LATIN_END.search(words[end - 1].key)
        and _LATIN_START.match(words[end + 1].key)
    ):
        end += 2
    return end


def _katakana_end(words: Sequence[Word], start: int) -> int:
    end = start
    while end < len(words) and _KATAKANA.fullmatch(words[end].key):
        end += 1
        if end - start > 1 and _has_title(words, end):
            return end
    is_person = end > start and all(word.tag == PERSON_TAG for word in words[start:end])
    return end if is_person else start + 1


def _has_title(words: Sequence[Word], at: int) -> bool:
    return _TITLE.match("".join(word.key for word in words[at : at + 3])) is not None


def _kanji_end(words: Sequence[Word], start: int) -> int:
    """Return the end of a kanji name that MeCab has split, as 貫田晋一 into 貫, 田 and 晋一."""
    end, size = start, 0
    while end < len(words) and _may_be_in_a_name(words[end]):
        if (size := size + len(words[end].key)) > _MAX_KANJI_NAME_LENGTH:
            break
        end += 1
    return end if any(word.tag == PERSON_TAG for word in words[start:end]) else start + 1


def _may_be_in_a_name(word: Word) -> bool:
    if not _KANJI.fullmatch(word.key):
        return False
    is_stray = len(word.key) == 1 and word.tag.startswith(("名詞", "記号"))
    return word.tag == PERSON_TAG or (is_stray and word.key not in _NAME_NEIGHBOURS)
