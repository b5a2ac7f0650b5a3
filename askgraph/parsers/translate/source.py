"""A question as the arrays that the network reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from askgraph.graphs.base import NameKind
from askgraph.graphs.edges import Ids, Kind
from askgraph.linking.mentions import Method
from askgraph.parsers.search.candidate import Anchor
from askgraph.parsers.search.ground import Ground
from askgraph.parsers.translate.grammar import KEYWORDS, Token
from askgraph.parsers.translate.guide import Guide
from askgraph.parsers.translate.pointers import Pointer, Slot
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.vocabulary import Floats
from askgraph.query.model import Step

WORD_TRAITS, RELATION_TRAITS = 10, 4
POINTER_TRAITS = 15 + len(Slot) + len(Method) + len(NameKind)
SITUATION_TRAITS = len(KEYWORDS) + len(Kind) + 3
PROFILE = 12
"""How many of an entity's steps stand for what sort of thing it is."""
REACH = 8
"""Words further than this from the latest pointer are equally far."""


@dataclass(frozen=True)
class Source:
    words: list[str]
    states: Floats
    """The sentence encoder's vector of the whole question, then that of each word."""
    word_traits: Floats
    relation_traits: Floats
    """By [trait, relation]."""
    spans: Floats
    """By [pointer, part, word]: its own words, the one before, and the one after."""
    pointer_traits: Floats
    profiles: Ids
    """By [pointer, place]: step numbers, or -1."""


def source_of(ground: Ground, table: StepTable, pointers: Sequence[Pointer]) -> Source:
    evidence = ground.evidence
    tokens, cues = evidence.question.tokens, evidence.cues
    named = pointers[0].mask if pointers else 0
    classes = 0
    for cls in filter(ground.is_class, ground.anchors):
        classes |= cls.mask
    word_traits = np.stack(
        [
            evidence.in_name,
            evidence.weights,
            evidence.by_name.max(axis=0),
            np.array([token.begins_name for token in tokens], np.float32),
            np.array([token.text[0].isupper() for token in tokens], np.float32),
            *map(evidence.vector, (cues.constraining, cues.count, cues.numbers, named, classes)),
        ],
        axis=1,
    )
    relation_traits = np.stack(
        (evidence.label_present, evidence.name_present, evidence.like_meaning, evidence.like_label)
    )
    spans = np.zeros((len(pointers), 3, len(tokens) + 1), np.float32)
    traits = np.zeros((len(pointers), POINTER_TRAITS), np.float32)
    profiles = np.full((len(pointers), PROFILE), -1, np.int32)
    for at, pointer in enumerate(pointers):
        start, end = pointer.span
        spans[at, 0, :-1] = evidence.vector(pointer.mask) / pointer.mask.bit_count()
        spans[at, 1, start - 1] = spans[at, 2, end] = 1
        traits[at, pointer.slot] = 1
        if isinstance(anchor := pointer.value, Anchor):
            steps = table.numbers(ground.edges, ground.own_steps(anchor))
            sample = steps[:: len(steps) // (PROFILE + 1) + 1][:PROFILE]
            profiles[at, : len(sample)] = sample
            fit = relation_traits[1:3, table.rows(steps)].max(axis=1, initial=0)
            traits[at, len(Slot) :] = [
                *_link_traits(ground, anchor),
                np.log1p(len(steps)) / 3,
                *fit,
            ]
    words = [token.word or token.text for token in tokens]
    states = np.vstack((evidence.sentence, evidence.word_states()))
    return Source(words, states, word_traits, relation_traits, spans[:, :, :-1], traits, profiles)


def _link_traits(ground: Ground, anchor: Anchor) -> list[float]:
    link, links = anchor.links[0], ground.links
    overlapping = [other for other in links if other.mask & link.mask] or [link]
    return [
        link.score / 2,
        link.score - max(other.score for other in overlapping),
        (link.score - links[0].score) / 2 if links else 0,
        anchor.cost / 2,
        link.similarity,
        np.log1p(link.place or 0),
        link.name[:1].isupper(),
        np.log(link.end - link.start),
        (link.start, link.end) in ground.evidence.question.names,
        any(o.mask != link.mask and o.mask & link.mask == link.mask for o in overlapping),
        len(anchor.links) > 1,
        ground.is_class(anchor),
        *(max(link.method, Method.EXACT) == method for method in Method),
        *(link.kind == kind for kind in NameKind),
    ]


@dataclass(frozen=True)
class Progress:
    """How far the tokens so far have got through the question."""

    left: Floats
    """How much of each word is not yet accounted for."""
    distances: Ids
    """Of each word from the latest entity, as numbers from 1; 0 before there is any."""

    @classmethod
    def start(cls, ground: Ground) -> "Progress":
        weights = ground.evidence.weights
        return cls(weights, np.zeros(len(weights), np.int32))

    def then(self, token: Token, ground: Ground, table: StepTable) -> "Progress":
        evidence, distances = ground.evidence, self.distances
        if isinstance(token, Step):
            explained = evidence.by_name[table.vocabulary.sense(token) >> 1]
            # Only the best word is used up, since "father's father" names one relation twice.
            best = (explained * self.left).argmax()
            is_twin = [w == evidence.question.words[best] for w in evidence.question.words]
            is_twin[best] = False
            return Progress(self.left * (1 - np.where(is_twin, 0, explained)), distances)
        if not isinstance(token, Pointer):
            return self
        if token.slot == Slot.ENTITY:
            (start, end), places = token.span, np.arange(len(self.left), dtype=np.int32)
            offsets = np.minimum(places - start, 0) + np.maximum(places - end + 1, 0)
            distances = offsets.clip(-REACH, REACH) + REACH + 1
        return Progress(self.left * (1 - evidence.vector(token.mask)), distances)


def situation(guide: Guide | None) -> Floats:
    """What the decoder is told of the graph at this point: nothing, with constraints off."""
    if guide is None:
        return np.zeros(SITUATION_TRAITS, np.float32)
    keywords, things = guide.allowed.keywords, guide.things
    traits = [
        *(keyword in keywords for keyword in KEYWORDS),
        *(things.kind == kind for kind in Kind),
        *(1, np.log1p(len(things.ids)) / 3, len(things.ids) == 1),
    ]
    return np.array(traits, np.float32)
