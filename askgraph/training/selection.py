"""Chooses the questions to train on, so that no file takes more than a few minutes."""

import heapq
import random
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from askgraph.evaluation.examples import Example
from askgraph.feedback.keys import LONGEST_QUESTION

MOST_SEARCHED = 6000
"""Of the questions with answers only, for each of which a query must be searched."""
MOST_SUBGRAPHS = 2500
_TOPIC = re.compile(r"\[[^\[\]]+\]")


class Selection(NamedTuple):
    offered: int
    usable: int
    on_graph: list[Example]
    on_subgraphs: list[Example]


def select(examples: Iterable[Example], seed: int) -> Selection:
    """Reads a stream once, and holds no more subgraphs than it keeps."""
    dice, offered, usable = random.Random(seed), 0, 0
    with_query, bare = list[Example](), list[Example]()
    records: list[tuple[float, int, Example]] = []
    for offered, example in enumerate(examples, 1):
        has_lesson = example.answers is not None or (example.sparql and example.subgraph is None)
        if not has_lesson or len(example.question) > LONGEST_QUESTION:
            continue
        usable += 1
        if example.subgraph is not None:
            keep = heapq.heappush if len(records) < MOST_SUBGRAPHS else heapq.heappushpop
            keep(records, (dice.random(), offered, example))
        else:
            (with_query if example.sparql else bare).append(example)
    on_graph = with_query + _varied(bare, dice)
    return Selection(offered, usable, on_graph, [example for _, _, example in records])


def _varied(examples: list[Example], dice: random.Random) -> list[Example]:
    """Every wording once before any twice."""
    if len(examples) <= MOST_SEARCHED:
        return examples
    seen: Counter[str] = Counter()

    def repeats(example: Example) -> int:
        seen[wording := _TOPIC.sub("", example.question.lower())] += 1
        return seen[wording]

    return sorted(dice.sample(examples, len(examples)), key=repeats)[:MOST_SEARCHED]
