"""Reads RDF files."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any
from xml.parsers import expat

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
    rdf_format = RDF_FORMATS[format_suffix(path)]
    read = partial(parse, format=rdf_format, base_iri=base_iri, rename_blank_nodes=True)
    with open_bytes(path) as stream:
        quads = read(stream)
        try:
            yield [next(quads), *islice(quads, _BATCH_SIZE)]
            while batch := list(islice(quads, _BATCH_SIZE)):
                yield batch
            if rdf_format == RdfFormat.RDF_XML:  # Oxigraph accepts XML that was cut short.
                stream.seek(0)
                expat.ParserCreate().ParseFile(stream)
        except StopIteration:
            raise AskgraphError(f"{path} holds no triples.") from None
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            raise AskgraphError(f"{path}, line {error.lineno}: broken XML: {cause}") from error
        except SyntaxError as error:
            line = error.lineno or _failing_line(stream, read)
            cause = re.sub(r"^Parser error (at|between) line [^:]*: ", "", error.msg)
            if "LoadDocumentCallback" in cause:
                cause = "a remote @context is not fetched. Put the context in the file."
            raise AskgraphError(f"{path}, line {line}: {cause}") from error


class _LineFeeder:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._at_line_start = stream, True
        self.line = 0

    def read(self, size: int) -> bytes:
        if chunk := self._stream.readline(size):
            self.line += self._at_line_start
            self._at_line_start = chunk.endswith(b"\n")
        return chunk


def _failing_line(stream: IO[bytes], read: Callable[[Any], Iterator[Quad]]) -> int:
    """The RDF/XML and JSON-LD parsers give no position, so see how far they get line by line."""
    stream.seek(0)
    feeder = _LineFeeder(stream)
    with suppress(SyntaxError):
        for _ in read(feeder):
            pass
    return feeder.line
