"""Stand-ins for an editor's words that a tokenizer cannot write.

FLAN-T5 has no ō, and NFKC turns ＪＲ into JR. The model writes what it can, and the editor's
spelling is put back before the text is counted.
"""

import re

from summarizer.backends.hf.tokenization import Tokenizer


class StandIns:
    def __init__(self, tokenizer: Tokenizer, given: str) -> None:
        words = {word.text.strip() for word in tokenizer.language.words(given)}
        words.update(re.findall(r"[^\S \n]", given))  # Such as the ideographic space.
        nearest = {word: tokenizer.nearest_writable(word) for word in sorted(words)}
        self._stand_ins = {word: other for word, other in nearest.items() if other != word}
        self._words = {other: word for word, other in self._stand_ins.items() if other not in given}

    def writable(self, text: str) -> str:
        return _replace(text, self._stand_ins)

    def restored(self, text: str) -> str:
        return _replace(text, self._words)


def _replace(text: str, replacements: dict[str, str]) -> str:
    """Replace the longest match, unless it is only the start of a word."""
    if not replacements:
        return text
    choices = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    pattern = f"(?:{choices})(?!(?<=[A-Za-z])[a-z])"
    return re.sub(pattern, lambda found: replacements[found[0]], text)
