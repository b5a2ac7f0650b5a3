"""What the linker, the parsers and the pipeline need from a graph, wherever it is stored."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from askgraph.graphs.details import Details, Source
from askgraph.graphs.edges import EdgeIndex, Ids
from askgraph.query.dialects import DBO, FREEBASE, WDT, Dialect, in_form, local_name, schema_name
from askgraph.query.model import Query, Step, Term


class NameKind(IntEnum):
    LABEL = 0
    SHORTENED = 1
    """The label without its "(film)" or ", Texas"."""
    ALIAS = 2
    DEMONYM = 3
    INITIALS = 4


class Match(NamedTuple):
    """An entity that goes by `name`. Popularity only orders namesakes, and may be unknown."""

    term: Term
    name: str
    kind: NameKind
    popularity: float | None


class Caption(NamedTuple):
    label: str
    description: str = ""


class Relation(NamedTuple):
    label: str
    aliases: tuple[str, ...] = ()
    description: str = ""

    @classmethod
    def named(
        cls, predicate: str, labels: Sequence[str], aliases: Iterable[str], description: str
    ) -> "Relation":
        if predicate.startswith(FREEBASE) and "." in local_name(predicate):
            return cls._dotted(local_name(predicate))
        # Some of the "English" labels in DBpedia's ontology are not.
        if not labels or predicate.startswith(DBO):
            labels = list(dict.fromkeys((schema_name(predicate), *labels)))
        return cls(labels[0].replace("_", " "), (*labels[1:], *aliases), description)

    @classmethod
    def _dotted(cls, name: str) -> "Relation":
        """Freebase's domain.type.property, or two of them joined by two dots.

        >>> Relation._dotted("people.person.places lived..people.place lived.location")[:2]
        ('places lived location', ('places lived', 'location'))
        """
        halves = [half.split(".") for half in name.split("..")]
        ends = list(dict.fromkeys(half[-1].removesuffix(" s") for half in halves))
        types = dict.fromkeys(part for half in halves for part in half[-2:])
        return cls(" ".join(ends), tuple(ends) if ends[1:] else (), ", ".join(types))


@dataclass(frozen=True)
class Table:
    """A query's results. A yes/no query gives one row that holds an xsd:boolean."""

    columns: tuple[str, ...]
    rows: tuple[tuple[Term | None, ...], ...]
    complete: bool = True

    def named_rows(self) -> Iterator[dict[str, Term]]:
        """Each row's bound cells, by variable."""
        for row in self.rows:
            cells = zip(self.columns, row, strict=True)
            yield {column: cell for column, cell in cells if cell is not None}


class View(ABC):
    """One question's window on a graph. Each call is at most one round trip to an endpoint."""

    graph: "Graph"
    edges: EdgeIndex
    """The edges known so far. `fetch` may replace it; node and step ids stay valid."""
    is_sampled = False
    """Whether `edges` is only a sample, so that a set may grow with each `fetch`."""
    has_store = True
    """False for a part of a graph, which answers from `edges` and cannot run typed SPARQL."""
    gaps: Sequence[str] = ()
    """Failures that the question went on without. With any, finding nothing proves nothing."""
    age: float | None = None
    """Seconds since the endpoint's last reply was cached, if it came from the cache."""

    @abstractmethod
    def look_up(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        """The entities named by each text, ignoring case, accents and punctuation."""

    @abstractmethod
    def search(self, texts: Sequence[str]) -> Mapping[str, Sequence[Match]]:
        """The entities whose names resemble each text: a surname, a part, a misspelling."""

    @abstractmethod
    def node(self, term: Term) -> int | None:
        """The term's id in `edges`, or None if the graph is known not to hold it."""

    @abstractmethod
    def terms(self, nodes: Ids) -> list[Term]:
        """The terms that these ids stand for, in the same order."""

    @abstractmethod
    def fetch(self, node_sets: Sequence[Ids], likely: Iterable[tuple[Term, Step]] = ()) -> None:
        """Bring the edges of these sets of nodes into `edges`; large sets may be sampled.

        The first of the `likely` steps are tried one by one, as a sample of a hub may miss them.
        """

    @abstractmethod
    def captions(self, terms: Iterable[Term]) -> Mapping[Term, Caption]:
        """A label, and a description where there is one, for every term."""

    def degrees(self, terms: Sequence[Term]) -> Mapping[Term, int]:
        """How many edges each named entity has, where that is known without a round trip."""
        return {}

    @abstractmethod
    def run(self, sparql: str, max_rows: int) -> Table:
        """Run a query that the printer wrote. More than `max_rows` rows make it incomplete."""

    def answer(self, query: Query, sparql: str, max_rows: int) -> Table:
        """`run`, for the SPARQL of this query. An endpoint brings captions and details along."""
        return self.run(sparql, max_rows)

    @abstractmethod
    def details(self, entities: Sequence[Term], sources: Sequence[Source]) -> Details:
        """The places and pictures of the entities, and the precisions and units of the sources."""


class Graph(ABC):
    name: str
    title: str
    """What messages call it: "Wikidata", "The sample graph"."""
    dialect: Dialect
    folder: Path
    """Holds what is derived from this graph: trained models and caches."""

    @abstractmethod
    def view(self) -> View:
        """A view for one question and one thread."""

    @property
    @abstractmethod
    def relations(self) -> Mapping[str, Relation]:
        """The relations that the graph uses, by predicate (for Wikidata, the wdt: form)."""

    def relation(self, predicate: str) -> Relation:
        if names := self.dialect.unions.get(predicate):
            return Relation(names[0], names[1:])
        if "|" in predicate:
            labels = (self.relation(part).label for part in predicate.split("|"))
            return Relation(" or ".join(dict.fromkeys(labels)))
        return self.relations.get(in_form(predicate, WDT)) or Relation(schema_name(predicate))
