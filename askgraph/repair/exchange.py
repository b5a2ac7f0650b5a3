"""Imports and exports corrections as QALD JSON or CSV."""

import csv
import io
import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, cast, get_args

from askgraph.errors import AskgraphError
from askgraph.evaluation.qald import qald_record
from askgraph.evaluation.questions import DETAILS, NO_ANSWER, Example, read_examples
from askgraph.feedback.keys import question_key
from askgraph.feedback.memory import Memory
from askgraph.feedback.records import Correction, Mark, Verdict, now
from askgraph.feedback.store import FeedbackStore
from askgraph.files import write_whole
from askgraph.progress import progress
from askgraph.repair.teaching import Teacher
from askgraph.tables import guarded

_LONGEST_CELL = 32_000
"""Spreadsheets cut a longer cell without a word."""


class Imported(NamedTuple):
    added: int
    known: int
    """Already in the database."""


def import_corrections(teacher: Teacher, path: Path) -> Imported:
    """All or nothing. A bad row raises an `AskgraphError` that names it."""
    drafts = []
    for example in progress(read_examples(path), "Importing"):
        try:
            drafts.append(teacher.draft(_correction(example, teacher.graph.name)))
        except AskgraphError as error:
            place = example.place or f"line {example.id}"
            has_own_id = example.id != place.split()[-1]
            place += f" (id {example.id})" * has_own_id
            raise AskgraphError(f"{path}, {place}: {error} Nothing was imported.") from error
    added = len(teacher.store.add_missing(drafts))
    return Imported(added, len(drafts) - added)


def _correction(example: Example, graph: str) -> Correction:
    details, sparql = example.details, example.sparql or ""
    has_no_answer = not sparql and example.answers == frozenset()
    verdict = details.get("verdict", "unanswerable" if has_no_answer else "fixed").lower()
    if verdict not in get_args(Verdict):
        raise AskgraphError(f"the verdict must be one of {', '.join(get_args(Verdict))}.")
    if verdict == "rejected" and not sparql:
        sparql = details.get("rejected", "")
    elif verdict == "rejected" or verdict == "unanswerable" and sparql:
        verdict = "fixed"  # Someone has written a query into the exported row.
    elif verdict != "unanswerable" and not sparql:
        raise AskgraphError("it has no SPARQL to learn from.")
    # Answers in someone's own table may be labels, which cannot be exported as values.
    are_values = example.answers is not None and ("verdict" in details or not example.by_name)
    return Correction(
        graph,
        example.question,
        cast(Verdict, verdict),
        sparql,
        details.get("author", ""),
        tuple(sorted(example.answers or ())) if are_values or verdict == "unanswerable" else None,
        _marks(details.get("marks", "[]")),
        created=_time(details.get("created", "")),
    )


def _marks(text: str) -> tuple[Mark, ...]:
    try:
        return tuple(Mark(int(start), int(end), str(iri)) for start, end, iri in json.loads(text))
    except (ValueError, TypeError, RecursionError, OverflowError) as error:
        raise AskgraphError("marks must be a JSON list of [start, end, IRI].") from error


def _time(text: str) -> str:
    """A time that a spreadsheet has rewritten is not worth refusing a correction for."""
    try:
        return datetime.fromisoformat(text).astimezone(UTC).isoformat(timespec="microseconds")
    except (ValueError, OverflowError):
        return now()


def in_force(store: FeedbackStore, graph: str) -> list[Correction]:
    """The latest word on each question, and the rejections since. Oldest first."""
    recall, kept, settled = Memory(store, graph).recall(), [], set()
    for correction in reversed(store.corrections(graph)):
        key = question_key(correction.question)
        if key in settled or not recall.is_active(correction.id):
            continue
        # A confirmation without a template of its own counts only for a new question.
        is_echo = correction.verdict == "confirmed" and not correction.template
        if is_echo and any(recall.is_in_force(c.id) for c in recall.about(correction.question)):
            continue
        kept.append(correction)
        if correction.verdict != "rejected":
            settled.add(key)
    return kept[::-1]


def export_text(store: FeedbackStore, graph: str, suffix: str) -> str:
    """The corrections in force, as the text of a ".json" (QALD) or ".csv" file."""
    return _to_text(in_force(store, graph), suffix)


def export_corrections(store: FeedbackStore, graph: str, path: Path) -> int:
    """Write the file whole or not at all, and say how many corrections it holds."""
    corrections = in_force(store, graph)
    text = _to_text(corrections, path.suffix)
    if not corrections:  # A mistyped --graph or --db must not empty an earlier export.
        raise AskgraphError(f"{store.path} has no corrections of the graph {graph} to export.")
    if path.exists() and path.samefile(store.path):
        raise AskgraphError(f"{path} is the database itself. Name another file.")
    write_whole(path, text)
    return len(corrections)


def _to_text(corrections: Sequence[Correction], suffix: str) -> str:
    if suffix.lower() == ".json":
        questions = [_qald(correction) for correction in corrections]
        document = {"dataset": {"id": "corrections"}, "questions": questions}
        return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    if suffix.lower() != ".csv":
        raise AskgraphError("Name a file that ends in .json (for QALD JSON) or .csv.")
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel reads the file in a legacy encoding.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(("id", "question", "sparql", "answers", *DETAILS))
    for correction in corrections:
        details = _details(correction)
        cells = (str(correction.id), correction.question, _gold(correction), _cell(correction))
        writer.writerow(map(guarded, (*cells, *(details.get(name, "") for name in DETAILS))))
    return text.getvalue()


def _gold(correction: Correction) -> str:
    return "" if correction.verdict == "rejected" else correction.sparql


def _details(correction: Correction) -> dict[str, str]:
    """A rejected query has a field of its own, so that nothing trains on it."""
    details = {
        "verdict": correction.verdict,
        "author": correction.author,
        "created": correction.created,
        "marks": json.dumps(correction.marks) if correction.marks else "",
        "rejected": correction.sparql if correction.verdict == "rejected" else "",
    }
    return {name: text for name, text in details.items() if text}


def _cell(correction: Correction) -> str:
    """Empty where a cell cannot hold the answers exactly; the query still gives them."""
    if not correction.answers:
        return "" if correction.answers is None else NO_ANSWER
    cell = "|".join(correction.answers)
    is_exact = all(re.fullmatch(r"[^|\r\n]+", a) and a == a.strip() for a in correction.answers)
    return cell if is_exact and len(cell) <= _LONGEST_CELL else ""


def _qald(correction: Correction) -> dict[str, Any]:
    number, sparql = str(correction.id), _gold(correction)
    record = qald_record(number, correction.question, sparql, correction.answers)
    return record | _details(correction)
