"""The visitors of a shared app. Each is known by a secret token, of which only a hash is kept."""

import hashlib
import secrets
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from askgraph.errors import AskgraphError
from askgraph.feedback.records import now
from askgraph.feedback.store import FeedbackStore

LONGEST_NAME = 60
MOST_VISITORS = 200
"""Who may join within `_SITTING`."""
_SITTING = timedelta(hours=12)
# The queue tells annotators apart by name, so a name that signed earlier work is taken too.
_NAMES_IN_USE = """
SELECT name FROM visitors WHERE removed IS NULL
UNION SELECT author FROM corrections WHERE visitor IS NULL AND author IS NOT NULL
UNION SELECT annotator FROM queue WHERE state != 'open'
"""
_ATTENDANCE = """
SELECT id, name, (SELECT count(*) FROM asked WHERE visitor = visitors.id),
    (SELECT count(*) FROM corrections WHERE visitor = visitors.id AND state = 'pending')
FROM visitors WHERE removed IS NULL ORDER BY id DESC
"""


class Visitor(NamedTuple):
    id: int
    name: str


class Attendance(NamedTuple):
    visitor: Visitor
    questions: int
    pending: int


class Roster:
    def __init__(self, store: FeedbackStore) -> None:
        self._store, self._file = store, store.file

    def join(self, name: str, is_host: bool = False) -> tuple[Visitor, str]:
        """A new visitor, and their token. The host is never turned away."""
        name, token = _checked(name), secrets.token_urlsafe(24)
        with self._file.writing() as db:
            visitors = db.table("visitors")
            since = (datetime.now(UTC) - _SITTING).isoformat()
            present = visitors.count_where("removed IS NULL AND joined > ?", [since])
            if not is_host and present >= MOST_VISITORS:
                raise AskgraphError(f"The room is full, at {MOST_VISITORS} visitors.")
            if not is_host and _key(name) in {_key(row[0]) for row in db.execute(_NAMES_IN_USE)}:
                raise AskgraphError("That name is taken. Add an initial, or choose another.")
            visitors.insert({"name": name, "token_hash": _hash(token), "joined": now()})
            assert isinstance(visitors.last_pk, int)
            return Visitor(visitors.last_pk, name), token

    def find(self, token: str) -> Visitor | None:
        rows = self._file.rows(
            "SELECT id, name FROM visitors WHERE token_hash = ? AND removed IS NULL", _hash(token)
        )
        return Visitor(*rows[0]) if rows else None

    def attendance(self) -> list[Attendance]:
        """The latest to join comes first."""
        rows = self._file.rows(_ATTENDANCE)
        return [Attendance(Visitor(*row[:2]), *row[2:]) for row in rows]

    def remove(self, visitor: Visitor, host: str) -> None:
        """Void their token, and decline what they have pending. What was approved stays."""
        with self._file.writing() as db:
            db.table("visitors").update(visitor.id, {"removed": now()})
            for (number,) in db.execute(
                "SELECT id FROM corrections WHERE visitor = ? AND state = 'pending'", [visitor.id]
            ).fetchall():
                self._store.set_state(db, number, "undone", host)


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not _key(name) or len(name) > LONGEST_NAME:
        raise AskgraphError(f"Give a name of 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise AskgraphError("A name cannot hold control characters.")
    return name


def _key(name: str) -> str:
    """Equal for names that differ only in case, width, or characters that do not show."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(c for c in folded if c.isprintable() and not c.isspace())


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
