"""Sets a posed question up for the linker, alike in training and in evaluation."""

from askgraph.evaluation.examples import Posed
from askgraph.graphs.base import View
from askgraph.graphs.memory import MemoryGraph
from askgraph.linking.linker import Given, Linker
from askgraph.linking.topics import located, topic_term
from askgraph.query.model import Term


def subgraph_graph(subgraphs: MemoryGraph, posed: Posed) -> MemoryGraph:
    assert posed.subgraph is not None
    topics = [topic.name for topic in posed.topics]
    return subgraphs.holding(posed.subgraph.without_mediators(topics))


def topic_terms(posed: Posed, view: View) -> list[Term]:
    terms = (topic_term(topic.name, topic.iri, view) for topic in posed.topics)
    return [term for term in terms if term is not None]


def given_topics(posed: Posed, view: View, linker: Linker) -> Given:
    terms = topic_terms(posed, view)
    return located(posed.question, terms, view, linker.spans) if terms else {}
