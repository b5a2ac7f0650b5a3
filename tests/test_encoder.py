import os
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest

from askgraph.encoder import DIMENSIONS, load_encoder
from askgraph.errors import AskgraphError


def test_vectors_follow_meaning_and_keep_their_order():
    texts = ["In which town was she born, do you know?", "place of birth", "boiling point"]
    vectors = load_encoder().encode(texts)
    assert vectors.dtype == np.float32
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2
    # Quantisation depends a little on the rest of the batch.
    for text, vector in zip(texts, vectors, strict=True):
        assert load_encoder().encode([text])[0] @ vector > 0.97


def test_any_text_gives_a_unit_vector():
    assert load_encoder().encode([]).shape == (0, DIMENSIONS)
    vectors = load_encoder().encode(["", "word " * 2000, "王\0"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)


def test_a_wrong_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKGRAPH_ENCODER", str(tmp_path / "nowhere"))
    with pytest.raises(AskgraphError, match="nowhere cannot be read"):
        load_encoder()


@pytest.fixture
def run_with_empty_hub(home):
    """Runs Python with no encoder setting, and with a hub on loopback that has no files."""

    class EmptyHub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

        do_HEAD = do_GET

    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        environment = os.environ | {
            "ASKGRAPH_ENCODER": "",
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(home / "hub"),
            "HF_HUB_CACHE": str(home / "hub"),
            "no_proxy": "127.0.0.1",
        }
        yield lambda *arguments: subprocess.run(
            [sys.executable, *arguments], env=environment, capture_output=True, text=True
        )
        hub.shutdown()


def test_a_failed_download_says_so(run_with_empty_hub):
    run = run_with_empty_hub("-m", "askgraph", "prepare")
    assert run.returncode == 1
    assert "could not be downloaded" in run.stderr and "Traceback" not in run.stderr


def test_the_hub_is_not_even_imported_once_the_files_are_there(run_with_empty_hub, home):
    shutil.copytree(load_encoder().folder, home / "encoder")
    script = "import sys, askgraph.encoder as e; e.load_encoder(); print(*sys.modules)"
    modules = run_with_empty_hub("-c", script).stdout.split()
    assert "onnxruntime" in modules and "huggingface_hub" not in modules
