"""The chart of accuracy against the number of corrections."""

import plotly.graph_objects as go
import streamlit as st

from askgraph.pipeline import Pipeline
from askgraph.repair.log import QuestionLog
from demo.charts import ACCENT, draw

_MOST_WHOLE_TICKS = 10


def accuracy_chart(pipeline: Pipeline) -> None:
    st.subheader("Accuracy as corrections come in", anchor=False)
    points = QuestionLog(pipeline.feedback).accuracy(pipeline.graph.name)
    if not points:
        st.caption("The chart appears once an answer has been judged.")
        return
    st.caption("The share of the latest judged answers that were right, from the log of questions.")
    latest = {point.corrections: point for point in points}
    made, accuracy, judged = zip(*sorted(latest.values()), strict=True)
    line = go.Scatter(
        x=made,
        y=accuracy,
        customdata=judged,
        mode="lines+markers",
        line_color=ACCENT,
        hovertemplate="%{y:.0%} of %{customdata} answers, after %{x} corrections<extra></extra>",
    )
    step = 1 if made[-1] <= _MOST_WHOLE_TICKS else None
    axes = {
        "xaxis": {"title": "Corrections made", "dtick": step, "rangemode": "tozero"},
        "yaxis": {"title": "Right", "tickformat": ".0%", "range": [-0.05, 1.05]},
    }
    draw(go.Figure(line, axes), height=280)
