"""The units that a question may name, and the quantities that Wikidata gives in a standard one."""

from decimal import Decimal

from askgraph.query.dialects import WDT, property_form

_SIZES = {
    "m meter meters metre metres kg kilogram kilograms seconds": "1",
    "km kilometer kilometers kilometre kilometres tonne tonnes": "1000",
    "cm centimeters centimetres": "0.01",
    "ft foot feet": "0.3048",
    "mile miles": "1609.344",
    "km2": "1000000",
    "hectares": "10000",
    "minutes": "60",
    "hour hours": "3600",
}
_FACTORS = {word: Decimal(size) for words, size in _SIZES.items() for word in words.split()}
_SQUARE = ("square", "sq")
UNIT_WORDS = frozenset((*_FACTORS, *_SQUARE))
# Common counts and dates. Any other relation may have a unit, which costs its query a line.
_WITHOUT_UNIT = {
    WDT + name for name in ("P1082", "P1086", "P1113", "P1128", "P569", "P570", "P571", "P577")
}


def in_standard_units(amount: float, unit: str) -> Decimal | None:
    """The amount in metres, square metres, kilograms or seconds. None for an unknown unit.

    >>> in_standard_units(2, "square km"), in_standard_units(2, "")
    (Decimal('2000000'), None)
    """
    words = unit.split()
    sizes = [_FACTORS[word] for word in words if word in _FACTORS]
    if len(sizes) != 1:
        return None
    power = 2 if any(word in _SQUARE for word in words) else 1
    return Decimal(repr(amount)) * sizes[0] ** power


def may_have_unit(relation: str) -> bool:
    return property_form(relation) == WDT and relation not in _WITHOUT_UNIT
