"""Turns files into an embedded graph.

Each load writes a new data folder, and the manifest is pointed at it last. Until then, whatever
happens, the earlier graph is whole.
"""

import gc
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from pyoxigraph import BlankNode, Literal, Quad, RdfFormat, Store, Triple, serialize

from askgraph.errors import AskgraphError
from askgraph.files import format_suffix
from askgraph.graphs.embedded import STORE_FOLDER
from askgraph.graphs.formats.rdf import RDF_FORMATS, read_batches
from askgraph.graphs.formats.triples import TABLE_SUFFIXES, read_triple_tables
from askgraph.graphs.indexing import build_indexes
from askgraph.graphs.manifest import DATA_PREFIX, Manifest, write_manifest
from askgraph.graphs.recognition import recognise_dialect
from askgraph.graphs.storing import filling_store
from askgraph.progress import progress_bar
from askgraph.query.dialects import Dialect


class _NotPlain(Exception):
    """The files hold a blank node that may have a name, or a triple used as a value."""


def load_files(
    folder: Path,
    files: Sequence[Path],
    title: str,
    dialect: Dialect | None = None,
    checksum: str = "",
) -> Manifest:
    """Make these files the graph in `folder`. The caller holds the folder's lock."""
    for path in files:
        if format_suffix(path) not in (*RDF_FORMATS, *TABLE_SUFFIXES):
            known = ", ".join((*RDF_FORMATS, *TABLE_SUFFIXES))
            raise AskgraphError(f"{path}: the name must end in one of {known}, or that and .gz.")
    base_iri = f"http://askgraph.invalid/{folder.name}/"
    folder.mkdir(parents=True, exist_ok=True)
    data = Path(mkdtemp(prefix=DATA_PREFIX, dir=folder))
    try:
        with TemporaryDirectory(dir=data) as scratch, _without_cycle_collection():
            rdf_files = _as_rdf_triples(files, base_iri, Path(scratch))
            first_batches = (next(read_batches(path, base_iri)) for path in rdf_files)
            dialect = dialect or recognise_dialect(chain.from_iterable(first_batches))
            triples = _store_and_index(rdf_files, base_iri, dialect, data)
    except BaseException:
        shutil.rmtree(data, ignore_errors=True)
        with suppress(OSError):
            folder.rmdir()
        raise
    manifest = Manifest(title, dialect.name, data.name, triples, checksum)
    write_manifest(folder, manifest)
    remove_unused_data(folder, keep=data.name)
    return manifest


def remove_unused_data(folder: Path, keep: str) -> None:
    """Delete the replaced data, and whatever killed loads left behind."""
    for data in folder.glob(f"{DATA_PREFIX}*"):
        if data.name != keep:
            shutil.rmtree(data, ignore_errors=True)


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Indexing makes millions of lasting objects, which the collector would keep rescanning."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _as_rdf_triples(files: Sequence[Path], base_iri: str, scratch: Path) -> list[Path]:
    """Rewrite tables, and formats with named graphs: questions see only the default graph."""
    ready: list[Path] = []

    def rewrite(triples: Iterable[Triple]) -> None:
        ready.append(scratch / f"{len(ready)}.nt")
        serialize(triples, ready[-1], RdfFormat.N_TRIPLES)

    tables = [path for path in files if format_suffix(path) in TABLE_SUFFIXES]
    if tables:
        rewrite(read_triple_tables(tables, base_iri))
    for path in files:
        if path in tables:
            continue
        if RDF_FORMATS[format_suffix(path)].supports_datasets:
            rewrite(quad.triple for batch in _read([path], base_iri, "Merging") for quad in batch)
        else:
            ready.append(path)
    return ready


def _read(files: Sequence[Path], base_iri: str, activity: str) -> Iterator[list[Quad]]:
    with progress_bar(activity, "triples") as bar:
        for number, path in enumerate(files, 1):
            bar.set_postfix_str(f"file {number} of {len(files)}", refresh=False)
            for batch in read_batches(path, base_iri):
                yield batch
                bar.update(len(batch))
        bar.set_postfix_str("finishing", refresh=False)


def _store_and_index(files: Sequence[Path], base_iri: str, dialect: Dialect, data: Path) -> int:
    """Fill the data folder, and count the triples read."""
    sizes: list[int] = []
    batches = _read(files, base_iri, "Indexing")

    def plain_batches() -> Iterator[list[Quad]]:
        for batch in batches:
            sizes.append(len(batch))
            if not all(map(_is_plain, batch)):
                raise _NotPlain
            yield batch

    with filling_store(data / STORE_FOLDER, files, base_iri) as wait_for_store:
        try:
            build_indexes(chain.from_iterable(plain_batches()), dialect, data)
        except _NotPlain:
            # Each reading of a file gives its blank nodes new ids, and their names must be filed
            # under the store's. So check the rest of the files, then index the store: slower.
            sizes += map(len, batches)
            wait_for_store()
            stored = Store.read_only(str(data / STORE_FOLDER))
            build_indexes((q for q in stored if type(q.object) is not Triple), dialect, data)
        wait_for_store()
    return sum(sizes)


def _is_plain(quad: Quad) -> bool:
    kind = type(quad.object)
    return type(quad.subject) is not BlankNode if kind is Literal else kind is not Triple
