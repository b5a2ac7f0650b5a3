"""The command that writes training questions."""

from pathlib import Path

import click

from askgraph.cli.options import INPUT_FILE, graph_option
from askgraph.cli.output import say
from askgraph.errors import AskgraphError


@click.command()
@graph_option
@click.option(
    "--out",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The QALD JSON file to write.",
)
@click.option("--count", default=2000, show_default=True, help="At most this many pairs.")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), default=0, show_default=True)
@click.option(
    "--from",
    "source",
    type=INPUT_FILE,
    help="Questions with SPARQL, or a feedback.db, to fill with other entities.",
)
@click.option(
    "--paraphrases/--no-paraphrases",
    default=True,
    help="Without them, a relation is worded by its label alone, and an example as it stands.",
)
def generate(
    graph: str, out: Path, count: int, seed: int, source: Path | None, paraphrases: bool
) -> None:
    """Write question and query pairs about a loaded graph."""
    from askgraph.files import format_suffix
    from askgraph.graphs.catalog import open_graph
    from askgraph.training.generation.exchange import examples_in, refuse_to_overwrite, write_pairs
    from askgraph.training.generation.pairs import generate_pairs

    if format_suffix(out) != ".json" or out.suffix.lower() == ".gz":
        raise AskgraphError("The pairs are written as QALD JSON: name a file that ends in .json.")
    refuse_to_overwrite(out)
    opened = open_graph(graph)
    examples = examples_in(source, opened.name) if source else None
    pairs = generate_pairs(opened, count, seed, examples, paraphrases)
    write_pairs(pairs, out)
    short = " No more could be found." * (len(pairs) < count)
    say(f"Wrote {len(pairs):,} pairs to {out}.{short}")
