"""Decides which words of a question name which entities of its query."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode
from rapidfuzz import fuzz

from askgraph.feedback.profiles import Profiles
from askgraph.feedback.records import Mark
from askgraph.feedback.values import Found, token_range
from askgraph.graphs.base import View
from askgraph.graphs.spelling import name_key, shortened
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.linking.mentions import LinkedQuestion, Method
from askgraph.query.dialects import OWL, RDF, RDFS, WIKIBASE, XSD, property_form
from askgraph.query.lexing import Lexed

_VOCABULARIES = (RDF, RDFS, OWL, XSD, WIKIBASE)
_LONGEST_NAME = 14
_LEAST_LIKENESS = 88


class Named(NamedTuple):
    """Tokens `start` to `end` name the entity. A new name is one that the linker would miss."""

    start: int
    end: int
    iri: str
    is_new: bool = False


def named_entities(
    question: LinkedQuestion,
    lexed: Lexed,
    view: View,
    marks: Sequence[Mark],
    values: Sequence[Found],
) -> list[Named]:
    """The surest evidence first: a person's marks, the linker, labels, and a name left over."""
    entities = _entities(lexed, view)
    linked = [
        Named(link.start, link.end, link.term.value)
        for link in sorted(question.links, key=lambda link: (link.start - link.end, -link.score))
        # "Daughter" implies "female", but is not a name for it that "male" could replace.
        if link.term.value in entities and link.method != Method.IMPLIED
    ]
    chosen: list[Named] = []

    def choose(candidates: Sequence[Named]) -> None:
        for named in candidates:
            key = question.words[named.start : named.end]
            if named.start < named.end and all(
                (named.end <= other.start or other.end <= named.start)
                and (other.iri != named.iri or question.words[other.start : other.end] == key)
                for other in chosen
            ):
                chosen.append(named)

    marked = [Named(*token_range(question, m.start, m.end), m.iri) for m in marks]
    choose([m._replace(is_new=m not in linked) for m in marked if m.iri in entities])
    choose(sorted(linked, key=lambda named: _is_loose(question, named)))
    if unnamed := [iri for iri in entities if all(iri != named.iri for named in chosen)]:
        choose(list(_by_label(question, unnamed, view)))
    unnamed = [iri for iri in entities if all(iri != named.iri for named in chosen)]
    taken = [(n.start, n.end) for n in chosen] + [(v.start, v.end) for v in values]
    unnamed = [iri for iri in unnamed if not _is_class(lexed, iri, view)]
    choose(_left_over(question, unnamed, taken, view))
    return chosen


def _entities(lexed: Lexed, view: View) -> list[str]:
    dialect = view.graph.dialect
    naming = dialect.labels + dialect.aliases + dialect.descriptions
    return [
        iri
        for iri in dict.fromkeys(iri for _, iri in lexed.iris())
        if not (iri.startswith(_VOCABULARIES) or property_form(iri) or iri in naming)
        and iri not in view.graph.relations
        and _is_absolute(iri)
    ]


def _is_absolute(iri: str) -> bool:
    try:
        NamedNode(iri)
    except ValueError:
        return False
    return True


def _is_loose(question: LinkedQuestion, named: Named) -> bool:
    """Whether only search ties the span to the entity, so that it may hold other words too."""
    return all(
        link.method == Method.SEARCHED
        for link in question.links
        if (link.start, link.end, link.term.value) == named[:3]
    )


def _by_label(question: LinkedQuestion, iris: Sequence[str], view: View) -> Iterator[Named]:
    """Finds an entity that the linker left out for its better-known namesakes."""
    words = question.words
    spans = {
        (start, end): "".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1)
        if words[start] and words[end - 1] and not FUNCTION_WORDS.issuperset(words[start:end])
    }
    for term, caption in view.captions(map(NamedNode, iris)).items():
        for label in dict.fromkeys(map(name_key, (caption.label, shortened(caption.label)))):
            span = max(spans, key=lambda span: fuzz.ratio(spans[span], label), default=None)
            if span and fuzz.ratio(spans[span], label) >= _LEAST_LIKENESS:
                yield Named(*span, term.value)
                break


def _is_class(lexed: Lexed, iri: str, view: View) -> bool:
    dialect, body = view.graph.dialect, lexed.body
    return any(
        before.text == "a" or lexed.iri(before) in (dialect.instance_of, dialect.subclass_of)
        for index, lexeme in enumerate(body)
        if lexed.iri(lexeme) == iri
        for before in body[max(index - 2, 0) : index]
    )


def _left_over(
    question: LinkedQuestion, unnamed: Sequence[str], taken: Sequence[tuple[int, int]], view: View
) -> list[Named]:
    """One name without an entity and one entity without a name are taken to belong together."""
    free = [
        (start, end)
        for start, end in _name_spans(question)
        if all(end <= first or last <= start for first, last in taken)
    ]
    if len(unnamed) != 1 or len(free) != 1:
        return []
    (start, end), entity = free[0], NamedNode(unnamed[0])
    bearers = [
        link.term
        for link in question.links
        if (link.start, link.end) == (start, end) and link.method != Method.SEARCHED
    ]
    # A name that is taken is more likely part of an idiom, or of a title ("leader of France" for
    # its presidency), unless it is all that the question is about and its bearers are obscure.
    if bearers:
        profiles = Profiles(view, [entity, *bearers])
        if taken or max(map(profiles.renown, bearers)) >= profiles.renown(entity):
            return []
    return [Named(start, end, entity.value, is_new=view.node(entity) is not None)]


def _name_spans(question: LinkedQuestion) -> list[tuple[int, int]]:
    """What the span model found, joined with the runs of capitalised words."""
    tokens = question.tokens
    inside = {index for span in question.names for index in range(*span)}
    if not question.text.isupper() and not question.text.istitle():
        inside |= {i for i, t in enumerate(tokens) if i and t.text[0].isupper() and t.word != "i"}
    starts = sorted(index for index in inside if index - 1 not in inside)
    ends = sorted(index + 1 for index in inside if index + 1 not in inside)
    return list(zip(starts, ends, strict=True))
