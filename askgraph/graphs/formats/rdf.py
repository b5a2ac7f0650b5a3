"""Reads RDF files."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse

from askgraph.errors import AskgraphError
from askgraph.files import format_suffix, open_bytes

RDF_FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    ".rdf": RdfFormat.RDF_XML,
    ".owl": RdfFormat.RDF_XML,
    ".xml": RdfFormat.RDF_XML,
    ".jsonld": RdfFormat.JSON_LD,
    ".json": RdfFormat.JSON_LD,
}
_BATCH_SIZE = 10_000


def read_batches(path: Path, base_iri: str) -> Iterator[list[Quad]]:
    """The file's statements. Its blank nodes are its own, whatever other files call theirs."""
    with open_bytes(path) as stream:
        quads = parse(
            stream, RDF_FORMATS[format_suffix(path)], base_iri=base_iri, rename_blank_nodes=True
        )
        try:
            while batch := list(islice(quads, _BATCH_SIZE)):
                yield batch
        except SyntaxError as error:
            place = f"{path}, line {error.lineno}" if error.lineno else path
            raise AskgraphError(f"{place}: {error.msg}") from error
