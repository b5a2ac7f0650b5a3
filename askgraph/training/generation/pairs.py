"""Questions with SPARQL and checked answers, as `askgraph generate` writes them."""

from collections.abc import Iterator, Sequence

from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example
from askgraph.graphs.base import Graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.sandbox import run_limited
from askgraph.progress import progress_bar
from askgraph.query.sparql import to_sparql
from askgraph.training.generation.generator import ANSWERABLE, questions
from askgraph.training.generation.noise import tidy
from askgraph.training.generation.sampler import MOST_RESULTS
from askgraph.training.generation.text import DeadEnd, unmarked
from askgraph.training.generation.top_down import patterns_of, refill
from askgraph.training.generation.writer import Writer

MOST_PAIRS = 100_000
_QUERY_SECONDS = 1
_DRAWS, _FAILURES = 200, 12
"""How often in a row a template may find no entities, or no results, before it is given up."""


def generate_pairs(
    graph: Graph,
    count: int,
    seed: int = 0,
    examples: Sequence[Example] | None = None,
    paraphrased: bool = True,
) -> list[Example]:
    """Up to `count` pairs: bottom-up from the graph, or top-down from `examples`."""
    if not isinstance(graph, EmbeddedGraph):
        raise AskgraphError(
            f"{graph.name} is an endpoint. Questions can be generated only from a loaded graph."
        )
    if not 0 < count <= MOST_PAIRS:
        raise AskgraphError(f"The number of pairs must be from 1 to {MOST_PAIRS:,}.")
    writer = Writer(graph, seed, noisy=False, paraphrased=paraphrased)
    found = _bottom_up(writer) if examples is None else _top_down(examples, writer)
    pairs: list[Example] = []
    with progress_bar("Generating", "pairs", count) as bar:
        for question, sparql, answers, kind in found:
            pairs.append(Example(question, sparql, answers, str(len(pairs) + 1), kind))
            bar.update()
            if len(pairs) == count:
                break
    if not pairs:
        raise AskgraphError(
            f"No question could be written about {graph.name}: "
            + (
                "its things need names, and relations between them."
                if examples is None
                else "an example needs SPARQL that names one of its entities, as the question does."
            )
        )
    return pairs


_Pair = tuple[str, str, frozenset[str], str]


def _bottom_up(writer: Writer) -> Iterator[_Pair]:
    for made in questions(writer, ANSWERABLE):
        assert made.query is not None
        sparql = to_sparql(made.query, writer.graph.dialect)
        if answers := _answers(sparql, writer.graph):
            yield made.question, sparql, answers, made.kind


def _top_down(examples: Sequence[Example], writer: Writer) -> Iterator[_Pair]:
    """The templates take turns, so that each has an equal share."""
    failures = dict.fromkeys(patterns_of(examples, writer), 0)
    seen: set[str] = set()
    while failures:
        for pattern in writer.dice.sample(list(failures), len(failures)):
            failures[pattern] += 1
            for _ in range(_DRAWS):
                try:
                    text, sparql = refill(pattern, writer)
                except DeadEnd:
                    continue
                question = unmarked(tidy(text))[0]
                if question not in seen and (answers := _answers(sparql, writer.graph)):
                    seen.add(question)
                    failures[pattern] = 0
                    yield question, sparql, answers, "top-down"
                break
            if failures[pattern] == _FAILURES:
                del failures[pattern]


def _answers(sparql: str, graph: Graph) -> frozenset[str]:
    """None at all if the query is slow, gives too many, or counts nothing."""
    try:
        table = run_limited(graph.view(), sparql, MOST_RESULTS, _QUERY_SECONDS)
    except AskgraphError:
        return frozenset()
    answers = frozenset(row[0].value for row in table.rows if row and row[0] is not None)
    return answers if table.complete and answers != {"0"} else frozenset()
