"""What a result shows of its way: the spans that were linked, and the labels of its query's ids."""

import re

from pyoxigraph import NamedNode

from askgraph.graphs.base import View
from askgraph.linking.mentions import Link, LinkedQuestion, Method
from askgraph.query.dialects import WD, in_form
from askgraph.result import Span, Value

_CANDIDATES_SHOWN = 8
_ID = re.compile(r"<([^<>\s]+)>|\b([a-z]+):([\w-]+)")


def spans_of(question: LinkedQuestion, used: tuple[Link, ...], view: View) -> tuple[Span, ...]:
    """The spans that the reading used or, where it used none, the names that were recognised."""
    named = [link for link in question.links if (link.start, link.end) in question.names]
    chosen: list[Link] = []
    for link in sorted(used or named, key=lambda link: link.method == Method.IMPLIED):
        if not any(link.mask & other.mask for other in chosen):
            chosen.append(link)
    spans = []
    for link in sorted(chosen, key=lambda link: link.start):
        rivals = (other.term for other in question.links if other.mask == link.mask)
        terms = list(dict.fromkeys((link.term, *rivals)))[:_CANDIDATES_SHOWN]
        captions = view.captions(terms)
        candidates = tuple(Value(t.value, *captions[t], isinstance(t, NamedNode)) for t in terms)
        start, end = question.offsets(link.start, link.end)
        spans.append(Span(start, end, question.text[start:end], candidates))
    return tuple(spans)


def labels_of(sparql: str, view: View) -> dict[str, str]:
    graph, prefixes = view.graph, view.graph.dialect.prefixes
    body = re.sub(r"(?i)PREFIX\s+\w*:\s*<[^>]*>", "", sparql)
    iris = {
        match[0]: match[1] or prefixes[match[2]] + match[3]
        for match in _ID.finditer(body)
        if match[1] or match[2] in prefixes
    }
    labels, entities = {}, {}
    for spelling, iri in iris.items():
        if (
            iri in graph.relations
            or in_form(iri, WD) != iri
            or not spelling.startswith(("<", "wd:", "db"))
        ):
            labels[spelling] = graph.relation(iri).label
        elif re.match(r"[a-z][\w+.-]*:", iri):
            entities[spelling] = NamedNode(iri)
    captions = view.captions(entities.values())
    labels |= {spelling: captions[term].label for spelling, term in entities.items()}
    return {spelling: labels[spelling] for spelling in iris if spelling in labels}
