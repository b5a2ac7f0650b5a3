"""Reads the fact files into rows. docs/sample.md describes the format."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .model import FactError


@dataclass(frozen=True)
class Row:
    where: str
    kind: str
    amends: bool  # the entity is declared elsewhere
    name: str
    aliases: list[str]
    cells: dict[str, list[str]]


def read_rows(path: Path) -> Iterator[Row]:
    heading: list[str] = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        where = f"{path.name}:{number}"
        if not line.strip() or line.startswith("#"):
            continue
        parts = [part.strip() for part in line.split("|")]
        if line.startswith(("new ", "amend ")) and parts[0].endswith(":"):
            heading = parts
        elif heading:
            yield _row(where, heading, parts)
        else:
            raise FactError(f"{where}: a row before any heading")


def _row(where: str, heading: list[str], parts: list[str]) -> Row:
    verb, kind = heading[0].removesuffix(":").split()
    columns = [part for part in heading[1:] if "=" not in part]
    positional = [part for part in parts[1:] if "=" not in part]
    if len(positional) > len(columns):
        raise FactError(f"{where}: more cells than columns")
    texts = dict(zip(columns, positional, strict=False))
    for part in heading[1:] + parts[1:]:
        if "=" in part:
            column, _, text = part.partition("=")
            texts[column] = text
    name, *aliases = (part.strip() for part in parts[0].split("~"))
    cells = {
        column: [value.strip() for value in text.split(";")]
        for column, text in texts.items()
        if text
    }
    return Row(where, kind, verb == "amend", name, aliases, cells)
