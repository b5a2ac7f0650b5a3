"""Reads tables of subject, relation and object as RDF, in a namespace of the graph's own."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from askgraph.errors import AskgraphError
from askgraph.graphs.formats.values import typed_values
from askgraph.query.dialects import RDF, RDFS, SKOS
from askgraph.tables import SEPARATORS, DelimitedFile, Row

TABLE_SUFFIXES = (".txt", ".csv", ".tsv")

_COLUMN_TITLES = {
    "subject": ("subject", "subj", "s", "head", "h", "source", "from", "entity", "node1"),
    "relation": (
        *("relation", "relationship", "rel", "r", "predicate", "pred", "p"),
        *("property", "attribute", "edge", "label", "type"),
    ),
    "object": ("object", "obj", "o", "tail", "t", "target", "to", "value", "node2"),
}
_ROWS_TO_JUDGE = 20
_LABEL, _ALIAS = NamedNode(RDFS + "label"), NamedNode(SKOS + "altLabel")
_TEXT_RELATIONS = {
    **dict.fromkeys(("label", "name", "rdfs:label"), _LABEL),
    **dict.fromkeys(("alias", "also known as"), _ALIAS),
    "description": NamedNode(RDFS + "comment"),
}
_CLASS_RELATIONS = {
    **dict.fromkeys(
        ("type", "a", "is a", "is an", "isa", "instance of", "rdf:type"), NamedNode(RDF + "type")
    ),
    **dict.fromkeys(("subclass of", "sub class of"), NamedNode(RDFS + "subClassOf")),
}


class _Fact(NamedTuple):
    subject: str
    relation: str
    object: str
    row: Row
    separator: str


def read_triple_tables(paths: Sequence[Path], base_iri: str) -> Iterator[Triple]:
    """The files are read together, since a relation's type depends on all of its objects."""
    by_relation: dict[str, list[_Fact]] = defaultdict(list)
    for path in paths:
        facts = list(_read_facts(DelimitedFile(path)))
        if not facts:
            raise AskgraphError(f"{path} holds no triples.")
        for fact in facts:
            by_relation[_relation_name(fact.relation)].append(fact)
    subjects = {fact.subject for facts in by_relation.values() for fact in facts}
    names = _Names(base_iri)
    labelled = set()
    for relation, facts in by_relation.items():
        predicate = _TEXT_RELATIONS.get(relation) or _CLASS_RELATIONS.get(relation)
        predicate = predicate or names.node("relation", relation)
        literals = _literals(relation, facts, subjects)
        for fact in facts:
            subject = names.node("entity", fact.subject)
            if literals is None:
                yield Triple(subject, predicate, names.node("entity", fact.object))
            elif (value := literals[fact.object]) is not None:
                yield Triple(subject, predicate, value)
            if predicate == _LABEL:
                labelled.add(subject)
    for node, name in names.minted.items():
        yield Triple(node, _ALIAS if node in labelled else _LABEL, Literal(name))


def _literals(
    relation: str, facts: list[_Fact], subjects: set[str]
) -> Mapping[str, Literal | None] | None:
    """None if the relation's objects are things."""
    cells = {fact.object: fact.row for fact in reversed(facts)}
    if relation in _TEXT_RELATIONS:
        return {text: Literal(text) for text in cells}
    are_ids = 2 * len(cells.keys() & subjects) > len(cells)
    if relation in _CLASS_RELATIONS or are_ids:
        return None
    return typed_values(relation, cells, any(fact.separator == ";" for fact in facts))


class _Names:
    def __init__(self, base_iri: str) -> None:
        self._base_iri = base_iri
        self.minted: dict[NamedNode, str] = {}
        self.node = cache(self._node)

    def _node(self, space: str, name: str) -> NamedNode:
        if given := _given_iri(name):
            return given
        node = NamedNode(f"{self._base_iri}{space}/{quote(name.replace(' ', '_'), safe='(),')}")
        self.minted.setdefault(node, name)
        return node


def _given_iri(cell: str) -> NamedNode | None:
    if iri := re.fullmatch(r"<?(https?://[^>]+)>?", cell):
        with suppress(ValueError):
            return NamedNode(iri[1])
    return None


@cache
def _relation_name(cell: str) -> str:
    """
    >>> _relation_name("directed_by"), _relation_name("directedBy"), _relation_name("Directed By")
    ('directed by', 'directed by', 'directed by')
    """
    if _given_iri(cell):
        return cell
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", cell).lower().split()) or cell


def _read_facts(table: DelimitedFile) -> Iterator[_Fact]:
    if header := table.find_header(_COLUMN_TITLES, required=_COLUMN_TITLES):
        separator, rows = header.separator, list(table.rows_under(header))
        columns = [header.columns[name] for name in _COLUMN_TITLES]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _fit(table.head(candidate)))
        rows, columns = _without_title(table.rows(separator)), [0, 1, 2]
        _refuse_records(rows)
    for row in rows:
        if row.cells[0].startswith("#") and len(row.cells) != 3 and not header:
            continue
        cells = [_tidy(row.cell(column)) for column in columns]
        if not all(cells) or (len(row.cells) > 3 and not header):
            raise row.error(
                f"expected a subject, a relation and an object, split by {separator!r}, but found "
                f"{sum(map(bool, row.cells))} filled cell(s). Other columns are allowed only "
                'under a header that names "subject", "relation" and "object".'
            )
        subject, relation, value = cells
        if not any(map(str.isalpha, relation)):
            raise row.error(f"{relation[:40]!r} is no relation's name. Each row must be one fact.")
        yield _Fact(subject, relation, value, row, separator)


def _fit(rows: list[Row]) -> tuple[int, int]:
    """Failing rows of three, the separator that splits most gives the most useful complaint."""
    return sum(len(row.cells) == 3 for row in rows), sum(len(row.cells) > 1 for row in rows)


def _without_title(rows: list[Row]) -> list[Row]:
    return list(dropwhile(lambda row: len(row.cells) == 1, rows)) or rows


def _refuse_records(rows: list[Row]) -> None:
    """Relations repeat. Without this, a table of name, email and city would load as nonsense."""
    if len(rows) >= _ROWS_TO_JUDGE and len({row.cell(1) for row in rows}) > 0.9 * len(rows):
        raise rows[0].error(
            "the second column hardly ever repeats, so it does not look like relations. If each "
            'row is one fact, add a header that names "subject", "relation" and "object".'
        )


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).replace("’", "'").split())
