"""The page's three charts."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from askgraph.evaluation.runs import Run
from demo.charts import BRIGHT, FAINT, figure_of

_GREY = "#8a93a6"
_SHARE_AXIS = {"tickformat": ".0%", "range": [0, 1.04]}
_WITH_LEGEND = {"showlegend": True, "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}}


def parsers_figure(runs: Mapping[str, Run]) -> go.Figure:
    bar = {"type": "bar", "x": list(runs), "hovertemplate": "%{y:.1%}"}
    hits = {"name": "Hit@1", "marker": {"color": BRIGHT}, **_hits(list(runs.values()))}
    f1 = {"name": "F1", "marker": {"color": FAINT}, "y": [run.score.f1 for run in runs.values()]}
    return figure_of([bar | hits, bar | f1], {"yaxis": _SHARE_AXIS, **_WITH_LEGEND})


def removal_figure(curves: Mapping[str, Sequence[Run]]) -> go.Figure:
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": name,
            "x": [run.drop_edges for run in runs],
            "y": [run.hit_at_1 for run in runs],
            "line": style,
            "hovertemplate": "%{y:.1%} with %{x:.0%} removed",
        }
        for (name, runs), style in zip(
            curves.items(), ({"color": _GREY, "dash": "dash"}, {"color": BRIGHT}), strict=False
        )
    ]
    axes = {
        "xaxis": {"title": {"text": "Topic's edges removed"}, "tickformat": ".0%"},
        "yaxis": {"title": {"text": "Hit@1"}, "tickformat": ".0%"},
    }
    return figure_of(lines, axes | _WITH_LEGEND)


def calibration_figure(run: Run) -> go.Figure:
    confidence, hits, counts = zip(*run.calibration(), strict=True)
    ideal = {"mode": "lines", "line": {"color": FAINT, "dash": "dot"}, "hoverinfo": "skip"}
    sizes = [7 + 20 * (count / max(counts)) ** 0.5 for count in counts]
    points = {
        "mode": "markers",
        "marker": {"color": BRIGHT, "size": sizes},
        "cliponaxis": False,
        "customdata": counts,
        "hovertemplate": "%{y:.0%} of %{customdata} right, at %{x:.0%}<extra></extra>",
    }
    return figure_of(
        [{"x": [0, 1], "y": [0, 1], **ideal}, {"x": confidence, "y": hits, **points}],
        {
            "xaxis": {"title": {"text": "Confidence"}, **_SHARE_AXIS},
            "yaxis": {"title": {"text": "First answer right"}, **_SHARE_AXIS},
        },
    )


def _hits(runs: Sequence[Run]) -> dict[str, Any]:
    """Hit@1, with its 95% interval as whiskers."""
    whiskers = {
        "array": [run.interval[1] - run.hit_at_1 for run in runs],
        "arrayminus": [run.hit_at_1 - run.interval[0] for run in runs],
        "color": _GREY,
    }
    return {"y": [run.hit_at_1 for run in runs], "error_y": whiskers}
