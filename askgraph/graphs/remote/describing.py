"""Brings captions and details: in the same request as the answers, or in one of their own."""

from collections.abc import Sequence

from pyoxigraph import Literal

from askgraph.graphs.base import Caption, Table
from askgraph.graphs.details import (
    PRECISION,
    UNIT,
    Details,
    Source,
    annotations_query,
    shown_predicates,
)
from askgraph.graphs.embedded import unlabelled
from askgraph.graphs.remote.writing import Writer, limited, union
from askgraph.query.lexing import lex_query
from askgraph.query.model import Query, Term
from askgraph.query.sparql import to_subquery

_EMPTY = Literal("")


def with_limit(sparql: str, rows: int) -> str:
    """A SELECT that has no LIMIT of its own gets one."""
    depth, outermost = 0, []
    for lexeme in lex_query(sparql).body:
        depth += (lexeme.keyword == "{") - (lexeme.keyword == "}")
        if depth == 0:
            outermost.append(lexeme.keyword)
    is_open = "SELECT" in outermost and not {"LIMIT", "VALUES"} & set(outermost)
    return f"{sparql}\nLIMIT {rows}" if is_open else sparql


class Description:
    """Add entities or a query's answers, and sources of values; send `sparql()`; then `read`."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self._shown = writer.endpoint.used(*shown_predicates(writer.dialect))
        self.branches: list[str] = []

    def add_answers(self, query: Query, rows: int) -> None:
        answers = f"{{ {to_subquery(query, self.writer)} }}"
        self._add_things(limited(answers, rows, "?answer"))
        if self.writer.endpoint.is_virtuoso:  # It rounds a double to six digits, but not its text.
            self.branches[-1] += ' BIND(IF(isNumeric(?answer), STR(?answer), "") AS ?digits)'

    def add_entities(self, entities: Sequence[Term]) -> None:
        if entities:
            self._add_things(self.writer.values("?answer", entities))

    def _add_things(self, pattern: str) -> None:
        facts = (
            f"OPTIONAL {{ ?answer {self.writer.iri(predicate)} ?fact_{number} }}"
            for number, predicate in enumerate(self._shown)
        )
        self.branches.append(f"{pattern}\n{self.writer.captions('?answer')}\n{' '.join(facts)}")

    def add_sources(self, sources: Sequence[Source]) -> None:
        if self.writer.endpoint.used(PRECISION, UNIT) and (
            select := annotations_query(sources, self.writer, self.writer.captions("?unit"))
        ):
            self.branches.append(select)

    def sparql(self) -> str:
        return self.writer.with_prefixes(f"SELECT * WHERE {{\n{union(self.branches)}\n}}")

    def read(self, table: Table, captions: dict[Term, Caption], details: Details) -> list[Term]:
        """Fill in the captions and details, and return the answers or entities."""
        things: dict[Term, None] = {}
        for row in table.named_rows():
            if isinstance(value := row.get("answer"), Literal) and row.get("digits", _EMPTY).value:
                row["answer"] = Literal(row["digits"].value, datatype=value.datatype)
            if "holder" in row:
                details.annotate(row)
            elif "answer" in row:
                things[row["answer"]] = None
                facts = details.facts.setdefault(row["answer"], {})
                for number, predicate in enumerate(self._shown):
                    if f"fact_{number}" in row:
                        facts.setdefault(predicate, row[f"fact_{number}"])
            if (thing := row.get("answer", row.get("unit"))) is not None:
                captions.setdefault(thing, self.writer.caption(row) or unlabelled(thing))
        return list(things)
