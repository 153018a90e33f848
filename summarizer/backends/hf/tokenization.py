"""Between texts and a pretrained model's tokens."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.models.prompts import Prompt
from summarizer.text.cleaning import clean_article
from summarizer.text.language import Language

INCOMPLETE = "\ufffd"
"""What the first bytes of a character decode to."""
_SAMPLES = {Language.JAPANESE: "地震のニュースを伝える", Language.ENGLISH: "news of the day"}
_UNLIMITED = 100_000
_SHRINK_BY = 0.8
_MIN_SHARE = 0.01


class Tokenizer:
    def __init__(self, tokenizer: Any, network: Any, prompt: Prompt, language: Language) -> None:
        self.language = language
        self._tokenizer, self._prompt = tokenizer, prompt
        self._size = len(tokenizer)  # A network may have spare rows.
        config = network.config.get_text_config(decoder=True)
        self._is_decoder_only = not network.config.is_encoder_decoder
        self._positions = getattr(config, "max_position_embeddings", _UNLIMITED)
        self.longest = self._positions // 2 - 2
        """The most tokens that the network has room to write."""

        marks = {
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        }
        marks.update(tokenizer.all_special_tokens)
        self._special_text = re.compile("|".join(map(re.escape, sorted(marks))) or "(?!)")
        self.special_ids = frozenset(tokenizer.convert_tokens_to_ids(sorted(marks)))

        stated = network.generation_config.eos_token_id
        ends = [tokenizer.eos_token_id, *(stated if isinstance(stated, list) else [stated])]
        ends += [ids[0] for ids in map(self.encode, ("\n", "\n\n")) if "\n" in self.decode(ids[:1])]
        self.end_ids = [token_id for token_id in dict.fromkeys(ends) if token_id is not None]
        """What ends a text. The first is the one that training teaches."""

    def can_write(self) -> bool:
        """Tell whether the language survives tokenizing. FLAN-T5, for one, has no Japanese."""
        sample = _SAMPLES[self.language]
        return bool(self.end_ids) and self.decode(self.encode(sample)).strip() == sample

    def nearest_writable(self, word: str) -> str:
        """Return what the word becomes when tokenized, without its accents if any is unknown."""
        if self._tokenizer.unk_token_id in self.encode(word):
            letters = unicodedata.normalize("NFD", word)
            word = "".join(letter for letter in letters if not unicodedata.combining(letter))
        return self.decode(self.encode(f"a{word}a")).strip()[1:-1]  # A space survives only inside.

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def decode(self, token_ids: Sequence[int]) -> str:
        known = [token_id for token_id in token_ids if token_id < self._size]
        return str(
            self._tokenizer.decode(
                known, skip_special_tokens=True, clean_up_tokenization_spaces=False
            )
        )

    def target(self, text: str) -> list[int]:
        """Return the tokens that the model should write for this text, with the end."""
        token_ids = self.encode(text.replace("\n", " "))
        return [*token_ids[: self.longest], self.end_ids[0]]

    def max_tokens(self, characters: float) -> int:
        """Return how many tokens are ample for a text of this length."""
        sample = _SAMPLES[self.language]
        rate = 1.5 * len(self.encode(sample)) / len(sample)
        return min(int(rate * characters) + 8, self.longest)

    def prompt(self, article: Article, constraints: DraftConstraints) -> tuple[int, ...]:
        """Return the prompt's tokens, with as much of the article as leaves room to answer."""
        if constraints.shorten:
            article = Article("", constraints.shorten)
        # An article must not be able to end the user's turn.
        parts = (
            self._special_text.sub(" ", part) for part in clean_article(article, self.language)
        )
        article = Article(*parts)
        room = self._positions // 2 if self._is_decoder_only else self._positions
        share = 1.0
        while True:
            text = self._prompt.fill(article, constraints, self.language, share)
            token_ids = self._wrapped(text)
            if len(token_ids) <= room or share < _MIN_SHARE:
                return tuple(token_ids[-room:])
            share *= _SHRINK_BY

    def _wrapped(self, text: str) -> list[int]:
        if self._tokenizer.chat_template:
            chat = self._tokenizer.apply_chat_template(
                [{"role": "user", "content": text}],
                add_generation_prompt=True,
                tokenize=False,
                enable_thinking=False,
            )
            return self.encode(chat)
        text = f"{text}\n\n" if self._is_decoder_only else text
        return list(self._tokenizer.encode(text, verbose=False))
