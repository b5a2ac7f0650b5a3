"""Statements that follow from the others: inverses, siblings, successions and ranks."""

from collections import defaultdict
from itertools import pairwise, permutations

from .model import Catalogue, Entity, FactError, Statement, Time
from .vocabulary import END, START

_INVERSES = {
    "P22": "P40",
    "P25": "P40",
    "P26": "P26",
    "P3373": "P3373",
    "P397": "P398",
    "P527": "P463",
}
# Properties whose current value hides the former ones. As on Wikidata, P39 is not among them.
_RANKED = ("P6", "P26", "P35", "P36", "P38", "P1308")
# The only office whose holders are numbered here, because its list starts at the first.
_NUMBERED = "President of the United States"


def derive(catalogue: Catalogue) -> None:
    _add_inverses(catalogue.entities)
    _add_siblings(catalogue.entities)
    _add_capital_of(catalogue)
    _add_successions(catalogue.entities)
    for entity in catalogue.entities:
        _prefer_current(entity)


def _add_inverses(entities: list[Entity]) -> None:
    for entity in entities:
        for prop, inverse in _INVERSES.items():
            for statement in list(entity.statements.get(prop, [])):
                if isinstance(statement.value, Entity):
                    statement.value.add(inverse, entity, statement.qualifiers)


def _add_siblings(entities: list[Entity]) -> None:
    for parent in entities:
        for one, other in permutations(parent.items("P40"), 2):
            one.add("P3373", other)


def _add_capital_of(catalogue: Catalogue) -> None:
    # A former capital gets no P1376: with nothing to outrank it, wdt: would call it a capital.
    for entity in catalogue.entities:
        for statement in entity.statements.get("P36", []):
            if isinstance(statement.value, Entity) and END not in statement.qualifiers:
                statement.value.add("P1376", entity, statement.qualifiers)
                if entity.kind == "country":
                    statement.value.add("P31", catalogue.find("capital city", "class"))


def _add_successions(entities: list[Entity]) -> None:
    terms: dict[Entity, list[tuple[Time, Entity, Statement]]] = defaultdict(list)
    for person in entities:
        for term in person.statements.get("P39", []):
            start = term.qualifiers.get(START)
            if not isinstance(start, Time) or not isinstance(term.value, Entity):
                raise FactError(f"{person.label} holds a position with no start date")
            terms[term.value].append((start, person, term))
    for office, held in terms.items():
        holders = [(person, term) for _, person, term in sorted(held, key=lambda row: row[0])]
        _add_holders(office, holders, entities)
        # The fact files list each office's holders without gaps.
        for (earlier, earlier_term), (later, later_term) in pairwise(holders):
            earlier_term.qualifiers["P1366"] = later
            later_term.qualifiers["P1365"] = earlier
        if office.label == _NUMBERED:
            for number, (_, term) in enumerate(holders, 1):
                term.qualifiers["P1545"] = str(number)


def _add_holders(
    office: Entity, holders: list[tuple[Entity, Statement]], entities: list[Entity]
) -> None:
    # With no current holder to prefer, wdt: would present every former one as current.
    if END in holders[-1][1].qualifiers:
        return
    targets = [(office, "P1308")] + [
        (country, head)
        for country in entities
        for link, head in (("P1906", "P35"), ("P1313", "P6"))
        if office in country.values(link)
    ]
    for subject, prop in targets:
        for person, term in holders:
            subject.add(prop, person, term.qualifiers)


def _prefer_current(entity: Entity) -> None:
    for prop in _RANKED:
        statements = entity.statements.get(prop, [])
        if any(END in statement.qualifiers for statement in statements):
            for statement in statements:
                statement.preferred = END not in statement.qualifiers
