"""What it takes to show a value truthfully: a date's precision, a unit, a place, a picture."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from askgraph.query.dialects import (
    DBO,
    DBPEDIA,
    PQ,
    PS,
    WDT,
    WIKIBASE,
    WIKIDATA,
    Dialect,
    P,
    in_form,
    property_form,
)
from askgraph.query.model import Follow, Query, Step, Term
from askgraph.query.sparql import Speller, to_subquery

_GEO = "http://www.w3.org/2003/01/geo/wgs84_pos#"
LATITUDE, LONGITUDE, POINT = _GEO + "lat", _GEO + "long", WDT + "P625"
PICTURES = (WDT + "P18", DBO + "thumbnail")
PRECISION, UNIT = WIKIBASE + "timePrecision", WIKIBASE + "quantityUnit"
_MOST_HOLDERS = 1000


class Source(NamedTuple):
    """A column of a query's results holds what `step` leads to from the answers of `holders`."""

    column: int
    holders: Query
    step: Step


class Annotation(NamedTuple):
    """The precision or the unit of the value that `holder` has in a column of the results."""

    column: int
    holder: Term
    value: Term
    precision: int | None
    unit: Term | None


@dataclass
class Details:
    facts: dict[Term, dict[str, Term]] = field(default_factory=dict)
    """For each entity, its value of those `shown_predicates` that it has."""
    annotations: list[Annotation] = field(default_factory=list)

    def annotate(self, row: Mapping[str, Term]) -> None:
        """Add a row of `annotations_query`."""
        precision = row["precision"].value if "precision" in row else ""
        self.annotations.append(
            Annotation(
                int(row["column"].value),
                row["holder"],
                row["stated"],
                int(precision) if precision.isdigit() else None,
                row.get("unit"),
            )
        )


def shown_predicates(dialect: Dialect) -> tuple[str, ...]:
    """The facts that are shown beside an entity."""
    if dialect is WIKIDATA:
        return POINT, PICTURES[0]
    return (LATITUDE, LONGITUDE, PICTURES[1]) if dialect is DBPEDIA else (LATITUDE, LONGITUDE)


def value_sources(query: Query) -> Iterator[Source]:
    """Those of the columns that may hold literals."""
    if query.head != "list":
        return
    hops = [(at, op.step) for at, op in enumerate(query.operations) if isinstance(op, Follow)]
    if hops and not hops[-1][1].inverse:
        at, step = hops[-1]
        yield Source(0, Query(query.start, query.operations[:at]), step)
    for column, measure in enumerate(query.columns, 1):
        if not measure.count and not measure.step.inverse:
            yield Source(column, replace(query, columns=()), measure.step)


def annotations_query(sources: Iterable[Source], spell: Speller, about_unit: str = "") -> str:
    """A SELECT, without prefixes, for Wikidata's value nodes. Empty if no source can have any.

    `about_unit` holds further patterns about ?unit.
    """
    iri, branches = spell.iri, []
    for column, holders, step in sources:
        if (form := property_form(step.relation)) not in (WDT, PS, PQ):
            continue
        full_value = iri(in_form(step.relation, (PQ if form == PQ else PS) + "value/"))
        edges = f"?holder {full_value} ?node ."
        if form == WDT:
            edges = (
                f"?holder {iri(in_form(step.relation, P))} ?claim . ?claim {full_value} ?node ."
                f" FILTER EXISTS {{ ?claim a {iri(WIKIBASE + 'BestRank')} }}"
            )
        start = (
            f"{{ SELECT (?answer AS ?holder) ({column} AS ?column) WHERE {{"
            f" {{ {to_subquery(holders, spell)} }} }} LIMIT {_MOST_HOLDERS} }} {edges}"
        )
        time, amount = (iri(WIKIBASE + name) for name in ("timeValue", "quantityAmount"))
        branches += [
            f"{{ {start} ?node {time} ?stated ; {iri(PRECISION)} ?precision }}",
            f"{{ {start} ?node {amount} ?stated ; {iri(UNIT)} ?unit . {about_unit} }}",
        ]
    body = " UNION ".join(branches)
    return body and f"SELECT * WHERE {{ {body} }} LIMIT {2 * _MOST_HOLDERS}"
