"""A query as a small typed value: things to start from, then operations on that set.

"What are the capitals of the states that border Oregon?" is

    Query((oregon,), (Follow(borders), IsA(state), Follow(capital)))

A Wikidata statement is a thing like any other, so qualifiers need no operations of their own:

    Query((cash,), (Follow(p_spouse), Has((ps_spouse,), (carter,)), Follow(pq_start_time)))
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal as OneOf
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode

from askgraph.query.dialects import PQ, PS, P, property_form

Term = NamedNode | Literal | BlankNode
Operator = OneOf["<", "<=", "=", ">=", ">"]
Head = OneOf["list", "count", "ask", "year"]


class Step(NamedTuple):
    """One relation in one direction. Alternatives are joined by "|", which no IRI contains."""

    relation: str
    inverse: bool = False

    def flipped(self) -> "Step":
        return Step(self.relation, not self.inverse)


def leads_to_statement(step: Step) -> bool:
    return property_form(step.relation) in ((PS, PQ) if step.inverse else (P,))


@dataclass(frozen=True, slots=True)
class Measure:
    """The values that a step leads to or, with `count`, how many there are."""

    step: Step
    count: bool = False
    of_class: Term | None = None


@dataclass(frozen=True, slots=True)
class Follow:
    """Move to whatever the step leads to."""

    step: Step


@dataclass(frozen=True, slots=True)
class Instances:
    """Move from classes to their instances, those of subclasses included."""


@dataclass(frozen=True, slots=True)
class Has:
    """Keep the things from which the path leads to any of the targets."""

    path: tuple[Step, ...]
    targets: tuple[Term, ...]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class IsA:
    """Keep the instances of a class or of its subclasses."""

    cls: Term
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Among:
    """Keep the listed things or, negated, all the others."""

    things: tuple[Term, ...]
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Compare:
    """Keep the things whose value compares so with a number, a year or another thing's value."""

    step: Step
    operator: Operator
    bound: float | Term
    is_year: bool = False
    unit: str = ""
    """Of the number, as the question has it: "km", "square miles"."""


@dataclass(frozen=True, slots=True)
class During:
    """Keep the statements that held at some time in these years."""

    first_year: int
    last_year: int


@dataclass(frozen=True, slots=True)
class NameMatches:
    """Keep the things whose label contains the text, or starts with it."""

    text: str
    at_start: bool = False


@dataclass(frozen=True, slots=True)
class Top:
    """Keep `limit` things, after skipping `offset`, in order of a measure or of their own value."""

    measure: Measure | None
    descending: bool
    limit: int = 1
    offset: int = 0
    by_date: bool = False
    """Whether the values are dates; otherwise they are numbers."""


Operation = Follow | Instances | Has | IsA | Among | Compare | During | NameMatches | Top


@dataclass(frozen=True, slots=True)
class Query:
    """`start` holds alternatives ("A or B"). `columns` are shown beside each answer of a list."""

    start: tuple[Term, ...]
    operations: tuple[Operation, ...] = ()
    head: Head = "list"
    columns: tuple[Measure, ...] = ()

    def then(self, *operations: Operation) -> "Query":
        return Query(self.start, self.operations + operations, self.head, self.columns)

    @property
    def has_order(self) -> bool:
        """Whether its rows come in an order of their own."""
        last = self.operations[-1] if self.operations else None
        return bool(self.columns) or (isinstance(last, Top) and last.limit > 1)

    def steps(self) -> Iterator[Step]:
        """Every step that the query takes or tests."""
        for operation in self.operations:
            match operation:
                case Follow(step) | Compare(step) | Top(Measure(step)):
                    yield step
                case Has(path):
                    yield from path
        for column in self.columns:
            yield column.step

    def terms(self) -> Iterator[Term]:
        """Every entity and class that the query names."""
        yield from self.start
        for operation in self.operations:
            match operation:
                case Has(_, things) | Among(things):
                    yield from things
                case IsA(cls):
                    yield cls
                case Compare(bound=NamedNode() as other):
                    yield other
                case Top(Measure(of_class=NamedNode() as cls)):
                    yield cls
        for column in self.columns:
            if column.of_class is not None:
                yield column.of_class
