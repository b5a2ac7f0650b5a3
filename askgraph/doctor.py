"""Tries each service that a graph uses, then a few questions, and says what is wrong."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import open_graph
from askgraph.graphs.remote.client import Client
from askgraph.graphs.remote.contact import user_agent
from askgraph.graphs.remote.endpoint import Endpoint
from askgraph.graphs.remote.graph import RemoteGraph
from askgraph.graphs.remote.limits import Deadline
from askgraph.graphs.remote.search import searches
from askgraph.graphs.remote.transport import host_of
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WD
from askgraph.query.sparql import Speller

_QUESTIONS = (
    "What is the capital of Germany?",
    "where was albert einstein born",
    "Who directed Pulp Fiction?",
)
_OWN_QUESTIONS = 3
_RELATIONS_TRIED = 12


class Finding(NamedTuple):
    subject: str
    passed: bool
    text: str


def examine(name: str) -> Iterator[Finding]:
    """Nothing is read from the cache of replies."""
    graph = open_graph(name)
    if isinstance(graph, RemoteGraph):
        graph.uses_cache = False
        endpoint = graph.endpoint
        yield (identity := _tried("Settings", partial(_check_settings, endpoint)))
        if not identity.passed:
            return
        is_reachable = False
        for url in endpoint.urls:
            alone = replace(endpoint, url=url, fallbacks=())
            yield (finding := _tried(f"SPARQL at {host_of(url)}", partial(_check_sparql, alone)))
            is_reachable |= finding.passed
        if endpoint.search_url:
            subject = f"Search at {host_of(endpoint.search_url)}"
            yield _tried(subject, partial(_check_search, graph))
        if not is_reachable:
            return
    yield (relations := _tried("Relations", partial(_check_relations, graph)))
    if relations.passed:
        try:
            yield from _questions(graph)
        except AskgraphError as error:
            yield Finding("Questions", False, str(error))


def _tried(subject: str, check: Callable[[], str]) -> Finding:
    began = time.perf_counter()
    try:
        return Finding(subject, True, f"{check()} ({time.perf_counter() - began:.2f} s)")
    except AskgraphError as error:
        return Finding(subject, False, str(error))


def _client(endpoint: Endpoint) -> Client:
    return Client(endpoint, Deadline(settings.deadline()))


def _check_settings(endpoint: Endpoint) -> str:
    credentials = ", with credentials" if endpoint.authorization() else ""
    return f"calling as {user_agent(endpoint.is_public)}{credentials}"


def _check_sparql(endpoint: Endpoint) -> str:
    if not _client(endpoint).has_triples():
        raise AskgraphError("It answers, but has no triples. Check the default graph.")
    return "answers"


def _check_search(graph: RemoteGraph) -> str:
    calls = searches(_client(graph.endpoint), graph.dialect, ["Berlin"], [])
    return f"{sum(len(call()) for _, call in calls)} hits for Berlin"


def _check_relations(graph: Graph) -> str:
    if not graph.relations:
        raise AskgraphError("None was found. Check the dialect.")
    return f"{len(graph.relations):,}, in the {graph.dialect.name} dialect"


def _questions(graph: Graph) -> Iterator[Finding]:
    is_public = isinstance(graph, RemoteGraph) and graph.endpoint.is_public
    questions = list(_QUESTIONS) if is_public else _questions_about(graph)
    if not questions:
        yield Finding("Questions", False, "No entity with a name and a fact was found.")
    pipeline = Pipeline(graph)
    for question in questions:
        result = pipeline.ask(question)
        labels = ", ".join(answer.label[:60] for answer in result.answers[:3])
        text = f"{labels} ({result.seconds:.2f} s) {result.message}" if labels else result.message
        yield Finding(question, bool(labels), text.strip())


def _questions_about(graph: Graph) -> list[str]:
    """Questions made from the graph's own facts, as nothing else is known to be in it."""
    spell, view = Speller(graph.dialect), graph.view()
    # Wikidata's oldest properties, with the shortest ids, are about familiar things.
    predicates = sorted(graph.relations, key=len)[:_RELATIONS_TRIED]
    samples = " UNION ".join(
        f"{{ SELECT ?s ({name} AS ?p) WHERE {{ ?s {name} ?o }} LIMIT 1 }}"
        for name in map(spell.iri, predicates)
    )
    table = view.run(spell.with_prefixes(f"SELECT ?s ?p WHERE {{ {samples} }}"), _RELATIONS_TRIED)
    facts = sorted(table.named_rows(), key=lambda row: row["p"].value)
    captions = view.captions(row["s"] for row in facts)
    questions = []
    for row in facts:
        iri, label = row["s"].value, captions[row["s"]].label
        if not iri.startswith(WD + "P") and iri not in (label, WD + label):
            questions.append(f"What is the {graph.relation(row['p'].value).label} of [{label}]?")
    return questions[:_OWN_QUESTIONS]
