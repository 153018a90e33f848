"""What a pretrained model reads. A model folder keeps its own, since an adapter has learnt it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.models.folder import MANIFEST, ModelFiles
from summarizer.text.counting import Rule
from summarizer.text.form import Form
from summarizer.text.language import Language

_SOURCE_PER_CHARACTER = 4
"""A long summary needs more of the article than `source_characters`."""


class Prompt(NamedTuple):
    """Templates for `str.format`, one for each form, with `{article}` and `{limit}`."""

    headline: str
    sentences: str
    source_characters: int
    """How much of the article is read."""

    @classmethod
    def default(cls, language: Language, config: Mapping[str, Any]) -> "Prompt":
        """Return an instruction, unless the model was trained to summarize the bare article."""
        task = (config.get("task_specific_params") or {}).get("summarization")
        if task is not None and not task.get("prefix"):
            return INSTRUCTIONS[language]._replace(headline="{article}", sentences="{article}")
        return INSTRUCTIONS[language]

    @classmethod
    def of(cls, files: ModelFiles) -> "Prompt":
        try:
            prompt = cls(**files.description["prompt"])
            for form in Form:
                prompt.fill(Article("", ""), DraftConstraints(1, form), files.language)
        except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
            raise files.error(MANIFEST, f'invalid "prompt" ({error}).') from error
        return prompt

    @property
    def tells_limit(self) -> bool:
        return "{limit}" in self.headline + self.sentences

    def fill(
        self, article: Article, constraints: DraftConstraints, language: Language, share: float = 1
    ) -> str:
        """Return the prompt. A `share` below 1 reads less, for a model with a short context."""
        limit = constraints.exact_length or constraints.limit
        if constraints.rule == Rule.WIDTH and language == Language.ENGLISH:
            limit *= 2
        size = int(share * max(self.source_characters, _SOURCE_PER_CHARACTER * limit))
        if constraints.form == Form.SENTENCES and article.body.strip():
            article = Article("", article.body)  # Or a small model gives the headline a full stop.
        lines = (line.strip() for line in article.text.splitlines())
        source = "\n".join(filter(None, lines))
        if len(source) > size:
            source = source[:size]
            if language == Language.ENGLISH:
                source = source.rsplit(" ", 1)[0]
        template = self.headline if constraints.form == Form.HEADLINE else self.sentences
        return template.format(article=source, limit=int(limit))


INSTRUCTIONS = {
    Language.ENGLISH: Prompt(
        "{article}\n\nWrite a headline of at most {limit} characters for this news article.",
        "{article}\n\nSummarize this news article in at most {limit} characters.",
        source_characters=700,
    ),
    Language.JAPANESE: Prompt(
        "{article}\n\nこの記事の見出しを{limit}文字以内で書いてください。見出しだけを答えてください。",
        "{article}\n\nこの記事を{limit}文字以内の文に要約してください。要約だけを答えてください。",
        source_characters=500,
    ),
}
