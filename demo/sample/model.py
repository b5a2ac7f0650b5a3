"""Entities and statements, and the catalogue that finds an entity by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal


class FactError(ValueError):
    """A fact is malformed, or names something unknown or ambiguous."""


@dataclass(frozen=True, order=True)
class Time:
    """A date. A month or day of 0 is unknown, and year 0 is 1 BCE, as in Wikidata's RDF."""

    year: int
    month: int = 0
    day: int = 0

    @classmethod
    def parse(cls, text: str) -> "Time":
        """Read `1985-04-30`, `1985-04`, `1985` or `44BC`."""
        if match := re.fullmatch(r"(\d+)BC", text):
            return cls(1 - int(match[1]))
        if not re.fullmatch(r"\d{3,4}(-\d\d){0,2}", text):
            raise FactError(f"not a date: {text!r}")
        time = cls(*map(int, text.split("-")))
        try:
            date(time.year, time.month or 1, time.day or 1)
        except ValueError as error:
            raise FactError(f"not a date: {text!r}") from error
        return time

    @property
    def precision(self) -> int:
        return 11 if self.day else 10 if self.month else 9


@dataclass(frozen=True)
class Point:
    longitude: float
    latitude: float


@dataclass(eq=False)
class Entity:
    """`kind` only narrows look-ups during the build; the graph's classes are P31 statements."""

    kind: str
    label: str
    description: str = ""
    qid: str = ""
    aliases: list[str] = field(default_factory=list)
    statements: dict[str, list["Statement"]] = field(default_factory=dict, repr=False)
    hint: str = ""  # tells namesakes apart in the IRI
    optional: bool = False  # left out unless something refers to it

    def add(self, prop: str, value: "Value", qualifiers: "Qualifiers | None" = None) -> None:
        statement = Statement(value, dict(qualifiers or {}))
        statements = self.statements.setdefault(prop, [])
        if statement not in statements:
            statements.append(statement)

    def values(self, prop: str) -> list["Value"]:
        return [statement.value for statement in self.statements.get(prop, [])]

    def items(self, prop: str) -> list["Entity"]:
        return [value for value in self.values(prop) if isinstance(value, Entity)]

    def time(self, prop: str) -> Time | None:
        return next((value for value in self.values(prop) if isinstance(value, Time)), None)


Value = Entity | Time | Decimal | Point | str
Qualifiers = dict[str, Value]


@dataclass
class Statement:
    value: Value
    qualifiers: Qualifiers
    preferred: bool = False


def slug(text: str) -> str:
    """Lower-case ASCII words joined by hyphens: `Sinéad O'Connor` is `sinead-oconnor`."""
    plain = text.lower().translate(str.maketrans("øłđðı", "olddi", "'’‘ʻ"))
    plain = unicodedata.normalize("NFKD", plain).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", plain).strip("-")


class Catalogue:
    """Every entity so far, under the keys by which facts may refer to it."""

    def __init__(self) -> None:
        self.entities: list[Entity] = []
        self._by_key: dict[tuple[str, str], list[Entity]] = defaultdict(list)

    def add(self, entity: Entity, *keys: str) -> Entity:
        self.entities.append(entity)
        for key in dict.fromkeys(keys or [entity.label]):
            self._by_key[entity.kind, key].append(entity)
        return entity

    def matches(self, key: str, kinds: Iterable[str]) -> list[Entity]:
        return [entity for kind in kinds for entity in self._by_key.get((kind, key), [])]

    def find(self, key: str, *kinds: str) -> Entity:
        matches = self.matches(key, kinds)
        if len(matches) != 1:
            problem = "ambiguous" if matches else "unknown"
            raise FactError(f"{problem} {' or '.join(kinds)}: {key!r}")
        return matches[0]
