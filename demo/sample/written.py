"""Turns the rows of the fact files into entities and statements."""

import re
from decimal import Decimal

from .cities import Cities
from .model import Catalogue, Entity, FactError, Qualifiers, Time, Value
from .tables import Row
from .vocabulary import END, FIELDS, START, WHEN, Field


def declare(catalogue: Catalogue, rows: list[Row]) -> None:
    """Create the entities first, so that a fact may name one from a later line or file."""
    for row in rows:
        if row.amends:
            continue
        if catalogue.matches(row.name, [row.kind]):
            raise FactError(f"{row.where}: {row.name!r} is declared twice")
        entity = Entity(row.kind, row.name)
        if match := re.fullmatch(r"(.+) \((.+)\)", row.name):
            entity.label, entity.hint = match.groups()
        catalogue.add(entity, row.name, *row.cells.get("key", []))


class Facts:
    def __init__(self, catalogue: Catalogue, cities: Cities) -> None:
        self._catalogue = catalogue
        self._cities = cities

    def add(self, rows: list[Row]) -> None:
        """Add the rows' statements, and report every bad row at once."""
        problems = []
        for row in rows:
            for column, texts in {"alias": row.aliases, **row.cells}.items():
                try:
                    self._add_cell(self._find(row.name, (row.kind,)), column, texts)
                except FactError as error:
                    problems.append(f"{row.where}: {error}")
        if problems:
            raise FactError("\n".join(dict.fromkeys(problems)))

    def _add_cell(self, entity: Entity, column: str, texts: list[str]) -> None:
        if column == "alias":
            entity.aliases += texts
        elif column == "label":
            entity.aliases.append(entity.label)
            entity.label = texts[0]
        elif column == "description":
            entity.description = "; ".join(texts)
        elif column in FIELDS:
            field = FIELDS[column]
            entity.statements.pop(field.prop, None)  # a written cell corrects the package's values
            for text in texts:
                value, _, dates = text.partition(" @")
                entity.add(field.prop, self._value(value, field), _qualifiers(dates))
        elif column != "key":
            raise FactError(f"unknown column: {column!r}")

    def _value(self, text: str, field: Field) -> Value:
        match field.takes:
            case ("time",):
                return Time.parse(text)
            case ("number",):
                if not re.fullmatch(r"-?\d+(\.\d+)?", text):
                    raise FactError(f"not a number: {text!r}")
                return Decimal(text)
            case ("text",):
                return text
        return self._find(text, field.takes)

    def _find(self, name: str, kinds: tuple[str, ...]) -> Entity:
        if "city" in kinds and "/" in name:
            return self._cities.find(name)
        # A bare name never reaches a city: which Cambridge it is must be written down.
        if kinds == ("city",):
            raise FactError(f"a city needs its country, as in Ulm/DE: {name!r}")
        return self._catalogue.find(name, *(kind for kind in kinds if kind != "city"))


def _qualifiers(dates: str) -> Qualifiers:
    """`1921` is a point in time; `1990..1995`, `1990..` and `..1995` are periods."""
    start, period, end = dates.partition("..")
    texts = {START: start, END: end} if period else {WHEN: dates}
    if start and end and Time.parse(start).year > Time.parse(end).year:
        raise FactError(f"ends before it starts: {dates!r}")
    return {prop: Time.parse(text) for prop, text in texts.items() if text}
