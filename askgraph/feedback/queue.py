"""The questions that annotators share: claims, skips, undo and review."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from askgraph.errors import AskgraphError
from askgraph.feedback.keys import check_question, question_key
from askgraph.feedback.records import Correction, now
from askgraph.feedback.store import FeedbackStore

if TYPE_CHECKING:
    from sqlite_utils import Database

ItemState = Literal["open", "claimed", "done", "accepted", "returned"]
CLAIM_LASTS = timedelta(hours=2)
"""After this long, a question that was left on someone's screen may go to someone else."""

# Askings since the question was last settled count, and more so the less sure the answer was.
_DOUBTFUL = """
WITH judged AS (
    SELECT question_key, max(question) AS question,
        max(iif(verdict = 'rejected', '', created)) AS settled,
        max(iif(verdict = 'rejected', created, '')) AS rejected
    FROM corrections WHERE graph = ?1 AND state = 'active' GROUP BY 1
)
SELECT question, sum(weight) AS priority FROM (
    SELECT question_key, question, 2 AS weight FROM judged WHERE rejected > settled
    UNION ALL
    SELECT question_key, asked.question, 1 - confidence / 2
    FROM asked LEFT JOIN judged USING (question_key)
    WHERE graph = ?1 AND (status != 'answered' AND coalesce(settled, '') = ''
        OR rejected > settled AND at > settled)
) GROUP BY question_key
"""
_ADD = """
INSERT INTO queue (
    graph, question, question_key, priority, is_private, changed, state, annotator, reviewer, note
) VALUES (?, ?, ?, ?, ?, ?, 'open', '', '', '') ON CONFLICT (graph, question_key) DO UPDATE
SET priority = max(priority, excluded.priority), is_private = min(is_private, excluded.is_private)
"""
# One's own question comes first, then what was sent back to one, and what one skipped comes last.
# Here and below, `+graph` makes SQLite scan the table: the index would visit it in random order.
_NEXT = """
SELECT queue.* FROM queue LEFT JOIN skips ON item = id AND skips.annotator = :annotator
WHERE +graph = :graph AND is_private <= :sees_private AND (
    state = 'open'
    OR state IN ('claimed', 'returned') AND (queue.annotator = :annotator OR changed < :lapsed)
)
ORDER BY iif(queue.annotator = :annotator, 2 * (state = 'claimed') + (state = 'returned'), 0) DESC,
    skips.at, priority DESC, id
LIMIT 1
"""


@dataclass(frozen=True)
class Item:
    id: int
    question: str
    state: ItemState
    annotator: str
    correction: int | None
    """The annotator's decision; `FeedbackStore.get` reads it."""
    reviewer: str
    note: str
    """Why the reviewer sent it back."""


class Progress(NamedTuple):
    total: int
    done: int
    """Decided, whether or not reviewed."""
    accepted: int
    by_annotator: Mapping[str, int]


