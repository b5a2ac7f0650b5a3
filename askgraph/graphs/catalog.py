"""The graphs that can be asked, by name: the built-in ones and the user's own."""

import hashlib
import shutil
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph
from askgraph.graphs.embedded import EmbeddedGraph
from askgraph.graphs.loading import load_files, remove_unused_data
from askgraph.graphs.manifest import (
    MANIFEST_FILE,
    Manifest,
    graph_folder,
    graphs_folder,
    locked,
    read_manifest,
    write_manifest,
)
from askgraph.graphs.remote.endpoint import built_in_endpoints
from askgraph.query.dialects import DIALECTS, WIKIDATA, Dialect

SAMPLE = "sample"
_SAMPLE_TITLE = "The sample graph"


class Listing(NamedTuple):
    name: str
    title: str
    dialect: str
    about: str
    """Its size or address, or why it cannot be opened."""
    is_built_in: bool = False


def open_graph(name: str) -> Graph:
    folder = graph_folder(name)
    name = folder.name
    if name == SAMPLE:
        manifest: Manifest | None = _loaded_sample(folder)
    else:
        manifest = built_in_endpoints().get(name) or read_manifest(folder)
    if manifest is None:
        raise _unknown(name)
    if manifest.endpoint is not None:
        return _open_endpoint(name, folder, manifest)
    dialect = DIALECTS[manifest.dialect]
    try:
        return EmbeddedGraph(name, manifest.title, dialect, folder, folder / manifest.data)
    except (OSError, ValueError, RuntimeError, EOFError, sqlite3.Error) as error:
        raise AskgraphError(
            f"The graph {name} is damaged ({error}). Remove it, or load it again."
        ) from error


def _open_endpoint(name: str, folder: Path, manifest: Manifest) -> Graph:
    from askgraph.graphs.remote.graph import RemoteGraph  # Its HTTP client is slow to import.

    return RemoteGraph(name, folder, manifest)


def load_graph(name: str, files: Sequence[Path], dialect: Dialect | None = None) -> Manifest:
    """Make a graph of these files, replacing any of that name but keeping its trained models."""
    folder = own_folder(name)
    with locked(folder):
        return load_files(folder, files, f"The graph {folder.name}", dialect)


def add_endpoint(name: str, title: str, dialect: Dialect, endpoint: dict[str, Any]) -> None:
    """Record a remote graph, replacing any of that name. `endpoint` is passed back on opening."""
    folder = own_folder(name)
    with locked(folder):
        write_manifest(folder, Manifest(title, dialect.name, endpoint=endpoint))
        remove_unused_data(folder, keep="")


def remove_graph(name: str) -> None:
    """Delete a graph and its trained models. A built-in graph goes back to how it was shipped."""
    folder = graph_folder(name)
    if not folder.exists() and not _is_built_in(folder.name):
        raise _unknown(name)
    with locked(folder), suppress(FileNotFoundError):
        (folder / MANIFEST_FILE).unlink(missing_ok=True)
        shutil.rmtree(folder)


def list_graphs() -> list[Listing]:
    """The built-in graphs, then the user's. Nothing is loaded, opened or contacted."""
    listings = [Listing(SAMPLE, _SAMPLE_TITLE, WIKIDATA.name, "works offline", is_built_in=True)]
    listings += [_listing(name, manifest) for name, manifest in built_in_endpoints().items()]
    for path in sorted(graphs_folder().glob(f"*/{MANIFEST_FILE}")):
        name = path.parent.name
        try:
            if not _is_built_in(name) and (manifest := read_manifest(path.parent)):
                listings.append(_listing(name, manifest))
        except AskgraphError as error:
            listings.append(Listing(name, name, "unknown", str(error)))
    return listings


def own_folder(name: str) -> Path:
    """The folder for a graph that the user adds. Refuses a name that is invalid or built in."""
    folder = graph_folder(name)
    if _is_built_in(folder.name):
        raise AskgraphError(f"{folder.name} is a built-in graph. Choose another name.")
    return folder


def _is_built_in(name: str) -> bool:
    return name == SAMPLE or name in built_in_endpoints()


def _unknown(name: str) -> AskgraphError:
    known = ", ".join(listing.name for listing in list_graphs())
    return AskgraphError(f"There is no graph called {name}. The graphs are: {known}.")


def _listing(name: str, manifest: Manifest) -> Listing:
    if manifest.endpoint is None:
        about = f"{manifest.triples:,} triples"
    else:
        about = str(manifest.endpoint.get("url", "SPARQL endpoint"))
    return Listing(name, manifest.title, manifest.dialect, about, _is_built_in(name))


def _loaded_sample(folder: Path) -> Manifest:
    source = settings.app_folder() / "demo" / "sample" / "sample.ttl.gz"
    checksum = hashlib.sha256(source.read_bytes()).hexdigest()

    def current() -> Manifest | None:
        # The sample can always be made again, so a damaged or outdated copy is no error.
        with suppress(AskgraphError):
            manifest = read_manifest(folder)
            if manifest and manifest.checksum == checksum and (folder / manifest.data).is_dir():
                return manifest
        return None

    if manifest := current():
        return manifest
    with locked(folder):  # Another process may have loaded it while this one waited.
        return current() or load_files(folder, [source], _SAMPLE_TITLE, WIKIDATA, checksum)
