"""Says what a reading leaves out, and why a question has no answer."""

from collections.abc import Sequence

from askgraph.graphs.base import View
from askgraph.linking.mentions import LinkedQuestion, Method
from askgraph.parsers.features import Features
from askgraph.parsers.phrases import NOTHING
from askgraph.parsers.scoring import unknown_name
from askgraph.parsers.search.candidate import Candidate

_KNOWN_NAME = 0.8
_ACCOUNTED_FOR = 0.6
NOT_A_QUESTION = "That does not look like a question about facts in this graph."


def unexplained_words(features: Features, alike: Sequence[Candidate]) -> tuple[str, ...]:
    """Constraints that no candidate with these answers accounts for: "not", "1990", "female"."""
    evidence = features.evidence
    tokens, constraining = evidence.question.tokens, evidence.cues.constraining

    def left_by(candidate: Candidate) -> tuple[str, ...]:
        claimed = candidate.taken | features.context(candidate)
        claimed |= sum(link.mask for link in candidate.links if link.method == Method.IMPLIED)
        labels = " ".join(evidence.vocabulary.labels[use.sense >> 1] for use in candidate.uses)
        return tuple(
            token.text
            for index, token in enumerate(tokens)
            if token.word and not claimed >> index & 1 and token.word not in labels
            if features.gendered >> index & 1
            or (constraining >> index & 1 and candidate.covered[index] < _ACCOUNTED_FOR)
        )

    return min(map(left_by, alike), key=len)


def unknown_entity(question: LinkedQuestion, view: View) -> str:
    fit, name = unknown_name(question)
    if name is None or fit >= _KNOWN_NAME:
        return ""
    return f"{view.graph.title} has nothing called “{question.span_text(*name)}”."


def refusal(features: Features, best: Candidate) -> str:
    evidence, view = features.evidence, features.ground.view
    question, vocabulary = evidence.question, evidence.vocabulary
    if message := unknown_entity(question, view):
        return message
    if not question.names:
        return NOT_A_QUESTION
    link = next(
        k
        for k in (*best.links, *question.links)
        if (k.start, k.end) in question.names or k is question.links[-1]
    )
    name = view.captions([link.term])[link.term].label
    sense = int(evidence.affinity((link.start, link.end), 0)[:NOTHING].argmax())
    step, label = vocabulary.step(sense), vocabulary.labels[sense >> 1]
    edges = features.ground.edges
    if edges.step_id(step) in edges.fans(link.node):
        return f"{view.graph.title} knows {name}, but has no fact that answers this."
    if step.inverse:
        return f"{view.graph.title} has nothing whose {label} is {name}."
    return f"{view.graph.title} has no {label} for {name}."


def without_candidates(question: LinkedQuestion, view: View) -> str:
    if not question.names:
        return NOT_A_QUESTION
    name = question.span_text(*question.names[0])
    return unknown_entity(question, view) or f"{view.graph.title} has no facts about {name}."
