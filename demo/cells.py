"""Writes a result's values as markup: labels, links to pages, pictures and coordinates."""

from askgraph.result import Result, Value
from demo.markup import Html, counted, joined, link, muted, table, tag

_PREVIEWED = 3
_PICTURES_IN_LIST = 24


def answer_markup(result: Result, with_pictures: bool = False) -> Html:
    """One value in large type, or else a table. Pictures are fetched from outside."""
    if len(result.rows) == len(result.columns) == len(result.answers) == 1:
        value = result.answers[0]
        words = tag("div", tag("div", _name(value), style="big"), muted(_about(value)))
        return tag("div", _picture(value, with_pictures), words, style="single")
    rows = [
        [_cell(value, with_pictures and number < _PICTURES_IN_LIST) for value in row]
        for number, row in enumerate(result.rows)
    ]
    header = result.columns if len(result.columns) > 1 else ()
    return joined([muted(_size(result)), table(rows, header)])


def preview(result: Result) -> str:
    """The first few answers, on one line."""
    labels = [_label(value) for value in result.answers[:_PREVIEWED]]
    more = f"; … ({_size(result)})" if len(result.answers) > _PREVIEWED else ""
    return "; ".join(labels) + more if labels else "no result"


def described(value: Value) -> Html:
    return joined([_name(value), muted(_about(value))], " ")


def _size(result: Result) -> str:
    return f"{'' if result.complete else 'at least '}{counted(len(result.answers), 'answer')}"


def _cell(value: Value | None, with_picture: bool) -> str:
    return joined([_picture(value, with_picture), described(value)]) if value else ""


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
