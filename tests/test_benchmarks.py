import subprocess
import sys

from askgraph import settings
from askgraph.graphs.catalog import load_graph, open_graph
from benchmarks.baseline import Baseline

FILMS = "Heat|directed_by|Michael Mann\nHeat|written_by|Ann Lee\nAlien|directed_by|Ridley Scott\n"


def test_the_baseline_follows_the_edge_that_shares_words(home, tmp_path):
    (tmp_path / "kb.txt").write_text(FILMS)
    load_graph("films", [tmp_path / "kb.txt"])
    ask = Baseline(open_graph("films")).ask
    assert [answer.label for answer in ask("Heat's director?").answers] == ["Michael Mann"]
    assert [answer.label for answer in ask("what did ridley scott direct").answers] == ["Alien"]
    assert ask("Who directed Jaws?").status == "no_answer"


def test_the_accuracy_benchmark_loads_scores_and_explains(home, tmp_path):
    folder = tmp_path / "metaqa"
    folder.mkdir()
    (folder / "kb.txt").write_text(FILMS)
    (folder / "1hop-dev.txt").write_text("who directed [Heat]\tMichael Mann\nwho is [Jaws]\tX\n")
    printed = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.accuracy", tmp_path],
        cwd=settings.app_folder(),
        text=True,
    )
    header, row = (line.split() for line in printed.splitlines())
    assert row[:4] == ["metaqa", "1hop", "2", "50.0"]
    assert header[-4:] == ["misses", "linking", "search", "ranking"]
    assert row[-4] == "1" and sum(map(int, row[-3:])) == 1
