"""Fixtures for all tests. No test reads the user's graphs or corrections, or a live service."""

import os
import socket
from collections.abc import Iterator
from pathlib import Path

import pytest

from askgraph.encoder import load_encoder
from askgraph.graphs.catalog import open_graph


@pytest.fixture(scope="session", autouse=True)
def session_home(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    home = tmp_path_factory.mktemp("home")
    # The encoder is downloaded once, to its usual place, and not again for each run.
    encoder = load_encoder().folder
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # Reserved but not listening, so every request is refused.
        for name in [name for name in os.environ if name.startswith("ASKGRAPH_")]:
            patch.delenv(name)
        patch.setenv("ASKGRAPH_HOME", str(home))
        patch.setenv("ASKGRAPH_DB", str(home / "feedback.db"))
        patch.setenv("ASKGRAPH_ENCODER", str(encoder))
        for service in (
            "WIKIDATA_ENDPOINTS",
            "WIKIDATA_SEARCH",
            "DBPEDIA_ENDPOINTS",
            "DBPEDIA_SEARCH",
        ):
            patch.setenv(f"ASKGRAPH_{service}", f"http://127.0.0.1:{closed.getsockname()[1]}/")
        yield home


@pytest.fixture
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """An empty home folder for one test."""
    monkeypatch.setenv("ASKGRAPH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def sample_graph(session_home):
    return open_graph("sample")


@pytest.fixture(scope="session")
def sample_pipeline(sample_graph):
    from askgraph.pipeline import Pipeline

    return Pipeline(sample_graph)
