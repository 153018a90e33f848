"""What drafting, training and the gate ask of a model. It says nothing of words or networks.

Every method takes parallel lists, with one set of constraints for each article. An article may
stand in the list several times, and a backend should then read it only once.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, runtime_checkable

from summarizer.backends.fallback import Fallback
from summarizer.corpus import Article
from summarizer.decoding.constraints import DraftConstraints
from summarizer.decoding.weights import DecodingWeights
from summarizer.models.folder import ModelFiles
from summarizer.text.house_words import HouseWord
from summarizer.text.language import Language

if TYPE_CHECKING:
    from torch import Tensor, nn


class Budget(NamedTuple):
    """The length that a model was told to write."""

    characters: int
    is_limit: bool = False
    """True for "at most this long", false for "exactly this long"."""


class Candidate(NamedTuple):
    text: str
    log_prob: float
    """The log-probability, minus any penalty that the search applied, such as copy control's."""
    tokens: tuple[str, ...] = ()
    budget: Budget | None = None
    without_house_words: str = ""
    """The text in the article's own wording, if the model respelt any of it."""
    is_paraphrase: bool = False
    """True if a fluent model wrote it, whose words need not be the article's."""
    fallback: Fallback | None = None
    """Why the local model wrote it, if a model server was meant to."""

    @property
    def ordinary_text(self) -> str:
        return self.without_house_words or self.text


class Backend(Protocol):
    @property
    def language(self) -> Language: ...

    @property
    def decoding(self) -> DecodingWeights: ...

    def generate(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[Candidate]]:
        """Return candidates for each article, in any order, or none if it cannot be read.

        `n` is how many to look for. A beam of that size may finish more.
        """
        ...


@runtime_checkable
class Remote(Backend, Protocol):
    """A backend whose calls cost time and money, so that a draft gets only one.

    It asks again by itself, and then turns to its local model. If that gives nothing either, it
    returns one empty candidate, whose `fallback` says what went wrong.
    """

    @property
    def local(self) -> Backend | None: ...


class Trainable(Backend, Protocol):
    @property
    def module(self) -> "nn.Module":
        """Return the weights that training changes, and a checkpoint keeps."""
        ...

    @property
    def knows_limits(self) -> bool:
        """Return whether the model can be told "at most", as well as an exact length."""
        ...

    @property
    def house_words(self) -> Sequence[HouseWord]: ...

    def word_parameters(self) -> "list[nn.Parameter]":
        """Return the weights that belong to single words, which may need to learn faster."""
        ...

    def begin(self, stage: str) -> None:
        """Switch dropout and any other aids to what a stage of training needs."""
        ...

    def length(self, text: str) -> int:
        """Measure a text in the unit of `DraftConstraints.exact_length`."""
        ...

    def sample(
        self, articles: Sequence[Article], constraints: Sequence[DraftConstraints], n: int
    ) -> list[list[str]]:
        """Draw `n` texts for each article. Nothing stops them from running over the limit."""
        ...

    def score(
        self,
        articles: Sequence[Article],
        constraints: Sequence[DraftConstraints],
        texts: Sequence[Sequence[str]],
    ) -> "Tensor":
        """Return log-probabilities (articles, texts), with gradients. Each has as many texts."""
        ...

    def missed(
        self,
        articles: Sequence[Article],
        constraints: Sequence[DraftConstraints],
        texts: Sequence[str],
        house_words: Sequence[HouseWord],
    ) -> list[float]:
        """Return each text's top-1 token error rate under teacher forcing.

        Models to be compared must all be given the house words of all of them.
        """
        ...

    def save(self, folder: Path, record: dict[str, Any]) -> ModelFiles:
        """Write a model folder, with `record` in its manifest."""
        ...
