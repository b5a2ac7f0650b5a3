"""Says what a reading leaves out, and why a question has no answer."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from askgraph.graphs.base import View
from askgraph.graphs.edges import Kind
from askgraph.linking.cues import Asks
from askgraph.linking.grading import GRADES
from askgraph.linking.mentions import Link, LinkedQuestion, Method, bits
from askgraph.parsers.features import Features
from askgraph.parsers.phrases import NOTHING
from askgraph.parsers.scoring import unknown_name
from askgraph.parsers.search.candidate import Candidate
from askgraph.query.dialects import WDT
from askgraph.query.model import Follow, Has, Step, Top

_KNOWN_NAME = 0.8
_ACCOUNTED_FOR, _NAMED_OUTRIGHT = 0.5, 0.8
_SURELY_A_NAME = 0.7
_UNRELATED, _SHORT_LIST = 0.3, 10
_NOT_A_QUESTION = "That does not look like a question about facts in this graph."
# How likely "unanswerable" must be before no guess is offered: with a cause to name, or not.
_WITH_CAUSE, _WITHOUT_TOPIC, _WITHOUT_CAUSE = 0.6, 0.75, 0.93
_CLEAR_LEAD = 0.7
# Head of state and head of government.
_OFFICES = (Step(WDT + "P35"), Step(WDT + "P6"))


class Omissions:
    """Finds the constraints that a reading does not account for: "not", "1990", a name."""

    def __init__(self, features: Features) -> None:
        self.features, evidence, question = features, features.evidence, features.question
        tokens = question.tokens
        self.constraining = evidence.cues.constraining
        self.constraining |= sum(1 << i for i, t in enumerate(tokens) if t.in_name > _SURELY_A_NAME)
        self.sharing = _sharing_words(question)
        # A surname that the span model missed: "Scorsese films".
        self.proper = sum(
            {
                link.mask
                for link in question.links
                if link.method == Method.SEARCHED and link.similarity > _KNOWN_NAME
                if link.start and link.end == link.start + 1 and tokens[link.start].text.istitle()
                if evidence.by_name[:, link.start].max() < _NAMED_OUTRIGHT
            }
        )
        self.weighty = [(i, tokens[i]) for i in np.flatnonzero(evidence.weights > 0.5).tolist()]

    def words(self, alike: Sequence[Candidate], rivals: Sequence[Candidate]) -> tuple[str, ...]:
        """Those that no candidate with these answers accounts for."""
        usable = _usable_constraints(alike, rivals)
        left = []
        for candidate in alike:
            left.append(self._left_by(candidate, usable))
            if not left[-1]:
                break
        return min(left, key=len)

    def _left_by(self, candidate: Candidate, usable: int) -> tuple[str, ...]:
        features, evidence = self.features, self.features.evidence
        doubted = usable | _off_topic(features, candidate)
        doubted |= self.sharing * (len(candidate.uses) < 2)
        needed = features.gendered | self.proper | _past_holders(features, candidate)
        claimed = candidate.taken | features.context(candidate) & ~features.gendered
        for link in candidate.links:
            claimed |= link.mask
        # "How many pages?" is answered by a stated number as well as by a count.
        if Kind.NUMBER in features.ground.edges.kinds[candidate.things[:1]]:
            claimed |= evidence.cues.count
        labels = " ".join(evidence.vocabulary.labels[use.sense >> 1] for use in candidate.uses)
        return tuple(
            token.text
            for index, token in self.weighty
            if not claimed >> index & 1 and token.word not in labels
            if needed >> index & 1
            or (self.constraining >> index & 1 and candidate.covered[index] < _ACCOUNTED_FOR)
            or (doubted >> index & 1 and candidate.covered[index] < _NAMED_OUTRIGHT)
        )


def _past_holders(features: Features, candidate: Candidate) -> int:
    """The plural in "the presidents of X", for a reading that finds only the present one."""
    evidence, first = features.evidence, candidate.query.operations[0]
    if candidate.peak != 1 or not isinstance(first, Follow) or first.step not in _OFFICES:
        return 0
    words, explains = evidence.question.words, evidence.explains[candidate.uses[0].sense >> 1]
    return sum(
        1 << index
        for index, pair in enumerate(pairwise(words))
        if pair[1] == "of" and re.search("[^su]s$", pair[0]) and explains[index] > _UNRELATED
    )


def _sharing_words(question: LinkedQuestion) -> int:
    """Words that ask for the others that share a fact, which takes two relations."""
    words = question.words
    marks = ("same", "co", "together", "alongside") if "with" in words else ("same", "alongside")
    return sum(1 << index for index, word in enumerate(words) if word in marks)


def _off_topic(features: Features, candidate: Candidate) -> int:
    """The words that suggest that the question is about something else than the candidate."""
    evidence, cues, things = features.evidence, features.ground.cues, candidate.things
    words, focus, mask = features.question.words, cues.focus, evidence.foreign
    if cues.wants_year and len(things) and features.ground.edges.kinds[things[0]] == Kind.ENTITY:
        mask |= sum(1 << index for index, word in enumerate(words) if word.startswith("year"))
    # Where training cannot vouch for a relation, some word must: a "boss" is not an "office".
    instance_of = evidence.vocabulary.sense(Step(features.ground.view.graph.dialect.instance_of))
    senses = [use.sense for use in candidate.uses]
    if senses and all(s == instance_of or not evidence.is_trained[s >> 1] for s in senses):
        free = (evidence.weights == 1) & (evidence.vector(candidate.taken) == 0)
        if free.any() and candidate.covered[free].max() < _UNRELATED:
            mask |= sum(1 << index for index in np.flatnonzero(free).tolist())
    # "Which scientists...?", with a list that was never narrowed to them.
    if focus is not None and len(things) > _SHORT_LIST and candidate.covered[focus] < _UNRELATED:
        mask |= any(link.mask == 1 << focus for link in features.question.links) << focus
    return mask


def _usable_constraints(alike: Sequence[Candidate], rivals: Sequence[Candidate]) -> int:
    """The words by which a rival narrows these very answers down."""
    queries = {(c.query.start, c.query.operations) for c in alike}
    mask = 0
    for rival in rivals:
        *earlier, last = rival.query.operations
        if isinstance(last, Has) and (rival.query.start, tuple(earlier)) in queries:
            link = rival.links[-1]
            mask |= link.mask if link.method <= Method.INFLECTED else 0
    return mask


def ignores_negation(features: Features, candidates: Sequence[Candidate]) -> NDArray[np.bool_]:
    """All false if no candidate is negated, so that the judge sees the scores that it knows."""
    is_negated = np.array(
        [any(getattr(op, "negated", False) for op in c.query.operations) for c in candidates]
    )
    tokens, negations = features.question.tokens, features.ground.cues.negations
    plain = [mask for mask in negations if tokens[mask.bit_length() - 1].in_name < 0.5]
    ignoring = np.array([any(not mask & c.taken for mask in plain) for c in candidates])
    return ignoring if (is_negated & ~ignoring).any() else np.zeros(len(candidates), bool)


def ignores_ordering(candidates: Sequence[Candidate]) -> NDArray[np.bool_]:
    """Which candidates are a whole list that another one orders, as the question asks."""
    ordered = {
        (c.query.start, c.query.operations[:-1])
        for c in candidates
        if isinstance(top := c.query.operations[-1], Top) and top.limit < c.before
        if top.measure is None or not top.measure.count
    }
    return np.array([(c.query.start, c.query.operations) in ordered for c in candidates])


def refusal(features: Features, best: Candidate, unanswerable: float) -> str:
    """Why there is no answer, or nothing if a guess is worth more than a refusal."""
    question, view = features.question, features.ground.view
    # A date is no answer to "where", however well the rest fits.
    is_date = Kind.DATE in features.ground.edges.kinds[best.things[:1]]
    if is_date and features.ground.cues.asks == Asks.WHERE and not best.query.columns:
        unanswerable = 1.0
    if unanswerable < _WITH_CAUSE:
        return ""
    named = (
        k for k in (*best.links, *question.links) if any(k.mask & bits(*n) for n in question.names)
    )
    topic = next(named, None)
    if cause := _unknown_entity(question, view, best.taken):
        return cause
    if topic is None:
        return _NOT_A_QUESTION if unanswerable > _WITHOUT_TOPIC else ""
    if cause := _absent_fact(features, topic, best):
        return cause
    is_familiar = all(features.evidence.is_trained[use.sense >> 1] for use in best.uses)
    if unanswerable < _WITHOUT_CAUSE or not is_familiar:
        return ""
    name = view.captions([topic.term])[topic.term].label
    return f"{view.graph.title} knows {name}, but has no fact that answers this."


def without_candidates(question: LinkedQuestion, view: View) -> str:
    if not question.names:
        return _NOT_A_QUESTION
    name = question.span_text(*question.names[0])
    return _unknown_entity(question, view) or f"{view.graph.title} has no facts about {name}."


def _unknown_entity(question: LinkedQuestion, view: View, used: int = 0) -> str:
    fit, name = unknown_name(question)
    uses_another = any(other != name and bits(*other) & used for other in question.names)
    if name is None or fit >= _KNOWN_NAME or uses_another:
        return ""
    return f"{view.graph.title} has nothing called “{question.span_text(*name)}”."


def _absent_fact(features: Features, topic: Link, best: Candidate) -> str:
    """Mean first: the relation that the wording asks for, if the entity does not have it."""
    evidence, ground = features.evidence, features.ground
    view, vocabulary = ground.view, evidence.vocabulary
    affinity = evidence.affinity((topic.start, topic.end), 0)
    sense, found = int(affinity[:NOTHING].argmax()), best.uses[0].sense if best.uses else None
    if found is not None and topic is best.links[0]:
        # "Tall" means the height of a person, and as plainly the elevation of a mountain.
        grades = (index for index, word in enumerate(evidence.question.words) if word in GRADES)
        if any(evidence.by_name[found >> 1, index] >= _ACCOUNTED_FOR for index in grades):
            return ""
        # Without training, the direction is a guess, and so is a relation that no word names.
        is_named = found != sense ^ 1 and evidence.name_present[sense >> 1] > _NAMED_OUTRIGHT
        is_plain = evidence.is_trained[sense >> 1] or is_named
        if not is_plain or affinity[sense] - affinity[found] < _CLEAR_LEAD:
            return ""
    step, label = vocabulary.step(sense), vocabulary.labels[sense >> 1]
    if ground.edges.step_id(step) in ground.edges.fans(topic.node):
        return ""
    name = view.captions([topic.term])[topic.term].label
    if step.inverse:
        return f"{view.graph.title} has nothing whose {label} is {name}."
    return f"{view.graph.title} has no {label} for {name}."
