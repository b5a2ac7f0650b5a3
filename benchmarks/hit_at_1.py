"""Trains on MetaQA and on the Freebase records, and prints the figures of docs/evaluation.md."""

import os
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import click
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from askgraph.cli.output import say, say_table
from askgraph.encoder import load_encoder
from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.marks import Mark
from askgraph.evaluation.measuring import measure
from askgraph.evaluation.questions import Example, read_examples, stream_examples
from askgraph.evaluation.runs import Run
from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import FREEBASE, RDFS
from askgraph.training.train import train_graph
from benchmarks.baseline import Baseline
from benchmarks.suites import data_argument

_REMOVED = 0.25


@click.command()
@data_argument
@click.option("--only", type=click.Choice(["metaqa", "freebase"]))
@click.option("--seed", default=0, help="Decides which edges are removed.")
def main(data: Path, only: str | None, seed: int) -> None:
    """DATA holds metaqa/ and freebase/. Your own graphs and models are left alone."""
    os.environ["ASKGRAPH_ENCODER"] = str(load_encoder().folder)
    with TemporaryDirectory() as home:
        os.environ.update(ASKGRAPH_HOME=home, ASKGRAPH_DB=str(Path(home, "feedback.db")))
        if only != "freebase":
            _metaqa(data / "metaqa", seed)
        if only != "metaqa":
            _freebase(data / "freebase", Path(home))


def _train(name: str, files: list[Path]) -> None:
    began = process_time()
    say(f"{train_graph(name, stream_examples(*files))} CPU time: {process_time() - began:.0f} s.")


def _metaqa(folder: Path, seed: int) -> None:
    load_graph("metaqa", sorted(folder.glob("kb.txt*")))
    _train("metaqa", sorted(folder.glob("*-train.*")))
    pipeline, rows, won_back = Pipeline.open("metaqa"), [], []
    for path in sorted(folder.glob("*-dev.*")):
        examples, began = read_examples(path), process_time()
        (whole,) = measure(Answerer(pipeline), examples)
        by_cpu = len(examples) / (process_time() - began)
        stated, without = measure(Answerer(pipeline, "auto", "off", seed), examples, [0, _REMOVED])
        (guessing,) = measure(Answerer(pipeline, seed=seed), examples, [_REMOVED])
        won_back.append((guessing.hits() - without.hits()) / (stated.hits() - without.hits()))
        others = (f"{run.hit_at_1:.1%}" for run in (stated, without, guessing))
        speeds = (f"{whole.questions_a_second:.0f}", f"{by_cpu:.0f}")
        rows.append([path.name, *_cells(whole), *speeds, *others, f"{won_back[-1]:.0%}"])
    header = ["file", "Hit@1", "95% interval", "Hit@5", "F1", "a second", "a CPU second"]
    header += ["no inference", "25% removed, no inference", "25% removed", "won back"]
    say_table([header, *rows])
    say(f"Won back on average: {fmean(won_back):.1%}\n")


def _freebase(folder: Path, scratch: Path) -> None:
    examples = read_examples(folder / "webqsp-fb15k-dev.jsonl.gz")
    runs = {"baseline": Run([_by_baseline(example, scratch) for example in examples])}
    (runs["shipped weights"],) = measure(Answerer("sample"), examples)
    _train("freebase", [folder / "webqsp-fb15k-train.jsonl.gz"])
    (runs["trained"],) = measure(Answerer("freebase"), examples)
    header = ["webqsp-fb15k-dev", "Hit@1", "95% interval", "Hit@5", "F1"]
    say_table([header, *([name, *_cells(run)] for name, run in runs.items())])
    say("These cannot be compared with published WebQSP scores.")


def _by_baseline(example: Example, scratch: Path) -> Mark:
    """It needs a loaded graph, and is told the topic by having its name added to the question."""
    assert example.subgraph is not None
    nodes = {name: NamedNode(f"urn:x:{n}") for n, name in enumerate(example.subgraph.names)}
    triples = [Triple(nodes[s], NamedNode(FREEBASE + r), nodes[o]) for s, r, o in example.subgraph]
    triples += [Triple(node, NamedNode(RDFS + "label"), Literal(n)) for n, node in nodes.items()]
    serialize(triples, scratch / "record.nt", RdfFormat.N_TRIPLES)
    load_graph("record", [scratch / "record.nt"])
    graph = open_graph("record")
    assert isinstance(graph, EmbeddedGraph)
    question = " ".join((example.question, *(topic.name for topic in example.topics)))
    return Mark.of(replace(example, subgraph=None), Baseline(graph).ask(question), 0)


def _cells(run: Run) -> list[str]:
    interval = "{:.1%} to {:.1%}".format(*run.interval)
    return [f"{run.hit_at_1:.1%}", interval, f"{run.hit_at_5:.1%}", f"{run.score.f1:.1%}"]


if __name__ == "__main__":
    main()
