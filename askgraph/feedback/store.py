"""The record of corrections: saving, listing, switching off and undoing them."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.feedback.database import FeedbackFile
from askgraph.feedback.keys import question_key
from askgraph.feedback.records import (
    Correction,
    Event,
    Mark,
    State,
    TemplateEntry,
    now,
)
from askgraph.feedback.template import Hole, Name, Phrase, Slot, Template

if TYPE_CHECKING:
    from sqlite_utils import Database

_JOINED = "corrections LEFT JOIN templates ON correction = id"
_ACTIONS = {"active": "restored", "off": "switched off", "undone": "undone"}
_MOST_CONFLICTS = 10


class FeedbackStore:
    """Holds no connection, so one store serves every thread. The first write makes the file."""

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
            return insert(db, correction)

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
                        " AND state != 'undone'",
                        identity,
                    )
                held[identity] -= 1
                if held[identity] < 0:
                    added.append(insert(db, correction))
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
        rows = self.file.rows(f"SELECT * FROM {_JOINED} WHERE {condition} ORDER BY id", *values)
        try:
            return [_correction(row) for row in rows]
        except (ValueError, TypeError) as error:
            raise self.file.damaged(f"a correction cannot be read: {error}") from error

    def templates(self, graph: str, search: str = "") -> list[TemplateEntry]:
        """Newest first, those switched off included. `search` looks in text, query and author."""
        uses = self._counts("SELECT answered_by, count(*) FROM asked GROUP BY 1")
        confirmations = self._counts(
            "SELECT confirms, count(*) FROM corrections WHERE state = 'active' GROUP BY 1"
        )
        conflicts = self.conflicts(graph)
        words = search.casefold().split()
        return [
            TemplateEntry(
                c, template, uses.get(c.id, 0), confirmations.get(c.id, 0), conflicts.get(c.id, ())
            )
            for c in reversed(self.where("graph = ? AND state != 'undone'", graph))
            if (template := c.template)
            and all(word in f"{c.question} {c.sparql} {c.author}".casefold() for word in words)
        ]

    def _counts(self, sql: str) -> dict[int, int]:
        return {row[0]: row[1] for row in self.file.rows(sql)}

    def conflicts(self, graph: str) -> dict[int, tuple[int, ...]]:
        """For each active template that others disagree with, the newest of each opinion."""
        rows = self.file.rows(
            "SELECT id, question_key, sparql, wording_key, query_key FROM corrections"
            " JOIN templates ON correction = id WHERE graph = ? AND state = 'active'"
            " ORDER BY id DESC",
            graph,
        )
        found: dict[int, set[int]] = defaultdict(set)
        for subject, query in (("question_key", "sparql"), ("wording_key", "query_key")):
            newest: dict[str, dict[str, int]] = defaultdict(dict)
            for row in rows:
                newest[row[subject]].setdefault(row[query], row["id"])
            for row in rows:
                rivals = islice(newest[row[subject]].items(), _MOST_CONFLICTS)
                found[row["id"]].update(number for other, number in rivals if other != row[query])
        return {number: tuple(sorted(others)) for number, others in found.items() if others}

    def disagreeing(self, graph: str, template: Template) -> list[Correction]:
        """The active corrections that read this template's wording or question another way."""
        return self.where(
            "graph = ? AND state = 'active' AND wording IS NOT NULL"
            " AND (wording_key = ? AND query_key != ? OR question_key = ? AND sparql != ?)",
            *(graph, template.wording_key, template.query_key),
            *(question_key(template.question), template.sparql),
        )

    def history(self, correction_id: int) -> list[Event]:
        """All that was done about this correction's question, edits included, oldest first."""
        correction = self.get(correction_id)
        rows = self.file.rows(
            "SELECT correction, action, history.author, at FROM history JOIN corrections"
            " ON corrections.id = correction WHERE graph = ? AND question_key = ? OR confirms = ?"
            " ORDER BY history.id",
            *(correction.graph, question_key(correction.question), correction_id),
        )
        return [Event(*row) for row in rows]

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
                set_state(db, correction_id, state, author)
        return replace(correction, state=state)

    def replace_templates(self, derived: Iterable[tuple[int, Template]]) -> None:
        with self.file.writing() as db:
            for correction_id, template in derived:
                _save_template(db, correction_id, template)
                _record(db, correction_id, "derived again", "")


def insert(db: Database, correction: Correction) -> Correction:
    """Add a correction inside the caller's transaction."""
    answers = correction.answers
    table = db.table("corrections").insert(
        {
            "graph": correction.graph,
            "question": correction.question,
            "verdict": correction.verdict,
            "sparql": correction.sparql,
            "answers": None if answers is None else json.dumps(answers),
            "marks": _to_json(correction.marks),
            "confirms": correction.confirms,
            "author": correction.author,
            "created": correction.created,
            "state": correction.state,
            "question_key": question_key(correction.question),
        }
    )
    assert isinstance(table.last_pk, int)
    if correction.template:
        _save_template(db, table.last_pk, correction.template)
    _record(db, table.last_pk, correction.verdict, correction.author)
    return replace(correction, id=table.last_pk)


def set_state(db: Database, correction_id: int, state: State, author: str) -> None:
    """Change a correction's state inside the caller's transaction."""
    db.table("corrections").update(correction_id, {"state": state})
    _record(db, correction_id, _ACTIONS[state], author)
    if state == "undone":  # Its question needs an answer again.
        db.execute(
            "UPDATE queue SET state = 'open', correction = NULL WHERE correction = ?",
            [correction_id],
        )


def _record(db: Database, correction_id: int, action: str, author: str) -> None:
    db.table("history").insert(Event(correction_id, action, author, now())._asdict())


def _save_template(db: Database, correction_id: int, template: Template) -> None:
    db.table("templates").insert(
        {
            "correction": correction_id,
            "wording": template.wording,
            "pattern": template.pattern,
            "slots": _to_json(template.slots),
            "holes": _to_json(template.holes),
            "names": _to_json(template.names),
            "phrases": _to_json(template.phrases),
            "wording_key": template.wording_key,
            "query_key": template.query_key,
        },
        replace=True,
    )


def _to_json(values: Iterable[Mark | Slot | Hole | Name | Phrase]) -> str:
    return json.dumps([value._asdict() for value in values], ensure_ascii=False)


def _from_json(kind: type[Any], text: str) -> tuple[Any, ...]:
    if text == "[]":
        return ()
    return tuple(
        kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in fields.items()})
        for fields in json.loads(text)
    )


def _correction(row: sqlite3.Row) -> Correction:
    template = None
    if row["wording"] is not None:
        template = Template(
            row["question"],
            row["sparql"],
            _from_json(Slot, row["slots"]),
            _from_json(Hole, row["holes"]),
            _from_json(Name, row["names"]),
            _from_json(Phrase, row["phrases"]),
        )
    return Correction(
        graph=row["graph"],
        question=row["question"],
        verdict=row["verdict"],
        sparql=row["sparql"],
        author=row["author"],
        answers=None if row["answers"] is None else tuple(json.loads(row["answers"])),
        marks=_from_json(Mark, row["marks"]),
        confirms=row["confirms"],
        template=template,
        state=row["state"],
        created=row["created"],
        id=row["id"],
    )
