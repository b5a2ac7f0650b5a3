"""Whole replies on disk, with an expiry and a size limit. A broken cache is an empty one."""

import hashlib
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, stored REAL, size INTEGER, body BLOB);
CREATE INDEX IF NOT EXISTS replies_by_age ON replies (stored, size);
"""
_EVICT = """
DELETE FROM replies WHERE stored <= (
    SELECT MAX(stored) FROM (
        SELECT stored, SUM(size) OVER (ORDER BY stored DESC) AS total FROM replies
    ) WHERE total > ?
)"""


class Cached(NamedTuple):
    body: bytes
    age: float


def cache_key(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class Cache:
    def __init__(self, path: Path, seconds: float, most_bytes: int) -> None:
        self.path, self.seconds, self.most_bytes = path, seconds, most_bytes

    def get(self, key: str) -> Cached | None:
        with suppress(sqlite3.Error, OSError, zlib.error), self._opened() as db:
            sql = "SELECT body, ? - stored FROM replies WHERE key = ?"
            row = db.execute(sql, (time.time(), key)).fetchone()
            if row and 0 <= row[1] < self.seconds:
                return Cached(zlib.decompress(row[0]), row[1])
        return None

    def put(self, key: str, body: bytes) -> None:
        packed, now = zlib.compress(body, 1), time.time()
        if len(packed) > self.most_bytes:
            return
        with suppress(sqlite3.Error, OSError), self._opened() as db:
            db.execute("REPLACE INTO replies VALUES (?, ?, ?, ?)", (key, now, len(packed), packed))
            db.execute("DELETE FROM replies WHERE stored < ?", (now - self.seconds,))
            if db.execute("SELECT TOTAL(size) FROM replies").fetchone()[0] > self.most_bytes:
                db.execute(_EVICT, (self.most_bytes,))

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch(mode=0o600)  # It may hold the data of a private endpoint.
        try:
            with closing(sqlite3.connect(self.path, timeout=1)) as db, db:
                db.executescript(_SCHEMA)
                yield db
        except sqlite3.DatabaseError as error:
            if not isinstance(error, sqlite3.OperationalError):  # Damaged, not merely busy.
                self.path.unlink(missing_ok=True)
            raise
