"""The log of questions that people asked, and how the answers were judged."""

from bisect import bisect_left
from typing import NamedTuple

from askgraph.feedback.keys import question_key
from askgraph.feedback.records import now
from askgraph.feedback.store import FeedbackStore
from askgraph.result import Result

_WINDOW = 20


class AccuracyPoint(NamedTuple):
    corrections: int
    """How many had been made when the question was asked."""
    accuracy: float
    """The share judged right among the latest judged answers, from 0 to 1."""
    judged: int
    """How many answers that share is of."""


class Asking(NamedTuple):
    at: str
    name: str
    """Of the visitor, if it was one."""
    graph: str
    question: str
    status: str


class QuestionLog:
    """`Pipeline.ask` writes nothing, so that evaluation leaves no trace; the app calls `record`."""

    def __init__(self, store: FeedbackStore) -> None:
        self._file, self._visitor = store.file, store.visitor

    def record(self, result: Result) -> None:
        """Log one asking. Call it once, and not again on each rerun of a page."""
        if result.status == "error":
            return
        taught = result.reading.taught if result.reading else None
        with self._file.writing() as db:
            db.table("asked").insert(
                {
                    "graph": result.graph,
                    "question": result.question,
                    "status": result.status,
                    "confidence": result.confidence,
                    "sparql": result.sparql,
                    "answered_by": taught.correction if taught else None,
                    "at": now(),
                    "question_key": question_key(result.question),
                    "visitor": self._visitor,
                }
            )

    def latest(self, most: int) -> list[Asking]:
        """Of all graphs, newest first. A visitor's log has only their own."""
        rows = self._file.rows(
            "SELECT at, coalesce(name, ''), graph, question, status FROM asked"
            " LEFT JOIN visitors ON visitors.id = visitor WHERE ?1 IS NULL OR visitor = ?1"
            " ORDER BY asked.id DESC LIMIT ?2",
            *(self._visitor, most),
        )
        return [Asking(*row) for row in rows]

    def accuracy(self, graph: str) -> list[AccuracyPoint]:
        """One point for each judged answer, in order: the mean of it and the 19 before it.

        An answer is judged by the first correction of its question, after it was asked, that
        is neither undone nor pending.
        """
        made = [
            row["created"]
            for row in self._file.rows(
                "SELECT created FROM corrections WHERE graph = ? AND state IN ('active', 'off')"
                " AND verdict IN ('fixed', 'unanswerable') ORDER BY created",
                graph,
            )
        ]
        marks: list[bool] = []
        points = []
        for row in self._file.rows(_JUDGED, graph):
            is_refused = row["verdict"] == "unanswerable" and row["status"] == "no_answer"
            marks.append(row["verdict"] == "confirmed" or is_refused)
            latest = marks[-_WINDOW:]
            known = bisect_left(made, row["at"])
            points.append(AccuracyPoint(known, sum(latest) / len(latest), len(latest)))
        return points


# Several askings before one judgement count once. SQLite takes bare columns from the max() row.
_JUDGED = """
SELECT max(at) AS at, status, verdict FROM asked JOIN corrections ON corrections.id = (
    SELECT min(id) FROM corrections c WHERE c.graph = asked.graph
    AND c.question_key = asked.question_key AND c.created >= asked.at
    AND c.state IN ('active', 'off')
) WHERE asked.graph = ? GROUP BY corrections.id ORDER BY 1
"""
