"""Makes templates of other people's questions and queries, and fills them with other entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from pyoxigraph import NamedNode

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example
from askgraph.feedback.deriving import derive
from askgraph.feedback.filling import filled
from askgraph.feedback.keys import LONGEST_QUESTION
from askgraph.feedback.profiles import to_step
from askgraph.feedback.template import Slot, Template
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.parsers.models import models_for
from askgraph.progress import progress
from askgraph.query.checking import check_query
from askgraph.query.dialects import WDT, in_form
from askgraph.query.lexing import lex_query
from askgraph.query.model import Step
from askgraph.training.generation.text import MARKED, marked, require
from askgraph.training.generation.writer import Writer

_NEIGHBOURS_A_STEP = 30


@dataclass(frozen=True)
class Pattern:
    template: Template
    open_slots: tuple[int, ...]
    """Those that hold a proper name. A class, a demonym or a number stays as it is."""
    wordings: tuple[str, ...]
    """The question and its rewordings, with the number of each open slot marked."""


def patterns_of(examples: Sequence[Example], writer: Writer) -> Iterator[Pattern]:
    graph, linker = writer.graph, models_for(writer.graph).linker
    for example in progress(examples, "Making templates"):
        if not example.sparql or len(example.question) > LONGEST_QUESTION:
            continue
        try:
            sparql, view = check_query(example.sparql, graph.dialect), graph.view()
        except AskgraphError:
            continue
        template = derive(linker.link(example.question, view), sparql, view, ())
        slots = list(enumerate(template.slots))
        if open_slots := tuple(at for at, slot in slots if _is_name(template, slot, writer)):
            texts = [
                marked(str(at)) if at in open_slots else template.question[slot.start : slot.end]
                for at, slot in slots
            ]
            text = _as_clause(template.question_with(texts))
            iris = (in_form(iri, WDT) for _, iri in lex_query(sparql).iris())
            relations = [iri for iri in iris if iri in graph.relations]
            yield Pattern(template, open_slots, (text, *writer.reworded(text, relations)))


def _as_clause(question: str) -> str:
    first, space, rest = question.strip(" ?.").partition(" ")
    is_common = first.lower() in FUNCTION_WORDS or first.lower() in ("list", "give", "name", "show")
    return (first.lower() if is_common else first) + space + rest


def _is_name(template: Template, slot: Slot, writer: Writer) -> bool:
    if slot.kind != "entity" or not slot.steps:
        return False
    term, said = NamedNode(slot.value), template.question[slot.start : slot.end].lower()
    label = writer.graph.view().captions([term])[term].label
    is_class = Step(writer.graph.dialect.instance_of, True) in map(to_step, slot.steps)
    # "French" would become "Italy".
    is_adjective = said.endswith(("an", "ish", "ese", "ch", "i")) and said not in label.lower()
    return not (label.islower() or is_class or is_adjective)


def refill(pattern: Pattern, writer: Writer) -> tuple[str, str]:
    """A question with its names marked, and its SPARQL, which may still find nothing."""
    template, sampler = pattern.template, writer.sampler
    values, names = [slot.value for slot in template.slots], dict[str, str]()
    nodes: list[int] = []
    for at in pattern.open_slots:
        slot = template.slots[at]
        step = to_step(writer.dice.pick(slot.steps))
        node = _near(nodes[0], step, writer) if nodes else sampler.along(step).near
        term = sampler.term(node)
        classes = sampler.targets(node, Step(writer.graph.dialect.instance_of)).tolist()
        is_alike = not slot.classes or {sampler.term(c).value for c in classes} & set(slot.classes)
        require(is_alike and node not in nodes and isinstance(term, NamedNode))
        nodes.append(node)
        values[at], names[str(at)] = term.value, writer.name(node)
    text = MARKED.sub(lambda slot: names[slot[1]], writer.dice.favour(pattern.wordings))
    return text, filled(template, values, writer.graph.dialect)


def _near(first: int, step: Step, writer: Writer) -> int:
    """Something that can take the step, within two edges of the first entity."""
    edges = writer.graph.edges
    neighbours = edges.around(np.array([first], np.int32), _NEIGHBOURS_A_STEP)[2]
    reached = edges.follow(np.unique(neighbours), edges.step_id(step.flipped()))
    able = edges.pairs(np.unique(neighbours), edges.step_id(step), cap=1)[0]
    return writer.sampler.one_of(np.union1d(reached, able))
