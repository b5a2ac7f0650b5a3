"""The one interface through which every parser proposes readings."""

from dataclasses import dataclass
from typing import Literal, Protocol

from askgraph.graphs.base import View
from askgraph.linking.mentions import Link, LinkedQuestion
from askgraph.query.model import Query

How = Literal["same question", "same wording", "paraphrase", "phrase", "name"]


@dataclass(frozen=True)
class Taught:
    """The correction that a reading owes itself to."""

    correction: int
    question: str
    """The question that was corrected."""
    wording: str
    """That question with its slots shown."""
    author: str
    how: How
    overrules: tuple[int, ...] = ()
    """Older corrections that would have read the question otherwise."""

    def __str__(self) -> str:
        what = {"phrase": "A phrase from", "name": "A name from"}.get(self.how, "Template")
        text = f"{what} {'correction ' * (what != 'Template')}{self.correction}, “{self.wording}”"
        text += f", taught by {self.author}." if self.author else "."
        older = ", ".join(map(str, self.overrules))
        return f"{text} It overrules correction {older}." if older else text


@dataclass(frozen=True)
class Reading:
    """One interpretation of a question."""

    sparql: str
    text: str
    """What the query asks, in plain English."""
    confidence: float
    parser: str
    links: tuple[Link, ...] = ()
    """The spans and entities that the query uses."""
    query: Query | None = None
    """None for SPARQL that does not fit that value."""
    unexplained: tuple[str, ...] = ()
    """Words that constrain the question and that the query does not account for."""
    taught: Taught | None = None
    is_heavy: bool = False
    """The query passes through so many things that it must be run with a time limit."""

    @property
    def is_typed(self) -> bool:
        """Whether a person wrote the SPARQL, so that it must be run with limits."""
        return self.query is None or self.parser == "templates"


@dataclass(frozen=True)
class Proposal:
    readings: tuple[Reading, ...]
    """Best first."""
    refusal: str = ""
    """Why the question has no answer, when that is likelier than any of the readings."""


class Parser(Protocol):
    def propose(self, question: LinkedQuestion, view: View) -> Proposal: ...
