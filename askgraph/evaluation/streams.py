"""Streams the records of a JSON, JSON Lines or Parquet file, one at a time."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import ijson

from askgraph.errors import AskgraphError
from askgraph.files import format_suffix, open_bytes, open_text

_LINE_SUFFIXES = (".jsonl", ".ndjson")
RECORD_SUFFIXES = (".json", *_LINE_SUFFIXES, ".parquet")
_LISTS = ("questions", "Questions")
_RECORD_KEYS = ("question", "RawQuestion", "qText", "utterance", "prediction")
_PARQUET_ROWS, _PARQUET_BUFFER = 8, 1 << 20
_LARGEST_REREAD = 20 << 20

Placed = tuple[str, Any]
"""Where a record is in its file, and the record."""


def stream_records(path: Path) -> Iterator[Placed]:
    suffix = format_suffix(path)
    if suffix == ".parquet":
        return _numbered(_parquet_rows(path))
    return _lines(path) if suffix in _LINE_SUFFIXES else _numbered(_json_items(path))


@contextmanager
def reading(path: Path, place: str) -> Iterator[None]:
    """Turns a missing or mistyped field of one record into a message."""
    try:
        yield
    except KeyError as error:
        raise AskgraphError(f"{path}: {place} has no {error.args[0]}.") from error
    except (TypeError, AttributeError) as error:
        raise AskgraphError(f"{path}: {place} has a field of the wrong type.") from error
    except ValueError as error:
        raise AskgraphError(f"{path}: {place} {error}.") from error


def _numbered(records: Iterator[Any]) -> Iterator[Placed]:
    return ((f"question {number}", record) for number, record in enumerate(records, 1))


def _lines(path: Path) -> Iterator[Placed]:
    with open_text(path) as text:
        for number, line in enumerate(text, 1):
            try:
                if line := line.strip().removeprefix("\ufeff"):
                    yield f"line {number}", json.loads(line)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", error)
                raise AskgraphError(
                    f"{path}, line {number}: invalid JSON: {cause}. Each line must be one record."
                ) from error


def _json_items(path: Path) -> Iterator[Any]:
    try:
        with open_bytes(path) as stream:
            prefix = _where_records_are(stream)
        if prefix is None:
            raise AskgraphError(f'{path} is not a list of records, and has no "questions" list.')
        with open_bytes(path) as stream:
            yield from ijson.items(stream, prefix, multiple_values=True)
    except ijson.JSONError as error:
        raise _invalid(path, error) from error


def _where_records_are(stream: IO[bytes]) -> str | None:
    """As ijson's prefix. JSON Lines are often saved as .json, and their records are at the top."""
    for prefix, event, value in ijson.parse(stream):
        if event == "start_array" and prefix in ("", *_LISTS):
            return f"{prefix}.item".removeprefix(".")
        if (prefix, event) == ("", "map_key") and value in _RECORD_KEYS:
            return ""
    return None


def _invalid(path: Path, error: Exception) -> AskgraphError:
    """ijson does not say in which line it failed, so a small file is parsed again to find out."""
    with open_text(path) as text:
        start = text.read(_LARGEST_REREAD)
    try:
        if len(start) < _LARGEST_REREAD:
            json.loads(start)
    except json.JSONDecodeError as found:
        if found.msg != "Extra data":
            return AskgraphError(f"{path}, line {found.lineno}: invalid JSON: {found.msg}.")
    return AskgraphError(f"{path}: invalid JSON: {str(error).strip().splitlines()[0]}")


def _parquet_rows(path: Path) -> Iterator[Any]:
    import pyarrow  # Slow to import, and few files need it.
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path, buffer_size=_PARQUET_BUFFER, pre_buffer=False) as file:
            for batch in file.iter_batches(_PARQUET_ROWS, use_threads=False):
                yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise AskgraphError(f"Cannot read {path} as Parquet: {error}") from error
