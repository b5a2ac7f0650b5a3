"""A training question in one form, whether a person wrote it or the generator did."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode
from rapidfuzz import fuzz

from askgraph.evaluation.questions import Example
from askgraph.evaluation.staging import subgraph_graph
from askgraph.graphs.base import Graph, NameKind, View
from askgraph.graphs.memory import MemoryGraph
from askgraph.graphs.spelling import name_key, shortened
from askgraph.graphs.walk import Walker
from askgraph.linking.mentions import LinkedQuestion, Range
from askgraph.linking.spans import split
from askgraph.query.dialects import DBO, WD
from askgraph.query.model import Follow, Query, Term
from askgraph.training.generation import Generated
from askgraph.training.outline import Outline, outline_of_query, outline_of_sparql

_SAME_NAME = 82
_LONGEST_NAME = 12


@dataclass(frozen=True)
class Lesson:
    question: str
    outline: Outline | None
    example: Example | None = None
    query: Query | None = None
    is_unanswerable: bool = False
    names: tuple[Range, ...] | None = None
    """The character ranges of its proper names, if they are all known."""
    source: str = ""

    @property
    def has_answers(self) -> bool:
        return self.query is not None or bool(self.example and self.example.answers)

    def view(self, graph: Graph) -> View:
        """Of its own subgraph, if it has one. Node ids are the same each time."""
        if self.example is None or self.example.subgraph is None:
            return graph.view()
        assert isinstance(graph, MemoryGraph)
        return subgraph_graph(graph, self.example.posed).view()


def generated_lesson(generated: Generated, view: View) -> Lesson:
    query = generated.query
    outline = outline_of_query(query, view.graph.dialect) if query else Outline()
    is_unanswerable = query is None or generated.kind == "absent"
    answerable = None if is_unanswerable else query
    return Lesson(
        generated.question, outline, None, answerable, is_unanswerable, generated.names, "generated"
    )


def written_lesson(example: Example, view: View, source: str = "") -> Lesson:
    # A subgraph goes by names, so the ids in its record's query mean nothing there.
    sparql = example.sparql if example.subgraph is None else None
    outline = outline_of_sparql(sparql, view.graph.dialect) if sparql else None
    if example.answers is None:
        is_unanswerable = outline is not None and _leads_nowhere(outline, view)
    else:
        is_unanswerable = not example.answers
    names = _names(example.question, outline, view) if outline and outline.paths else None
    return Lesson(example.question, outline, example, None, is_unanswerable, names, source)


def _leads_nowhere(outline: Outline, view: View) -> bool:
    """Whether the graph lacks the first fact that a plain list needs."""
    walker = Walker(view)
    # Only plain questions, or the judge would learn that every long question is unanswerable.
    is_plain = outline.head == "list" and sum(map(bool, outline.paths.values())) == 1
    return (
        is_plain
        and all(len(p) < 2 for paths in outline.paths.values() for p in paths)
        and any(
            not any(len(walker.evaluate(Query((term,), (Follow(path[0]),)))) for path in paths)
            for term, paths in outline.paths.items()
            if paths and all(paths)
        )
    )


def _names(question: str, outline: Outline, view: View) -> tuple[Range, ...] | None:
    terms = [t for t in outline.paths if isinstance(t, NamedNode) and not t.value.startswith(DBO)]
    captions, pieces, names = view.captions(terms), split(question), []
    for term in terms:
        label = captions[term].label
        if label[:1].islower():
            continue
        if WD + label == term.value or (span := _find(term, label, question, pieces, view)) is None:
            return None
        names.append(span)
    return tuple(names)


def _find(
    term: Term, label: str, question: str, pieces: Sequence[tuple[str, int]], view: View
) -> Range | None:
    words = [(start, start + len(word)) for word, start in pieces if name_key(word)]
    spans = [(a[0], b[1]) for i, a in enumerate(words) for b in words[i : i + _LONGEST_NAME]]
    keys = {span: name_key(question[slice(*span)]) for span in spans}

    def closest(name: str) -> Range | None:
        wanted = name_key(name)
        likeness, span = max(
            ((fuzz.ratio(key, wanted), s) for s, key in keys.items()), default=(0, None)
        )
        return span if likeness >= _SAME_NAME else None

    if span := closest(shortened(label)) or closest(label):
        return span
    matches = view.look_up([question[slice(*span)] for span in spans])
    aliases = [
        s
        for s in spans
        if any(m.term == term and m.kind != NameKind.DEMONYM for m in matches[question[slice(*s)]])
    ]
    return max(aliases, key=lambda s: s[1] - s[0]) if aliases else closest(label.split()[-1])


def gold_spans(lesson: Lesson, question: LinkedQuestion) -> dict[Term, Range]:
    """The tokens that name each of the gold query's entities, as far as they can be told."""
    assert lesson.outline is not None
    spans: dict[Term, Range] = {}
    for link in question.links:
        if link.term in lesson.outline.paths:
            spans.setdefault(link.term, (link.start, link.end))
    missing = [term for term, paths in lesson.outline.paths.items() if paths and term not in spans]
    free = [
        n for n in question.names if not any(n[0] < s[1] and s[0] < n[1] for s in spans.values())
    ]
    if len(missing) == len(free) == 1:
        spans[missing[0]] = free[0]
    return spans
