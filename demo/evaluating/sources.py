"""The questions that the page can run: built-in ones, or an uploaded file."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example, stream_examples
from askgraph.files import format_suffix
from askgraph.graphs.base import Graph
from askgraph.graphs.catalog import SAMPLE
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.query.sparql import to_sparql
from askgraph.training.generation import generate

Source = Callable[[], Iterator[Example]]

_GENERATED, _MOST_ANSWERS = 150, 100
_SEED = 2**31
"""One that `askgraph train` cannot be given."""


def built_in(graph: Graph) -> dict[str, Source]:
    sources: dict[str, Source] = {}
    written = settings.app_folder() / "demo" / "sample" / "questions.json"
    if graph.name == SAMPLE:
        sources["Everyday questions (model-written)"] = partial(stream_examples, written)
    if isinstance(graph, EmbeddedGraph):
        sources["Generated from this graph (easier than people's)"] = partial(_generated, graph)
    return sources


def _generated(graph: EmbeddedGraph) -> Iterator[Example]:
    view = graph.view()
    for number, made in enumerate(generate(graph, _GENERATED, _SEED), 1):
        if made.query is not None:
            table = view.run(sparql := to_sparql(made.query, graph.dialect), _MOST_ANSWERS)
            answers = frozenset(row[0].value for row in table.rows if row[0] is not None)
            if answers and table.complete:
                yield Example(made.question, sparql, answers, str(number))


def uploaded(name: str, content: bytes) -> Iterator[Example]:
    zipped = ".gz" if name.lower().endswith(".gz") else ""
    with TemporaryDirectory() as folder:
        path = Path(folder) / f"questions{format_suffix(Path(name))}{zipped}"
        path.write_bytes(content)
        try:
            yield from stream_examples(path)
        except AskgraphError as error:
            raise AskgraphError(str(error).replace(str(path), name)) from error
