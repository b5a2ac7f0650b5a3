"""Mixes the kinds of question in fixed shares, as far as the graph can supply them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.query.model import Query
from askgraph.training.generation import (
    checks,
    constraints,
    hops,
    measures,
    sharing,
    statements,
    unanswerable,
)
from askgraph.training.generation.noise import tidy, typed
from askgraph.training.generation.text import DeadEnd, unmarked
from askgraph.training.generation.writer import Draft, Writer

# Each kind's recipe, and its share in parts per thousand.
KINDS: dict[str, tuple[Callable[[Writer], Draft], int]] = {
    "one-hop": (hops.one_hop, 158),
    "keywords": (hops.keywords, 30),
    "class-hop": (hops.class_hop, 85),
    "quiz": (hops.quiz, 115),
    "in-country": (hops.in_country, 12),
    "description": (hops.description, 15),
    "type": (hops.sort_of_thing, 3),
    "parents": (hops.parents, 4),
    "kin": (hops.kin, 4),
    "two-hops": (hops.two_hops, 70),
    "two-hop-count": (hops.two_hop_count, 6),
    "three-hops": (hops.three_hops, 12),
    "same": (sharing.same, 20),
    "same-hop": (sharing.same_hop, 6),
    "class-list": (hops.class_list, 8),
    "conjunction": (constraints.conjunction, 40),
    "both": (constraints.both, 10),
    "two-relations": (constraints.two_relations, 7),
    "conjunction-hop": (constraints.conjunction_hop, 15),
    "compound": (constraints.compound, 10),
    "demonym": (constraints.demonym, 18),
    "occupation": (constraints.occupation, 10),
    "gender": (constraints.gender, 8),
    "relatives": (constraints.relatives, 7),
    "path-constraint": (constraints.path_constraint, 7),
    "count": (constraints.count, 45),
    "or": (constraints.either, 10),
    "negation": (constraints.negation, 10),
    "exception": (constraints.exception, 5),
    "name-match": (constraints.name_match, 5),
    "columns": (constraints.columns, 10),
    "count-per": (constraints.count_per, 4),
    "yes-no": (checks.yes_no, 40),
    "yes-no-pair": (checks.yes_no_pair, 4),
    "yes-no-class": (checks.yes_no_class, 6),
    "choice": (checks.choice, 5),
    "superlative": (measures.superlative, 28),
    "ordinal": (measures.ordinal, 7),
    "top-n": (measures.top_n, 8),
    "superlative-hop": (measures.superlative_hop, 6),
    "superlative-of-step": (measures.superlative_of_step, 4),
    "most": (measures.most_things, 10),
    "which-of-two": (measures.which_of_two, 8),
    "yes-no-comparison": (measures.yes_no_comparison, 6),
    "comparison": (measures.comparison, 7),
    "filter": (measures.value_filter, 24),
    "qualifier": (statements.qualifier, 20),
    "during": (statements.during, 18),
    "nth": (statements.nth, 7),
    "absent": (unanswerable.absent, 40),
    "unknown": (unanswerable.unknown, 18),
    "chat": (unanswerable.chat, 14),
}
ANSWERABLE = tuple(kind for kind in KINDS if kind not in ("absent", "unknown", "chat"))
_REWORDED = 0.25
# Beyond this, a small graph would give only more small talk and more ways to misspell it.
_A_FACT, _FEWEST = 10, 400
# A kind that fails this often in a row is taken to be beyond the graph, or used up.
_PATIENCE = 600


@dataclass(frozen=True, slots=True)
class Generated:
    question: str
    query: Query | None
    """None for small talk and for questions about invented names."""
    kind: str
    names: tuple[tuple[int, int], ...]
    """The character ranges of the proper names in the question."""


def generate(
    graph: EmbeddedGraph, count: int, seed: int, noisy: bool = True, paraphrased: bool = True
) -> list[Generated]:
    """`count` different questions, or fewer if the graph has too few facts to be worth that many.

    `noisy` adds slips, nicknames and far-fetched wording, which models must learn to bear.
    Unless `paraphrased`, each relation is worded by its label alone.
    """
    count = min(count, max(_A_FACT * len(graph.edges.targets) // 2, _FEWEST))
    return list(islice(questions(Writer(graph, seed, noisy, paraphrased), KINDS), count))


def questions(writer: Writer, kinds: Iterable[str]) -> Iterator[Generated]:
    shares, seen = {kind: KINDS[kind][1] for kind in kinds}, set[str]()
    while shares:
        (kind,) = writer.dice.choices(list(shares), list(shares.values()))
        for _ in range(_PATIENCE):
            try:
                text, query = KINDS[kind][0](writer)
            except DeadEnd:
                continue
            text = " ".join(text.split())
            if query and writer.dice.chance(_REWORDED):
                others = writer.reworded(text, [step.relation for step in query.steps()])
                text = writer.dice.favour(others or [text])
            question, names = unmarked(
                tidy(text) if writer.dice.is_plain else typed(text, writer.dice)
            )
            if (key := question.lower().rstrip("?. ")) not in seen:
                seen.add(key)
                yield Generated(question, query, kind, names)
                break
        else:
            del shares[kind]
