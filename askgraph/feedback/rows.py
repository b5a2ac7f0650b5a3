"""Writes corrections to feedback.db's tables, and reads them back."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from askgraph.feedback.keys import question_key
from askgraph.feedback.records import Correction, Event, Mark, State, now
from askgraph.feedback.template import Hole, Name, Phrase, Slot, Template

if TYPE_CHECKING:
    from sqlite_utils import Database

_ACTIONS = {"active": "restored", "off": "switched off", "undone": "undone"}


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
            "visitor": correction.visitor,
        }
    )
    assert isinstance(table.last_pk, int)
    if correction.template:
        save_template(db, table.last_pk, correction.template)
    record(db, table.last_pk, correction.verdict, correction.author)
    return replace(correction, id=table.last_pk)


def set_state(db: Database, correction_id: int, state: State, author: str) -> None:
    """Change a correction's state inside the caller's transaction."""
    table = db.table("corrections")
    is_approved = (table.get(correction_id)["state"], state) == ("pending", "active")
    table.update(correction_id, {"state": state})
    record(db, correction_id, "approved" if is_approved else _ACTIONS[state], author)
    if is_approved:  # That is its review too.
        db.execute(
            "UPDATE queue SET state = 'accepted', reviewer = ?, note = '' WHERE correction = ?",
            [author, correction_id],
        )
    if state == "undone":  # Its question needs an answer again.
        db.execute(
            "UPDATE queue SET state = 'open', correction = NULL WHERE correction = ?",
            [correction_id],
        )


def record(db: Database, correction_id: int, action: str, author: str) -> None:
    db.table("history").insert(Event(correction_id, action, author, now())._asdict())


def save_template(db: Database, correction_id: int, template: Template) -> None:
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


def read_correction(row: sqlite3.Row) -> Correction:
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
        visitor=row["visitor"],
    )
