"""Example questions for each graph."""

import math
import re
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
import streamlit as st
from pyoxigraph import NamedNode

from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import SAMPLE
from askgraph.graphs.edges import Kind
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.pipeline import Pipeline
from askgraph.query.sparql import Speller
from askgraph.showing.suggestions import questions_about
from askgraph.training.generation import generate

BUILT_IN = {
    SAMPLE: (
        "Where was Gal Gadot born?",
        "who discovered pluto",
        "Which countries border Germany?",
        "Which films did Steven Spielberg direct?",
        "What is the second highest mountain?",
        "Where was the director of Jaws born?",
        "Who was president of the United States in 1990?",
        "Which cities have more than 10 million inhabitants?",
        "Is Sydney the capital of Australia?",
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
_GENERATED, _SHOWN = 150, 5
_MOST_SUBJECTS, _MOST_FETCHED = 40, 3
_PLAIN_KINDS = ("one-hop", "class-hop", "count")
_WELL_FORMED = re.compile(r"(Wh|How)[a-z]* .*\?")
_written: set[str] = set()


def has_ready_examples(pipeline: Pipeline) -> bool:
    """False for a connected endpoint until someone asks, as writing them takes many requests."""
    graph = pipeline.graph
    return graph.name in BUILT_IN or isinstance(graph, EmbeddedGraph) or _key(graph) in _written


def example_questions(pipeline: Pipeline) -> tuple[str, ...]:
    """For a user's graph they are written from its facts."""
    graph = pipeline.graph
    questions = BUILT_IN.get(graph.name) or _write(_key(graph), pipeline)
    _written.add(_key(graph))
    return questions


def _key(graph: Graph) -> str:
    """Changes when the graph is loaded or connected again."""
    return f"{graph.name} {getattr(graph, 'data', '')} {getattr(graph, 'endpoint', '')}"


@st.cache_data(show_spinner="Writing example questions for this graph.", show_time=True)
def _write(key: str, _pipeline: Pipeline) -> tuple[str, ...]:
    """Only those are kept that askgraph reads as they were meant."""
    questions = chain(_about_subjects(_pipeline), _generated(_pipeline))
    return tuple(dict.fromkeys(islice(questions, _SHOWN)))


def _about_subjects(pipeline: Pipeline) -> Iterator[str]:
    """One question for each relation, spread over the subjects."""
    subjects, used = _subjects(pipeline.graph), set[str]()
    for subject in subjects:
        share = math.ceil(_SHOWN / len(subjects))
        for suggestion in islice(questions_about(pipeline, subject, used), share):
            used.add(suggestion.step.relation)
            yield suggestion.question


def _subjects(graph: Graph) -> list[NamedNode]:
    """Those with the most kinds of fact or, on an endpoint, any."""
    view = graph.view()
    if isinstance(graph, EmbeddedGraph):
        variety = np.diff(view.edges.first_group) * (view.edges.kinds == Kind.ENTITY)
        terms = view.terms(np.argsort(-variety, kind="stable")[:_MOST_SUBJECTS].astype(np.int32))
    else:
        spell = Speller(graph.dialect)
        selects = (
            f"{{ SELECT ?s WHERE {{ ?s {spell.iri(relation)} ?o }} LIMIT 1 }}"
            for relation in islice(graph.relations, _MOST_FETCHED)
        )
        sparql = spell.with_prefixes(f"SELECT DISTINCT ?s WHERE {{ {' UNION '.join(selects)} }}")
        terms = [row["s"] for row in view.run(sparql, _MOST_FETCHED).named_rows()]
    return [term for term in terms if isinstance(term, NamedNode)]


def _generated(pipeline: Pipeline) -> Iterator[str]:
    """The training generator has a wording for any relation, though a less natural one."""
    if not isinstance(pipeline.graph, EmbeddedGraph):
        return
    examples = generate(pipeline.graph, _GENERATED, seed=0, noisy=False)
    for example in sorted(examples, key=lambda example: len(example.question)):
        if example.kind in _PLAIN_KINDS and _WELL_FORMED.fullmatch(example.question):
            result = pipeline.ask(example.question, "rank")
            is_sure = result.status == "answered"
            if is_sure and result.reading and result.reading.query == example.query:
                yield example.question
