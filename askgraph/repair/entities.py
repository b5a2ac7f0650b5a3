"""Finds the entity that a person means by a name, an id or an IRI."""

import re
from contextlib import suppress

from pyoxigraph import NamedNode

from askgraph.graphs.base import View
from askgraph.linking.linker import Linker
from askgraph.linking.mentions import LinkedQuestion, Method, Range

_LONGEST_SPAN = 8


def find_entities(text: str, linker: Linker, view: View) -> list[NamedNode]:
    """What a pasted id stands for, or else the entities with such a name, exact ones first."""
    text = text.strip()
    if pasted := _pasted(text, linker, view):
        return pasted
    matches = [*view.look_up([text]).get(text, ()), *view.search([text]).get(text, ())]
    return list(dict.fromkeys(m.term for m in matches if isinstance(m.term, NamedNode)))


def _pasted(text: str, linker: Linker, view: View) -> list[NamedNode]:
    if re.search(r"\s", text):
        return []
    iri = text.removeprefix("<").removesuffix(">")
    prefix, colon, rest = iri.partition(":")
    if colon and prefix in view.graph.dialect.prefixes:
        iri = view.graph.dialect.prefixes[prefix] + rest
    # The linker knows the other spellings of an id: Q64, or the address of its page.
    terms = [link.term for link in linker.link(iri, view).links if link.method == Method.GIVEN]
    with suppress(ValueError):
        terms = terms or [NamedNode(iri)]
    return [t for t in terms if isinstance(t, NamedNode) and view.node(t) is not None]


def word_runs(question: LinkedQuestion) -> list[Range]:
    """The characters of every run of words that could be marked as a name."""
    words = [index for index, word in enumerate(question.words) if word]
    return [
        question.offsets(first, last + 1)
        for place, first in enumerate(words)
        for last in words[place : place + _LONGEST_SPAN]
    ]
