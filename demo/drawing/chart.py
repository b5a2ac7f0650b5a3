"""A chart that is ready to be shown."""

from typing import NamedTuple

import plotly.graph_objects as go


class Chart(NamedTuple):
    kind: str
    """What its tab is called."""
    figure: go.Figure
    height: int
    caption: str
