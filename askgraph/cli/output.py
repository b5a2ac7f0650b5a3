"""Writing to the terminal."""

import json
import re
from collections.abc import Iterable, Sequence

import click

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""Text from a user or a graph, unable to steer the terminal.

    >>> print(printable("\x1b[2Jgone"))
    \x1b[2Jgone
    """
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def say(text: str = "") -> None:
    click.echo(printable(text))


def say_json(value: object) -> None:
    """One line of ASCII, so that no reader or terminal can take it another way."""
    click.echo(json.dumps(value))


def say_table(rows: Iterable[Sequence[str]]) -> None:
    cells = [[printable(" ".join(cell.split())) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
