"""A view whose answers come from its edge index, since no store holds just its edges."""

from abc import ABC
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

import numpy as np
from pyoxigraph import Literal

from askgraph.errors import AskgraphError
from askgraph.graphs.base import Table, View
from askgraph.graphs.details import Details, Source
from askgraph.graphs.edges import Ids, Kind
from askgraph.graphs.walk import Walker
from askgraph.query.model import Follow, Measure, Query, Step, Term

_Row = tuple[Term | None, ...]


class WalkedView(View, ABC):
    has_store = False

    def fetch(self, node_sets: Sequence[Ids], likely: Iterable[tuple[Term, Step]] = ()) -> None:
        """Every edge is in the index already."""

    def details(self, entities: Sequence[Term], sources: Sequence[Source]) -> Details:
        return Details()

    def run(self, sparql: str, max_rows: int) -> Table:
        raise AskgraphError("Typed SPARQL cannot be run on a part of a graph.")

    def answer(self, query: Query, sparql: str, max_rows: int) -> Table:
        rows = tuple(islice(self._rows(query, max_rows + 1), max_rows + 1))
        columns = ("answer", *(f"value{n}" for n in range(1, len(query.columns) + 1)))
        return Table(columns, rows[:max_rows], complete=len(rows) <= max_rows)

    def _rows(self, query: Query, most: int) -> Iterator[_Row]:
        match query.operations:
            case (Follow(step),) if step.relation.startswith(self.graph.dialect.descriptions):
                captions = self.captions(query.start).values()
                return ((Literal(about),) for _, about in captions if about)
        walker = Walker(self)
        things = walker.in_order(query)
        if query.head in ("ask", "count"):
            return iter([(Literal(bool(len(things)) if query.head == "ask" else len(things)),)])
        if query.head == "year":
            years = self.edges.values[things[self.edges.kinds[things] == Kind.DATE]]
            return ((Literal(year),) for year in dict.fromkeys(map(int, np.floor(years))))
        return (
            (term, *cells)
            for at, term in enumerate(self.terms(things[:most]))
            for cells in product(*(self._cells(walker, things[at:][:1], c) for c in query.columns))
        )

    def _cells(self, walker: Walker, thing: Ids, column: Measure) -> Sequence[Term | None]:
        values = walker.apply(thing, Follow(column.step))
        if column.of_class is not None:
            values = np.unique(walker.members(values, column.of_class))
        return [Literal(len(values))] if column.count else self.terms(values) or [None]
