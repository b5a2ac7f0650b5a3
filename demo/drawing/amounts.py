"""A timeline for dates, and bars for quantities."""

import math
from collections.abc import Sequence
from typing import Any

from askgraph.showing.series import Point, Series
from demo.charts import BRIGHT, FAINT, figure_of, plain
from demo.drawing.chart import Chart

_MOST_ROWS = 15
_ROW, _AXIS = 22, 40
_LONGEST_NAME = 24


def chart_of(series: Series) -> Chart:
    return _timeline(series) if series.is_dates else _bars(series)


def _bars(series: Series) -> Chart:
    points = series.points[:_MOST_ROWS]
    amounts = [point.amount for point in points]
    bars = {
        **_marks(points),
        **{"type": "bar", "orientation": "h", "textposition": "auto", "hoverinfo": "skip"},
        "text": [plain(point.text, 30) for point in points],
        "textangle": 0,
        "marker": {"color": _colours(points), "cornerradius": 3},
    }
    room = [1.02 * min(*amounts, 0), 1.02 * max(*amounts, 0)]
    layout = {"xaxis": {"visible": False, "range": room}, "yaxis": _names(points), "bargap": 0.2}
    is_cut = len(points) < len(series.points)
    note = f"the first {len(points)} of {len(series.points):,}" if is_cut else ""
    height = _ROW * len(points) + _AXIS
    return Chart("Bars", figure_of([bars], layout), height, _caption(series, note))


def _timeline(series: Series) -> Chart:
    """A row for each of a few dates. Many become a rising line of dots, named on hover."""
    points, is_few = series.points, len(series.points) <= _MOST_ROWS
    first, last = min(p.amount for p in points), max(p.amount for p in points)
    dots = {
        **_marks(points),
        **{"type": "scatter", "mode": "markers+text" if is_few else "markers", "hoverinfo": "text"},
        "text": [plain(point.text, 30) for point in points],
        "hovertext": [plain(f"{point.name}: {point.text}") for point in points],
        "textposition": [
            "middle left" if point.amount > (first + last) / 2 else "middle right"
            for point in points
        ],
        "marker": {"color": _colours(points), "size": 11 if is_few else 7},
    }
    named = range(0, len(points), math.ceil(len(points) / _MOST_ROWS))
    years = {"showgrid": True, "zeroline": False, "tickformat": "d", "fixedrange": True}
    whole_years = {"dtick": 1} if last - first < 5 else {}
    layout = {"xaxis": years | whole_years, "yaxis": _names(points, named) | {"showgrid": False}}
    height = _ROW * min(len(points), _MOST_ROWS) + _AXIS + 10
    note = "" if is_few else f"all {len(points):,}; point at a dot for its name"
    return Chart("Timeline", figure_of([dots], layout), height, _caption(series, note))


def _marks(points: Sequence[Point]) -> dict[str, Any]:
    return {"x": [point.amount for point in points], "y": list(range(len(points)))}


def _colours(points: Sequence[Point]) -> list[str]:
    has_rivals = any(point.is_answer for point in points)
    return [FAINT if has_rivals and not point.is_answer else BRIGHT for point in points]


def _names(points: Sequence[Point], named: range | None = None) -> dict[str, Any]:
    """Rows are numbered, as plotly would merge namesakes and take "1984" for a number."""
    rows = list(named or range(len(points)))
    names = [_name(points[row]) for row in rows]
    return {"tickvals": rows, "ticktext": names, "autorange": "reversed", "zeroline": False}


def _name(point: Point) -> str:
    name = "" if point.name == point.text else plain(point.name, _LONGEST_NAME)
    return f"<b>▶ {name}</b>" if point.is_answer else name


def _caption(series: Series, note: str) -> str:
    text = ", ".join(filter(None, (series.title, note)))
    return text[:1].upper() + text[1:]
