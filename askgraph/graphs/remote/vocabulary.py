"""The names of an endpoint's relations, fetched in one request and kept on disk."""

import json
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from askgraph.graphs.base import Caption, Relation
from askgraph.graphs.remote.client import Client
from askgraph.graphs.remote.writing import Writer, limited, union
from askgraph.query.dialects import (
    DBO,
    DBP,
    DBPEDIA,
    DCT,
    FOAF,
    OWL,
    RDF,
    WDT,
    WIKIBASE,
    WIKIDATA,
    Dialect,
    in_form,
    schema_name,
)

VOCABULARY_FILE = "relations.json"
_MOST_RELATIONS = 9000
_MOST_LISTED = 2500
_IDENTIFIER = NamedNode(WIKIBASE + "ExternalId")
_SEPARATOR = " || "


class Survey(NamedTuple):
    """The predicates in a sample of the graph, the commonest first."""

    predicates: Sequence[str]
    is_whole: bool


def fetch_vocabulary(client: Client, dialect: Dialect, survey: Survey) -> dict[str, Relation]:
    """The relations that the graph uses and, unless the survey saw all, those that it declares."""
    writer = Writer(dialect, client.endpoint)
    used = dict.fromkeys(in_form(iri, WDT) for iri in survey.predicates if dialect.is_fact(iri))
    relations = {iri: Relation(schema_name(iri)) for iri in used}
    aliases = "".join(
        f'OPTIONAL {{ ?property {writer.iri(predicate)} ?alias FILTER(LANG(?alias) = "en") }}'
        for predicate in client.endpoint.used(*dialect.aliases)[:1]
    )
    properties = _properties(writer, list(used), survey.is_whole)
    sparql = (
        f"SELECT * WHERE {{ {{ SELECT ?property ?predicate ?type "
        f"(GROUP_CONCAT(?alias; SEPARATOR={Literal(_SEPARATOR)}) AS ?aliases) WHERE {{\n"
        f"{properties} {aliases} }} GROUP BY ?property ?predicate ?type }}\n"
        f"{writer.captions('?property')} }}"
    )
    for row in client.select(writer.with_prefixes(sparql)).named_rows():
        if "property" not in row:
            continue
        iri = row.get("predicate", row["property"]).value
        if row.get("type") == _IDENTIFIER:
            relations.pop(iri, None)
        elif iri in used or (not survey.is_whole and dialect.is_fact(iri)):
            label, about = writer.caption(row) or Caption(schema_name(iri))
            names = row["aliases"].value.split(_SEPARATOR) if "aliases" in row else []
            relations[iri] = Relation.named(iri, [label], sorted(filter(None, names)), about)
    if dialect is DBPEDIA and not survey.is_whole:
        relations = _unlisted_in_dbpedia(relations) | relations
    return dict(sorted(relations.items()))


def _unlisted_in_dbpedia(ontology: Iterable[str]) -> dict[str, Relation]:
    """Standard terms, and the raw infobox property of the same name as each mapped one."""
    raw = [DBP + iri.removeprefix(DBO) for iri in ontology if re.fullmatch(rf"{DBO}\w+", iri)]
    standard = [DBPEDIA.instance_of, DBPEDIA.subclass_of, DCT + "subject", FOAF + "homepage"]
    return {iri: Relation(schema_name(iri)) for iri in (*raw, *standard, FOAF + "nick")}


def _properties(writer: Writer, used: list[str], is_whole: bool) -> str:
    iri, listed = writer.iri, [NamedNode(predicate) for predicate in used[:_MOST_LISTED]]
    if writer.dialect is WIKIDATA:
        declared = (
            f"?property {iri(WIKIBASE + 'directClaim')} ?predicate ."
            f" OPTIONAL {{ ?property {iri(WIKIBASE + 'propertyType')} ?type }}"
        )
        if listed and is_whole and len(used) <= _MOST_LISTED:
            return f"{writer.values('?predicate', listed)} {declared}"
        is_fact = f"FILTER(!BOUND(?type) || ?type != {writer.term(_IDENTIFIER)})"
        return limited(f"{declared} {is_fact}", _MOST_RELATIONS)
    # DBpedia's tens of thousands of raw dbp: properties are only rdf:Property, and are left out.
    kinds = [OWL + "ObjectProperty", OWL + "DatatypeProperty"]
    kinds += [] if writer.dialect is DBPEDIA else [RDF + "Property"]
    patterns = [f"?property a {iri(kind)}" for kind in kinds]
    if listed:
        patterns.append(writer.values("?property", listed))
    return limited(union(patterns), _MOST_RELATIONS, "DISTINCT ?property")


def save_vocabulary(folder: Path, url: str, relations: dict[str, Relation], survey: Survey) -> None:
    fields = {"url": url, "time": time.time(), "relations": relations, "survey": survey}
    folder.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=folder, delete=False) as draft:
        json.dump(fields, draft)
    Path(draft.name).replace(folder / VOCABULARY_FILE)


class Saved(NamedTuple):
    relations: dict[str, Relation]
    survey: Survey
    age: float


def saved_vocabulary(folder: Path, url: str) -> Saved | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        fields = json.loads((folder / VOCABULARY_FILE).read_text())
        if fields["url"] == url:
            relations = {
                iri: Relation(label, tuple(aliases), about)
                for iri, (label, aliases, about) in fields["relations"].items()
            }
            return Saved(relations, Survey(*fields["survey"]), time.time() - fields["time"])
    return None
