"""What every move of one search shares: the question's evidence, its anchors and the edges."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from askgraph.graphs.base import View
from askgraph.graphs.edges import NO_IDS, Ids, Kind, contained, distinct
from askgraph.graphs.surroundings import Surroundings
from askgraph.graphs.walk import Walker
from askgraph.linking.mentions import Link, Method, Range, bits
from askgraph.parsers.evidence import Evidence
from askgraph.parsers.phrases import NOTHING
from askgraph.parsers.search.candidate import Anchor, Candidate, Use
from askgraph.query.dialects import WDT, property_form
from askgraph.query.model import Operation, Step, Term

_SAMPLE = 200
_LIKELY_STEPS = 8


class Option(NamedTuple):
    step: int
    use: Use


def is_direct(relation: str) -> bool:
    """False for the edges into and out of a Wikidata statement."""
    return property_form(relation) in (None, WDT)


class Ground:
    def __init__(self, evidence: Evidence, view: View) -> None:
        self.evidence, self.view, self.cues = evidence, view, evidence.cues
        self.links = evidence.question.links
        self.nodes = distinct(np.array([link.node for link in self.links], np.int32))
        self.anchors = [self._anchor((link,), link.mask) for link in self.links]
        self.anchors += self._pairs()
        self.fetch([self.nodes[i : i + 1] for i in range(len(self.nodes))])

    def fetch(self, node_sets: list[Ids]) -> None:
        self.view.fetch(node_sets, self._likely_steps())
        if getattr(self, "edges", None) is not self.view.edges:
            self.edges = self.view.edges
            self.walker = Walker(self.view, ((link.term, link.node) for link in self.links))
            self.senses = self.evidence.vocabulary.senses(self.edges)
            self.__dict__.pop("surroundings", None)
            self._steps: dict[int, Ids] = {}
            self._is_class: dict[int, bool] = {}

    def _likely_steps(self) -> Iterator[tuple[Term, Step]]:
        """The steps that the wording favours from each entity. Only an endpoint asks for them."""
        options = []
        for anchor in self.anchors[: len(self.links)]:
            affinity = self.evidence.affinity(anchor.span, 0)[:NOTHING]
            for sense in np.argsort(-affinity, kind="stable")[:_LIKELY_STEPS].tolist():
                promise = anchor.links[0].score - anchor.cost + float(affinity[sense])
                options.append((promise, anchor.terms[0], self.evidence.vocabulary.step(sense)))
        for _, term, step in sorted(options, key=lambda option: -option[0]):
            yield term, step

    @cached_property
    def surroundings(self) -> Surroundings:
        # A class's instances, which may be millions, are tested from their own side.
        return Surroundings(self.edges, self.nodes, self.walker.instance_of ^ 1)

    def _anchor(self, links: tuple[Link, ...], mask: int) -> Anchor:
        best = {link: max(o.score for o in self.links if o.mask & link.mask) for link in links}
        cost = sum(0.6 * (best[k] - k.score) + 0.5 * max(1.5 - k.score, 0) for k in links)
        nodes = np.array(sorted({link.node for link in links}), np.int32)
        span = (links[0].start, links[-1].end)
        return Anchor(links, tuple(link.term for link in links), nodes, span, mask, cost)

    def _pairs(self) -> Iterator[Anchor]:
        words = self.evidence.question.words
        links = [link for link in self.links if link.method != Method.IMPLIED]
        for at, word in enumerate(words):
            if word in ("or", "nor", "vs", "versus", "and"):
                lefts = [link for link in links if at - 1 <= link.end <= at][:2]
                rights = [link for link in links if at < link.start <= at + 3][:2]
                for pair in ((left, right) for left in lefts for right in rights):
                    if word != "and" or min(link.score for link in pair) > 1:
                        yield self._anchor(pair, pair[0].mask | pair[1].mask | bits(at, at + 1))

    def own_steps(self, anchor: Anchor) -> Ids:
        if id(anchor) not in self._steps:
            self._steps[id(anchor)] = self.edges.steps_from(anchor.nodes)
        return self._steps[id(anchor)]

    def is_class(self, anchor: Anchor) -> bool:
        if id(anchor) not in self._is_class:
            steps, walker = self.own_steps(anchor).tolist(), self.walker
            is_parent = walker.instance_of ^ 1 in steps or walker.subclass_of ^ 1 in steps
            self._is_class[id(anchor)] = (
                is_parent and len(anchor.links) == 1 and not anchor.is_implied
            )
        return self._is_class[id(anchor)]

    def share(self, anchor: Anchor, sense: int) -> float:
        """The part of the anchor's edges in this sense: "painter" is mostly an occupation."""
        step = self.edges.step_id(self.evidence.vocabulary.step(sense))
        return self.edges.share(anchor.links[0].node, step)

    def includes_any(self, cls: Anchor, types: Ids) -> bool:
        return bool(contained(types, self.walker.subclasses(cls.nodes)).any())

    def steps_from(self, things: Ids, kinds: tuple[Kind, ...] = ()) -> Ids:
        """The steps of a sample of the things; with `kinds`, those that lead to such values."""
        sample = things[:: len(things) // _SAMPLE + 1]
        if not kinds:
            return self.edges.steps_from(sample)
        _, steps, targets = self.edges.around(sample, cap=1)
        return distinct(steps[np.isin(self.edges.kinds[targets], kinds)])

    def likeliest(
        self, steps: Ids, span: Range | None, role: int, count: int, direct: bool | None = True
    ) -> list[Option]:
        """The steps that the wording favours. `direct` keeps or drops those of statements."""
        senses = self.senses.take(steps)
        order = (-self.evidence.affinity(span, role).take(senses)).argsort(kind="stable")
        options: list[Option] = []
        for step, sense in zip(steps[order].tolist(), senses[order].tolist(), strict=True):
            if sense >= 0 and direct in (None, is_direct(self.edges.relations[step >> 1])):
                options.append(Option(step, Use(sense, span, role)))
                if len(options) == count:
                    break
        return options

    def steps_reaching(self, things: Ids) -> Iterator[tuple[Anchor, Ids]]:
        """Each anchor that is one edge away from some of the things, and by which steps."""
        reaching = self.surroundings.steps_reaching(things)
        for anchor in self.anchors:
            steps = [step for link in anchor.links for step in reaching.get(link.node, ())]
            if steps:
                yield anchor, np.array(sorted(set(steps)), np.int32)

    def step(self, option: Option) -> Step:
        return self.edges.step(option.step)

    def applied(
        self,
        candidate: Candidate,
        *operations: Operation,
        uses: tuple[Use, ...] = (),
        anchor: Anchor | None = None,
        cue: int = 0,
        cost: float = 0.3,
        hops: int = 0,
    ) -> Candidate:
        things = candidate.things
        for operation in operations:
            things = self.walker.apply(things, operation) if len(things) else NO_IDS
        return candidate.grown(self.evidence, operations, things, uses, anchor, cue, cost, hops)
