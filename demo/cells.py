"""Writes a result's values as markup: labels, links to pages, pictures and coordinates."""

import csv
import io
import re
from collections.abc import Sequence

from askgraph.result import Result, Value
from askgraph.showing.series import amount_of
from askgraph.tables import guarded
from demo.markup import Html, counted, joined, link, muted, table, tag

_PREVIEWED = 3
_PICTURES_IN_LIST = 24
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


def is_single(result: Result) -> bool:
    return len(result.rows) == len(result.columns) == len(result.answers) == 1


def answer_markup(result: Result, with_pictures: bool = False, titles: Sequence[str] = ()) -> Html:
    """One value in large type, or else a table. Pictures are fetched from outside.

    With `titles` for its columns the table can be sorted, on a page that has sorting.js.
    """
    if is_single(result):
        value = result.answers[0]
        name = tag("div", "Perhaps " * bool(result.inferred), _name(value), style="big")
        words = tag("div", name, muted(_about(value)))
        return tag("div", _picture(value, with_pictures), words, style="single")
    rows = [
        [_cell(value, with_pictures and number < _PICTURES_IN_LIST) for value in row]
        for number, row in enumerate(result.rows)
    ]
    header: Sequence[str] = result.columns if len(result.columns) > 1 else ()
    if titles:
        titles = [_size(result), *titles[1:]] if len(titles) == 1 else titles
        header = [tag("button", title, style="sort", title="Sort") for title in titles]
    size = "" if len(header) == 1 else muted(_size(result))
    return joined([size, table(rows, header)])


def as_csv(result: Result, titles: Sequence[str]) -> str:
    """Each column twice: as it is shown, and as the graph has it."""
    lines = [[name for title in titles for name in (title, f"{title} value")]]
    lines += [[text for value in row for text in _csv_cells(value)] for row in result.rows]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_for_spreadsheet, line) for line in lines)
    return text.getvalue()


def _csv_cells(value: Value | None) -> tuple[str, str]:
    return (_label(value), value.value) if value else ("", "")


def _for_spreadsheet(cell: str) -> str:
    return cell if _NEGATIVE.fullmatch(cell) else guarded(cell)


def preview(result: Result) -> str:
    """The first few answers, on one line."""
    labels = [_label(value) for value in result.answers[:_PREVIEWED]]
    more = f"; … ({_size(result)})" if len(result.answers) > _PREVIEWED else ""
    return "perhaps " * bool(result.inferred) + "; ".join(labels) + more if labels else "no result"


def described(value: Value, with_place: bool = True) -> Html:
    return joined([_name(value), muted(_about(value) if with_place else value.description)], " ")


def _size(result: Result) -> str:
    noun = "inferred answer" if result.inferred else "answer"
    return f"{'' if result.complete else 'at least '}{counted(len(result.answers), noun)}"


def _cell(value: Value | None, with_picture: bool) -> str:
    if value is None:
        return ""
    if (amount := amount_of(value)) is not None:
        return tag("data", described(value), value=str(amount))  # What it is sorted by.
    return joined([_picture(value, with_picture), described(value, with_place=False)])


def _label(value: Value) -> str:
    is_bare = value.label == value.value and not value.is_entity
    return {"true": "Yes", "false": "No"}.get(value.value, value.label) if is_bare else value.label


def _name(value: Value) -> Html:
    return link(_label(value), value.page)


def _about(value: Value) -> str:
    parts = [value.description]
    if value.is_entity and value.coordinates:
        latitude, longitude = value.coordinates
        north, east = "NS"[latitude < 0], "EW"[longitude < 0]
        parts.append(f"{abs(latitude):.2f}° {north}, {abs(longitude):.2f}° {east}")
    return " · ".join(filter(None, parts))


def _picture(value: Value, is_wanted: bool) -> str:
    if not (is_wanted and value.picture.startswith("https://")):
        return ""
    return tag("img", src=value.picture, alt="", loading="lazy")
