"""The words that the fact files use for Wikidata's properties, and what each may point to."""

from decimal import Decimal
from typing import NamedTuple

START, END, WHEN = "P580", "P582", "P585"


class Field(NamedTuple):
    prop: str
    # `time`, `number`, `text`, or the kinds of entity that a name is looked up among.
    takes: tuple[str, ...]


def _field(prop: str, takes: str) -> Field:
    return Field(prop, tuple(takes.split()))


FIELDS = {
    "is": _field("P31", "class"),
    "subclass of": _field("P279", "class"),
    "specialises": _field("P279", "occupation"),
    "subgenre of": _field("P279", "genre"),
    "gender": _field("P21", "gender"),
    "occupation": _field("P106", "occupation"),
    "citizenship": _field("P27", "country"),
    "born": _field("P569", "time"),
    "birthplace": _field("P19", "city"),
    "died": _field("P570", "time"),
    "deathplace": _field("P20", "city"),
    "birth name": _field("P1477", "text"),
    "spouse": _field("P26", "person"),
    "father": _field("P22", "person"),
    "mother": _field("P25", "person"),
    "sibling": _field("P3373", "person"),
    "school": _field("P69", "school"),
    "award": _field("P166", "award"),
    "plays": _field("P1303", "instrument"),
    "party": _field("P102", "party"),
    "sport": _field("P641", "sport"),
    "movement": _field("P135", "movement"),
    "position": _field("P39", "office"),
    "jurisdiction": _field("P1001", "country"),
    "state office": _field("P1906", "office"),
    "government office": _field("P1313", "office"),
    "director": _field("P57", "person"),
    "cast": _field("P161", "person"),
    "composer": _field("P86", "person"),
    "published": _field("P577", "time"),
    "genre": _field("P136", "genre"),
    "origin": _field("P495", "country"),
    "based on": _field("P144", "book"),
    "author": _field("P50", "person"),
    "written in": _field("P407", "language"),
    "performer": _field("P175", "person band"),
    "creator": _field("P170", "person"),
    "architect": _field("P84", "person"),
    "location": _field("P276", "building"),
    "members": _field("P527", "person country"),
    "formed in": _field("P740", "city"),
    "inception": _field("P571", "time"),
    "dissolved": _field("P576", "time"),
    "founder": _field("P112", "person"),
    "headquarters": _field("P159", "city"),
    "industry": _field("P452", "industry"),
    "parent company": _field("P749", "organisation"),
    "country": _field("P17", "country"),
    "continent": _field("P30", "continent"),
    "in": _field("P131", "city region"),
    "capital": _field("P36", "city"),
    "currency": _field("P38", "currency"),
    "language": _field("P37", "language"),
    "demonym": _field("P1549", "text"),
    "length": _field("P2043", "number"),
    "area": _field("P2046", "number"),
    "elevation": _field("P2044", "number"),
    "height": _field("P2048", "number"),
    "mouth": _field("P403", "water"),
    "beside": _field("P206", "water"),
    "range": _field("P4552", "mountain"),
    "highest point": _field("P610", "mountain"),
    "discoverer": _field("P61", "person"),
    "discovered": _field("P575", "time"),
    "named after": _field("P138", "person country body"),
    "orbits": _field("P397", "body"),
    "radius": _field("P2120", "number"),
    "period": _field("P2146", "number"),
    "axis": _field("P2233", "number"),
}


class Unit(NamedTuple):
    name: str
    standard: str = ""  # the unit of the normalised value, for units that Wikidata converts
    factor: Decimal = Decimal(1)


_NONE = Unit("1")
_METRE = Unit("metre", "metre")
_KILOMETRE = Unit("kilometre", "metre", Decimal(1000))
_CELSIUS = Unit("degree Celsius")

# One unit a property, so that sorting by the bare wdt: number is right.
UNITS = {
    "P1082": _NONE,
    "P1086": _NONE,
    "P2043": _KILOMETRE,
    "P2044": _METRE,
    "P2046": Unit("square kilometre", "square metre", Decimal(1_000_000)),
    "P2048": _METRE,
    "P2067": Unit("dalton", "kilogram", Decimal("1.660539e-27")),
    "P2101": _CELSIUS,
    "P2102": _CELSIUS,
    "P2120": _KILOMETRE,
    "P2146": Unit("day", "second", Decimal(86_400)),
    "P2233": Unit("astronomical unit", "metre", Decimal(149_597_870_700)),
}
