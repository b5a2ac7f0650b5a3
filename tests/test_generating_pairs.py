"""`askgraph generate`, bottom-up and top-down, and the paraphraser."""

import json
from collections import Counter

import pytest
from click.testing import CliRunner

from askgraph.cli import main
from askgraph.evaluation.questions import Example, read_examples
from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WDT
from askgraph.repair.teaching import Teacher
from askgraph.training.generation import generate
from askgraph.training.generation.book import entries
from askgraph.training.generation.pairs import generate_pairs
from askgraph.training.generation.paraphrases import Paraphraser, keeps_meaning
from askgraph.training.generation.text import marked

JAWS, SPIELBERG = marked("Jaws"), marked("Spielberg")


def run(*arguments):
    return CliRunner().invoke(main, ["generate", *map(str, arguments)])


def first_column(graph, sparql):
    return {row[0].value for row in graph.view().run(sparql, 1000).rows}


def test_the_file_is_seeded_varied_and_every_query_gives_its_answers(sample_graph, tmp_path):
    paths = [tmp_path / name for name in ("a.json", "b.json", "c.json")]
    for path, seed in zip(paths, (1, 1, 2), strict=True):
        assert run("--out", path, "--count", 120, "--seed", seed).exit_code == 0
    assert paths[0].read_text() == paths[1].read_text() != paths[2].read_text()
    pairs = read_examples(paths[0])
    assert len({pair.question for pair in pairs}) == 120
    assert len(Counter(pair.kind for pair in pairs)) > 15
    for pair in pairs:
        assert pair.answers and first_column(sample_graph, pair.sparql) == pair.answers


def test_only_a_generated_file_is_overwritten(tmp_path):
    path = tmp_path / "mine.json"
    assert [run("--out", path, "--count", 3).exit_code for _ in range(2)] == [0, 0]
    path.write_text(json.dumps({"questions": []}))
    assert "was not generated" in run("--out", path).output
    assert json.loads(path.read_text()) == {"questions": []}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--count", 100_001), "100,000"),
        (("--count", 0), "from 1"),
        (("--graph", "wikidata"), "endpoint"),
    ],
)
def test_refusals_name_the_cause(tmp_path, arguments, message):
    result = run("--out", tmp_path / "pairs.json", *arguments)
    assert result.exit_code == 1 and message in result.output
    assert not list(tmp_path.iterdir())


def example_of(pipeline, question):
    return Example(question, pipeline.ask(question).sparql)


def test_top_down_fills_both_slots_and_keeps_the_rest(sample_pipeline):
    example = example_of(
        sample_pipeline, "Which films directed by Steven Spielberg star Tom Hanks?"
    )
    pairs = generate_pairs(sample_pipeline.graph, 10, 0, [example], paraphrased=False)
    assert len(pairs) == 10
    assert sum("Spielberg" not in p.question and "Hanks" not in p.question for p in pairs) > 5
    for pair in pairs:
        assert pair.question.startswith("Which films directed by")
        assert {a.value for a in sample_pipeline.ask(pair.question).answers} == pair.answers


def test_top_down_reads_corrections_and_rewords_them(sample_pipeline, tmp_path):
    pipeline = Pipeline(sample_pipeline.graph, tmp_path / "feedback.db")
    example = example_of(pipeline, "Who directed Jaws?")
    Teacher(pipeline).teach(example.question, example.sparql)
    result = run("--from", tmp_path / "feedback.db", "--out", tmp_path / "p.json", "--count", 40)
    assert result.exit_code == 0, result.output
    pairs = read_examples(tmp_path / "p.json")
    assert all("P57" in pair.sparql for pair in pairs)
    assert len({" ".join(pair.question.split()[:2]) for pair in pairs}) > 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"who directed {JAWS}", f"who was {JAWS} directed by"),
        (f"who directed {JAWS}", f"who is the director of {JAWS}"),
        (f"who directed {JAWS}", f"name the director of {JAWS}"),
        (f"who directed {JAWS}", f"{JAWS} director"),
        (f"which films did {SPIELBERG} direct", f"which films were directed by {SPIELBERG}"),
        (f"where was the director of {JAWS} born", f"where was the filmmaker of {JAWS} born"),
    ],
)
def test_rewordings(sample_graph, text, expected):
    assert expected in Paraphraser(sample_graph).reworded(text, [WDT + "P57"])


def test_a_rewording_never_turns_a_relation_round(sample_graph):
    reworded = Paraphraser(sample_graph).reworded(f"what did {SPIELBERG} direct", [WDT + "P57"])
    assert reworded and not any(f"director of {SPIELBERG}" in text for text in reworded)


@pytest.mark.parametrize(
    "other",
    [
        f"which films did {JAWS} direct",
        f"which films did {SPIELBERG} not direct",
        f"how many films did {SPIELBERG} direct",
        f"which film did {SPIELBERG} direct first",
        f"did {SPIELBERG} direct films",
    ],
)
def test_the_filter_drops_another_meaning(other):
    assert not keeps_meaning(f"which films did {SPIELBERG} direct", other)


def test_a_graph_without_classes_borrows_wording_by_its_relations_names(home, tmp_path):
    path = tmp_path / "films.csv"
    rows = (
        f"Title {n},directed_by,Person {n % 4}\nTitle {n},zorbed,Thing {n}\n" for n in range(12)
    )
    path.write_text("subject,relation,object\n" + "".join(rows))
    load_graph("films", [path])
    worded, bare = (
        " ".join(g.question for g in generate(open_graph("films"), 150, 0, False, paraphrased))
        for paraphrased in (True, False)
    )
    assert "director" in worded and "films" in worded
    assert "director" not in bare and "directed" in bare


@pytest.mark.parametrize("name", ["works_in", "led_by", "office"])
def test_a_name_that_could_mean_several_things_borrows_nothing(name):
    assert not entries(f"https://staff.example/{name}")
