"""The logits processor: which tokens may follow a hypothesis, and whether it may end.

Tokens have no lengths of their own, since bytes join into characters, tokenizers normalise, and
two digits may share a cell. So every extension is decoded, and the text is counted.
"""

import math
import re
from collections.abc import Iterator
from itertools import islice

from summarizer.backends.hf.guides import guide_for
from summarizer.backends.hf.hypotheses import Hypothesis, NextTokens
from summarizer.backends.hf.stand_ins import StandIns
from summarizer.backends.hf.tokenization import INCOMPLETE, Tokenizer
from summarizer.decoding.constraints import DraftConstraints
from summarizer.text import english
from summarizer.text.form import Form, fault, trails_off
from summarizer.text.language import Language
from summarizer.text.wrapping import unwrapped

_MIN_TOKEN_RATIO, _MIN_ENDING_RATIO = math.log(0.001), math.log(0.02)
"""A token or an ending must be this likely, beside the model's first choice. So a text that has
run out of room is dropped, where a plain mask would force it to stop in mid-phrase."""
_SURE_LOG_PROB = math.log(0.5)
"""A model that is this sure of an ending is believed, as in "Plan B"."""
_MIN_CHARACTERS = {Language.JAPANESE: 5, Language.ENGLISH: 20}
"""Or a third of the limit. A bare name is likelier than any headline, and is no use."""
_MAX_PENDING = 3
"""A character has at most four bytes."""
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffd*<>|`]|^#|  |\bUNK\b")
"""Control characters, broken bytes, markup, and the UNK that FLAN learnt from old corpora."""
_LONE_LETTER = re.compile(r"(?:^|\s)\W*[A-Za-z][. ]*$")
_LOOSE_STOP = re.compile(r" \.$")
"""Models learn it from CNN/Daily Mail."""


class LengthMask:
    def __init__(self, tokenizer: Tokenizer, constraints: DraftConstraints) -> None:
        self.limit = constraints.limit
        self._tokenizer, self._constraints = tokenizer, constraints
        self._language = tokenizer.language
        self._stand_ins = StandIns(tokenizer, "\n".join([constraints.shorten, *constraints.keep]))
        self._guide = guide_for(tokenizer, constraints, self._stand_ins)
        # A space belongs to the token after it.
        self._prefix = constraints.prefix.rstrip(" ")
        self._prefix_ids = tokenizer.encode(self._prefix)
        self._decoded_prefix = tokenizer.decode(self._prefix_ids).lstrip()
        self.needed_ids = [*self._prefix_ids, *self._guide.token_ids]

    def extensions(self, hypothesis: Hypothesis, tokens: NextTokens, n: int) -> list[Hypothesis]:
        """Return the `n` likeliest extensions that can still fit, and any that the guide wants."""
        written = hypothesis.token_ids
        if len(written) < len(self._prefix_ids):
            return self._within_prefix(hypothesis, tokens, n)
        if len(written) >= self._tokenizer.longest:
            return []
        if self._constraints.form == Form.HEADLINE and self._ends_sentence(hypothesis, tokens):
            return []
        wanted = {token_id: tokens.needed[token_id] for token_id in self._guide.wanted(hypothesis)}
        found = list(self._allowed(hypothesis, wanted))
        if self._guide.allows_others:
            # The first choice may be markup, or a word that the prefix rules out.
            is_first = len(written) == len(self._prefix_ids)
            floor = -math.inf if is_first else tokens.first[1] + _MIN_TOKEN_RATIO
            others = {k: v for k, v in tokens.likeliest.items() if v >= floor and k not in wanted}
            ending_floor = hypothesis.log_prob + tokens.first[1] + _MIN_ENDING_RATIO
            unforced = (
                child
                for child in self._allowed(hypothesis, others)
                if child.log_prob >= ending_floor or not child.text.endswith((".", "。"))
            )
            found += islice(unforced, n)
        return found

    def ending(self, hypothesis: Hypothesis, tokens: NextTokens) -> tuple[str, float] | None:
        """Return the finished text and its log-probability, if the hypothesis may end here."""
        constraints, language = self._constraints, self._language
        if hypothesis.pending or len(hypothesis.token_ids) < len(self._prefix_ids):
            return None
        log_prob = tokens.first[1] if self._ends_sentence(hypothesis, tokens) else tokens.end
        is_likely = log_prob >= tokens.first[1] + _MIN_ENDING_RATIO
        if is_likely and tokens.end < _SURE_LOG_PROB:
            is_likely = not self._is_within_word(hypothesis, tokens)
        if not self._guide.may_end(hypothesis, is_likely):
            return None
        text = self._finished(hypothesis.text)
        if (
            not constraints.fits(text)
            or len(text) < min(_MIN_CHARACTERS[language], self.limit / 3)
            or not text.startswith(self._prefix)
            or constraints.missing(text)
            or fault(text, constraints.form, language)
            or trails_off(language.words(text), constraints.form)
        ):
            return None
        return text, hypothesis.log_prob + log_prob

    def _within_prefix(self, parent: Hypothesis, tokens: NextTokens, n: int) -> list[Hypothesis]:
        """Force the prefix. It may stop within a token, so its last may yield to a longer one."""
        token_id = self._prefix_ids[len(parent.token_ids)]
        forced = Hypothesis((*parent.token_ids, token_id), self._prefix)
        if len(forced.token_ids) < len(self._prefix_ids):
            return [forced]
        others = {k: v for k, v in tokens.likeliest.items() if k != token_id}
        longer = islice(self._allowed(parent, others), n)
        return [forced._replace(log_prob=tokens.needed[token_id]), *longer]

    def _allowed(self, parent: Hypothesis, log_probs: dict[int, float]) -> Iterator[Hypothesis]:
        for token_id, log_prob in log_probs.items():
            if token_id in self._tokenizer.special_ids or token_id in self._tokenizer.end_ids:
                continue
            token_ids = (*parent.token_ids, token_id)
            decoded = self._text(token_ids)
            text = decoded.rstrip(INCOMPLETE)
            if text != decoded and parent.text.startswith(text):
                text = parent.text  # Byte fallback garbles a whole run of bytes until it is valid.
            pending = parent.pending + 1 if text == parent.text else int(text != decoded)
            child = Hypothesis(token_ids, text, parent.log_prob + log_prob, pending=pending)
            if pending <= _MAX_PENDING and self._can_fit(child):
                yield child._replace(bank=self._guide.bank(child))

    def _can_fit(self, hypothesis: Hypothesis) -> bool:
        constraints, text = self._constraints, hypothesis.text
        if _NOT_TEXT.search(text, len(self._prefix)) and not constraints.shorten:
            return False
        if not (text.startswith(constraints.prefix) or text == self._prefix):
            return False
        room = self.limit - self._guide.room_needed(hypothesis)
        # Tokens that join one character, such as accents, could otherwise go on for ever.
        return len(text) <= 4 * self.limit and (
            constraints.length(text) <= room
            or (text[-1:] in '.。"”」' and constraints.length(self._finished(text)) <= room)
        )

    def _text(self, token_ids: tuple[int, ...]) -> str:
        """Decode, but keep the prefix and the editor's other words as they were written."""
        decoded = self._tokenizer.decode(token_ids).lstrip()
        if not decoded.startswith(self._decoded_prefix):
            return decoded
        return self._prefix + self._stand_ins.restored(decoded[len(self._decoded_prefix) :])

    def _ends_sentence(self, hypothesis: Hypothesis, tokens: NextTokens) -> bool:
        """Tell whether the model's first choice would begin a new sentence, unlike 1.5 or U.S."""
        text = hypothesis.text
        if self._language == Language.JAPANESE:
            return text.endswith("。") and text.count("「") == text.count("」")
        if not english.ends_sentence(text):
            return False
        following = self._text((*hypothesis.token_ids, tokens.first[0]))
        return len(english.sentences(following)) > len(english.sentences(text))

    def _is_within_word(self, hypothesis: Hypothesis, tokens: NextTokens) -> bool:
        """Tell whether an English text stops at a lone letter, or before the rest of a word."""
        text = hypothesis.text
        if self._language != Language.ENGLISH:
            return False
        following = self._text((*hypothesis.token_ids, tokens.first[0]))[len(text) :]
        is_joined = following[:1].isalnum() and not text.endswith(" ")
        return is_joined or _LONE_LETTER.search(text) is not None

    def _finished(self, text: str) -> str:
        constraints = self._constraints
        given = constraints.prefix or constraints.shorten
        text = _LOOSE_STOP.sub(".", text)
        text = unwrapped(text.strip(), constraints.form, self._language, given)
        if self._language == Language.ENGLISH and not self._prefix and text.split(" ")[0].islower():
            text = text[:1].upper() + text[1:]
        return text
