"""The files that `askgraph generate` reads and writes."""

import json
from collections.abc import Sequence
from pathlib import Path

from askgraph.errors import AskgraphError
from askgraph.evaluation.qald import qald_record
from askgraph.evaluation.questions import Example, read_examples
from askgraph.feedback.store import FeedbackStore
from askgraph.files import format_suffix, write_whole
from askgraph.repair.exchange import in_force

_OPENING = '{"dataset": {"id": "generated"}, "questions": [\n'


def examples_in(path: Path, graph: str) -> list[Example]:
    if format_suffix(path) != ".db":
        return read_examples(path)
    corrections = in_force(FeedbackStore(path), graph)
    return [Example(c.question, c.sparql) for c in corrections if c.verdict != "rejected"]


def refuse_to_overwrite(path: Path) -> None:
    """Generated pairs can be made again. Anything else may be someone's work."""
    if not path.parent.is_dir():
        raise AskgraphError(f"There is no folder {path.parent}.")
    if path.exists():
        with path.open("rb") as file:
            if not _OPENING.encode().startswith(file.readline(len(_OPENING))):
                raise AskgraphError(f"{path} exists, and was not generated. Name another file.")


def write_pairs(pairs: Sequence[Example], path: Path) -> None:
    records = (
        qald_record(pair.id, pair.question, pair.sparql or "", sorted(pair.answers or ()))
        | {"kind": pair.kind}
        for pair in pairs
    )
    lines = ",\n".join(json.dumps(record, ensure_ascii=False) for record in records)
    write_whole(path, f"{_OPENING}{lines}\n]}}\n")
