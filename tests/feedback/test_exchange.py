"""Import, export and the commands around them."""

import csv
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from askgraph.cli import main
from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import read_examples, read_questions
from askgraph.feedback.records import Mark
from askgraph.repair.exchange import export_corrections, import_corrections

WD = "http://www.wikidata.org/entity/"
SEAT, CAPITAL = "What is the hot seat of Peru?", "SELECT ?x { wd:Q419 wdt:P36 ?x }"
COIN = "SELECT ?x { wd:Q419 wdt:P38 ?x }"


@pytest.fixture(scope="module")
def store(new_teacher):
    teacher = new_teacher()
    teacher.teach(SEAT, COIN)
    teacher.teach(SEAT, CAPITAL, "@ada")
    teacher.teach('=HYPERLINK("x"), or «Perú»?', "SELECT ?x {\r\n VALUES ?x { -5 } }", "'=bo")
    teacher.teach("Is Peru real?", "ASK { wd:Q419 ?p ?o }")
    teacher.save(teacher.draft_fix("Coin of zork?", COIN, marks=[Mark(8, 12, WD + "Q419")]))
    teacher.save(teacher.draft_unanswerable("What is the meaning of it all?"))
    teacher.save(teacher.draft_rejection(teacher.try_query("Where is Peru?", COIN)))
    teacher.store.undo(teacher.teach("Taken back?", COIN).id)
    return teacher.store


@pytest.mark.parametrize("name", ["out.json", "OUT.CSV"])
def test_an_export_is_read_back_whole_and_only_once(store, teacher, tmp_path, name):
    def content(c):
        return c.question, c.verdict, c.sparql, c.author, c.answers, c.marks, c.created, c.template

    assert export_corrections(store, "sample", tmp_path / name) == 6
    assert import_corrections(teacher, tmp_path / name) == (6, 0)
    assert import_corrections(teacher, tmp_path / name) == (0, 6)
    assert list(map(content, teacher.store.corrections())) == list(
        map(content, store.corrections()[1:-1])
    )
    *_, unanswerable, rejected = read_examples(tmp_path / name)
    assert (unanswerable.answers, rejected.answers, rejected.sparql) == (frozenset(), None, None)


def test_no_cell_is_a_formula(store, tmp_path):
    export_corrections(store, "sample", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not [c for row in csv.reader(file) for c in row if c.startswith(tuple("=+-@\t\r"))]


def test_an_export_of_nothing_keeps_the_earlier_file(store, tmp_path):
    (tmp_path / "out.json").write_text("earlier")
    with pytest.raises(AskgraphError, match="no corrections of the graph other"):
        export_corrections(store, "other", tmp_path / "out.json")
    assert (tmp_path / "out.json").read_text() == "earlier"


@pytest.mark.parametrize(
    ("cell", "complaint"), [("SELECT ?x {", "ends too soon"), ("", "no SPARQL")]
)
def test_a_bad_row_is_named_and_nothing_is_imported(teacher, tmp_path, cell, complaint):
    (tmp_path / "in.csv").write_text(f"Question;SPARQL\n{SEAT};{CAPITAL}\n\nBad?;{cell}\n")
    with pytest.raises(AskgraphError, match=f"line 4: .*{complaint}"):
        import_corrections(teacher, tmp_path / "in.csv")
    assert teacher.store.corrections() == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.txt", '\ufeffWho, then?\r\n\r\n"Jaws" is by whom?\r\n'),
        ("q.csv", 'Question\n"Who, then?"\n"""Jaws"" is by whom?"\n'),
        ("q.csv", 'To do\nid;question\n1;Who, then?\n2;"""Jaws"" is by whom?"\n'),
    ],
)
def test_a_queue_is_read_as_people_save_it(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    assert read_questions(tmp_path / name) == ["Who, then?", '"Jaws" is by whom?']


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_commands_reach_a_running_pipeline(teacher, tmp_path):
    db, question = ("--db", teacher.store.path), "What is the hot seat of Kenya?"
    assert teacher.pipeline.ask(question, "templates").status == "no_answer"
    assert "hot seat of {entity}" in run("teach", SEAT, "--sparql", CAPITAL, "--author", "ada", *db)
    assert teacher.pipeline.ask(question).answers[0].label == "Nairobi"
    assert "taught by ada" in run("ask", question, *db)
    run("corrections", "export", tmp_path / "out.csv", *db)
    assert "added: 0" in run("corrections", "import", tmp_path / "out.csv", *db)
    assert json.loads(run("corrections", "list", "--json", *db))["question"] == SEAT
    undo = [sys.executable, "-m", "askgraph", "corrections", "undo", "1", *db]
    subprocess.run(undo, check=True, capture_output=True)
    assert teacher.pipeline.ask(question, "templates").status == "no_answer"
    assert "no corrections" in run("corrections", "list", *db)


def test_eval_learn_corrects_each_miss_and_saves_nothing(tmp_path):
    rows = [("Peru", "Q419", "PE"), ("Kenya", "Q114", "KE"), ("France", "Q142", "FR")]
    (tmp_path / "q.csv").write_text(
        "question,sparql,answers\n"
        + "".join(f"Zib {n}!,SELECT ?x {{ wd:{q} wdt:P297 ?x }},{a}\n" for n, q, a in rows)
    )
    arguments = ("eval", tmp_path / "q.csv", "--learn", "--db", tmp_path / "feedback.db")
    last = json.loads(run(*arguments, "--json"))["curve"][-1]
    assert (last["corrections"], last["with_feedback"], last["without_feedback"]) == (1, 2 / 3, 0)
    assert "66.7%" in run(*arguments)
    assert not (tmp_path / "feedback.db").exists()
