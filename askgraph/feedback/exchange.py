"""Imports and exports corrections as QALD JSON or CSV, and reads files of questions to queue."""

from pathlib import Path
from typing import NamedTuple

from askgraph.evaluation.questions import read_examples
from askgraph.feedback.store import FeedbackStore
from askgraph.feedback.teaching import Teacher


class Imported(NamedTuple):
    added: int
    known: int
    """Already in the database."""
    without_query: int
    """Passed over, because they have no SPARQL to learn from."""


def import_corrections(teacher: Teacher, path: Path) -> Imported:
    """All or nothing. A bad row raises an `AskgraphError` that names it."""
    raise NotImplementedError


def export_text(store: FeedbackStore, graph: str, suffix: str) -> str:
    """The corrections in force, as the text of a ".json" (QALD) or ".csv" file."""
    raise NotImplementedError


def read_questions(path: Path) -> list[str]:
    """The questions for a queue: one a line, a CSV column or QALD JSON, told by the suffix."""
    return [example.question for example in read_examples(path)]
