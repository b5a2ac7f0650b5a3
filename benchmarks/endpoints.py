"""Compares graphs behind real SPARQL servers with the same graphs embedded."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click

from askgraph import settings
from askgraph.cli.output import say, say_table
from askgraph.evaluation.questions import Example, read_examples
from askgraph.evaluation.report import Report, evaluate
from askgraph.graphs.catalog import list_graphs, load_graph, open_graph
from askgraph.graphs.embedded import STORE_FOLDER, EmbeddedGraph
from askgraph.graphs.remote.connecting import connect
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from benchmarks import servers
from benchmarks.stand_in import LOOKUP, MEDIAWIKI, SPARQL, StandIn, stand_in

_DELAY = 0.15
_TIMED_ONE_IN = 8
_BUFFERS = 300_000
_NAMED_GRAPH = "urn:askgraph:benchmark"
_DATA = {"wd": ("wikidata", MEDIAWIKI), "db": ("dbpedia", LOOKUP)}


@dataclass(frozen=True)
class Case:
    graph: str
    engine: str
    questions: str
    has_search: bool = True

    @property
    def name(self) -> str:
        return f"{self.engine} {self.questions} {'search' if self.has_search else 'no-search'}"


_CASES = [
    case
    for engine in ("oxigraph", "virtuoso")
    for case in (
        Case("wd", engine, "wwq"),
        Case("wd", engine, "wwq", has_search=False),
        Case("wd", engine, "everyday"),
        Case("db", engine, "lcquad1"),
    )
]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, help='Cases whose name has these words: "oxigraph wwq".')
@click.option("--misses", is_flag=True, help="List the questions that the endpoint does worse on.")
@click.option("--timed/--untimed", default=True, help="Ask some questions again with a delay.")
@click.option("--every", type=click.IntRange(1), default=1, help="Take every Nth question only.")
def main(data: Path, only: tuple[str, ...], misses: bool, timed: bool, every: int) -> None:
    """DATA holds wikidata/ and dbpedia/.

    Their graphs are loaded as wd and db, and into Virtuoso, unless ASKGRAPH_HOME has those already.
    """
    os.environ["ASKGRAPH_CACHE_DAYS"] = "0"  # So that every question meets a cold cache.
    rows = []
    for case in _CASES:
        if only and not any(set(words.split()) <= set(case.name.split()) for words in only):
            continue
        folder = data / _DATA[case.graph][0]
        files = sorted(folder.glob("graph/*.gz"))
        if case.graph not in (listing.name for listing in list_graphs()):
            load_graph(case.graph, files)
        graph = open_graph(case.graph)
        assert isinstance(graph, EmbeddedGraph)
        examples = read_examples(next(folder.glob(f"questions/{case.questions}-dev.*")))
        with _served(case, graph, files) as url, stand_in(url, graph.data) as service:
            rows.append(_measure(case, graph, service, examples[::every], misses, timed))
        click.echo("  ".join(rows[-1]), err=True)
    header = ["case", "embedded F1", "endpoint F1", "gap", "errors", "median requests", "most"]
    header += ["4 or fewer"]
    say_table([[*header, "median s", f"median s with {_DELAY * 1000:.0f} ms delay"], *rows])


@contextmanager
def _served(case: Case, graph: EmbeddedGraph, files: Sequence[Path]) -> Iterator[str]:
    if case.engine == "oxigraph":
        server = servers.oxigraph(graph.data / STORE_FOLDER)
    else:
        folder = settings.home() / "virtuoso" / case.graph
        server = servers.virtuoso(folder, {_NAMED_GRAPH: files}, _BUFFERS)
    with server as url:
        yield url


def _measure(
    case: Case,
    graph: EmbeddedGraph,
    service: StandIn,
    examples: Sequence[Example],
    lists_misses: bool,
    timed: bool,
) -> list[str]:
    remote = connect(
        f"{case.graph}-{case.engine}",
        service.url + SPARQL,
        default_graph=_NAMED_GRAPH if case.engine == "virtuoso" else "",
        search_url=service.url + _DATA[case.graph][1] if case.has_search else "",
    )
    no_corrections = remote.folder / "no-corrections.db"
    pipeline, requests = Pipeline(remote, no_corrections), []
    pipeline.ask("Who wrote the first book?")  # The first question encodes the relations' names.

    def ask(question: str) -> Result:
        service.requests.clear()
        result = pipeline.ask(question)
        requests.append(len(service.requests))
        return result

    embedded, report = (
        evaluate(Pipeline(graph, no_corrections).ask, examples),
        evaluate(ask, examples),
    )
    if lists_misses:
        _list_misses(embedded, report)
    service.delay = _DELAY
    delayed = evaluate(pipeline.ask, examples[::_TIMED_ONE_IN]) if timed else None
    return [
        case.name,
        f"{embedded.score.f1 * 100:.1f}",
        f"{report.score.f1 * 100:.1f}",
        f"{(embedded.score.f1 - report.score.f1) * 100:.1f}",
        str(report.statuses["error"]),
        f"{median(requests):g}",
        str(max(requests)),
        f"{sum(count <= 4 for count in requests) / len(requests):.0%}",
        f"{report.median_seconds:.2f}",
        f"{delayed.median_seconds:.2f}" if delayed else "",
    ]


def _list_misses(embedded: Report, remote: Report) -> None:
    for near, far in zip(embedded.outcomes, remote.outcomes, strict=True):
        if far.score.f1 < near.score.f1 or far.result.status == "error":
            say(far.example.question)
            for where, outcome in (("embedded", near), ("endpoint", far)):
                result = outcome.result
                text = result.reading.text if result.reading else result.message
                say(f"  {where} {outcome.score.f1:.2f}: {text}")


if __name__ == "__main__":
    main()
