"""The `templates` parser: readings from the corrections whose wording a question has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyoxigraph import NamedNode

from askgraph.feedback.chains import as_chain
from askgraph.feedback.filling import counted, filled
from askgraph.feedback.memory import Recall
from askgraph.feedback.records import Correction
from askgraph.feedback.values import token_range
from askgraph.graphs.base import NameKind, View
from askgraph.linking.mentions import Link, LinkedQuestion, Method
from askgraph.parsers.base import How, Reading, Taught
from askgraph.parsers.templates.fillers import Filler, Fillers
from askgraph.parsers.templates.matches import Match
from askgraph.parsers.templates.paraphrases import paraphrases
from askgraph.parsers.templates.same_wording import same_wording
from askgraph.query.english import to_english
from askgraph.query.lexing import lex_query

NAME = "templates"
_MOST_READINGS = 3


def credit(correction: Correction, how: How, overrules: Sequence[int] = ()) -> Taught:
    wording = correction.template.wording if correction.template else correction.question
    return Taught(
        correction.id, correction.question, wording, correction.author, how, tuple(overrules)
    )


def own_reading(
    correction: Correction, earlier: Sequence[Correction], question: LinkedQuestion, view: View
) -> Reading:
    """The reading of the very question that was corrected. It owes nothing to the linker."""
    template = correction.template
    assert template
    # The question may be spelled otherwise now, so offsets hold only as counts of tokens.
    is_same_text = question.text.lower().startswith(template.question.lower().rstrip("?. "))
    fillers = []
    for slot in template.slots:
        span = token_range(question, slot.start, slot.end) if is_same_text else (0, 0)
        link = _link(question, span, NamedNode(slot.value), view) if slot.kind == "entity" else None
        fillers.append(Filler(span, slot.value, link))
    overruled = [
        other.id for other in earlier if other.template and other.sparql != template.sparql
    ]
    match = Match(correction, fillers, 1.0, True, overrules=tuple(overruled))
    return _reading(match, "same question", view)


def _link(
    question: LinkedQuestion, span: tuple[int, int], term: NamedNode, view: View
) -> Link | None:
    links = [link for link in question.links if link.term == term]
    if links:
        return min(links, key=lambda link: (link.start, link.end) != span)
    node = view.node(term)
    if node is None or span[0] == span[1]:
        return None
    name = question.span_text(*span)
    return Link(*span, term, node, name, NameKind.LABEL, Method.GIVEN, 1.0, 0, 1.0)


def template_readings(
    question: LinkedQuestion, view: View, recall: Recall
) -> Iterator[tuple[Match, Reading]]:
    """Best first. Paraphrases are looked for only when no wording matches outright."""
    fillers = Fillers(question, view)
    matches = same_wording(fillers, recall)
    if not matches or not matches[0].is_decisive:
        matched = {match.correction.id for match in matches}
        reworded = paraphrases(fillers, recall, view)
        matches += (match for match in reworded if match.correction.id not in matched)
        matches.sort(key=lambda match: round(match.confidence, 1), reverse=True)
    for match in matches[:_MOST_READINGS]:
        yield match, _reading(match, "paraphrase" if match.is_paraphrase else "same wording", view)


def _reading(match: Match, how: How, view: View) -> Reading:
    template, graph = match.correction.template, view.graph
    assert template
    sparql = filled(template, [filler.value for filler in match.fillers], graph.dialect)
    query = as_chain(lex_query(sparql))
    if match.counts:
        sparql, query = counted(sparql), query and replace(query, head="count")
    links = tuple(filler.link for filler in match.fillers if filler.link)
    captions = view.captions([*(link.term for link in links), *(query.start if query else ())])
    if query:
        text = to_english(query, lambda t: captions[t].label, lambda p: graph.relation(p).label)
    else:
        labels = [
            captions[filler.link.term].label
            if filler.link
            else template.question[slot.start : slot.end]
            if filler.value == slot.value
            else filler.value
            for slot, filler in zip(template.slots, match.fillers, strict=True)
        ]
        text = f"{'How many: ' * match.counts}“{template.question_with(labels)}”, as taught"
    taught = credit(match.correction, how, match.overrules)
    return Reading(sparql, text, match.confidence, NAME, links, query, match.unexplained, taught)
