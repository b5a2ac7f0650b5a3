"""Makes a graph of uploaded files."""

import re
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from askgraph.errors import AskgraphError
from askgraph.files import open_bytes
from askgraph.graphs.catalog import load_graph, open_graph, own_folder
from askgraph.graphs.formats.rdf import RDF_FORMATS
from askgraph.graphs.formats.triples import TABLE_SUFFIXES
from askgraph.graphs.manifest import MANIFEST_FILE, locked
from askgraph.parsers.vocabulary import Vocabulary
from demo.failures import reported
from demo.panels.sidebar import set_graph
from demo.room.access import host_only, is_host

MOST_MEGABYTES = 100
_SUFFIXES = (*RDF_FORMATS, *TABLE_SUFFIXES, ".gz")
_CHUNK = 1 << 20


def upload_button() -> None:
    if is_host() and st.sidebar.button("Upload a graph", icon=":material/upload:"):
        _upload_dialog()


@st.dialog("Upload a graph", width="medium")
def _upload_dialog() -> None:
    if not host_only("add a graph"):
        return
    st.write(
        "RDF in any common format, or a table with one fact a row: subject, relation, object. "
        f"The limit is {MOST_MEGABYTES} MB in all, once unpacked. "
        "For more, use `askgraph load`."
    )
    with st.form("upload", border=False):
        files = st.file_uploader(
            "Files", _SUFFIXES, accept_multiple_files=True, max_upload_size=MOST_MEGABYTES
        )
        name = st.text_input("Name of the graph", placeholder="The first file's name", max_chars=64)
        may_replace = st.checkbox("Replace a graph of that name, if there is one")
        is_sent = st.form_submit_button("Load it", type="primary")
    if is_sent:
        with reported():
            set_graph(load_uploads(files, name.strip(), may_replace))
            st.rerun()


def load_uploads(files: Sequence[UploadedFile], name: str, may_replace: bool) -> str:
    """Returns the graph's name."""
    if not files:
        raise AskgraphError("Choose a file first.")
    name = name or re.sub(r"[^a-z0-9]+", "-", files[0].name.lower().split(".")[0]).strip("-")[:64]
    folder, bar = own_folder(name or "uploaded"), st.empty()
    try:
        with TemporaryDirectory() as scratch, locked(folder):
            if (folder / MANIFEST_FILE).exists() and not may_replace:
                raise AskgraphError(
                    f"There is a graph called {folder.name} already. "
                    "Choose another name, or tick the box to replace it."
                )
            bar.progress(0.05, "Step 1 of 3: checking the size")
            paths = [_saved(file, Path(scratch, str(at))) for at, file in enumerate(files)]
            _check_size(paths)
            bar.progress(0.2, "Step 2 of 3: reading and indexing the facts")
            with st.spinner("Working.", show_time=True):
                load_graph(folder.name, paths)
                bar.progress(0.85, "Step 3 of 3: learning the relations' names")
                Vocabulary(open_graph(folder.name))
    except AskgraphError as error:
        # The user knows the file by its own name, and not by that of its copy.
        raise AskgraphError(re.sub(rf"{re.escape(scratch)}.\d+.", "", str(error))) from error
    finally:
        bar.empty()
    return folder.name


def _saved(file: UploadedFile, folder: Path) -> Path:
    """The browser sends the name, so only its last part is trusted, in plain characters."""
    folder.mkdir()
    path = folder / re.sub(r"[^\w. -]|^\.", "_", PureWindowsPath(file.name).name[-60:] or "_")
    path.write_bytes(file.getvalue())
    return path


def _check_size(paths: Sequence[Path]) -> None:
    room = MOST_MEGABYTES * 10**6
    for path in paths:
        with open_bytes(path) as stream:
            while chunk := stream.read(_CHUNK):
                if (room := room - len(chunk)) < 0:
                    raise AskgraphError(
                        f"The files hold more than {MOST_MEGABYTES} MB, which is the limit here. "
                        "Use askgraph load in a terminal."
                    )
