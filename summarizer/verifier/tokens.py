"""Articles and texts as XLM-R's tokens, each with the characters that it covers."""

import re
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer, pre_tokenizers

from summarizer.checks.findings import Span
from summarizer.corpus import Article
from summarizer.verifier.excerpts import Transition, largest_transition, origins

BOS, EOS = 0, 2
_MAX_ARTICLE_TOKENS, _MAX_TEXT_TOKENS = 350, 158
"""With their four special tokens, they fill XLM-R's 512 positions."""


class Token(NamedTuple):
    id: int
    span: Span


class ArticleTokens(NamedTuple):
    """`<s> headline </s> body </s>`"""

    text: str
    ids: list[int]
    body_start: int
    token_at: dict[int, int]
    """The index of the token at each offset in `text`."""


class TextTokens(NamedTuple):
    """`</s> text </s>`. Each list has a member for each of those tokens."""

    ids: list[int]
    spans: list[Span]
    aligned: list[int]
    """The article's token that it was copied from, or 0."""
    steps: list[Transition]


class VerifierTokenizer:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        # With no mark before the first word, a word is the same tokens wherever it stands.
        self._tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="never")
        self._tokenizer.encode_special_tokens = True  # An article may hold the text "</s>".
        self._space = self._tokenizer.token_to_id("▁")

    def article(self, article: Article) -> ArticleTokens:
        title = self._tokens(article.title)
        body = self._tokens(article.body, offset=len(article.title) + 1)
        separator = Token(EOS, Span(0, 0))
        tokens = [Token(BOS, Span(0, 0)), *title, separator, *body][: _MAX_ARTICLE_TOKENS + 1]
        token_at = {at: i for i, token in enumerate(tokens) for at in range(*token.span)}
        ids = [*(token.id for token in tokens), EOS]
        return ArticleTokens(article.text, ids, len(title) + 2, token_at)

    def text(self, text: str, article: ArticleTokens) -> TextTokens:
        found, nowhere = origins(text, article.text), Span(0, 0)
        ids = [EOS]
        spans = [nowhere]
        aligned = [0]
        steps = [Transition.CONTINUES]
        for token in self._tokens(text)[:_MAX_TEXT_TOKENS]:
            own = found[slice(*token.span)]
            positions = [origin.position for origin in own if origin.position is not None]
            ids.append(token.id)
            spans.append(token.span)
            aligned.append(article.token_at.get(positions[-1], 0) if positions else 0)
            steps.append(largest_transition(own))
        return TextTokens(
            [*ids, EOS], [*spans, nowhere], [*aligned, 0], [*steps, Transition.CONTINUES]
        )

    def _tokens(self, text: str, offset: int = 0) -> list[Token]:
        """Tokenise the text. A run of white space is one token."""
        tokens = []
        for run in re.finditer(r"\s+|\S+", text):
            start = run_start = offset + run.start()
            if run[0].isspace():
                tokens.append(Token(self._space, Span(start, offset + run.end())))
                continue
            encoding = self._tokenizer.encode(run[0], add_special_tokens=False)
            for token_id, (_, end) in zip(encoding.ids, encoding.offsets, strict=True):
                if run_start + end > start:  # Normalising can make two tokens of one character.
                    tokens.append(Token(token_id, Span(start, run_start + end)))
                    start = run_start + end
        return tokens
