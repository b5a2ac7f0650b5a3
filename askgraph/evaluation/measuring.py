"""Runs a benchmark: every question, once for each share of edges removed."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from time import perf_counter

from askgraph.errors import AskgraphError
from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.examples import Example
from askgraph.evaluation.journal import open_journal
from askgraph.evaluation.marks import Mark
from askgraph.evaluation.metrics import folded
from askgraph.evaluation.runs import Run


def measure(
    answerer: Answerer,
    examples: Iterable[Example],
    drop_edges: Sequence[float] | None = None,
    save: Path | None = None,
    after: Callable[[int], object] = lambda done: None,
) -> list[Run]:
    """One run for each share in `drop_edges`, or one on the graph as it is.

    The examples are read once, and not kept. `save` takes each result as it comes, and what it
    holds already is not asked again. `after` is told how many examples are done.
    """
    if drop_edges and answerer.parser == "templates":
        raise AskgraphError(
            "Templates run on the whole graph, so no edges can be removed for them."
        )
    shares: Sequence[float | None] = list(dict.fromkeys(drop_edges or ())) or [None]
    marks: list[list[Mark]] = [[] for _ in shares]
    skipped = 0
    settings = answerer.settings() | {"corrections": not drop_edges}
    with open_journal(save, settings) if save else nullcontext() as journal:
        for number, example in enumerate(examples, 1):
            if example.answers is None:
                skipped += 1
                continue
            for share, done in zip(shares, marks, strict=True):
                mark = journal and journal.recall(number, share or 0.0, example)
                if not mark:
                    mark = _marked(answerer, example, share)
                    if journal:
                        journal.add(number, share or 0.0, mark)
                done.append(mark)
            after(number)
    if not marks[0]:
        raise AskgraphError("None of these questions has answers to score against.")
    return [Run(done, share or 0.0, skipped) for share, done in zip(shares, marks, strict=True)]


def _marked(answerer: Answerer, example: Example, share: float | None) -> Mark:
    answerer.open_for(example.posed)  # Not part of the first question's time.
    began = perf_counter()
    posed = answerer.pruned(example.posed, share or 0.0)
    result = answerer.ask(posed, share)
    seconds, in_subgraph = perf_counter() - began, None
    if posed.subgraph is not None:
        gold = set(map(folded, example.answers or ()))
        in_subgraph = not gold.isdisjoint(map(folded, posed.subgraph.names))
    return Mark.of(example, result, seconds, in_subgraph)