class Queue:
    """One graph's queue. Each method is one transaction, so any number of people may share it.

    What people asked is private: a `VisitorStore`'s queue lacks it unless it was shared.
    """

    def __init__(self, store: FeedbackStore, graph: str) -> None:
        self._store, self._file, self.graph = store, store.file, graph
        self._sees_private = store.visitor is None

    def add(self, questions: Iterable[str]) -> int:
        """Queue the questions that are not there yet, in order, and say how many those were."""
        questions = list(questions)
        for number, question in enumerate(questions, 1):
            try:
                check_question(question)
            except AskgraphError as error:
                raise AskgraphError(f"Question {number}: {error}") from error
        return self._add(((question, 0) for question in questions), is_private=False)

    def add_doubtful(self, is_private: bool = True) -> int:
        """Queue what was marked wrong or not answered surely, the most often asked first."""
        return self._add(map(tuple, self._file.rows(_DOUBTFUL, self.graph)), is_private)

    def _add(self, questions: Iterable[tuple[str, float]], is_private: bool) -> int:
        # Made beforehand, as every other writer waits for the transaction.
        rows = [
            (self.graph, question, question_key(question), priority, is_private, now())
            for question, priority in questions
        ]
        with self._file.writing() as db:
            before = db.table("queue").count
            db.conn.executemany(_ADD, rows)
            return db.table("queue").count - before

    def claim(self, annotator: str) -> Item | None:
        """The annotator's current question, or else the most useful free one; None if none is.

        Calling it again gives the same question, so a page resumes where it was left.
        """
        if not annotator.strip():
            raise AskgraphError("Give your name first, so that your work can be told apart.")
        lapsed = (datetime.now(UTC) - CLAIM_LASTS).isoformat(timespec="microseconds")
        with self._file.writing() as db:
            values = {"graph": self.graph, "annotator": annotator, "lapsed": lapsed}
            row = next(db.query(_NEXT, values | {"sees_private": self._sees_private}), None)
            return (
                self._update(db, row["id"], state="claimed", annotator=annotator) if row else None
            )

    def finish(self, item: Item, correction: Correction) -> Correction:
        """Save a decision that a `Teacher` drafted, and close the item, in one step."""
        with self._file.writing() as db:
            self._expect(db, item, "claimed")
            saved = self._store.insert(db, correction)
            self._update(db, item.id, state="done", correction=saved.id)
            return saved

    def skip(self, item: Item) -> None:
        """Free the question for others. Its annotator sees it again only after all the rest."""
        with self._file.writing() as db:
            self._expect(db, item, "claimed")
            skip = {"item": item.id, "annotator": item.annotator, "at": now()}
            db.table("skips").insert(skip, replace=True)
            self._update(db, item.id, state="open")

    def undo(self, annotator: str) -> Item | None:
        """Take back the annotator's latest skip or unreviewed decision, and return to it."""
        with self._file.writing() as db:
            latest = db.execute(
                "SELECT id, correction, changed AS at FROM queue"
                " WHERE graph = :graph AND state = 'done' AND annotator = :annotator UNION ALL"
                " SELECT id, NULL, at FROM skips JOIN queue ON id = item WHERE graph = :graph"
                " AND skips.annotator = :annotator"
                " AND (state = 'open' OR state = 'claimed' AND queue.annotator = :annotator)"
                " ORDER BY at DESC LIMIT 1",
                {"graph": self.graph, "annotator": annotator},
            ).fetchone()
            if latest is None:
                return None
            item_id, correction_id, _ = latest
            if correction_id is not None:
                self._store.set_state(db, correction_id, "undone", annotator)
            db.table("skips").delete_where("item = ? AND annotator = ?", [item_id, annotator])
            db.execute(
                "UPDATE queue SET state = 'open' WHERE graph = ? AND state = 'claimed'"
                " AND annotator = ?",
                [self.graph, annotator],
            )
            return self._update(db, item_id, state="claimed", annotator=annotator)

    def items(self, *states: ItemState, most: int = -1) -> list[Item]:
        """The first items in these states, or in any. Those that are "done" await review."""
        rows = self._file.rows(
            "SELECT * FROM queue WHERE +graph = ?1 AND is_private <= ?2"
            " AND (?3 = '' OR instr(?3, state)) ORDER BY priority DESC, id LIMIT ?4",
            *(self.graph, self._sees_private, " ".join(states), most),
        )
        return [_item(row) for row in rows]

    def accept(self, item: Item, reviewer: str) -> None:
        """Close the item. That approves a visitor's decision."""
        with self._file.writing() as db:
            self._expect(db, item, "done")
            assert item.correction is not None
            if db.table("corrections").get(item.correction)["state"] == "pending":
                self._store.set_state(db, item.correction, "active", reviewer)
            self._update(db, item.id, state="accepted", reviewer=reviewer, note="")

    def send_back(self, item: Item, reviewer: str, note: str = "") -> None:
        """Undo the decision, and hand the question back to its annotator with the note."""
        with self._file.writing() as db:
            self._expect(db, item, "done")
            assert item.correction is not None
            self._store.set_state(db, item.correction, "undone", reviewer)
            db.table("skips").delete_where("item = ?", [item.id])
            self._update(db, item.id, state="returned", reviewer=reviewer, note=note)

    def progress(self) -> Progress:
        states, done = Counter[str](), Counter[str]()
        for state, annotator, count in self._file.rows(
            "SELECT state, annotator, count(*) FROM queue WHERE +graph = ? AND is_private <= ?"
            " GROUP BY 1, 2",
            *(self.graph, self._sees_private),
        ):
            states[state] += count
            if state in ("done", "accepted"):
                done[annotator] += count
        return Progress(states.total(), done.total(), states["accepted"], dict(done))

    def _expect(self, db: Database, item: Item, state: ItemState) -> None:
        held = _item(db.table("queue").get(item.id))
        if (held.state, held.annotator, held.correction) != (
            state,
            item.annotator,
            item.correction,
        ):
            raise AskgraphError("Someone else has worked on this question in the meantime.")

    def _update(self, db: Database, item_id: int, **changes: Any) -> Item:
        return _item(db.table("queue").update(item_id, {"changed": now()} | changes).get(item_id))


def _item(row: sqlite3.Row | Mapping[str, Any]) -> Item:
    return Item(*(row[name] for name in Item.__dataclass_fields__))
