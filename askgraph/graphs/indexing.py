"""Builds an embedded graph's name index and edge index in one pass over its triples."""

import json
import re
import sqlite3
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from pyoxigraph import Literal, NamedNode, Quad

from askgraph.graphs.base import NameKind, Relation
from askgraph.graphs.edges import EdgeIndex, Kind
from askgraph.graphs.names import NAMES_FILE, SCHEMA, encode_term
from askgraph.graphs.spelling import name_words, shortened
from askgraph.query.dialects import DBO, PLAIN, WD, WDT, Dialect, in_form, local_name, schema_name
from askgraph.query.model import Term

VOCABULARY_FILE = "vocabulary.json"
_ESCAPE = re.compile(r"\\u([0-9a-cA-C][0-9a-fA-F]{3})")
_LONGEST_NAME = 200
_LONGEST_TEXT_VALUE = 60
# Initials are shared by thousands of names, so only well-connected entities get them.
_ENTITIES_WITH_INITIALS = 5000

_Texts = dict[int, list[str]]


def build_indexes(quads: Iterable[Quad], dialect: Dialect, folder: Path) -> None:
    """Write the indexes of these triples into an existing folder."""
    scan = _Scan(dialect)
    scan.read(quads)
    triples = np.frombuffer(scan.triples, np.int32).reshape(-1, 3)
    edges = EdgeIndex.build(triples, scan.relations, scan.nodes, dialect.unions)
    edges.save(folder)
    (folder / VOCABULARY_FILE).write_text(json.dumps(scan.vocabulary()))
    with closing(sqlite3.connect(folder / NAMES_FILE)) as db, db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" + SCHEMA)
        _write_names(db, scan, edges)


