"""The dev files in a data folder, by the graph that they are about."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from askgraph.graphs.catalog import list_graphs

# Each graph's name, with the patterns of its files and of its questions in the data folder.
SUITES = {
    "wd": ("wikidata/graph/*.gz", "wikidata/questions/*-dev.*"),
    "db": ("dbpedia/graph/*.gz", "dbpedia/questions/*-dev.*"),
    "metaqa": ("metaqa/kb.txt*", "metaqa/*-dev.*"),
}

data_argument = click.argument(
    "data", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
only_option = click.option(
    "--only", multiple=True, help='Files whose name holds this text, such as "wd wwq".'
)


def dev_files(data: Path, only: Sequence[str]) -> Iterator[tuple[str, dict[str, Path]]]:
    """Each graph is loaded when its turn comes, unless ASKGRAPH_HOME has it already."""
    found = False
    for graph, (graph_files, question_files) in SUITES.items():
        files = {
            name: path
            for path in sorted(data.glob(question_files))
            if (name := f"{graph} {path.name.partition('-dev')[0]}")
            and (not only or any(text in name for text in only))
        }
        if files and graph not in (listing.name for listing in list_graphs()):
            load = [sys.executable, "-m", "askgraph", "load", graph]
            subprocess.run([*load, *sorted(data.glob(graph_files))], check=True, stdout=sys.stderr)
        if files:
            found = True
            yield graph, files
    if not found:
        raise click.ClickException(f"No matching dev files in {data}.")
