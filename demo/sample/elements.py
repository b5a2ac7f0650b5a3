"""The chemical elements, from mendeleev's database."""

import sqlite3
from contextlib import closing
from decimal import Decimal

from .model import Catalogue, Entity
from .packages import python_data

_SERIES = {
    "Noble gases": "noble gas",
    "Alkali metals": "alkali metal",
    "Alkaline earth metals": "alkaline earth metal",
    "Metalloids": "metalloid",
    "Halogens": "halogen",
    "Transition metals": "transition metal",
    "Lanthanides": "lanthanide",
    "Actinides": "actinide",
}
_ELEMENTS = """
    SELECT atomic_number, lower(elements.name), symbol, atomic_weight, series.name
    FROM elements JOIN series ON series.id = series_id ORDER BY atomic_number
"""
# An element with several allotropes has no one melting point.
_PHASES = """
    SELECT atomic_number, melting_point, boiling_point FROM phasetransitions
    GROUP BY atomic_number HAVING count(*) = 1
"""


def add_elements(catalogue: Catalogue) -> None:
    uri = python_data("mendeleev", "elements.db").as_uri() + "?mode=ro"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        phases = {number: points for number, *points in database.execute(_PHASES)}
        rows = database.execute(_ELEMENTS).fetchall()
    for number, name, symbol, weight, series in rows:
        description = f"chemical element with symbol {symbol} and atomic number {number}"
        element = catalogue.add(Entity("element", name, description))
        element.add("P31", catalogue.find("chemical element", "class"))
        if series in _SERIES:
            element.add("P31", catalogue.find(_SERIES[series], "class"))
        element.add("P246", symbol)
        element.add("P1086", Decimal(number))
        element.add("P2067", Decimal(f"{weight:.3f}"))
        for prop, kelvin in zip(("P2101", "P2102"), phases.get(number, []), strict=False):
            if kelvin is not None:
                element.add(prop, Decimal(f"{kelvin - 273.15:.2f}"))
