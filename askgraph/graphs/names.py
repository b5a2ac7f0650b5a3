"""An embedded graph's names, on disk: exact look-up, and search for parts and misspellings."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from threading import Lock
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode
from rapidfuzz import process
from rapidfuzz.distance import OSA

from askgraph.graphs.base import Caption, Match, NameKind
from askgraph.graphs.spelling import name_key, name_words
from askgraph.query.model import Term

NAMES_FILE = "names.sqlite"
# Names are stored in order of popularity, so any LIMIT keeps the best-known entities.
SCHEMA = """
CREATE TABLE nodes (id INTEGER PRIMARY KEY, term TEXT, label TEXT, description TEXT);
CREATE TABLE names (key TEXT, node INTEGER, name TEXT, kind INTEGER, popularity INTEGER);
CREATE TABLE words (
    length INTEGER, word TEXT, frequency INTEGER, PRIMARY KEY (length, word)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE name_search USING fts5(words, content='', detail=none, columnsize=0);
"""
_MATCHES = "SELECT node, term, name, kind, popularity FROM names JOIN nodes ON id = node"
_NAMESAKES = 25
_SEARCH_HITS = 30
_SPELLINGS = 6
# A word in this many names is not taken for a misspelling when it stands alone.
_COMMON_WORD = 8


def encode_term(term: Term) -> str:
    if isinstance(term, Literal):
        return f'"{term.language or term.datatype.value} {term.value}'
    return term.value if isinstance(term, NamedNode) else str(term)


def _decode_term(text: str) -> Term:
    if text[0] == '"':
        tag, _, value = text[1:].partition(" ")
        if ":" in tag:
            return Literal(value, datatype=NamedNode(tag))
        return Literal(value, language=tag)
    return BlankNode(text[2:]) if text[0] == "_" else NamedNode(text)


class NameIndex:
    def __init__(self, folder: Path) -> None:
        address = (folder / NAMES_FILE).resolve().as_uri() + "?immutable=1"
        self._db = sqlite3.connect(address, uri=True, check_same_thread=False)
        self._lock = Lock()
        self._words_like = cache(self._read_words)
        self._spellings = lru_cache(10_000)(self._find_spellings)

    def _rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(sql, values).fetchall()

    def node(self, term: Term) -> int | None:
        """The id of a term that has a name."""
        encoded = encode_term(term)
        if isinstance(term, Literal):
            sql = f"{_MATCHES} WHERE key = ? AND term = ?"
            rows = self._rows(sql, name_key(term.value), encoded)
        else:
            rows = self._rows("SELECT id FROM nodes WHERE term = ? AND label IS NOT NULL", encoded)
        return int(rows[0][0]) if rows else None

    def terms(self, nodes: Sequence[int]) -> list[Term]:
        sql = "SELECT term FROM json_each(?) AS wanted JOIN nodes ON nodes.id = value"
        return [_decode_term(term) for (term,) in self._rows(sql, json.dumps(nodes))]

    def captions(self, terms: Iterable[Term]) -> dict[Term, Caption]:
        return {term: caption for term, (_, caption) in self.labelled(terms).items()}

    def labelled(self, terms: Iterable[Term]) -> dict[Term, tuple[int, Caption]]:
        """The id and the caption of those terms that have a label."""
        by_text = {encode_term(term): term for term in terms if not isinstance(term, Literal)}
        rows = self._rows(
            "SELECT term, nodes.id, label, description FROM json_each(?) JOIN nodes"
            " ON term = value AND label IS NOT NULL",
            json.dumps(list(by_text)),
        )
        return {
            by_text[text]: (node, Caption(label, about or "")) for text, node, label, about in rows
        }

    def look_up(self, text: str) -> list[Match]:
        sql = f"{_MATCHES} WHERE key = ? ORDER BY names.rowid LIMIT {_NAMESAKES}"
        return self._matches(sql, name_key(text))

    def search(self, text: str) -> list[Match]:
        """Names that hold the text's words or near spellings; failing that, all but one word."""
        words = [word for word in name_words(text) if len(word) > 1][:8]
        found = self._holding([[word] for word in words])
        is_known = len(words) == 1 and len(found) >= _COMMON_WORD
        if is_known:
            return found
        spellings = [self._spellings(word) for word in words]
        found += self._holding(spellings)
        if not found and len(words) > 2:
            for fewer in combinations(spellings, len(words) - 1):
                found += self._holding(fewer)[:_SPELLINGS]
        return found

    def _holding(self, spellings: Sequence[Sequence[str]]) -> list[Match]:
        if not spellings:
            return []
        groups = ("(" + " OR ".join(f'"{word}"' for word in group) + ")" for group in spellings)
        hits = f"SELECT rowid FROM name_search WHERE name_search MATCH ? LIMIT {_SEARCH_HITS}"
        return self._matches(f"{_MATCHES} WHERE names.rowid IN ({hits})", " AND ".join(groups))

    def _matches(self, sql: str, value: str) -> list[Match]:
        return [
            Match(_decode_term(term), name, NameKind(kind), popularity)
            for _, term, name, kind, popularity in self._rows(sql, value)
        ]

    def _find_spellings(self, word: str) -> list[str]:
        if len(word) < 4 or not word.isalpha():
            return [word]
        edits = 1 if len(word) < 6 else 2
        lengths = range(len(word) - edits, len(word) + edits + 1)
        near = self._near(word, edits, lengths, word[0])
        if not near:  # A wrong first letter is rare, and costs a scan of all words.
            near = self._near(word, 1, range(len(word) - 1, len(word) + 2), "")
        return list(dict.fromkeys([word, *near[:_SPELLINGS]]))

    def _near(self, word: str, edits: int, lengths: range, initial: str) -> list[str]:
        hits = [
            (distance, place, spelling)
            for length in lengths
            for spelling, distance, place in process.extract(
                word,
                self._words_like(length, initial),
                scorer=OSA.distance,
                score_cutoff=edits,
                limit=_SPELLINGS,
            )
        ]
        return [spelling for _, _, spelling in sorted(hits)]

    def _read_words(self, length: int, initial: str) -> list[str]:
        sql = "SELECT word FROM words WHERE length = ? AND word BETWEEN ? AND ?"
        rows = self._rows(f"{sql} ORDER BY frequency DESC", length, initial, initial + "\U0010ffff")
        return [word for (word,) in rows]
