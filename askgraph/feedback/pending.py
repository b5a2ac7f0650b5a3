"""Visitors' corrections: in force for their maker at once, and for all once they are approved."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from askgraph.errors import AskgraphError
from askgraph.feedback.memory import Memory, Recall
from askgraph.feedback.records import Correction, State
from askgraph.feedback.store import FeedbackStore

if TYPE_CHECKING:
    from sqlite_utils import Database

MOST_PENDING = 200
"""For each visitor."""
_PENDING = "visitor IS NOT NULL AND state = 'pending'"


class VisitorStore(FeedbackStore):
    """Shows what is in force for all, and the visitor's own. It can change nothing for others."""

    def __init__(self, store: FeedbackStore, visitor: int) -> None:
        self.file, self.path, self.visitor = store.file, store.path, visitor
        self._visible = f"(state = 'active' OR visitor = {visitor:d})"
        self._applied = f"(state = 'active' OR state = 'pending' AND visitor = {visitor:d})"

    def insert(self, db: Database, correction: Correction) -> Correction:
        if self._own_pending(db) >= MOST_PENDING:
            raise AskgraphError(
                f"{MOST_PENDING} of your corrections await the host, which is the limit. "
                "Save this one when the host has looked at them."
            )
        return super().insert(db, replace(correction, state="pending", visitor=self.visitor))

    def set_state(self, db: Database, correction_id: int, state: State, author: str) -> None:
        if state != "undone" or not self._own_pending(db, correction_id):
            raise AskgraphError("Only the host can change a correction that applies to everyone.")
        super().set_state(db, correction_id, state, author)

    def _own_pending(self, db: Database, correction_id: int | None = None) -> int:
        return db.table("corrections").count_where(
            "visitor = ? AND state = 'pending' AND id = coalesce(?, id)",
            [self.visitor, correction_id],
        )


class VisitorMemory(Memory):
    """Looks into everyone's index, so a visitor costs no memory."""

    def __init__(self, shared: Memory, visitor: int) -> None:
        self.store, self.graph = shared.store, shared.graph
        self._shared, self._visitor = shared, visitor

    def recall(self, ignoring: int | None = None) -> Recall:
        recall = self._shared.recall(ignoring)
        recall.visitor = self._visitor
        return recall


def pending(store: FeedbackStore) -> list[Correction]:
    """Of all graphs, oldest first."""
    return store.where(_PENDING)


def pending_counts(store: FeedbackStore) -> dict[tuple[str, str], int]:
    """By graph and author."""
    rows = store.file.rows(
        f"SELECT graph, author, count(*) FROM corrections WHERE {_PENDING} GROUP BY 1, 2"
    )
    return {(graph, author): count for graph, author, count in rows}


def next_pending(
    store: FeedbackStore, graph: str, most: int, author: str | None = None
) -> list[Correction]:
    """Oldest first, but confirmations last: a fix changes answers, and they only keep one."""
    found = store.where(
        f"id IN (SELECT id FROM corrections WHERE {_PENDING} AND graph = ?"
        " AND author = coalesce(?, author) ORDER BY verdict = 'confirmed', id LIMIT ?)",
        *(graph, author, most),
    )
    return sorted(found, key=lambda correction: correction.verdict == "confirmed")


def decide(store: FeedbackStore, ids: Iterable[int], is_approved: bool, host: str) -> int:
    """Approve or decline those that are still pending, and say how many those were."""
    with store.file.writing() as db:
        waiting = [n for n in ids if db.table("corrections").get(n)["state"] == "pending"]
        for number in waiting:
            store.set_state(db, number, "active" if is_approved else "undone", host)
        return len(waiting)
