"""Prints the entities as Turtle, in the RDF form of Wikidata's query service."""

import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from .model import Catalogue, Entity, FactError, Point, Statement, Time, Value, slug
from .packages import Record
from .vocabulary import UNITS

_PREFIXES = {
    "wd": "http://www.wikidata.org/entity/",
    "wdt": "http://www.wikidata.org/prop/direct/",
    "p": "http://www.wikidata.org/prop/",
    "ps": "http://www.wikidata.org/prop/statement/",
    "psv": "http://www.wikidata.org/prop/statement/value/",
    "psn": "http://www.wikidata.org/prop/statement/value-normalized/",
    "pq": "http://www.wikidata.org/prop/qualifier/",
    "pqv": "http://www.wikidata.org/prop/qualifier/value/",
    "wikibase": "http://wikiba.se/ontology#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "schema": "http://schema.org/",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "geo": "http://www.opengis.net/ont/geosparql#",
    "e": "https://askgraph.example/entity/",
    "s": "https://askgraph.example/entity/statement/",
    "v": "https://askgraph.example/value/",
}
_PROPERTY_TYPES = {
    "wikibase-item": "WikibaseItem",
    "time": "Time",
    "quantity": "Quantity",
    "string": "String",
    "external-id": "ExternalId",
    "monolingualtext": "Monolingualtext",
    "globe-coordinate": "GlobeCoordinate",
}


class Printer:
    def __init__(self, catalogue: Catalogue, properties: dict[str, Record]) -> None:
        self._catalogue = catalogue
        self._properties = properties
        self._names = _names(_wanted(catalogue.entities))
        self._used: set[str] = set()
        self._value_nodes: dict[str, list[str]] = {}

    def blocks(self) -> Iterator[str]:
        for prefix, iri in _PREFIXES.items():
            yield f"@prefix {prefix}: <{iri}> .\n"
        for entity in sorted(self._names, key=self._names.__getitem__):
            yield from self._entity(entity)
        for node, pairs in sorted(self._value_nodes.items()):
            yield _block(node, pairs)
        for prop in sorted(self._used, key=lambda prop: int(prop[1:])):
            yield _property(self._properties[prop])

    def _entity(self, entity: Entity) -> Iterator[str]:
        name = self._names[entity]
        pairs = _terms(entity.label, entity.aliases, entity.description)
        for prop, statements in entity.statements.items():
            any_preferred = any(statement.preferred for statement in statements)
            for number, statement in enumerate(statements, 1):
                node = f"s:{name.partition(':')[2]}-{prop}-{number}"
                best = statement.preferred or not any_preferred
                if best:
                    pairs.append(f"wdt:{prop} {self._value(prop, statement.value)}")
                pairs.append(f"p:{prop} {node}")
                yield _block(node, self._statement(prop, statement, best))
        yield _block(name, pairs)

    def _statement(self, prop: str, statement: Statement, best: bool) -> list[str]:
        pairs = ["a wikibase:BestRank"] if best else []
        rank = "Preferred" if statement.preferred else "Normal"
        pairs.append(f"wikibase:rank wikibase:{rank}Rank")
        pairs += self._claim("ps", prop, statement.value)
        for qualifier, value in statement.qualifiers.items():
            pairs += self._claim("pq", qualifier, value)
        return pairs

    def _claim(self, prefix: str, prop: str, value: Value) -> Iterator[str]:
        self._used.add(prop)
        yield f"{prefix}:{prop} {self._value(prop, value)}"
        if isinstance(value, Time):
            yield f"{prefix}v:{prop} {self._time_node(value)}"
        elif isinstance(value, Decimal):
            unit = UNITS[prop]
            yield f"{prefix}v:{prop} {self._quantity_node(value, unit.name)}"
            if unit.standard:
                yield f"{prefix}n:{prop} {self._quantity_node(value * unit.factor, unit.standard)}"

    def _value(self, prop: str, value: Value) -> str:
        match value:
            case Entity():
                return self._names[value]
            case Time():
                return _time(value)
            case Decimal():
                return _decimal(value)
            case Point():
                return f'"Point({value.longitude} {value.latitude})"^^geo:wktLiteral'
        tagged = self._properties[prop]["datatype"] == "monolingualtext"
        return _string(value) + ("@en" if tagged else "")

    def _time_node(self, time: Time) -> str:
        node = f"v:time_{time.year}-{time.month}-{time.day}"
        self._value_nodes[node] = [
            "a wikibase:TimeValue",
            f"wikibase:timeValue {_time(time)}",
            f"wikibase:timePrecision {time.precision}",
        ]
        return node

    def _quantity_node(self, amount: Decimal, unit: str) -> str:
        node = f"v:{slug(unit)}_{amount.normalize():f}"
        self._value_nodes[node] = [
            "a wikibase:QuantityValue",
            f"wikibase:quantityAmount {_decimal(amount)}",
            f"wikibase:quantityUnit {self._names[self._catalogue.find(unit, 'unit')]}",
        ]
        return node


def _wanted(entities: list[Entity]) -> list[Entity]:
    mentioned = {item for e in entities for prop in e.statements for item in e.items(prop)}
    return [entity for entity in entities if not entity.optional or entity in mentioned]


def _names(entities: list[Entity]) -> dict[Entity, str]:
    namesakes = Counter(slug(entity.label) for entity in entities if not entity.qid)
    names = {}
    for entity in entities:
        name = slug(entity.label)
        if namesakes[name] > 1:
            name += "-" + slug(entity.hint or entity.kind)
        names[entity] = f"wd:{entity.qid}" if entity.qid else f"e:{name}"
    if shared := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise FactError(f"several entities would share an IRI: {', '.join(shared)}")
    return names


def _property(record: Record) -> str:
    prop = record["id"]
    pairs = [
        "a wikibase:Property",
        *_terms(record["label"], record["aliases"], record["description"]),
        f"wikibase:propertyType wikibase:{_PROPERTY_TYPES[record['datatype']]}",
        f"wikibase:directClaim wdt:{prop}",
        f"wikibase:claim p:{prop}",
        f"wikibase:statementProperty ps:{prop}",
        f"wikibase:qualifier pq:{prop}",
    ]
    if record["datatype"] in ("time", "quantity"):
        pairs += [f"wikibase:statementValue psv:{prop}", f"wikibase:qualifierValue pqv:{prop}"]
    if record["datatype"] == "quantity":
        pairs.append(f"wikibase:statementValueNormalized psn:{prop}")
    return _block(f"wd:{prop}", pairs)


def _terms(label: str, aliases: list[str], description: str) -> list[str]:
    return [
        f"rdfs:label {_string(label)}@en",
        *(f"skos:altLabel {_string(alias)}@en" for alias in aliases if alias != label),
        f"schema:description {_string(description)}@en",
    ]


def _block(subject: str, pairs: list[str]) -> str:
    return f"{subject} " + " ;\n\t".join(dict.fromkeys(pairs)) + " .\n"


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # every JSON escape is also a Turtle escape


def _time(time: Time) -> str:
    year = f"{time.year:05}" if time.year < 0 else f"{time.year:04}"
    return f'"{year}-{time.month or 1:02}-{time.day or 1:02}T00:00:00Z"^^xsd:dateTime'


def _decimal(amount: Decimal) -> str:
    return f'"{amount.normalize():f}"^^xsd:decimal'
