"""Decides whether the cells of one relation are numbers or dates, and how they are written."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import datetime
from functools import partial

from pyoxigraph import Literal, NamedNode

from askgraph.query.dialects import XSD
from askgraph.tables import Row

Notation = Callable[[str], Literal | None]

_PLACEHOLDERS = {"n/a", "na", "#n/a", "null", "none", "unknown", "-", "–", "—", "?"}
_YEAR = re.compile(r"[12]\d{3}", re.ASCII)
# Heights and prices also have four digits, so years alone need the relation's name as evidence.
_ABOUT_TIME = re.compile(
    r"\b(year|date|when|born|birth|died|death|found(ed|ing)|established|inception|release|publi"
    r"|built|opened|closed|start|end(ed)?\b|since|until|joined|hired|created|launched|formed)"
)
_ISO_DATES = ("%Y-%m-%d", "%Y-%m-%dT%H:%M:%S%z", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S")
_CLEAR_DATES = (
    *_ISO_DATES,
    *("%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"),
)


def typed_values(
    relation: str, cells: Mapping[str, Row], may_be_european: bool
) -> Mapping[str, Literal | None] | None:
    """A literal for each cell, or None for an "n/a"; None for all unless one notation fits all.

    `cells` gives a row in which each text occurs. In a file split by semicolons, which is how
    European spreadsheets save, "1.234" may be a thousand.
    """
    texts = [text for text in cells if text.lower() not in _PLACEHOLDERS]
    is_bare_years = all(map(_YEAR.fullmatch, texts))
    readings = []
    if not is_bare_years or _ABOUT_TIME.search(relation):
        readings = _readings(texts, partial(_date, "%d/%m/%Y"), partial(_date, "%m/%d/%Y"))
    if not readings:
        readings = _readings(texts, partial(_number, ".", ","), partial(_number, ",", "."))
        readings = readings if may_be_european else readings[:1]
    if not texts or not readings:
        return None
    for text in texts:
        one, other = readings[0][text], readings[-1][text]
        if one != other:
            raise cells[text].error(
                f"{text} could be {one.value} or {other.value}. Write dates as 2024-12-31, and "
                "numbers without thousands separators or with other than three decimals."
            )
    return {text: readings[0].get(text) for text in cells}


def _readings(texts: list[str], *notations: Notation) -> list[dict[str, Literal]]:
    """The values under each notation that fits every text."""
    readings = []
    for notation in notations:
        values = {}
        for text in texts:
            if (value := notation(text)) is None:
                break
            values[text] = value
        else:
            readings.append(values)
    return readings


def _literal(text: str, datatype: str) -> Literal:
    return Literal(text, datatype=NamedNode(XSD + datatype))


def _date(slashed_format: str, text: str) -> Literal | None:
    if _YEAR.fullmatch(text):
        return _literal(text, "gYear")
    for date_format in (*_CLEAR_DATES, slashed_format, slashed_format.replace("/", "-")):
        with suppress(ValueError):
            moment = datetime.strptime(text, date_format)
            if moment.time() == datetime.min.time():
                return _literal(moment.date().isoformat(), "date")
            return _literal(moment.isoformat(), "dateTime")
    return None


def _number(point: str, thousands: str, text: str) -> Literal | None:
    # A leading zero marks a code, such as a postcode, and a number would lose it.
    match = re.fullmatch(
        rf"([+\-−]?)(0|[1-9]\d*|[1-9]\d?\d?(?:[{thousands} \xa0\u202f'’]\d{{3}})+)"
        rf"(?:[{point}](\d+))?([eE][+-]?\d{{1,3}})?",
        text,
        re.ASCII,
    )
    if match is None:
        return None
    sign, whole, fraction, exponent = match.groups("")
    number = ("-" if sign in ("-", "−") else "") + re.sub(r"\D", "", whole)
    if fraction:
        number += f".{fraction}"
    datatype = "double" if exponent else "decimal" if fraction else "integer"
    return _literal(number + exponent, datatype)
