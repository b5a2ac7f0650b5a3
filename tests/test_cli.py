import json
import os
import socket
import subprocess
import sys
import time
import tomllib

import pytest
from click.testing import CliRunner

from askgraph import settings
from askgraph.cli import main

FILMS = """Heat|directed_by|Michael Mann
Heat|release_year|1995
Alien|directed_by|Ridley Scott
Alien|release_year|1979
Amélie|directed_by|Jean\x1b[2J Jeunet
Amélie|release_year|2001
"""


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)


def objects(result):
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def films(home, tmp_path):
    (tmp_path / "films.txt").write_text(FILMS, encoding="utf-8")
    loaded = run("load", "films", tmp_path / "films.txt")
    assert loaded.stdout == "Loaded 14 triples as films (plain dialect).\n"
    return "--graph", "films"


def test_graphs_are_listed_and_removed(films):
    assert "14 triples" in run("graphs").stdout
    assert run("graphs", "remove", "films").exit_code == 0
    names = [listing["name"] for listing in objects(run("graphs", "--json"))]
    assert names == ["sample", "wikidata", "dbpedia"]


def test_the_default_graph_is_the_sample():
    (result,) = objects(run("ask", "Where was Gal Gadot born?", "--json"))
    assert [answer["label"] for answer in result["answers"]] == ["Petah Tikva"]
    assert result["status"] == "answered"
    assert result["sparql"] == result["readings"][0]["sparql"]


def test_the_answer_comes_first_and_then_the_query(films):
    printed = run("ask", "Who directed Heat?", *films).stdout
    assert printed.startswith("Michael Mann\n") and "SELECT" in printed


def test_text_from_a_graph_cannot_steer_the_terminal(films):
    for options in ((), ("--json",)):
        printed = run("ask", "Who directed Amelie?", *films, *options).stdout
        assert "[2J Jeunet" in printed and "\x1b" not in printed


def test_a_terminal_that_lacks_a_letter_gets_an_escape(films):
    printed = subprocess.check_output(
        [sys.executable, "-m", "askgraph", "ask", "--file", "-", *films],
        input="Who directed 王?".encode(),
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert rb"Who directed \u738b?" in printed


def test_a_batch_gives_one_line_for_each_line(films, tmp_path):
    lines = [b"\xef\xbb\xbfWho directed Heat?", b"", b"x" * 501, b"Am\xe9lie", b"Alien director"]
    (tmp_path / "questions.txt").write_bytes(b"\r\n".join(lines))
    results = objects(run("ask", "--file", tmp_path / "questions.txt", "--json", *films))
    assert [result["status"] == "error" for result in results] == [False, True, True, True, False]
    assert results[0]["question"] == "Who directed Heat?"
    assert "500" in results[2]["message"] and "UTF-8" in results[3]["message"]
    assert results[4]["answers"][0]["label"] == "Ridley Scott"


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["ask", ""], 1, "question"),
        (["ask", "x" * 501], 1, "500"),
        (["ask"], 2, "either a question"),
        (["ask", "Who?", "--parser", "oracle"], 2, "classify"),
        (["ask", "Who?", "--graph", "nowhere"], 1, "no graph called nowhere"),
        (["serve", "--graph", "nowhere"], 1, "no graph called nowhere"),
        (["load", "g", "missing.ttl"], 2, "does not exist"),
        (["eval", __file__], 1, "expected a header"),
    ],
)
def test_failures_are_plain_messages(arguments, status, complaint):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert complaint in result.stderr


def test_eval_scores_a_file_and_lists_its_misses(films, tmp_path):
    path = tmp_path / "test.csv"
    path.write_text(
        "question,answers\nWho directed Heat?,Michael Mann\nWho directed Alien?,Nobody\nWho?,\n"
    )
    (report,) = objects(run("eval", path, "--json", "--misses", *films))
    assert (report["questions"], report["skipped"], report["f1"]) == (2, 1, 0.5)
    assert [miss["expected"] for miss in report["misses"]] == [["Nobody"]]
    printed = run("eval", path, "--misses", *films).stdout
    assert "50.0%" in printed and "got:      Ridley Scott" in printed


def test_the_app_is_private_however_it_is_started():
    path = settings.app_folder() / "demo" / ".streamlit" / "config.toml"
    config = tomllib.loads(path.read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


@pytest.mark.parametrize(
    "command",
    [["askgraph"], ["streamlit", "run", str(settings.app_folder() / "demo" / "app.py")]],
    ids=["askgraph", "streamlit"],
)
def test_the_app_starts_on_loopback_from_any_folder(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = {"STREAMLIT_SERVER_PORT": str(port), "STREAMLIT_SERVER_HEADLESS": "true"}
    log = tmp_path / "log.txt"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [sys.executable, "-m", *command], cwd=tmp_path, env=os.environ | options, stdout=output
        ) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while "URL" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            socket.create_connection(("127.0.0.1", port)).close()
        finally:
            server.terminate()
    # Streamlit prints this form of the line only when it is bound to one address.
    assert f"  URL: http://127.0.0.1:{port}" in log.read_text()
