"""Stacks samples of one graph, over a subset of its steps that holds all that matter to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askgraph.graphs.edges import Ids
from askgraph.parsers.translate.grammar import KEYWORDS
from askgraph.parsers.translate.model import TranslatorModel, padded, step_inputs
from askgraph.parsers.translate.network import Question
from askgraph.parsers.translate.relations import StepTable
from askgraph.parsers.vocabulary import Floats
from askgraph.training.translation.samples import Sample

_RANDOM_STEPS, _MOST_RIVALS = 120, 40
# What a batch or a question does without, so that the network does not lean on it.
_UNSEEN_RELATIONS, _NO_GRAPH, _NO_PROFILE, _NO_WORD = 0.2, 0.1, 0.3, 0.12


class Batch(NamedTuple):
    question: Question
    meanings: Floats
    own: Ids
    forms: Ids
    previous: NDArray[np.intp]
    """[B, S] rows of keywords, then every question's pointers, then steps."""
    left: Floats
    distances: Ids
    situations: Floats
    targets: NDArray[np.intp]
    exists: NDArray[np.bool_]
    """[B, tokens]: false for the padding among pointers."""
    allowed: NDArray[np.bool_]
    counts: Floats
    """[B, S]: 1 where the target is to be learned."""
    is_guided: Floats


def batch_of(
    samples: Sequence[Sample],
    table: StepTable,
    own_rows: Ids,
    model: TranslatorModel,
    dice: np.random.Generator,
) -> Batch:
    steps = _steps_in_play(samples, table, dice)
    rows = table.rows(steps)
    likeness = [
        np.vstack((sample.by_name.toarray()[:, rows], sample.source.relation_traits[:, rows]))
        for sample in samples
    ]
    question = model.question([sample.source for sample in samples], likeness, steps)
    count, most_pointers = question.spans.shape[:2]
    first_step = len(KEYWORDS) + most_pointers
    places = np.full(table.count, -1)
    places[steps] = np.arange(len(steps)) + first_step

    def renumbered(numbers: Ids, sample: Sample) -> NDArray[np.intp]:
        as_steps = places[np.maximum(numbers - sample.first_step, 0)]
        found = np.where(numbers < sample.first_step, numbers, as_steps)
        return found[found >= 0]

    targets = padded([renumbered(sample.targets, sample) for sample in samples])
    counts = padded([np.ones(len(sample.targets), np.float32) for sample in samples])
    is_pointer = (targets >= len(KEYWORDS)) & (targets < first_step)
    exists = np.ones((count, first_step + len(steps)), bool)
    allowed = np.zeros((*targets.shape, exists.shape[1]), bool)
    is_guided = np.zeros((count, 1), np.float32)
    for at, sample in enumerate(samples):
        exists[at, sample.first_step : first_step] = False
        if sample.has_stand_ins:
            counts[at, is_pointer[at]] = 0
        if sample.allowed is not None and dice.random() > _NO_GRAPH:
            is_guided[at] = 1
            for row, numbers in zip(allowed[at], sample.allowed, strict=False):
                row[renumbered(numbers, sample)] = True

    vectors = targets + (targets >= len(KEYWORDS))
    vectors += is_pointer * np.arange(count)[:, None] * most_pointers
    vectors += (targets >= first_step) * (count - 1) * most_pointers
    previous = np.hstack((np.full((count, 1), len(KEYWORDS)), vectors[:, :-1]))
    question = question._replace(
        words=question.words * (dice.random(question.words.shape) > _NO_WORD),
        profile_weights=question.profile_weights * (dice.random((count, 1, 1)) > _NO_PROFILE),
    )
    meanings, forms = step_inputs(table, steps)
    return Batch(
        question,
        meanings,
        own_rows[steps] * (dice.random() > _UNSEEN_RELATIONS),
        forms,
        previous,
        padded([sample.left for sample in samples]),
        padded([sample.distances for sample in samples]),
        padded([sample.situations for sample in samples]) * is_guided[:, :, None],
        targets,
        exists,
        allowed,
        counts,
        is_guided,
    )


def _steps_in_play(samples: Sequence[Sample], table: StepTable, dice: np.random.Generator) -> Ids:
    """The right steps and their opposites, those that sound alike, and what the graph offered."""
    chosen = [dice.integers(table.count, size=_RANDOM_STEPS)]
    for sample in samples:
        own = sample.targets[sample.targets >= sample.first_step] - sample.first_step
        alike = np.argpartition(-sample.source.relation_traits[1].astype(np.float32), 1)[:2]
        profiles = sample.source.profiles
        chosen += [own, own ^ 1, 2 * alike, 2 * alike + 1, profiles[profiles >= 0]]
        for numbers in sample.allowed or ():
            offered = numbers[numbers >= sample.first_step] - sample.first_step
            chosen.append(dice.permutation(offered)[:_MOST_RIVALS])
    return np.unique(np.concatenate(chosen)).astype(np.int32)
