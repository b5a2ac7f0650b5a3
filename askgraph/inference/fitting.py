"""Learns a relation's rules by hiding its edges, and tries them on edges that they never saw."""

import random
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import lightgbm
import numpy as np

from askgraph.graphs.edges import EdgeIndex, Ids, contained
from askgraph.inference.rules import (
    Rule,
    Rules,
    blurred,
    commonest_targets,
    profiles,
    suspects,
    targets_of,
)
from askgraph.inference.walks import Gap, Path, Walks, plain_steps
from askgraph.parsers.models import Trees
from askgraph.parsers.vocabulary import Floats
from askgraph.query.model import Step

_FEWEST_GAPS, _SURVEYED_GAPS = 5, 200
_HELD_OUT = 6
"""One gap in this many."""
_MOST_RULES, _MOST_COMPANIONS = 40, 30
_PROFILED = 20_000
_SETTINGS = {
    "objective": "binary",
    "num_leaves": 15,
    "learning_rate": 0.08,
    "lambda_l2": 5,
    "min_data_in_leaf": 10,
    "max_delta_step": 4,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}
_ROUNDS = 80


class Site(NamedTuple):
    """A graph to learn from. In a record's subgraph, only the topics have all of their edges."""

    edges: EdgeIndex
    topics: Ids | None = None


class Trial(NamedTuple):
    """Of `gaps` held-out ones, how many the first guess filled, and the commonest target did."""

    gaps: int = 0
    hits: int = 0
    hits_by_commonest: int = 0


def fit_rules(
    sites: Sequence[Site], step: Step, most_gaps: int, seed: int
) -> tuple[Rules, Trial] | None:
    """None if too few things have the relation."""
    gaps = _gaps(sites, step, most_gaps, random.Random(seed))
    if len(gaps) < _FEWEST_GAPS:
        return None
    cut = len(gaps) - len(gaps) // _HELD_OUT
    taught, held_out = gaps[:cut], gaps[cut:]
    surveyed = [Walks(gap) for gap in taught[:_SURVEYED_GAPS]]
    paths = _telling_rules(taught, surveyed)
    commonest = cache(commonest_targets)
    rows, labels = [], []
    for number, gap in enumerate(taught):
        walks = surveyed[number] if number < len(surveyed) else Walks(gap)
        found = suspects(gap, walks, paths, commonest(gap.edges, gap.step))
        rows.append(found.rows)
        labels.append(contained(found.nodes, gap.hidden))
    if not any(marks.any() for marks in labels):
        return None
    target = _boosted(blurred(np.vstack(rows), seed), np.concatenate(labels))
    rules = Rules(paths, target, *_holder_model(sites, step, taught))
    hits = by_commonest = 0
    for gap in held_out:
        common = commonest(gap.edges, gap.step)
        found = suspects(gap, Walks(gap), paths, common)
        hits += len(found.nodes) and found.nodes[rules.chances(found).argmax()] in gap.hidden
        by_commonest += bool(contained(common[~contained(common, gap.known)][:1], gap.hidden).any())
    return rules, Trial(len(held_out), hits, by_commonest)


def _gaps(sites: Sequence[Site], step: Step, most: int, dice: random.Random) -> list[Gap]:
    """Most hide all of a thing's targets, since that is when a guess is called for."""
    holders: list[tuple[EdgeIndex, int]] = []
    for edges, topics in sites:
        if (step_id := edges.step_id(step)) >= 0:
            nodes = targets_of(edges, step_id ^ 1)[0]
            nodes = (nodes if topics is None else topics[contained(topics, nodes)]).tolist()
            holders += [(edges, node) for node in dice.sample(nodes, min(most, len(nodes)))]
    gaps = []
    for edges, node in dice.sample(holders, min(most, len(holders))):
        targets = edges.follow(np.array([node], np.int32), edges.step_id(step))
        if dice.random() < 0.25:
            targets = targets[dice.randrange(len(targets)) :][:1]
        gaps.append(Gap(edges, node, edges.step_id(step), targets))
    return gaps


def _telling_rules(gaps: Sequence[Gap], surveyed: Sequence[Walks]) -> list[Rule]:
    pairs = list(zip(gaps, surveyed, strict=False))
    successes: Counter[Path] = Counter(
        p for gap, walks in pairs for p in walks.paths_to(gap.hidden)
    )
    paths = [path for path, count in successes.most_common(10 * _MOST_RULES) if count > 1]
    right, tried = np.zeros((2, len(paths)))
    for gap, walks in pairs:
        columns, nodes, shares = walks.along(paths)
        right += np.bincount(columns, shares * contained(nodes, gap.hidden), len(paths))
        tried += np.bincount(columns, shares * ~contained(nodes, gap.known), len(paths))
    precisions = right / (tried + 2)
    best = np.argsort(-right * precisions, kind="stable")[:_MOST_RULES]
    return [Rule(paths[index], float(precisions[index])) for index in best]


def _holder_model(
    sites: Sequence[Site], step: Step, gaps: Sequence[Gap]
) -> tuple[list[Step], Trees]:
    counts = Counter(
        gap.edges.step(other)
        for gap in gaps
        for other in gap.edges.fans(gap.source)
        if other != gap.step and plain_steps(gap.edges)[other]
    )
    companions = [other for other, _ in counts.most_common(_MOST_COMPANIONS)]
    tables = []
    for edges, topics in sites:
        count = len(edges.kinds)
        sample = np.arange(0, count, count // _PROFILED + 1, dtype=np.int32)
        tables.append(profiles(edges, sample if topics is None else topics, [*companions, step]))
    table = np.vstack(tables)
    return companions, _boosted(table[:, :-1].copy(), table[:, -1].copy())


def _boosted(rows: Floats, labels: np.ndarray) -> Trees:
    booster = lightgbm.train(_SETTINGS, lightgbm.Dataset(rows, labels), _ROUNDS)
    return Trees(booster.model_to_string())
