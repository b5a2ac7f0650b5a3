"""One question of a file, with what is known of its answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from askgraph.graphs.subgraph import Subgraph

DETAILS = ("verdict", "author", "created", "marks", "rejected")
"""The further fields of an exported correction."""


class Topic(NamedTuple):
    """An entity that a benchmark says the question is about."""

    name: str
    iri: str = ""


class Posed(NamedTuple):
    """All that the answerer is told of an example."""

    question: str
    topics: tuple[Topic, ...] = ()
    subgraph: Subgraph | None = None


@dataclass(frozen=True)
class Example:
    question: str
    sparql: str | None = None
    answers: frozenset[str] | None = None
    """IRIs, lexical forms, or true or false. None if not given; empty if there is no answer."""
    id: str = ""
    kind: str = ""
    by_name: bool = False
    """Whether the answers may be entities' labels, as in all files but QALD JSON."""
    place: str = field(default="", compare=False)
    """Where it is in its file, for messages: "line 3"."""
    details: Mapping[str, str] = field(default_factory=dict, compare=False)
    topics: tuple[Topic, ...] = ()
    subgraph: Subgraph | None = field(default=None, compare=False)

    @property
    def posed(self) -> Posed:
        return Posed(self.question, self.topics, self.subgraph)
