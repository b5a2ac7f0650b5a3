"""The chain of relations that a question asks for, whether or not the graph has the edges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from askgraph.inference.walks import Path
from askgraph.linking.cues import Asks
from askgraph.linking.mentions import Link, Method, bits
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.phrases import HOPS, NOTHING
from askgraph.query.model import Among, Follow, Operation, Query, Term

_KNOWN_NAME = 0.8
_LIKELY = 0.5
_NAMED = 0.6


class Intent(NamedTuple):
    topic: Link
    steps: Path
    certainty: float
    """The classifier's probability of the whole chain."""

    @property
    def query(self) -> Query:
        return chain_query(self.topic.term, self.steps)


def chain_query(topic: Term, steps: Path) -> Query:
    """The topic is not among its own co-stars."""
    operations: list[Operation] = list(map(Follow, steps))
    if steps[1:2] == (steps[0].flipped(),):
        operations.insert(2, Among((topic,), negated=True))
    return Query((topic,), tuple(operations))


def intent_of(evidence: Evidence, preferred: Sequence[Link] = ()) -> Intent | None:
    """None unless the question is a plain chain from one known name, which a guess can answer.

    Among namesakes, the `preferred` links go first.
    """
    topic, cues = _topic(evidence, preferred), evidence.cues
    if topic is None or cues.asks == Asks.WHETHER or cues.constraining & ~topic.mask:
        return None
    span = (topic.start, topic.end)
    evidence.classify([(span, role) for role in range(HOPS)])
    chances = np.exp([evidence.scores(span, role)[1] for role in range(HOPS)])
    first = int(chances[0, :NOTHING].argmax())
    if chances[0, first] < _LIKELY or not evidence.is_trained[first >> 1]:
        first = int(evidence.affinity(span, 0)[:NOTHING].argmax())
        if evidence.name_present[first >> 1] < _NAMED and chances[0, first] < _LIKELY / 2:
            return None
    senses, certainty = [first], float(chances[0, first])
    for later in chances[1:]:
        if later[sense := int(later[:NOTHING].argmax())] < _LIKELY:
            certainty *= float(later[NOTHING])
            break
        senses.append(sense)
        certainty *= float(later[sense])
    return Intent(topic, tuple(map(evidence.vocabulary.step, senses)), certainty)


def _topic(evidence: Evidence, preferred: Sequence[Link]) -> Link | None:
    """The one name in the question. A second would be a constraint that the guess ignores."""
    question = evidence.question
    names = sum(bits(*name) for name in question.names)
    whole = (
        link
        for link in (*preferred, *question.links)
        if link.mask & names and link.similarity >= _KNOWN_NAME and link.method != Method.IMPLIED
        if not evidence.weights @ evidence.vector(names & ~link.mask) > _LIKELY
    )
    return next(whole, None)
