"""The parts from which the queries that explore an endpoint are put together."""

from collections.abc import Iterable

from pyoxigraph import Literal

from askgraph.graphs.base import Caption
from askgraph.graphs.remote.endpoint import Endpoint
from askgraph.graphs.remote.results import Row
from askgraph.query.dialects import Dialect
from askgraph.query.model import Term
from askgraph.query.sparql import Speller

_LONGEST_DESCRIPTION = 300


def union(patterns: Iterable[str]) -> str:
    return "\nUNION ".join(f"{{ {pattern} }}" for pattern in patterns)


def limited(pattern: str, limit: int, selection: str = "*") -> str:
    """A subquery, so that the limit bounds the work and not only the output."""
    return f"{{ SELECT {selection} WHERE {{ {pattern} }} LIMIT {limit} }}"


class Writer(Speller):
    """Writes one query for one endpoint."""

    def __init__(self, dialect: Dialect, endpoint: Endpoint) -> None:
        super().__init__(dialect)
        self.endpoint = endpoint
        self._labels: list[str] = []
        self._descriptions: list[str] = []

    def values(self, variable: str, terms: Iterable[Term]) -> str:
        return f"VALUES {variable} {{ {' '.join(map(self.term, terms))} }}"

    def captions(self, subject: str) -> str:
        """Patterns for a label and a description, which `caption` reads from a row."""
        languages, used = self.endpoint.languages, self.endpoint.used
        patterns = []
        self._labels, self._descriptions = [], []
        for names, stem, predicates, tags in (
            (self._labels, "label", used(*self.dialect.labels), languages),
            (self._descriptions, "about", used(*self.dialect.descriptions), languages),
        ):
            for predicate in predicates:
                # One test an OPTIONAL: QLever times out on alternatives. Descriptions have no mul.
                for tag in (tag for tag in tags if (stem, tag) != ("about", "mul")):
                    names.append(name := f"{stem}_{len(names)}")
                    patterns.append(
                        f"OPTIONAL {{ {subject} {self.iri(predicate)} ?{name} "
                        f"FILTER(LANG(?{name}) = {Literal(tag)}) }}"
                    )
        return "\n".join(patterns)

    def caption(self, row: Row) -> Caption | None:
        label, about = (
            next((row[name].value for name in names if name in row), "")
            for names in (self._labels, self._descriptions)
        )
        return Caption(label, about[:_LONGEST_DESCRIPTION]) if label else None
