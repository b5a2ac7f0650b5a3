"""Hit@1 on the command line: another system's answers, saved runs, and the order of answers."""

import json

import numpy as np
import pytest

from askgraph.evaluation.answerer import Answerer
from askgraph.evaluation.measuring import measure
from askgraph.evaluation.questions import read_examples

from .conftest import AUTHOR, FILMS, report, run, write_lines


@pytest.mark.parametrize(
    ("prediction", "hit_at_1", "hit_at_5"),
    [
        ([" NEW york "], 100, 100),
        ("New York\nParis", 100, 100),
        (["New York City"], 0, 0),
        (["York", "New York"], 0, 100),
        ([*"abcde", "New York"], 0, 0),
        (["7.0"], 0, 0),
        ([], 0, 0),
        (None, 0, 0),
    ],
)
def test_hits_are_strict(tmp_path, prediction, hit_at_1, hit_at_5):
    record = {"prediction": prediction, "ground_truth": ["New York", "7"]}
    (figures,) = report("eval", "--predictions", write_lines(tmp_path / "p.jsonl", [record]))[
        "runs"
    ]
    assert (figures["hit_at_1"], figures["hit_at_5"]) == (hit_at_1, hit_at_5)


def test_a_question_without_a_prediction_is_a_miss(tmp_path):
    gold = [{"id": name, "question": "Who?", "answer": "Ann"} for name in "abcd"]
    files = (
        write_lines(tmp_path / "gold.jsonl", gold),
        "--predictions",
        write_lines(tmp_path / "p.jsonl", [{"id": "c", "prediction": ["ann"]}]),
    )
    figures = report("eval", *files)
    assert (figures["questions"], figures["runs"][0]["hit_at_1"]) == (4, 25)
    assert figures["runs"][0]["hit_at_1_interval"] == pytest.approx([4.56, 69.94])
    assert "1 of 4" in run("eval", *files).stdout


@pytest.fixture
def questions(tmp_path, studio):
    path = tmp_path / "questions.txt"
    path.write_text("".join(f"who wrote [{film}]\t{AUTHOR[film]}\n" for film in FILMS[1:9]))
    return path


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--drop-edges", "5,10"], "shares from 0 to 1"),
        (["--drop-edges", "nan"], "shares from 0 to 1"),
        (["--drop-edges", "0.1", "--learn"], "cannot be used with"),
        (["--drop-edges", "0.1", "--parser", "templates"], "no edges can be removed"),
        (["--drop-edges", "0.1", "--graph", "wikidata"], "is an endpoint"),
    ],
)
def test_what_cannot_be_measured_is_refused(questions, options, complaint):
    result = run("eval", questions, *options)
    assert result.exit_code and complaint in result.stderr


def test_a_killed_run_resumes(questions, studio, tmp_path):
    saved, examples = tmp_path / "results.jsonl", read_examples(questions)
    whole = measure(Answerer(studio), examples, [0, 0.5], saved)
    lines = saved.read_text().splitlines(keepends=True)
    saved.write_text("".join(lines[:5]) + lines[5][:40])

    resumed = measure(Answerer(studio), examples, [0, 0.5], saved)
    # Equal times show that these were not asked again.
    assert resumed[0].marks[:3] == whole[0].marks[:3]
    assert [r.hit_at_1 for r in resumed] == [r.hit_at_1 for r in whole]
    assert len([json.loads(line) for line in saved.read_text().splitlines()]) == len(lines) == 16


def test_results_are_never_mixed_or_overwritten(questions, tmp_path):
    saved, other = tmp_path / "results.jsonl", tmp_path / "other.txt"
    other.write_text("who wrote [Heat]\tMichael Mann")
    report("eval", questions, "--graph", "studio", "--save", saved)
    for arguments, complaint in (
        ([questions, "--save", saved, "--seed", 1], "differs in its seed"),
        ([other, "--save", saved], "another file"),
        ([questions, "--save", other], "not a file of askgraph's results"),
    ):
        before = saved.read_bytes(), other.read_bytes()
        assert complaint in run("eval", "--graph", "studio", *arguments).stderr
        assert (saved.read_bytes(), other.read_bytes()) == before


def test_the_best_connected_answer_comes_first(sample_pipeline):
    result = sample_pipeline.ask("Which countries border Germany?")
    view = sample_pipeline.graph.view()
    nodes = [view.node(view.look_up([a.label])[a.label][0].term) for a in result.answers]
    degrees = view.edges.degrees_of(np.array(nodes)).tolist()
    assert degrees == sorted(degrees, reverse=True) and len(set(degrees)) > 3


def test_an_ordered_question_keeps_its_order(sample_pipeline):
    result = sample_pipeline.ask("What are the five longest rivers?")
    stored = [row[0].value for row in sample_pipeline.graph.store.query(result.sparql)]
    assert [answer.value for answer in result.answers] == stored and len(stored) == 5