def _unescaped(name: str) -> str:
    """Some exports escape their letters twice, which leaves the escape in the name."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), name) if "\\" in name else name


class _Scan:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.nodes: dict[Any, int] = defaultdict(count().__next__)
        self.relations: list[str] = []
        self.triples = array("i")
        self.labels: _Texts = defaultdict(list)
        self.aliases: _Texts = defaultdict(list)
        self.demonyms: _Texts = defaultdict(list)
        self.descriptions: _Texts = defaultdict(list)
        self.foreign_labels: dict[int, str] = {}

    def read(self, quads: Iterable[Quad]) -> None:
        nodes, add = self.nodes, self.triples.extend
        roles: dict[NamedNode, tuple[int | None, _Texts | None]] = {}
        for quad in quads:
            predicate = quad.predicate
            role = roles.get(predicate)
            if role is None:
                role = roles[predicate] = self._role(predicate.value)
            relation, texts = role
            if relation is not None:
                add((nodes[quad.subject], relation, nodes[quad.object]))
            if texts is not None and isinstance(text := quad.object, Literal):
                if text.language is None or text.language.partition("-")[0] in ("en", "mul"):
                    texts[nodes[quad.subject]].append(_unescaped(text.value))
                elif texts is self.labels and self.dialect is PLAIN:
                    self.foreign_labels.setdefault(nodes[quad.subject], text.value)

    def _role(self, predicate: str) -> tuple[int | None, _Texts | None]:
        dialect, relation = self.dialect, None
        if dialect.is_fact(predicate):
            relation = len(self.relations)
            self.relations.append(predicate)
        naming = predicate in dialect.demonyms or schema_name(predicate) == "demonym"
        for matches, texts in (
            (predicate in dialect.labels, self.labels),
            (predicate in dialect.aliases, self.aliases),
            (predicate in dialect.descriptions, self.descriptions),
            (naming, self.demonyms),
            (dialect is PLAIN and schema_name(predicate) in ("name", "title"), self.labels),
        ):
            if matches:
                return relation, texts
        return relation, None

    def vocabulary(self) -> dict[str, Relation]:
        relations = {}
        for predicate in self.relations:
            node = self.nodes.get(NamedNode(in_form(predicate, WD)), -1)
            relations[in_form(predicate, WDT)] = Relation.named(
                predicate,
                self.labels.get(node, ()),
                self.aliases.get(node, ()),
                self.descriptions.get(node, [""])[0],
            )
        return relations

    def label(self, node: int, term: Term) -> str | None:
        if labels := self.labels.get(node):
            return labels[0]
        if isinstance(term, NamedNode) and self.dialect is PLAIN:
            return self.foreign_labels.get(node) or local_name(term.value)
        return None

    def names(self, node: int, label: str) -> Iterator[tuple[str, NameKind]]:
        yield label, NameKind.LABEL
        if (short := shortened(label)) != label:
            yield short, NameKind.SHORTENED
        for demonym in self.demonyms.get(node, ()):
            yield demonym, NameKind.DEMONYM
        for alias in (*self.labels.get(node, ())[1:], *self.aliases.get(node, ())):
            yield alias, NameKind.ALIAS


def _write_names(db: sqlite3.Connection, scan: _Scan, edges: EdgeIndex) -> None:
    terms: list[Term] = list(scan.nodes)
    labels = [scan.label(node, term) for node, term in enumerate(terms)]
    db.executemany(
        "INSERT INTO nodes VALUES (?, ?, ?, ?)",
        (
            (node, encode_term(term), labels[node], scan.descriptions.get(node, (None,))[0])
            for node, term in enumerate(terms)
        ),
    )
    frequencies: Counter[str] = Counter()
    rows = list(_name_rows(scan, edges, terms, labels))
    db.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?)", (row[1:] for row in rows))
    db.executemany(
        "INSERT INTO name_search (rowid, words) VALUES (?, ?)",
        ((number, row[0]) for number, row in enumerate(rows, 1) if row[0]),
    )
    frequencies.update(word for row in rows for word in row[0].split())
    db.executemany(
        "INSERT INTO words VALUES (?, ?, ?)",
        sorted((len(word), word, frequency) for word, frequency in frequencies.items()),
    )
    db.execute("CREATE INDEX nodes_by_term ON nodes (term) WHERE label IS NOT NULL")
    db.execute("CREATE INDEX names_by_key ON names (key)")


def _name_rows(
    scan: _Scan, edges: EdgeIndex, terms: list[Term], labels: list[str | None]
) -> Iterator[tuple[str, str, int, str, int, int]]:
    """Searchable words, key, node, name, kind and degree, the best-connected entities first."""
    degrees = edges.degrees()
    predicates = {in_form(relation, WD) for relation in scan.relations}
    order = np.argsort(-degrees, kind="stable")
    for place, (node, degree) in enumerate(
        zip(order.tolist(), degrees[order].tolist(), strict=True)
    ):
        label, term = labels[node], terms[node]
        if label is None:
            # A user's own graph often holds genres, colours or cities as plain text.
            is_text = scan.dialect is PLAIN and edges.kinds[node] == Kind.TEXT
            if not is_text or len(term.value) > _LONGEST_TEXT_VALUE:
                continue
            label = term.value
        iri = term.value
        if iri in predicates or iri.startswith(WD + "P"):
            continue
        names = list(scan.names(node, label))
        if iri.startswith(DBO) or (scan.dialect is PLAIN and node not in scan.labels):
            if not degree:
                continue
            names.append((schema_name(iri), NameKind.ALIAS))
        seen = set()
        for name, kind in names:
            words = name_words(name)
            key = "".join(words)
            if key and key not in seen and len(name) <= _LONGEST_NAME:
                seen.add(key)
                searchable = " ".join(words) if kind != NameKind.SHORTENED else ""
                yield searchable, key, node, name, kind.value, degree
        if place < _ENTITIES_WITH_INITIALS:
            initials = "".join(word[0] for word in label.split() if word[0].isupper())
            if len(initials) > 1 and initials.lower() not in seen:
                yield ("", initials.lower(), node, initials, NameKind.INITIALS.value, degree)
