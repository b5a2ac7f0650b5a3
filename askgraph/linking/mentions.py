"""A question with its spans, and the entities that each span may name."""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from askgraph.graphs.base import NameKind
from askgraph.query.model import Term

Range = tuple[int, int]


def bits(start: int, end: int) -> int:
    """A mask with one bit for each token of the range."""
    return (1 << end) - (1 << start)


class Method(IntEnum):
    """How a span led to an entity."""

    GIVEN = 0
    """A pasted id or IRI, a name in [brackets], or the user's own choice."""
    EXACT = 1
    INFLECTED = 2
    """A plural, a possessive without its apostrophe, or an adjective of place."""
    IMPLIED = 3
    """By a word such as "daughter", which also has a meaning of its own."""
    SEARCHED = 4
    LEARNED = 5
    """By a word that stood for the entity in training questions: "sights", "president"."""


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    """Offset in the question, in characters."""
    word: str
    """Lower case without accents; empty for punctuation."""
    in_name: float
    """The span model's probability that the token is part of a name."""
    begins_name: float

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """Tokens `start` to `end` (exclusive) may name `term`."""

    start: int
    end: int
    term: Term
    node: int
    name: str
    kind: NameKind
    method: Method
    similarity: float
    """Of the span's spelling to `name`, from 0 to 1."""
    place: int | None
    """Among the span's candidates by popularity, from 0."""
    score: float
    mask: int = field(init=False)
    """One bit for each token of the span. Stored, since the search reads it constantly."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "mask", bits(self.start, self.end))


@dataclass(frozen=True)
class LinkedQuestion:
    text: str
    tokens: tuple[Token, ...]
    links: tuple[Link, ...]
    """Best first. Spans may overlap: a reading chooses among them."""
    names: tuple[tuple[int, int], ...]
    """The token ranges that look like names, whether or not the graph knows them."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(token.word for token in self.tokens)

    def offsets(self, start: int, end: int) -> tuple[int, int]:
        return self.tokens[start].start, self.tokens[end - 1].end

    def span_text(self, start: int, end: int) -> str:
        return self.text[slice(*self.offsets(start, end))]
