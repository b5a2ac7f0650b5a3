"""How an answer came about: spans, entities, SPARQL and times."""

import plotly.graph_objects as go
import streamlit as st

from askgraph.result import Result
from demo.cells import described
from demo.charts import ACCENT, draw
from demo.markup import Html, heading, joined, muted, show, table, tag

_OTHERS_NAMED = 3
_STEP_NAMES = {"link": "Find entities", "parse": "Choose a reading", "query": "Run the query"}


def steps(result: Result) -> None:
    if result.status == "error":
        return
    left, right = st.columns([2, 3], gap="large")
    with left:
        entities(result)
        timings(result)
    with right:
        if result.reading:
            heading("SPARQL")
            sparql(result)


def highlighted(result: Result) -> Html:
    """The question, with its spans marked."""
    parts, position = list[str](), 0
    for span in result.spans:
        parts += [result.question[position : span.start], tag("mark", span.text)]
        position = span.end
    return joined([*parts, result.question[position:]])


def entities(result: Result) -> None:
    heading("Entities")
    show(highlighted(result), style="question")
    rows = []
    for span in result.spans:
        chosen, *others = span.candidates
        names = "; ".join(other.label for other in others[:_OTHERS_NAMED])
        rivals = tag("div", muted(f"Also considered: {names}")) if others else ""
        rows.append([joined([tag("mark", span.text), " → ", described(chosen), rivals])])
    show(table(rows) if rows else muted("No entity was recognised."))


def sparql(result: Result) -> None:
    st.code(result.sparql, language="sparql", wrap_lines=True)
    id_labels(result)


def id_labels(result: Result) -> None:
    show(table([muted(spelling), label] for spelling, label in result.labels.items()))


def timings(result: Result) -> None:
    heading("Time")
    parser = f", with the {result.reading.parser} parser" if result.reading else ""
    show(muted(f"{result.seconds * 1000:,.0f} ms in all{parser}"))
    milliseconds = [seconds * 1000 for seconds in result.timings.values()]
    bars = go.Bar(
        x=milliseconds,
        y=[_STEP_NAMES.get(step, step.capitalize()) for step in result.timings],
        orientation="h",
        marker_color=ACCENT,
        texttemplate="%{x:,.1f} ms",
        textposition="outside",
        hoverinfo="skip",
    )
    room = [0, 1.3 * max(milliseconds, default=1)]
    axes = {"xaxis": {"visible": False, "range": room}, "yaxis": {"autorange": "reversed"}}
    draw(go.Figure(bars, axes), height=20 + 32 * len(milliseconds))
