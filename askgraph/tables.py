"""Reads delimited text as spreadsheets and people save it."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from askgraph.errors import AskgraphError
from askgraph.files import open_text

SEPARATORS = "\t|,;"
HEAD_LINES = 100
"""How much of a file decides its separator and header."""
# A question's answers share one cell, and can pass the default of 128 kB.
csv.field_size_limit(max(csv.field_size_limit(), 1 << 24))
_FORMULA = re.compile(r"\s*'*\s*[-=+@＝＋－＠]")


def guarded(cell: str) -> str:
    """A cell that a spreadsheet shows as text. `unguarded` gives the original back.

    >>> guarded("=1+1"), unguarded("'=1+1"), unguarded("'Tis")
    ("'=1+1", '=1+1', "'Tis")
    """
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


class Row(NamedTuple):
    path: Path
    line: int
    cells: list[str]
    """Trimmed, and without empty cells at the end."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def error(self, complaint: str) -> AskgraphError:
        return AskgraphError(f"{self.path}, line {self.line}: {complaint}")


class Header(NamedTuple):
    separator: str
    row: Row
    columns: dict[str, int]


class DelimitedFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        with open_text(path) as text:
            self._lines = list(text)

    def head(self, separator: str) -> list[Row]:
        """The first rows, if this were the separator."""
        return list(self._parse(self._lines[:HEAD_LINES], separator, strict=False))

    def find_header(
        self, titles: Mapping[str, Collection[str]], required: Collection[str]
    ) -> Header | None:
        """The first row with the required columns. `titles` lists what each may be called."""
        meanings = {title: column for column in titles for title in titles[column]}
        headers = []
        for separator in SEPARATORS:
            for row in self.head(separator):
                named = [meanings.get(_plain(cell)) for cell in row.cells]
                columns = {column: named.index(column) for column in titles if column in named}
                if all(column in columns for column in required):
                    headers.append(Header(separator, row, columns))
                    break
        return min(headers, key=lambda h: (-len(h.columns), h.row.line), default=None)

    def rows_under(self, header: Header) -> Iterator[Row]:
        """Skips repeats of the header, which joining files leaves behind."""
        for row in self.rows(header.separator):
            if row.line > header.row.line and row.cells != header.row.cells:
                if len(row.cells) > len(header.row.cells):
                    raise row.error(
                        "there are more cells than in the header. Put double quotes around a "
                        f"cell that holds {header.separator!r}."
                    )
                yield row

    def rows(self, separator: str) -> list[Row]:
        """The rows that are not empty."""
        try:
            return list(self._parse(self._lines, separator, strict=True))
        except AskgraphError:
            if separator in ",;":
                raise
            # Files split by tabs or bars often have no quoting: "Weird Al" Yankovic|born|1959
            return list(self._parse(self._lines, separator, strict=True, quote=None))

    def _parse(
        self, lines: Sequence[str], separator: str, strict: bool, quote: str | None = '"'
    ) -> Iterator[Row]:
        reader = csv.reader(
            lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict
        )
        line = 1
        try:
            for cells in reader:
                if trimmed := _trimmed(cells):
                    yield Row(self.path, line, trimmed)
                line = reader.line_num + 1
        except csv.Error as error:
            raise Row(self.path, line, []).error(f"check the double quotes ({error}).") from error


def _trimmed(cells: Iterable[str]) -> list[str]:
    trimmed = [cell.strip() for cell in cells]
    while trimmed and not trimmed[-1]:
        trimmed.pop()
    return trimmed


def _plain(title: str) -> str:
    return " ".join(title.lower().replace("_", " ").strip("#:* \ufeff").split())
