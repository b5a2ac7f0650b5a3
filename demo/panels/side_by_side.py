"""One question, put to every parser."""

from collections.abc import Mapping

import streamlit as st

from askgraph.parsers.lineup import PARSERS
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from demo.cells import preview
from demo.exhibit import exhibit_of
from demo.markup import Html, meter, muted, show, tag
from demo.opening import asking_spinner

_ABOUT = {
    "auto": "chooses among the others",
    "templates": "what corrections taught",
    "classify": "one entity, one relation",
    "rank": "grows many queries, and scores them",
    "translate": "writes the query token by token",
}
_STATUSES = {"answered": "✓ Sure", "unsure": "? Unsure", "no_answer": "– No answer"}


def compare_parsers(pipeline: Pipeline, result: Result) -> None:
    if result.status == "error":
        return
    title, icon = "All the parsers, side by side", ":material/view_column:"
    # Keyed by the question: left open, it would make every later question five times the work.
    fold = st.expander(title, key=f"parsers-{hash(result.question)}", on_change="rerun", icon=icon)
    if fold.open:
        with fold:
            exhibit = exhibit_of(pipeline, result)
            exhibit.by_parser = exhibit.by_parser or ask_all(pipeline, result.question)
            side_by_side(exhibit.by_parser)


def ask_all(pipeline: Pipeline, question: str) -> dict[str, Result]:
    with asking_spinner(pipeline):
        return {parser: pipeline.ask(question, parser) for parser in PARSERS}


def side_by_side(results: Mapping[str, Result]) -> None:
    show(*(_column(parser, result) for parser, result in results.items()), style="columns")


def _column(parser: str, result: Result) -> Html:
    parts = [tag("strong", parser), muted(_ABOUT.get(parser, ""))]
    parts.append(tag("span", _STATUSES.get(result.status, "! Failed"), style="badge"))
    if result.answers:
        parts.append(tag("div", preview(result), style="outcome"))
    if result.status != "answered":
        parts.append(muted(result.message))
    if result.reading:
        query = tag("details", tag("summary", "SPARQL"), tag("pre", result.sparql))
        parts += [tag("div", result.reading.text), meter(result.confidence), query]
    return tag("div", *parts, muted(f"{result.seconds * 1000:,.0f} ms"), style="column")
