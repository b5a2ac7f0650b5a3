"""Reads SPARQL JSON results, in each engine's variety."""

import re
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode

from askgraph.graphs.base import Table
from askgraph.query.dialects import XSD
from askgraph.query.model import Term

Row = dict[str, Term]

_VIRTUOSO_ASK = ["__ASK_RETVAL"]
_DATES = {XSD + name for name in ("date", "dateTime", "gYear", "gYearMonth")}
_SHORT_YEAR = re.compile(r"^-(\d{1,3})(?!\d)")


def read_table(sparql: str, document: Any, complete: bool) -> Table:
    """Raises KeyError, TypeError or ValueError if the document is not this query's results."""
    if "boolean" in document or document["head"]["vars"] == _VIRTUOSO_ASK:
        holds = document.get("boolean", bool(document.get("results", {}).get("bindings")))
        if not isinstance(holds, bool) or not re.search(r"(?i)\bask\b", sparql):
            raise ValueError(holds)
        return Table(("answer",), ((Literal(holds),),))
    columns, bindings = document["head"]["vars"], document["results"]["bindings"]
    if bindings and not any(sign + name in sparql for name in columns for sign in "?$"):
        raise ValueError(columns)
    cells = ({name: _term(cell) for name, cell in binding.items()} for binding in bindings)
    rows = tuple(tuple(map(row.get, columns)) for row in cells)
    return Table(tuple(columns), rows, complete)


def _term(cell: dict[str, str]) -> Term:
    kind, value = cell["type"], cell["value"]
    if kind == "bnode":
        return BlankNode("b" + value.encode().hex())  # Virtuoso's labels are not valid ones.
    try:
        if kind == "uri":
            return NamedNode(value)
        if language := cell.get("xml:lang"):
            return Literal(value, language=language)
        if datatype := cell.get("datatype"):
            return Literal(_standard_form(value, datatype), datatype=NamedNode(datatype))
    except ValueError:
        pass  # Real graphs hold malformed IRIs and language tags. As text they can still be shown.
    return Literal(str(value))


def _standard_form(value: str, datatype: str) -> str:
    """Virtuoso writes true as 1, and the year -44 as -044."""
    if datatype == XSD + "boolean":
        return {"1": "true", "0": "false"}.get(value, value)
    if datatype in _DATES:
        return _SHORT_YEAR.sub(lambda year: "-" + year[1].zfill(4), value)
    return value
