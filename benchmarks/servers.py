"""Real SPARQL servers on loopback, for the tests and the benchmark."""

import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

Graphs = Mapping[str, Sequence[Path]]
"""The Turtle files of each named graph."""
_STARTING_SECONDS = 120
_VIRTUOSO_SETTINGS = """\
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = {buffers}
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = 10000
MaxQueryExecutionTime = 60
"""


def has_virtuoso() -> bool:
    return all(map(shutil.which, ("virtuoso-t", "isql-vt")))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def closed_port() -> Iterator[str]:
    """An address that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{holder.getsockname()[1]}/"


@contextmanager
def _running(command: Sequence[str], port: int, folder: Path | None = None) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet) as process:
        try:
            _wait_for(port, process)
            yield
        finally:
            process.kill()


def _wait_for(port: int, process: subprocess.Popen[bytes]) -> None:
    end = time.monotonic() + _STARTING_SECONDS
    while process.poll() is None and time.monotonic() < end:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError(f"{process.args!r} did not start.")


@contextmanager
def oxigraph(store: Path) -> Iterator[str]:
    """Serve an Oxigraph store read-only, and give its address."""
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or "oxigraph"
    port = free_port()
    options = ["-l", str(store), "-b", f"127.0.0.1:{port}", "--timeout-s", "60"]
    with _running([program, "serve-read-only", *options], port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def virtuoso(folder: Path, graphs: Graphs, buffers: int = 5000) -> Iterator[str]:
    """Serve these graphs with a text index. A folder that holds them already is reused."""
    sql_port, http_port, loaded = free_port(), free_port(), folder / "loaded"
    folder.mkdir(parents=True, exist_ok=True)
    settings = _VIRTUOSO_SETTINGS.format(sql_port=sql_port, http_port=http_port, buffers=buffers)
    (folder / "virtuoso.ini").write_text(settings)
    with _running(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], http_port, folder):
        if not loaded.exists():
            _load(folder, graphs, sql_port)
            loaded.touch()
        yield f"http://127.0.0.1:{http_port}/sparql"


def _load(folder: Path, graphs: Graphs, port: int) -> None:
    statements = ""
    for graph, files in graphs.items():
        for file in files:
            shutil.copyfile(file, folder / file.name)
            statements += f"ld_dir('.', '{file.name}', '{graph}'); "
    statements += (
        "rdf_loader_run();"
        " DB.DBA.RDF_OBJ_FT_RULE_ADD(null, null, 'all'); DB.DBA.VT_INC_INDEX_DB_DBA_RDF_OBJ();"
        " checkpoint;"
        " SELECT '*** Error', ll_error FROM DB.DBA.load_list WHERE ll_error IS NOT NULL;"
    )
    command = ["isql-vt", f"127.0.0.1:{port}", "dba", "dba", f"exec={statements}"]
    output = subprocess.run(command, capture_output=True, text=True, check=True)
    if "*** Error" in output.stdout + output.stderr:  # It exits with 0 whatever happens.
        raise RuntimeError(output.stdout + output.stderr)
