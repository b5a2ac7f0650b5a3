"""Sets what corrections taught against what the trained parsers propose."""

from collections.abc import Sequence
from dataclasses import replace

from askgraph.feedback.memory import Recall
from askgraph.feedback.records import Correction
from askgraph.feedback.words import lexicon_of, stems
from askgraph.graphs.base import View
from askgraph.linking.mentions import LinkedQuestion
from askgraph.parsers.base import Parser, Proposal, Reading
from askgraph.parsers.templates.matches import Match
from askgraph.parsers.templates.parser import NAME, credit, own_reading, template_readings
from askgraph.parsers.templates.rephrasing import rephrased_reading
from askgraph.query.dialects import WDT, in_form
from askgraph.query.lexing import query_key

_NO_TEMPLATE = "No template matches this question."
# A reading that is blind to the words that a correction was about keeps this much confidence.
_BLIND = 0.3
_LEAST_TO_WIN = 0.4


def propose(
    question: LinkedQuestion, view: View, recall: Recall, name: str, parser: Parser | None
) -> Proposal:
    """`name` is what was asked for: "auto", "templates" (with no `parser`), or `parser` alone."""
    proposal = parser.propose(question, view) if parser else Proposal((), _NO_TEMPLATE)
    if recall.is_empty:
        return proposal
    judgements = recall.about(question.text)
    if name in ("auto", NAME):
        proposal = _with_lessons(proposal, question, view, recall, judgements, parser)
    readings = [_with_credit(reading, question, recall) for reading in proposal.readings]
    return _without_rejected(replace(proposal, readings=tuple(readings)), judgements)


def _with_lessons(
    proposal: Proposal,
    question: LinkedQuestion,
    view: View,
    recall: Recall,
    judgements: Sequence[Correction],
    parser: Parser | None,
) -> Proposal:
    settled = next((c for c in judgements if recall.is_in_force(c.id)), None)
    if settled and settled.template is None:
        by = f" by {settled.author}" if settled.author else ""
        return replace(proposal, refusal=f"This question was marked{by} as having no answer.")
    if settled:
        earlier = [other for other in judgements if other.id < settled.id]
        return _put_first(own_reading(settled, earlier, question, view), proposal)
    offers = list(template_readings(question, view, recall))
    if parser and not (offers and offers[0][0].is_decisive):
        rival = _best(proposal)
        reading = rephrased_reading(question, view, recall, parser, rival)
        if reading and (rival is None or reading.confidence >= rival.confidence):
            proposal = _put_first(reading, proposal)
    if offers and _wins(offers[0][0], _best(proposal), question, view):
        proposal = _put_first(offers.pop(0)[1], proposal)
    known = {query_key(reading.sparql) for reading in proposal.readings} if offers else set()
    others = [reading for _, reading in offers if query_key(reading.sparql) not in known]
    if parser is None and others and not proposal.readings:
        return Proposal(tuple(others))
    rest = sorted([*proposal.readings[1:], *others], key=lambda reading: -reading.confidence)
    return replace(proposal, readings=(*proposal.readings[:1], *rest))


def _best(proposal: Proposal) -> Reading | None:
    return None if proposal.refusal or not proposal.readings else proposal.readings[0]


def _wins(match: Match, rival: Reading | None, question: LinkedQuestion, view: View) -> bool:
    if match.is_decisive:
        return True
    if match.confidence < _LEAST_TO_WIN:
        return False
    if rival is None:
        return True
    blind_to = match.shared - _explained(rival, question, view)
    is_blind = bool(blind_to) and match.correction.verdict == "fixed" and not rival.taught
    return match.confidence > rival.confidence * (_BLIND if is_blind else 1)


def _explained(reading: Reading, question: LinkedQuestion, view: View) -> set[str]:
    """The stems of the reading's spans and of its relations' names."""
    lexicon, words = lexicon_of(view.graph), question.words
    found = {s for link in reading.links for s in stems(filter(None, words[link.start : link.end]))}
    for step in reading.query.steps() if reading.query else ():
        found.update(*lexicon.names(in_form(step.relation, WDT)))
    return found


def _put_first(reading: Reading, proposal: Proposal) -> Proposal:
    """A parser's reading with the same query lends its structure, and leaves the list."""
    key = query_key(reading.sparql)
    twins = [other for other in proposal.readings if query_key(other.sparql) == key]
    if twins:
        reading = replace(reading, text=twins[0].text, query=twins[0].query)
        if twins[0] is _best(proposal) and not twins[0].unexplained:
            confidence = max(reading.confidence, twins[0].confidence)
            reading = replace(reading, confidence=confidence, unexplained=())
    return Proposal((reading, *(other for other in proposal.readings if other not in twins)))


def _with_credit(reading: Reading, question: LinkedQuestion, recall: Recall) -> Reading:
    for link in () if reading.taught else reading.links:
        taught = recall.name(question.span_text(link.start, link.end))
        if taught and taught[1] == link.term.value:
            return replace(reading, taught=credit(recall.correction(taught[0]), "name"))
    return reading


def _without_rejected(proposal: Proposal, judgements: Sequence[Correction]) -> Proposal:
    """Rejected readings go last, unless a later judgement took the same query for right."""
    verdicts = {query_key(c.sparql): c.verdict for c in reversed(judgements)}
    if "rejected" not in verdicts.values():
        return proposal
    rejected = [r for r in proposal.readings if verdicts.get(query_key(r.sparql)) == "rejected"]
    kept = [reading for reading in proposal.readings if reading not in rejected]
    refusal = proposal.refusal or ("" if kept else "Every reading was marked wrong.")
    return Proposal((*kept, *(replace(reading, confidence=0.0) for reading in rejected)), refusal)
