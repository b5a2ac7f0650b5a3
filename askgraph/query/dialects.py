"""How each family of graphs spells names, types and qualifiers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
SCHEMA = "http://schema.org/"
FOAF = "http://xmlns.com/foaf/0.1/"
DCT = "http://purl.org/dc/terms/"
WIKIBASE = "http://wikiba.se/ontology#"
WD = "http://www.wikidata.org/entity/"
P = "http://www.wikidata.org/prop/"
WDT, PS, PQ = P + "direct/", P + "statement/", P + "qualifier/"
DBR, DBO, DBP = (f"http://dbpedia.org/{part}/" for part in ("resource", "ontology", "property"))
FREEBASE = "http://rdf.freebase.com/ns/"

START_TIME, END_TIME, POINT_IN_TIME = PQ + "P580", PQ + "P582", PQ + "P585"

_COMMON_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "xsd": XSD, "owl": OWL, "skos": SKOS}
_PROPERTY_FORM = re.compile(rf"({re.escape(P)}(?:direct/|statement/|qualifier/)?)(P\d+)")


@dataclass(frozen=True, eq=False)
class Dialect:
    name: str
    prefixes: Mapping[str, str]
    labels: tuple[str, ...]
    aliases: tuple[str, ...]
    descriptions: tuple[str, ...]
    demonyms: tuple[str, ...]
    instance_of: str
    subclass_of: str
    facts: re.Pattern[str]
    """Matches the predicates that a question can be about."""
    unions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Relations that English has a word for and the graph has not, with their names."""

    def is_fact(self, predicate: str) -> bool:
        naming = predicate in self.labels + self.aliases + self.descriptions
        return not naming and self.facts.match(predicate) is not None


WIKIDATA = Dialect(
    name="wikidata",
    prefixes={
        **_COMMON_PREFIXES,
        **{"wd": WD, "wdt": WDT, "p": P, "ps": PS, "pq": PQ, "wikibase": WIKIBASE},
        **{"psv": PS + "value/", "psn": PS + "value-normalized/", "schema": SCHEMA},
    },
    labels=(RDFS + "label",),
    aliases=(SKOS + "altLabel",),
    descriptions=(SCHEMA + "description",),
    demonyms=(WDT + "P1549",),
    instance_of=WDT + "P31",
    subclass_of=WDT + "P279",
    facts=re.compile(_PROPERTY_FORM.pattern + "$"),
    unions={f"{WDT}P22|{WDT}P25": ("parent", "parents", "mother and father")},
)

DBPEDIA = Dialect(
    name="dbpedia",
    prefixes={**_COMMON_PREFIXES, "dbr": DBR, "dbo": DBO, "dbp": DBP, "foaf": FOAF, "dct": DCT},
    labels=(RDFS + "label",),
    aliases=(SKOS + "altLabel",),
    descriptions=(DBO + "description", RDFS + "comment", DBO + "abstract"),
    demonyms=(DBO + "demonym", DBP + "demonym"),
    instance_of=RDF + "type",
    subclass_of=RDFS + "subClassOf",
    facts=re.compile(rf"(?!.*/wikiPage|{OWL}|{RDFS}(domain|range|seeAlso)|.*/prov#)"),
)

PLAIN = Dialect(
    name="plain",
    prefixes={**_COMMON_PREFIXES, "schema": SCHEMA, "foaf": FOAF, "dct": DCT},
    labels=(
        *(RDFS + "label", SKOS + "prefLabel", SCHEMA + "name", "https://schema.org/name"),
        *(FOAF + "name", DCT + "title", "http://purl.org/dc/elements/1.1/title"),
        FREEBASE + "type.object.name",
    ),
    aliases=(
        *(SKOS + "altLabel", SCHEMA + "alternateName", "https://schema.org/alternateName"),
        FREEBASE + "common.topic.alias",
    ),
    descriptions=(
        *(RDFS + "comment", SCHEMA + "description", "https://schema.org/description"),
        *(DCT + "description", SKOS + "definition"),
    ),
    demonyms=(),
    instance_of=RDF + "type",
    subclass_of=RDFS + "subClassOf",
    facts=re.compile(rf"(?!{OWL}|{RDFS}(domain|range))"),
)

DIALECTS = {dialect.name: dialect for dialect in (WIKIDATA, DBPEDIA, PLAIN)}


@lru_cache(50_000)
def property_form(relation: str) -> str | None:
    """WDT, P, PS or PQ for a Wikidata predicate, else None."""
    match = _PROPERTY_FORM.fullmatch(relation)
    return match[1] if match else None


def in_form(relation: str, form: str) -> str:
    """The same Wikidata property under another prefix; any other relation is unchanged.

    >>> in_form(PQ + "P580", WD)
    'http://www.wikidata.org/entity/P580'
    """
    match = _PROPERTY_FORM.fullmatch(relation)
    return form + match[2] if match else relation


def local_name(iri: str) -> str:
    """A readable name for an IRI that has no label.

    >>> local_name("http://dbpedia.org/resource/AC/DC"), local_name("urn:x:Ada_Lovelace")
    ('AC/DC', 'Ada Lovelace')
    """
    if iri.startswith(DBR):
        tail = iri.removeprefix(DBR)
    else:
        tail = re.split("[/#]" if "/" in iri else ":", iri.rstrip("/#"))[-1]
    return unquote(tail).replace("_", " ")


def schema_name(iri: str) -> str:
    """The words in the IRI of a relation or class.

    >>> schema_name("http://dbpedia.org/property/placeOfBirth")
    'place of birth'
    """
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", " ", local_name(iri)).lower()
