"""Example questions for each graph."""

import re
from itertools import islice

import streamlit as st

from askgraph.graphs.catalog import SAMPLE
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.pipeline import Pipeline
from askgraph.training.generation import generate

BUILT_IN = {
    SAMPLE: (
        "Where was Gal Gadot born?",
        "who discovered pluto",
        "What is the longest river in Africa?",
        "How many countries border Germany?",
        "Where was the director of Jaws born?",
        "Which films did Steven Spielberg direct?",
        "Who was president of the United States in 1990?",
        "Is Canberra the capital of Australia?",
    ),
    "wikidata": (
        "Where was Gal Gadot born?",
        "who discovered pluto",
        "What is the population of Washington, D.C.?",
        "Which films did Steven Spielberg direct?",
        "How many countries border Germany?",
    ),
    "dbpedia": (
        "Where was Barack Obama born?",
        "What is the capital of Canada?",
        "Who founded Intel?",
        "Which films did Stanley Kubrick direct?",
    ),
}
_GENERATED, _SHOWN = 150, 4
_PLAIN_KINDS = ("one-hop", "class-hop", "count")
_WELL_FORMED = re.compile(r"(Wh|How)[a-z]* .*\?")


def example_questions(pipeline: Pipeline) -> tuple[str, ...]:
    """For a user's embedded graph they are written from its facts. An endpoint has none."""
    graph = pipeline.graph
    if graph.name in BUILT_IN or not isinstance(graph, EmbeddedGraph):
        return BUILT_IN.get(graph.name, ())
    return _generated(str(graph.data), graph, pipeline)


@st.cache_data(show_spinner="Writing example questions for this graph.")
def _generated(data: str, _graph: EmbeddedGraph, _pipeline: Pipeline) -> tuple[str, ...]:
    """Only those are kept that askgraph reads as they were meant. `data` is the cache's key."""
    examples = sorted(generate(_graph, _GENERATED, seed=0), key=lambda e: len(e.question))
    working = (
        example.question
        for example in examples
        if example.kind in _PLAIN_KINDS and _WELL_FORMED.fullmatch(example.question)
        if (result := _pipeline.ask(example.question)).status == "answered"
        if result.reading and result.reading.query == example.query
    )
    return tuple(islice(working, _SHOWN))
