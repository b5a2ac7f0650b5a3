"""Scores the answers that another system gave."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import Example
from askgraph.evaluation.layouts import Record, id_of, names_of, text_of
from askgraph.evaluation.marks import ANSWERS_KEPT, Mark
from askgraph.evaluation.metrics import first_hit, folded, score
from askgraph.evaluation.runs import Run
from askgraph.evaluation.streams import RECORD_SUFFIXES, reading, stream_records
from askgraph.files import format_suffix
from askgraph.result import Value

_GOLD = ("ground_truth", "answers", "answer")


def score_predictions(path: Path, examples: Iterable[Example] | None = None) -> Run:
    """Against the file's own "ground_truth", or else against `examples`, matched by id.

    An example without a prediction is a miss.
    """
    predicted = _read(path, needs_gold=examples is None)
    if examples is None:
        marks, skipped = [_marked(*pair) for pair in predicted], 0
    else:
        by_id = {example.id: answers for example, answers in predicted}
        gold = [replace(example, subgraph=None) for example in examples]
        if by_id.keys().isdisjoint(example.id for example in gold):
            raise AskgraphError(f"No id in {path} is the id of one of the questions.")
        marks = [_marked(e, by_id.get(e.id, [])) for e in gold if e.answers is not None]
        skipped = len(gold) - len(marks)
    if not marks:
        raise AskgraphError(f"{path} holds no predictions that can be scored.")
    return Run(marks, skipped=skipped)


def _read(path: Path, needs_gold: bool) -> Iterator[tuple[Example, list[str]]]:
    if format_suffix(path) not in RECORD_SUFFIXES:
        raise AskgraphError(f"{path}: predictions must be in a .jsonl, .json or .parquet file.")
    seen = set()
    for place, record in stream_records(path):
        with reading(path, place):
            name = id_of(record)
            if name in seen:
                raise ValueError(f"repeats the id {name}")
            if not name and not needs_gold:
                raise KeyError('"id"')
            gold = next((record[key] for key in _GOLD if record.get(key) is not None), None)
            if gold is None and needs_gold:
                raise KeyError('"ground_truth". Name the file of questions too')
            question, answers = text_of(record.get("question") or ""), frozenset(names_of(gold))
            pair = Example(question, None, answers, name or place), _ranked(record)
        seen.update([name] if name else [])
        yield pair


def _ranked(record: Record) -> list[str]:
    """A list, or a text with one answer a line."""
    if "prediction" not in record:
        raise KeyError('"prediction"')
    found = record["prediction"]
    return names_of(found.splitlines() if isinstance(found, str) else found)


def _marked(example: Example, answers: list[str]) -> Mark:
    gold = sorted(example.answers or ())
    example = replace(example, answers=frozenset(map(folded, gold)), by_name=True)
    values = [Value(text, text) for text in dict.fromkeys(map(folded, answers))]
    return Mark(
        example.id,
        example.question,
        gold,
        answers[:ANSWERS_KEPT],
        first_hit(example, values),
        *score(example, values),
        status="answered" if answers else "no_answer",
    )
