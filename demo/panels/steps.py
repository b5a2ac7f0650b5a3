"""How an answer came about: spans, entities, readings, SPARQL and times."""

from urllib.parse import quote, urlencode

import streamlit as st

from askgraph.graphs.base import Graph
from askgraph.graphs.remote.endpoint import Endpoint
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WIKIDATA
from askgraph.result import Result
from demo.cells import described
from demo.markup import Html, heading, joined, meter, muted, show, table, tag

_OTHERS_NAMED = 4
_READINGS_SHOWN = 5
_STEP_NAMES = {
    "link": "finding entities",
    "parse": "choosing a reading",
    "query": "the query",
    "infer": "guessing",
}


def how_it_got_there(pipeline: Pipeline, result: Result) -> None:
    if result.status == "error":
        return
    fold = st.expander("How it got there", key="how", on_change="rerun", icon=":material/route:")
    if fold.open:
        with fold:
            steps(result, editor_address(pipeline.graph, result.sparql))


def steps(result: Result, editor: str = "") -> None:
    if result.status == "error":
        return
    left, right = st.columns(2, gap="large")
    with left:
        entities(result)
        readings(result)
    with right:
        if result.reading:
            heading("3. SPARQL")
            sparql(result)
        if result.reading and editor:
            st.link_button("Open in the service's editor", editor, icon=":material/open_in_new:")
    timings(result)


def highlighted(result: Result) -> Html:
    """The question, with its spans marked."""
    parts, position = list[str](), 0
    for span in result.spans:
        parts += [result.question[position : span.start], tag("mark", span.text)]
        position = span.end
    return joined([*parts, result.question[position:]])


def entities(result: Result) -> None:
    heading("1. Spans, and the entities they may name")
    rows = []
    for span in result.spans:
        chosen, *others = span.candidates
        rivals = [tag("div", "or ", described(other, False)) for other in others[:_OTHERS_NAMED]]
        first = tag("div", "✓ ", described(chosen, False))
        rows.append([tag("mark", span.text), joined([first, tag("div", *rivals, style="rivals")])])
    show(table(rows) if rows else muted("No entity was recognised."))


def readings(result: Result) -> None:
    if not result.readings:
        return
    heading("2. Readings, and their confidence")
    # Two readings have the same words if they differ only in which namesake they mean.
    namesakes = {c.value: c.description for span in result.spans for c in span.candidates[1:]}
    rows = []
    for reading in result.readings[:_READINGS_SHOWN]:
        is_used = reading.sparql == result.sparql
        text = tag("strong", f"✓ {reading.text}") if is_used else reading.text
        notes = [*(namesakes.get(link.term.value) for link in reading.links), reading.parser]
        about = muted(" · ".join(filter(None, notes)))
        rows.append([meter(reading.confidence), joined([text, about], " ")])
    show(table(rows))


def sparql(result: Result) -> None:
    st.code(result.sparql, language="sparql", wrap_lines=True)
    id_labels(result)


def id_labels(result: Result) -> None:
    show(table([muted(spelling), label] for spelling, label in result.labels.items()))


def timings(result: Result) -> None:
    parts = (
        f"{seconds * 1000:,.0f} for {_STEP_NAMES.get(step, step)}"
        for step, seconds in result.timings.items()
    )
    show(muted(f"{result.seconds * 1000:,.0f} ms in all: {', '.join(parts)}."))


def editor_address(graph: Graph, query: str) -> str:
    """Empty unless the service is known to have an editor. An address with a key is kept back."""
    endpoint: Endpoint | None = getattr(graph, "endpoint", None)
    if endpoint is None or "?" in endpoint.url:
        return ""
    if endpoint.is_virtuoso:
        fields = {"default-graph-uri": endpoint.default_graph, "qtxt": query}
        return f"{endpoint.url}?{urlencode(fields)}"
    if endpoint.is_public and graph.dialect is WIKIDATA:
        return f"https://query.wikidata.org/#{quote(query, safe='')}"
    return ""
