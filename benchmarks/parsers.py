"""Prints one table: each parser on each dev file, and what generated questions add."""

import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from sacrebleu.metrics.bleu import BLEU

from askgraph.cli.output import say_table
from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example, read_examples
from askgraph.evaluation.report import Report, evaluate
from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.parsers.translate.parser import TranslateParser
from askgraph.pipeline import Pipeline
from askgraph.query.checking import check_query
from askgraph.query.dialects import Dialect
from askgraph.query.lexing import lex_query
from askgraph.training.train import train_graph
from benchmarks.suites import SUITES, data_argument, dev_files, only_option

_PARSERS = ("classify", "rank", "auto", "translate")
_HEADER = ("file", *_PARSERS, "BLEU", "run", "run, constraints off", "find anything, off")
_NEW_GRAPH = "metaqa"


@click.command()
@data_argument
@only_option
@click.option("--training/--no-training", default=True, help="Also train on generated questions.")
def main(data: Path, only: tuple[str, ...], training: bool) -> None:
    """DATA is as for benchmarks.accuracy. Training uses copies of the MetaQA graph."""
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        jobs = []
        for graph, files in dev_files(data, only):
            files.pop("wd unanswerable", None)
            jobs.append(pool.submit(_shipped, graph, files))
            for paraphrased in (False, True) if training and graph == _NEW_GRAPH else ():
                jobs.append(pool.submit(_self_taught, data, files, paraphrased))
        say_table([_HEADER, *(row for job in jobs for row in job.result())])


def _shipped(graph: str, files: dict[str, Path]) -> list[list[str]]:
    with TemporaryDirectory() as scratch:
        pipeline = Pipeline.open(graph, db=Path(scratch) / "no-corrections.db")
        return [[name, *_cells(pipeline, read_examples(path))] for name, path in files.items()]


def _self_taught(data: Path, files: dict[str, Path], paraphrased: bool) -> list[list[str]]:
    """Only the parsers that train in minutes without PyTorch."""
    wording = "paraphrased" if paraphrased else "labels-only"
    name = f"{_NEW_GRAPH}-{wording}"
    load_graph(name, sorted(data.glob(SUITES[_NEW_GRAPH][0])))
    graph = open_graph(name)
    try:
        train_graph(graph, translator=False, paraphrased=paraphrased)
        pipeline = Pipeline(graph, graph.folder / "no-corrections.db")
        return [
            [
                f"{file} + generated, {wording}",
                *(_f1(_report(pipeline, p, read_examples(path))) for p in _PARSERS[:3]),
                *[""] * 5,
            ]
            for file, path in files.items()
        ]
    finally:
        shutil.rmtree(graph.folder)


def _report(pipeline: Pipeline, parser: str, examples: Sequence[Example]) -> Report:
    return evaluate(partial(pipeline.ask, parser=parser), examples)


def _f1(report: Report) -> str:
    return f"{report.score.f1 * 100:.1f}"


def _cells(pipeline: Pipeline, examples: Sequence[Example]) -> Iterator[str]:
    reports = [_report(pipeline, parser, examples) for parser in _PARSERS]
    yield from map(_f1, reports)
    dialect, results = pipeline.graph.dialect, [o.result for o in reports[-1].outcomes]
    pairs = [
        (_words(o.result.sparql, dialect), _words(o.example.sparql, dialect))
        for o in reports[-1].outcomes
        if o.example.sparql
    ]
    written, gold = zip(*pairs, strict=True) if pairs else ((), ())
    yield (
        f"{BLEU(tokenize='none', force=True).corpus_score(written, [gold]).score:.1f}"
        if pairs
        else ""
    )
    written_any = [result for result in results if result.readings]
    yield f"{sum(result.status != 'error' for result in written_any)}/{len(written_any)}"
    unconstrained = [_unconstrained(pipeline, result.question) for result in results]
    yield f"{sum(status != 'error' for status in unconstrained)}/{len(results)}"
    yield f"{sum(status in ('answered', 'unsure') for status in unconstrained)}/{len(results)}"


def _unconstrained(pipeline: Pipeline, question: str) -> str:
    parser, view = pipeline.parsers["translate"], pipeline.graph.view()
    assert isinstance(parser, TranslateParser)
    reading = parser.trace(pipeline.linker.link(question, view), view, constrained=False).reading
    return pipeline.show(question, reading).status if reading else "error"


def _words(sparql: str, dialect: Dialect) -> str:
    """The query's tokens, with full IRIs and one name for all variables."""
    try:
        lexed = lex_query(check_query(sparql, dialect))
    except AskgraphError:
        return ""
    iris = {lexeme.start: iri for lexeme, iri in lexed.iris()}
    return " ".join(
        "?" if lexeme.kind == "variable" else iris.get(lexeme.start, lexeme.text.upper())
        for lexeme in lexed.body
    )


if __name__ == "__main__":
    main()
