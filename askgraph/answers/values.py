"""Turns a query's results into values that can be shown, alike for every kind of graph."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from urllib.parse import urlsplit

from pyoxigraph import BlankNode, Literal, NamedNode

from askgraph.graphs.base import Table, View
from askgraph.graphs.details import LATITUDE, LONGITUDE, PICTURES, POINT, Annotation, value_sources
from askgraph.graphs.edges import Kind, kind_and_value
from askgraph.literals import YEAR, date_text, on_earth, quantity_text, read_point
from askgraph.parsers.base import Reading
from askgraph.query.dialects import DBO, DBPEDIA, DBR, PLAIN, WD, WIKIDATA, local_name, schema_name
from askgraph.query.model import Follow, Step, Term
from askgraph.result import Value

UNKNOWN = "unknown value"
_UNITLESS = NamedNode(WD + "Q199")
_DBPEDIA_UNITS = "http://dbpedia.org/datatype/"
# DBpedia's ontology names the unit in a property's label, and spells the metre as a Greek mu.
_UNIT_IN_LABEL = re.compile(r"\((μ|m|m2|m3|g|kg|s|K|kmh|\$|/sqkm)\)")
_UNIT_SPELLINGS = {"μ": "m", "m2": "m²", "m3": "m³", "kmh": "km/h", "/sqkm": "per km²"}
_COMMONS_FILE = re.compile(r"https?://commons\.wikimedia\.org/wiki/Special:FilePath/([^?#/]+)")


def present(view: View, reading: Reading, table: Table) -> tuple[tuple[Value | None, ...], ...]:
    presenter = _Presenter(view, reading, table)
    return tuple(
        tuple(
            None if term is None else presenter.value(term, column, row[0] if column else None)
            for column, term in enumerate(row)
        )
        for row in table.rows
    )


def best_first(view: View, reading: Reading, table: Table, rarest_first: Collection[Step]) -> Table:
    """The best-connected entities first, unless the query sets an order of its own.

    After one of the steps in `rarest_first`, it is the other way round.
    """
    if len(table.rows) < 2 or len(table.columns) > 1:
        return table
    query = None if reading.is_typed else reading.query
    if query.has_order if query else "ORDER" in reading.sparql.upper():
        return table
    degrees = view.degrees([row[0] for row in table.rows if isinstance(row[0], NamedNode)])
    hops = [op.step for op in query.operations if isinstance(op, Follow)] if query else []
    sign = 1 if hops and hops[-1] in rarest_first else -1
    rows = sorted(table.rows, key=lambda row: sign * degrees.get(row[0], 0) if row[0] else 0)
    return Table(table.columns, tuple(rows), table.complete)


def is_unknown(term: Term) -> bool:
    """Wikidata says that a value exists but is unknown, with a blank node or an IRI for one."""
    return isinstance(term, BlankNode) or "/.well-known/genid/" in term.value


def page_of(iri: str) -> str:
    """The web page for an entity, or nothing if its IRI is not a web address.

    >>> page_of(WD + "Q42")
    'https://www.wikidata.org/wiki/Q42'
    """
    if iri.startswith(WD + "Q"):
        return "https://www.wikidata.org/wiki/" + iri.removeprefix(WD)
    if iri.startswith(DBR):
        return "https://dbpedia.org/page/" + iri.removeprefix(DBR)
    if not iri.startswith(("http://", "https://")):
        return ""
    try:
        host = urlsplit(iri).hostname or ""
    except ValueError:
        return ""
    return "" if re.search(r"(^|\.)(example(\.com|\.org)?|invalid)$", host) else iri


class _Presenter:
    def __init__(self, view: View, reading: Reading, table: Table) -> None:
        self.graph, self.dialect = view.graph, view.graph.dialect
        self.is_years = reading.query is not None and reading.query.head == "year"
        terms = dict.fromkeys(term for row in table.rows for term in row if term is not None)
        entities = [term for term in terms if isinstance(term, NamedNode) and not is_unknown(term)]
        sources = value_sources(reading.query) if reading.query else ()
        self.sources = {s.column: s for s in sources if _has_amounts(table, s.column)}
        details = view.details(entities, list(self.sources.values()))
        self.facts = details.facts
        # A list shows each value once, whoever has it; a further column is its row's own.
        self.annotations: dict[object, list[Annotation]] = defaultdict(list)
        for note in details.annotations:
            holder = note.holder if note.column else None
            self.annotations[note.column, holder, kind_and_value(note.value)].append(note)
        units = {note.unit for note in details.annotations if note.unit} - {_UNITLESS}
        blanks = [term for term in terms if isinstance(term, BlankNode)]
        self.captions = view.captions([*entities, *blanks, *sorted(units, key=str)])

    def value(self, term: Term, column: int, holder: Term | None) -> Value:
        if isinstance(term, Literal):
            return self._literal(term, column, holder)
        if is_unknown(term):
            label = self.captions[term].label if term in self.captions else term.value
            if label == term.value:
                label = UNKNOWN if self.dialect is WIKIDATA else "unnamed thing"
            return Value(term.value, label)
        label, description = self.captions[term]
        # What has a description is an entity, even if its label only repeats its IRI.
        is_address = not description and not term.value.startswith((WD, "http://dbpedia.org/"))
        if is_address and self.dialect is not PLAIN and label == local_name(term.value):
            label = label if _COMMONS_FILE.match(term.value) else term.value
        facts = self.facts.get(term, {})
        return Value(
            term.value,
            label,
            description,
            is_entity=True,
            page=page_of(term.value),
            picture=_thumbnail([term, *(facts[name] for name in PICTURES if name in facts)]),
            coordinates=_place(facts),
        )

    def _literal(self, term: Literal, column: int, holder: Term | None) -> Value:
        kind, position = kind_and_value(term)
        notes = self.annotations.get((column, holder, (kind, position)), [])
        if kind == Kind.DATE:
            return Value(term.value, self._date(term.value, notes), year=position)
        if kind == Kind.NUMBER and self.dialect is not PLAIN and not self.is_years:
            return Value(term.value, quantity_text(term.value, self._unit(term, column, notes)))
        if point := read_point(term.value):
            return Value(term.value, point[0], coordinates=point[1])
        return Value(term.value, term.value)

    def _date(self, lexical: str, notes: Sequence[Annotation]) -> str:
        precision = min((n.precision for n in notes if n.precision is not None), default=None)
        if precision is None and self.dialect is WIKIDATA and "-01-01T" in lexical:
            precision = YEAR  # It may be padding, and the year is true either way.
        return date_text(lexical, precision, has_year_zero=self.dialect is not DBPEDIA)

    def _unit(self, term: Literal, column: int, notes: Sequence[Annotation]) -> str:
        if term.datatype.value.startswith(_DBPEDIA_UNITS):
            return schema_name(term.datatype.value)
        source = self.sources.get(column)
        if source and source.step.relation.startswith(DBO):
            unit = _UNIT_IN_LABEL.search(
                " ".join(self.graph.relation(source.step.relation).aliases)
            )
            return _UNIT_SPELLINGS.get(unit[1], unit[1]) if unit else ""
        units = {note.unit for note in notes if note.unit in self.captions}
        return " or ".join(sorted(self.captions[unit].label for unit in units if unit))


def _has_amounts(table: Table, column: int) -> bool:
    cells = (row[column] for row in table.rows)
    return any(c is not None and kind_and_value(c)[0] in (Kind.DATE, Kind.NUMBER) for c in cells)


def _thumbnail(files: Sequence[Term]) -> str:
    """Only from Commons: a graph must not be able to point the browser at any host it likes."""
    for file in files:
        if match := _COMMONS_FILE.match(file.value):
            return f"https://commons.wikimedia.org/wiki/Special:FilePath/{match[1]}?width=330"
    return ""


def _place(facts: Mapping[str, Term]) -> tuple[float, float] | None:
    if POINT in facts and (point := read_point(facts[POINT].value)):
        return point[1]
    if LATITUDE in facts and LONGITUDE in facts:
        return on_earth(facts[LATITUDE].value, facts[LONGITUDE].value)
    return None
