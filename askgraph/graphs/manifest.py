"""Where each graph lives under the home folder, and the file that says what it is."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.query.dialects import DIALECTS

# Raise this whenever the manifest or the layout of the indexes changes.
VERSION = 1
MANIFEST_FILE = "graph.json"
DATA_PREFIX = "data-"
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Manifest:
    """An embedded graph has `data`; a remote one has `endpoint`."""

    title: str
    dialect: str
    data: str = ""
    """The subfolder that holds the store and the indexes."""
    triples: int = 0
    checksum: str = ""
    """Of the built-in file that the graph was loaded from."""
    endpoint: dict[str, Any] | None = None


def graphs_folder() -> Path:
    return settings.home() / "graphs"


def graph_folder(name: str) -> Path:
    """Names ignore case, as some file systems do."""
    if not _NAME.fullmatch(name):
        raise AskgraphError(
            f"{name[:80]!r} cannot be a graph's name. Use up to 64 letters, digits, - and _, "
            "starting with a letter or digit."
        )
    return graphs_folder() / name.lower()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer a graph, across processes. Readers need no lock."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock"), is_singleton=True):
        yield


def read_manifest(folder: Path) -> Manifest | None:
    """None if the folder holds no graph."""
    path, name = folder / MANIFEST_FILE, folder.name
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        version = fields.pop("version")
        if version > VERSION:
            raise AskgraphError(f"The graph {name} was made by a newer askgraph. Upgrade askgraph.")
        if version < VERSION:
            raise AskgraphError(f"The graph {name} was made by an older askgraph. Add it again.")
        manifest = Manifest(**fields)
        if not _is_whole(manifest):
            raise ValueError(manifest)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise AskgraphError(f"The graph {name} is damaged ({path}). Add it again.") from error
    return manifest


def _is_whole(manifest: Manifest) -> bool:
    has_data = re.fullmatch(rf"{DATA_PREFIX}\w+", manifest.data) and manifest.triples > 0
    return manifest.dialect in DIALECTS and bool(has_data or isinstance(manifest.endpoint, dict))


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """Readers see the old manifest or the new one, never a part. Hold the lock."""
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{MANIFEST_FILE}.new"
    with draft.open("w", encoding="utf-8") as file:
        json.dump({"version": VERSION, **asdict(manifest)}, file, indent=2)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(folder / MANIFEST_FILE)
