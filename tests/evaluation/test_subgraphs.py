"""Records that carry their own subgraph."""

from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.graphs.subgraph import Subgraph
from askgraph.parsers.models import trained_folder

from .conftest import FILMS, PEOPLE, report, run, write_lines

GRAPH = [
    ["Ada Quill", "people.person.place_of_birth", "Oslo"],
    ["Ada Quill", "people.person.profession", "Actor"],
    ["Ada Quill", "people.person.date_of_birth", "1961-03-04"],
    ["Ada Quill", "people.person.spouse_s", "m.0a1"],
    ["m.0a1", "people.marriage.spouse", "Bo Lind"],
    ["m.0a1", "people.marriage.spouse", "Ada Quill"],
    ["Oslo", "location.location.containedby", "Norway"],
]


def record(question, answer, graph=GRAPH, topic="Ada Quill"):
    names = {"answer": [answer], "a_entity": [answer], "q_entity": [topic]}
    return {"question": question, "graph": graph, **names}


RECORDS = [
    record("where was ada quill born", "Oslo"),
    record("who is the spouse of quill", "Bo Lind"),
    record("what is the date of birth of ada quill", "1961-03-04"),
    record("where did ada quill die", "Rome"),
]


def test_records_are_answered_from_their_own_subgraph(tmp_path):
    path = write_lines(tmp_path / "r.jsonl", RECORDS)
    whole, bare = report("eval", path, "--drop-edges", "0,1")["runs"]
    assert (whole["hit_at_1"], whole["answer_in_subgraph"]) == (75, 75)
    assert (bare["drop_edges"], bare["hit_at_1"], bare["statuses"]["no_answer"]) == (1, 0, 4)
    (miss,) = report("eval", path, "--misses")["misses"]
    assert miss["cause"] == "The answer is not in the subgraph"


def test_only_the_question_its_topics_and_its_subgraph_reach_the_answerer(tmp_path):
    def replies(records):
        path = write_lines(tmp_path / "r.jsonl", records)
        listed = report("eval", path, "--misses", "--guess", "--drop-edges", "0,0.3")["misses"]
        said = ("answers", "sparql", "confidence", "message")
        return {(m["question"], m["drop_edges"]): [m[key] for key in said] for m in listed}

    def with_gold(name):
        # One answer that is never given keeps every question among the misses.
        gold = {
            "answer": [name, "?"],
            "a_entity": [name],
            "sparql": f"SELECT ('{name}' AS ?x) {{}}",
        }
        return [entry | gold for entry in RECORDS]

    telling = [["Ada Quill", "people.deceased_person.place_of_death", "Rome"]]
    among_others = replies([record("where did she die", "Rome", telling), *with_gold("Oslo")[::-1]])
    alone = replies(with_gold("Norway"))
    assert len(alone) == 8 and alone.items() <= among_others.items()


def test_a_mediator_is_bridged_whichever_way_its_edges_point():
    triples = [("m.01", "cast.actor", "Ann"), ("m.01", "cast.film", "Heat"), ("Ann", "won", "m.02")]
    assert list(Subgraph.of(triples).without_mediators(["Ann"])) == [
        ("Ann", "cast.actor..cast.film", "Heat")
    ]
    ids = Subgraph.of([("m.01", "cast.actor", "m.02")])
    assert list(ids.without_mediators(["m.01"])) == list(ids)


def test_training_on_records_leaves_the_graph_alone(tmp_path, studio_file):
    def coded(number):
        film = FILMS[number]
        graph = [[film, f"base.x.k{k}", PEOPLE[(number + 7 * k) % 100]] for k in range(4)]
        return record(f"who lit {film.lower()}", graph[2][2], graph, film)

    load_graph("records", [studio_file])
    train = write_lines(tmp_path / "train.jsonl", map(coded, range(40)))
    test = write_lines(tmp_path / "test.jsonl", map(coded, range(40, 50)))
    assert report("eval", test)["runs"][0]["hit_at_1"] < 100
    assert "40 of 40" in run("train", train, "--graph", "records").stdout
    assert report("eval", test, "--graph", "records")["runs"][0]["hit_at_1"] == 100
    assert trained_folder(open_graph("records")) is None
    assert "no graph called" in run("eval", test, "--graph", "mistyped").stderr
