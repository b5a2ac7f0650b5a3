"""The record of corrections: saving, listing, switching off and undoing them."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.feedback import rows
from askgraph.feedback.database import FeedbackFile
from askgraph.feedback.keys import question_key
from askgraph.feedback.records import Correction, Event, State, TemplateEntry
from askgraph.feedback.template import Template

if TYPE_CHECKING:
    from sqlite_utils import Database

_JOINED = "corrections LEFT JOIN templates ON correction = id"
_LISTED = "(SELECT value FROM json_each(?1))"
_MOST_CONFLICTS = 10


class FeedbackStore:
    """Holds no connection, so one store serves every thread. The first write makes the file."""

    visitor: int | None = None
    """Set in a `VisitorStore`, which sees and may do less."""
    _visible = "1"
    _applied = "state = 'active'"
    """Conditions on `corrections`: what this store shows, and what shapes its user's answers."""

    def __init__(self, path: Path | str | None = None) -> None:
        self.file = FeedbackFile(Path(path) if path else settings.feedback_db())
        self.path = self.file.path

    def prepare(self) -> None:
        """Make or migrate the file now. Raises if it is damaged or from a newer askgraph."""
        with self.file.writing():
            pass

    def add(self, correction: Correction) -> Correction:
        """Save a correction, and return it with its id once it is safely on disk."""
        with self.file.writing() as db:
            return self.insert(db, correction)

    def insert(self, db: Database, correction: Correction) -> Correction:
        """`add`, inside the caller's transaction."""
        return rows.insert(db, correction)

    def set_state(self, db: Database, correction_id: int, state: State, author: str) -> None:
        """Change a correction's state inside the caller's transaction."""
        rows.set_state(db, correction_id, state, author)

    def add_missing(self, corrections: Sequence[Correction]) -> list[Correction]:
        """Save, all or none, those that the file does not hold yet."""
        with self.file.writing() as db:
            # Counting repeats keeps a change of mind and back again whole.
            held: dict[tuple[str, ...], int] = {}
            added = []
            for correction in corrections:
                key = question_key(correction.question)
                identity = (correction.graph, key, correction.verdict, correction.sparql)
                if identity not in held:
                    held[identity] = db.table("corrections").count_where(
                        "graph = ? AND question_key = ? AND verdict = ? AND sparql = ?"
                        " AND state IN ('active', 'off')",
                        identity,
                    )
                held[identity] -= 1
                if held[identity] < 0:
                    added.append(self.insert(db, correction))
            return added

    def get(self, correction_id: int) -> Correction:
        found = self.where("id = ?", correction_id) if 0 < correction_id < 2**63 else []
        if not found:
            raise AskgraphError(f"There is no correction {correction_id} in {self.path}.")
        return found[0]

    def corrections(self, graph: str | None = None) -> list[Correction]:
        """Oldest first, in any state. Without a graph, those of all graphs."""
        return self.where("graph = coalesce(?, graph)", graph)

    def where(self, condition: str, *values: object) -> list[Correction]:
        found = self.file.rows(
            f"SELECT * FROM {_JOINED} WHERE {self._visible} AND ({condition}) ORDER BY id", *values
        )
        try:
            return [rows.read_correction(row) for row in found]
        except (ValueError, TypeError) as error:
            raise self.file.damaged(f"a correction cannot be read: {error}") from error

    def template_ids(self, graph: str, search: str = "") -> list[int]:
        """Newest first, those switched off included. `search` looks in text, query and author."""
        words = search.casefold().split()
        text = "printf('%s %s %s', question, sparql, author)" if words else "''"
        found = self.file.rows(
            f"SELECT id, {text} FROM corrections JOIN templates ON correction = id WHERE graph = ?"
            f" AND {self._visible} AND ({self._applied} OR state = 'off') ORDER BY id DESC",
            graph,
        )
        for word in words:
            found = [row for row in found if word in row[1].casefold()]
        return [row[0] for row in found]

    def templates(self, graph: str, ids: Sequence[int] | None = None) -> list[TemplateEntry]:
        """These of `template_ids`, or all, newest first. A page reads only those that it shows."""
        ids = self.template_ids(graph) if ids is None else ids
        listed = json.dumps(ids)
        uses = self._counts("asked", "answered_by", listed)
        confirmations = self._counts("corrections", "confirms", listed, self._applied)
        conflicts = self.conflicts(graph, ids)
        return [
            TemplateEntry(
                c, template, uses.get(c.id, 0), confirmations.get(c.id, 0), conflicts.get(c.id, ())
            )
            for c in reversed(self.where(f"id IN {_LISTED}", listed))
            if (template := c.template)
        ]

    def _counts(self, table: str, column: str, listed: str, condition: str = "1") -> dict[int, int]:
        sql = f"SELECT {column}, count(*) FROM {table} WHERE {column} IN {_LISTED} AND {condition}"
        return {row[0]: row[1] for row in self.file.rows(f"{sql} GROUP BY 1", listed)}

    def conflicts(self, graph: str, ids: Sequence[int] | None = None) -> dict[int, tuple[int, ...]]:
        """For each active template that others disagree with, the newest of each opinion.

        With `ids`, it is complete only for those.
        """
        templates = self.file.rows(
            "SELECT id, question_key, sparql, wording_key, query_key FROM corrections"
            f" JOIN templates ON correction = id WHERE graph = ?2 AND {self._applied} AND ("
            f" ?1 IS NULL OR question_key IN (SELECT question_key FROM corrections WHERE id IN"
            f" {_LISTED}) OR wording_key IN (SELECT wording_key FROM templates WHERE correction IN"
            f" {_LISTED})) ORDER BY id DESC",
            *(None if ids is None else json.dumps(ids), graph),
        )
        found: dict[int, set[int]] = defaultdict(set)
        for subject, query in (("question_key", "sparql"), ("wording_key", "query_key")):
            newest: dict[str, dict[str, int]] = defaultdict(dict)
            for row in templates:
                newest[row[subject]].setdefault(row[query], row["id"])
            for row in templates:
                rivals = islice(newest[row[subject]].items(), _MOST_CONFLICTS)
                found[row["id"]].update(number for other, number in rivals if other != row[query])
        return {number: tuple(sorted(others)) for number, others in found.items() if others}

    def disagreeing(self, graph: str, template: Template) -> list[Correction]:
        """The active corrections that read this template's wording or question another way."""
        return self.where(
            f"graph = ? AND {self._applied} AND wording IS NOT NULL"
            " AND (wording_key = ? AND query_key != ? OR question_key = ? AND sparql != ?)",
            *(graph, template.wording_key, template.query_key),
            *(question_key(template.question), template.sparql),
        )

    def history(self, correction_id: int) -> list[Event]:
        """All that was done about this correction's question, edits included, oldest first."""
        correction = self.get(correction_id)
        events = self.file.rows(
            "SELECT correction, action, history.author, at FROM history JOIN corrections"
            f" ON corrections.id = correction WHERE {self._visible}"
            " AND (graph = ? AND question_key = ? OR confirms = ?) ORDER BY history.id",
            *(correction.graph, question_key(correction.question), correction_id),
        )
        return [Event(*row) for row in events]

    def undo(self, correction_id: int, author: str = "") -> Correction:
        """Take a correction back. Its row stays, so `restore` can bring it back."""
        return self._move(correction_id, "undone", author)

    def switch_off(self, correction_id: int, author: str = "") -> Correction:
        """Stop using what a correction taught, but keep it in the list of templates."""
        return self._move(correction_id, "off", author)

    def restore(self, correction_id: int, author: str = "") -> Correction:
        return self._move(correction_id, "active", author)

    def _move(self, correction_id: int, state: State, author: str) -> Correction:
        correction = self.get(correction_id)
        if correction.state != state:
            with self.file.writing() as db:
                self.set_state(db, correction_id, state, author)
        return replace(correction, state=state)

    def replace_templates(self, derived: Iterable[tuple[int, Template]]) -> None:
        with self.file.writing() as db:
            for correction_id, template in derived:
                rows.save_template(db, correction_id, template)
                rows.record(db, correction_id, "derived again", "")
