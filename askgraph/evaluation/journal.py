"""A JSON Lines file of results, one a question and share, from which a run resumes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import IO, Any

from filelock import FileLock, Timeout

from askgraph.errors import AskgraphError
from askgraph.evaluation.examples import Example
from askgraph.evaluation.marks import Mark

_OPENING = b'{"number": '


@contextmanager
def open_journal(path: Path, settings: dict[str, Any]) -> Iterator["Journal"]:
    """Refuses, and leaves as it is, a file that another kind of run or program wrote."""
    try:
        with path.open("a+b") as file, FileLock(f"{path}.lock", timeout=0):
            yield Journal(path, file, settings)
    except Timeout as error:
        raise AskgraphError(f"Another run is writing to {path}.") from error


class Journal:
    def __init__(self, path: Path, file: IO[bytes], settings: dict[str, Any]) -> None:
        self._path, self._file, self._settings = path, file, settings
        self._marks: dict[tuple[int, float], Mark] = {}
        file.seek(0)
        for line in file:
            if not line.endswith(b"\n") and line.startswith(_OPENING[: len(line)]):
                file.truncate(file.tell() - len(line))  # The run was killed while writing it.
                break
            self._read(line)

    def _read(self, line: bytes) -> None:
        try:
            saved = json.loads(line)
            mark = Mark(**{field.name: saved[field.name] for field in fields(Mark)})
            self._marks[saved["number"], saved["drop_edges"]] = mark
            changed = [name for name, now in self._settings.items() if saved["run"][name] != now]
        except (ValueError, KeyError, TypeError) as error:
            raise self._refusal("is not a file of askgraph's results") from error
        if changed:
            raise self._refusal(f"is from a run that differs in its {' and '.join(changed)}")

    def _refusal(self, cause: str) -> AskgraphError:
        return AskgraphError(f"{self._path} {cause}. Save to another file.")

    def recall(self, number: int, share: float, example: Example) -> Mark | None:
        """A question that failed is asked again, as an endpoint may be back."""
        mark = self._marks.pop((number, share), None)
        asked = (example.question, sorted(example.answers or ()))
        if mark and (mark.question, mark.expected) != asked:
            raise self._refusal(f"holds the results of another file (see question {number})")
        return mark if mark and mark.status != "error" else None

    def add(self, number: int, share: float, mark: Mark) -> None:
        line = {"number": number, "drop_edges": share, **mark.to_json(), "run": self._settings}
        self._file.write(json.dumps(line).encode() + b"\n")
        self._file.flush()
