"""The one look of the app's plotly charts."""

import html
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from demo.markup import cut

ACCENT = "#2563eb"
BRIGHT = "#3b82f6"
"""For small marks, which must stand out on the dark theme too."""
FAINT = "rgba(128, 138, 158, 0.45)"

_MARGIN = {"l": 0, "r": 0, "t": 10, "b": 0}
# Plotly would fetch a map's outlines from its makers. These are in demo/static/.
_CONFIG = {"displayModeBar": False, "scrollZoom": False, "topojsonURL": "app/static/topojson/"}


def plain(text: str, longest: int = 80) -> str:
    """Outside text for a chart. Plotly reads tags in it, and LaTeX between dollar signs.

    >>> plain("<b>$1</b>")
    '&lt;b&gt;&#36;1&lt;/b&gt;'
    """
    return html.escape(cut(text, longest), quote=False).replace("$", "&#36;")


def figure_of(traces: list[dict[str, Any]], layout: dict[str, Any]) -> go.Figure:
    """Without validation or the default template: they take longer than answering does."""
    template = {"layout": {"margin": _MARGIN}}  # The browser adds the theme to it.
    usual = {"template": template, "margin": _MARGIN, "dragmode": False, "showlegend": False}
    return go.Figure({"data": traces, "layout": usual | layout}, _validate=False)


def display(figure: go.Figure, height: int, alt: str | None = None) -> None:
    st.plotly_chart(figure, height=height, config=_CONFIG, alt=alt)


def draw(figure: go.Figure, height: int) -> None:
    display(figure.update_layout(margin=_MARGIN, dragmode=False), height)
