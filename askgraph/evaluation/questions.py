"""Reads files of questions: the benchmarks' own, QALD JSON and CSV, plain or gzipped."""

import re
from collections.abc import Iterator
from pathlib import Path

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import DETAILS as DETAILS
from askgraph.evaluation.examples import Example as Example
from askgraph.evaluation.layouts import example_of
from askgraph.evaluation.streams import RECORD_SUFFIXES, reading, stream_records
from askgraph.files import format_suffix
from askgraph.tables import DelimitedFile, Header, unguarded

NO_ANSWER = "(none)"
"""In a table's answers cell, marks a question as unanswerable. An empty cell says nothing."""
_COLUMN_TITLES = {
    "question": ("question", "questions", "question text", "utterance"),
    "sparql": ("sparql", "query", "sparql query"),
    "answers": ("answers", "answer", "gold answers", "expected answer", "expected answers"),
    "id": ("id",),
    "kind": ("kind",),
    **{name: (name,) for name in DETAILS},
}
_TOPIC = re.compile(r"\[.+\]")
_YES_NO_QUESTION = re.compile(r"(is|are|was|were|do|does|did|has|have|had|can)\b", re.IGNORECASE)


def read_examples(path: Path | str) -> list[Example]:
    return list(stream_examples(path))


def stream_examples(*paths: Path | str) -> Iterator[Example]:
    """JSON, JSON Lines and Parquet are read one record at a time, so they may be of any size."""
    for path in map(Path, paths):
        has_records = format_suffix(path) in RECORD_SUFFIXES
        examples = _read_records(path) if has_records else _read_table(path)
        if (first := next(examples, None)) is None:
            raise AskgraphError(f"{path} holds no questions.")
        yield first
        yield from examples


def read_questions(path: Path | str) -> list[str]:
    """The questions alone, from any file that `read_examples` reads, or from one a line."""
    path = Path(path)
    if format_suffix(path) in RECORD_SUFFIXES:
        return [example.question for example in stream_examples(path)]
    table = DelimitedFile(path)
    header = table.find_header(_COLUMN_TITLES, required=["question"])
    if header and len(header.row.cells) > 1:
        cells = [row.cell(header.columns["question"]) for row in table.rows_under(header)]
    elif header:  # With one column, a comma is part of the question, quoted or not.
        rows = (row for row in table.rows(",") if row.line > header.row.line)
        cells = [", ".join(row.cells) for row in rows if row.cells != header.row.cells]
    else:
        cells = [row.cells[0] for row in table.rows("\t")]
        if cells and " " not in cells[0] and format_suffix(path) != ".txt":
            raise AskgraphError(f'{path}: expected a column headed "question".')
    questions = [" ".join(unguarded(cell).split()) for cell in cells if re.search(r"\w", cell)]
    if not questions:
        raise AskgraphError(f"{path} holds no questions.")
    return questions


def _read_records(path: Path) -> Iterator[Example]:
    for place, record in stream_records(path):
        with reading(path, place):
            example = example_of(record, place)
        yield example


def _read_table(path: Path) -> Iterator[Example]:
    table = DelimitedFile(path)
    if header := table.find_header(_COLUMN_TITLES, required=["question"]):
        return _read_columns(table, header)
    if any(len(row.cells) > 1 for row in table.head("\t")):
        return _read_metaqa(table)
    raise AskgraphError(
        f'{path}: expected a header with "question" and "answers" or "sparql", lines of '
        "question TAB answers, or records in a .json, .jsonl or .parquet file."
    )


def _read_columns(table: DelimitedFile, header: Header) -> Iterator[Example]:
    if not header.columns.keys() & {"answers", "sparql"}:
        raise header.row.error('the header needs an "answers" or a "sparql" column.')
    for row in table.rows_under(header):
        cells = {name: unguarded(row.cell(header.columns.get(name))) for name in _COLUMN_TITLES}
        if not cells["question"]:
            raise row.error("the question is empty.")
        yield Example(
            question=cells["question"],
            sparql=cells["sparql"] or None,
            answers=_listed_answers(cells["question"], cells["answers"]),
            id=cells["id"] or str(row.line),
            kind=cells["kind"],
            by_name=True,
            place=f"line {row.line}",
            details={name: cells[name] for name in DETAILS if cells[name]},
        )


def _read_metaqa(table: DelimitedFile) -> Iterator[Example]:
    rows = table.rows("\t")
    while rows and len(rows[0].cells) == 1:  # A title.
        del rows[0]
    for row in rows:
        is_swapped = _TOPIC.search(row.cell(1)) and not _TOPIC.search(row.cell(0))
        if len(row.cells) != 2 or not row.cells[0] or is_swapped:
            raise row.error("expected a question, a tab, and answers joined by |.")
        question, answers = row.cells
        yield Example(question, None, _listed_answers(question, answers), str(row.line), "", True)


def _listed_answers(question: str, cell: str) -> frozenset[str] | None:
    lowered = cell.lower()
    if lowered == NO_ANSWER:
        return frozenset()
    # "Yes" is also a band, and "No" a film.
    if lowered in ("true", "false", "yes", "no") and _YES_NO_QUESTION.match(question):
        return frozenset(["true" if lowered in ("true", "yes") else "false"])
    return frozenset(filter(None, map(str.strip, re.split(r"[|\n]", cell)))) or None
