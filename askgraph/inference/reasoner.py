"""Decides whether to guess, and makes the guess."""

from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from askgraph.graphs.base import View
from askgraph.graphs.edges import NO_IDS, EdgeIndex
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.walk import Walker
from askgraph.inference.fitting import Site, fit_rules
from askgraph.inference.intent import Intent, intent_of
from askgraph.inference.knowledge import Knowledge
from askgraph.inference.rules import Rules
from askgraph.inference.spreading import Ranked, rank_answers
from askgraph.inference.walks import Gap
from askgraph.parsers.base import Reading
from askgraph.parsers.evidence import Evidence
from askgraph.query.model import Step

Inference = Literal["auto", "off", "always"]
"""When to guess: where training found that it works, never, or whenever there is no answer."""

_IMPLAUSIBLE = 0.02
"""With a lower chance that the topic has the relation at all, not even a request gets a guess."""
_QUICK_GAPS = 120
_REMEMBERED_STEPS = 200


class _Bar(NamedTuple):
    """What an unasked guess must reach."""

    expectation: float
    """That the topic has the relation at all: the living lack no place of death."""
    chance: float


_LOW_BAR, _HIGH_BAR = _Bar(0.03, 0.02), _Bar(0.6, 0.3)


class Guess(NamedTuple):
    intent: Intent
    ranked: Ranked
    expectation: float


class Reasoner:
    """Safe to share between threads."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._fitted_to_graph = lru_cache(_REMEMBERED_STEPS)(_fitted)

    def unmet(
        self, evidence: Evidence, view: View, rival: Reading | None, is_asked: bool
    ) -> Intent | None:
        """What the question asks for, if the graph has no answer to it.

        `rival` is a reading that found answers, perhaps by the next-best edge.
        """
        intent = intent_of(evidence, rival.links if rival else ())
        if intent is None:
            return None
        if rival and not (self.knowledge.is_taught(intent) and rival.links[:1] == (intent.topic,)):
            return None
        if view.is_sampled:
            if not is_asked:
                return None  # An edge that a sample lacks may well be in the graph.
            view.fetch([np.array([intent.topic.node], np.int32)])
            view.fetch(list(view.edges.fans(intent.topic.node).values()))
        return None if len(Walker(view).evaluate(intent.query)) else intent

    def guess(self, intent: Intent, view: View, is_asked: bool) -> Guess | None:
        if view.edges.step_id(intent.steps[0]) < 0:
            return None
        is_taught = self.knowledge.is_taught(intent)
        gap = Gap(view.edges, intent.topic.node, view.edges.step_id(intent.steps[0]), NO_IDS)
        rules = self._rules(intent.steps[0], view, is_asked)
        ranked = rules and rank_answers(gap, rules, intent.steps[1:], needs_path=not is_taught)
        if rules is None or not ranked:
            return None
        # Nothing speaks against a gap in a thing that has the relation, or has no facts at all.
        is_telling = not len(gap.known) and gap.edges.fans(gap.source)
        expectation = rules.expectation(gap) if is_telling else 1.0
        if expectation < _IMPLAUSIBLE:
            return None
        # Where training's questions nearly all had an answer, this one is taken to have one too.
        bar = _LOW_BAR if is_taught and self.knowledge.sees_gaps else _HIGH_BAR
        is_promising = expectation >= bar.expectation and ranked.chances[0] >= bar.chance
        is_offered = self.knowledge.works and is_promising
        return Guess(intent, ranked, expectation) if is_asked or is_offered else None

    def _rules(self, step: Step, view: View, is_asked: bool) -> Rules | None:
        if step in self.knowledge.rules or not is_asked:
            return self.knowledge.rules.get(step)
        if isinstance(view.graph, EmbeddedGraph):
            return self._fitted_to_graph(view.graph.edges, step)
        return _fitted(view.edges, step)


def _fitted(edges: EdgeIndex, step: Step) -> Rules | None:
    fitted = fit_rules([Site(edges)], step, _QUICK_GAPS, seed=0)
    return fitted[0] if fitted else None
