"""Reads files of questions: QALD JSON, CSV and MetaQA's text, plain or gzipped."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from askgraph.errors import AskgraphError
from askgraph.files import format_suffix, open_text
from askgraph.tables import DelimitedFile, Header, unguarded

NO_ANSWER = "(none)"
"""In a table's answers cell, marks a question as unanswerable. An empty cell says nothing."""
DETAILS = ("verdict", "author", "created", "marks", "rejected")
"""The further fields of an exported correction."""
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


@dataclass(frozen=True)
class Example:
    question: str
    sparql: str | None = None
    answers: frozenset[str] | None = None
    """IRIs, lexical forms, or true or false. None if not given; empty if there is no answer."""
    id: str = ""
    kind: str = ""
    by_name: bool = False
    """Whether the answers may be entities' labels, as in CSV and MetaQA files."""
    place: str = field(default="", compare=False)
    """Where it is in its file, for messages: "line 3"."""
    details: Mapping[str, str] = field(default_factory=dict, compare=False)


def read_examples(path: Path | str) -> list[Example]:
    path = Path(path)
    examples = list(_read_qald(path) if format_suffix(path) == ".json" else _read_table(path))
    if not examples:
        raise AskgraphError(f"{path} holds no questions.")
    return examples


def read_questions(path: Path | str) -> list[str]:
    """The questions alone, from any file that `read_examples` reads, or from one a line."""
    path = Path(path)
    if format_suffix(path) == ".json":
        return [example.question for example in read_examples(path)]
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


def _read_qald(path: Path) -> Iterator[Example]:
    try:
        with open_text(path) as text:
            document = json.load(text)
    except json.JSONDecodeError as error:
        raise AskgraphError(f"{path}, line {error.lineno}: invalid JSON: {error.msg}.") from error
    records = document.get("questions") if isinstance(document, dict) else document
    if not isinstance(records, list):
        raise AskgraphError(f'{path} is not QALD JSON: it has no "questions" list.')
    for number, record in enumerate(records, 1):
        try:
            yield _qald_example(record, str(number))
        except (KeyError, TypeError, AttributeError) as error:
            is_missing = isinstance(error, KeyError)
            cause = f"has no {error.args[0]}" if is_missing else "has a field of the wrong type"
            raise AskgraphError(f"{path}: question {number} {cause}.") from error


def _qald_example(record: dict[str, Any], number: str) -> Example:
    texts = [
        text["string"].strip()
        for text in record["question"]
        if text.get("language", "en").strip().lower().partition("-")[0] == "en"
    ]
    if not texts or not texts[0]:
        raise KeyError('text with "language": "en"')
    results = record.get("answers")
    return Example(
        question=texts[0],
        sparql=((record.get("query") or {}).get("sparql") or "").strip() or None,
        answers=None if results is None else frozenset(_qald_answers(results)),
        id=str(record.get("id", number)),
        kind=str(record.get("kind") or ""),
        place=f"question {number}",
        details={name: str(record[name]) for name in DETAILS if record.get(name)},
    )


def _qald_answers(results: list[dict[str, Any]]) -> Iterator[str]:
    """The first column, as with the answers that askgraph gives."""
    for result in results:
        if result.get("boolean") is not None:
            yield str(result["boolean"]).lower()
            continue
        variables = result.get("head", {}).get("vars") or ()
        rows = result["results"].get("bindings", ())
        # Some published files list variables that their rows do not use.
        used = dict.fromkeys(variable for row in rows for variable in row)
        first = next((variable for variable in (*variables, *used) if variable in used), None)
        yield from (str(row[first]["value"]) for row in rows if first in row)


def _read_table(path: Path) -> Iterator[Example]:
    table = DelimitedFile(path)
    if header := table.find_header(_COLUMN_TITLES, required=["question"]):
        return _read_columns(table, header)
    if any(len(row.cells) > 1 for row in table.head("\t")):
        return _read_metaqa(table)
    raise AskgraphError(
        f'{path}: expected a header with "question" and "answers" or "sparql", lines of '
        "question TAB answers, or QALD JSON in a .json file."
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
