"""`train` on a graph whose relations' names say nothing, so that only training can help."""

import random
import sys

import pytest
from click.testing import CliRunner
from pyoxigraph import NamedNode

import askgraph
from askgraph.cli import main
from askgraph.errors import AskgraphError
from askgraph.evaluation.questions import Example
from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.parsers.models import trained_folder
from askgraph.query.dialects import WD, WDT, WIKIDATA
from askgraph.query.model import Step
from askgraph.training.outline import outline_of_sparql
from askgraph.training.train import train_graph

BASE = "https://plant.example/"
SYLLABLES = ["ba", "dor", "fen", "gri", "lum", "mox", "nar", "pel", "quo", "tis"]
NAMES = [(a + b + "ex").title() for a in SYLLABLES for b in SYLLABLES]
MACHINES, PEOPLE = NAMES[:60], NAMES[60:]
dice = random.Random(3)
FACTS = {(m, relation): dice.choice(PEOPLE) for m in MACHINES for relation in ("k1", "k2", "k3")}


def with_answer(machine):
    answers = frozenset({FACTS[machine, "k2"]})
    return Example(f"who oils [{machine}]", answers=answers, by_name=True)


def with_query(machine):
    sparql = f"SELECT ?x WHERE {{ <{BASE}{machine}> <{BASE}k3> ?x }}"
    return Example(f"Who repaints {machine}?", sparql)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("plant") / "plant.nt"
    path.write_text(
        "".join(f"<{BASE}{m}> <{BASE}{r}> <{BASE}{p}> .\n" for (m, r), p in FACTS.items())
    )
    load_graph("plant", [path])
    examples = [make(machine) for machine in MACHINES[:45] for make in (with_answer, with_query)]
    return train_graph(open_graph("plant"), examples, seed=1)


@pytest.mark.parametrize(("make", "relation"), [(with_answer, "k2"), (with_query, "k3")])
def test_other_entities_get_what_was_taught(trained, make, relation):
    pipeline = askgraph.open("plant")
    for machine in MACHINES[45:]:
        answers = pipeline.ask(make(machine).question).answers
        assert [answer.label for answer in answers] == [FACTS[machine, relation]]


def test_the_report_says_what_the_search_reached(trained):
    assert trained.questions == 90
    assert trained.reached == trained.searched > 0


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([Example("Who oils it?")], "None of the questions"),
        ([Example("Capital of Peru?", answers=frozenset({"Lima"}), by_name=True)], "No query"),
    ],
)
def test_a_failed_training_keeps_the_old_models(trained, examples, message):
    graph = open_graph("plant")
    before = trained_folder(graph)
    with pytest.raises(AskgraphError, match=message):
        train_graph(graph, examples)
    assert trained_folder(graph) == before
    assert before.is_dir()


def test_a_gold_query_is_read_as_paths_from_its_entities():
    sparql = "SELECT ?d { wd:Q1 p:P26 ?s . ?s ps:P26 wd:Q2 ; pq:P580 ?d }"
    outline = outline_of_sparql(sparql, WIKIDATA)
    start_time = Step(WDT + "P580")
    assert outline.paths[NamedNode(WD + "Q1")] == [(Step(WDT + "P26"), start_time)]
    assert outline.paths[NamedNode(WD + "Q2")] == [(Step(WDT + "P26", True), start_time)]
    assert outline_of_sparql("SELECT nonsense", WIKIDATA) is None


def test_with_no_files_it_generates_and_says_what_it_left_out(home, tmp_path, monkeypatch):
    rows = (f"{m},operator,{FACTS[m, 'k1']}\n" for m in MACHINES[:8])
    (tmp_path / "plant.csv").write_text("subject,relation,object\n" + "".join(rows))
    load_graph("small", [tmp_path / "plant.csv"])
    monkeypatch.setitem(sys.modules, "torch", None)  # As if it were not installed.
    printed = CliRunner().invoke(main, ["train", "--graph", "small"], catch_exceptions=False).stdout
    assert "on generated questions" in printed and "PyTorch is not installed" in printed
    pipeline = askgraph.open("small")
    assert pipeline.parsers["auto"] is pipeline.rank
    answers = pipeline.ask(f"Who is the operator of {MACHINES[3]}?").answers
    assert [answer.label for answer in answers] == [FACTS[MACHINES[3], "k1"]]


def test_an_endpoint_needs_files():
    with pytest.raises(AskgraphError, match="only from a loaded graph"):
        train_graph("wikidata")


def test_the_translator_learns_what_was_taught_too(trained):
    pytest.importorskip("torch")
    pipeline = askgraph.open("plant")
    for machine in MACHINES[45:]:
        answers = pipeline.ask(with_query(machine).question, "translate").answers
        assert [answer.label for answer in answers] == [FACTS[machine, "k3"]]
