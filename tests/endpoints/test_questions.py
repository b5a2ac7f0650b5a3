import json

import pytest
from click.testing import CliRunner

from askgraph.cli import main
from askgraph.graphs.catalog import list_graphs
from askgraph.graphs.remote import connecting
from askgraph.graphs.remote.contact import save_contact
from askgraph.pipeline import Pipeline
from benchmarks.stand_in import SPARQL, Response

from .faults import FAULTS, PAGE

BORN = "where was albert einstein born"


def labels(result):
    return [answer.label for answer in result.answers]


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def test_questions_about_namesakes_and_hubs(connected, engine):
    graph, service = connected("wd", engine, search=True)
    pipeline = Pipeline(graph)
    for question, answer in (
        (BORN, "Ulm"),
        ("What is the population of Paris?", "2,145,906"),
        ("What is the capital of France?", "Paris"),
        ("French painters", "Ada Brush"),
        ("Which films did Tarantino direct?", "Pulp Fiction"),
    ):
        service.requests.clear()
        assert labels(pipeline.ask(question)) == [answer], question
        assert len(service.requests) <= 10


@pytest.mark.parametrize(("name", "engine"), [("wd", "oxigraph"), ("db", "virtuoso")])
def test_a_question_asked_before_needs_no_network_and_says_its_age(public, name, engine):
    graph, service = public(name, engine)
    first = Pipeline(graph).ask(BORN)
    assert labels(first) == ["Ulm"] and first.age is None
    service.requests.clear()
    again = json.loads(run("ask", BORN, "--graph", graph.name, "--json").stdout)
    assert again["answers"][0]["label"] == "Ulm" and "ago" in again["message"]
    assert not service.requests


def test_a_service_that_was_never_reached_gives_an_error_line():
    line = json.loads(run("ask", BORN, "--graph", "wikidata", "--json").stdout)
    assert line["status"] == "error" and "ASKGRAPH_CONTACT" in line["message"]
    save_contact("User:Ada")
    assert "Cannot reach" in Pipeline.open("wikidata").ask(BORN).message


def test_a_failure_of_any_request_is_never_no_answer(connected, monkeypatch):
    monkeypatch.setenv("ASKGRAPH_CACHE_DAYS", "0")
    graph, service = connected("wd")
    pipeline, question = Pipeline(graph), "How many French painters are there?"
    assert labels(pipeline.ask(question)) == ["1"]
    for failing in range(1, len(service.requests) + 1):
        service.requests.clear()
        partial = FAULTS["virtuoso partial"][0]
        service.fault = lambda _, n=failing, r=partial: r if len(service.requests) == n else None
        result = pipeline.ask(question)
        assert "only part" in result.message
        assert result.status == "error" or (result.status == "unsure" and not result.complete)


def test_without_search_exact_names_answer_and_others_are_errors(connected):
    graph, service = connected("wd", search=True)
    service.fault = lambda request: None if request.path == SPARQL else Response(503, PAGE)
    pipeline = Pipeline(graph)
    assert labels(pipeline.ask(BORN)) == ["Ulm"]
    assert pipeline.ask("Where was Zorbulon Quax born?").status == "error"


@pytest.mark.parametrize(
    ("name", "dialect"), [("wd", "wikidata"), ("db", "dbpedia"), ("own", "plain")]
)
def test_connect_recognises_the_dialect(connected, engine, name, dialect):
    assert connected(name, engine)[0].dialect.name == dialect


def test_connect_recognises_wikidata_from_a_small_part(connected, engine, monkeypatch):
    for size in ("_SURVEY", "_SURVEY_BY_VIRTUOSO"):
        monkeypatch.setattr(connecting, size, 3)
    graph, _ = connected("wd", engine)
    assert graph.dialect.name == "wikidata" and len(graph.relations) > 10


def test_credentials_go_to_the_endpoint_only_and_no_contact_does(serve, home, monkeypatch):
    service = serve("own")
    monkeypatch.setenv("LIBRARY_KEY", "s3cret-token")
    monkeypatch.setenv("ASKGRAPH_CONTACT", "ada@operator.example")
    options = ["--credentials", "LIBRARY_KEY", "--search-url", service.url + "/api/search"]
    outputs = [
        run("connect", "books", service.url + SPARQL, *options).output,
        run("ask", "Who is the author of The Silent Orchard?", "--graph", "books").output,
        run("doctor", "--graph", "books").output,
        run("graphs").output,
    ]
    assert "Mara Quill" in outputs[1] and "s3cret" not in "".join(outputs)
    assert not any(b"s3cret" in path.read_bytes() for path in home.rglob("*") if path.is_file())
    for request in service.requests:
        expected = "Bearer s3cret-token" if request.path == SPARQL else None
        assert request.headers.get("Authorization") == expected
        assert "ada@" not in request.headers["User-Agent"]


def test_a_failed_connect_adds_nothing(serve):
    service = serve("own")
    service.fault = lambda request: Response(200, PAGE)
    for arguments, message in (
        ([service.url + SPARQL], "web page"),
        ([service.url.replace("http", "gopher")], "http:// or https://"),
        ([service.url.replace("//", "//ada:s3cret@")], "Keep credentials out"),
        ([service.url, "--credentials", "ada:s3cret"], "name of an environment variable"),
        ([service.url, "--credentials", "NOT_SET_ANYWHERE"], "must hold"),
    ):
        result = run("connect", "books", *arguments)
        assert result.exit_code == 1 and message in result.output and "s3cret" not in result.output
    assert "books" not in [listing.name for listing in list_graphs()]


def test_doctor_says_which_service_is_wrong(public):
    _, service = public("wd")
    result = run("doctor", "--graph", "wikidata")
    assert result.exit_code == 0 and "Quentin Tarantino" in result.output
    service.fault = lambda request: None if request.path == SPARQL else Response(502, PAGE)
    result = run("doctor", "--graph", "wikidata")
    failures = [line for line in result.output.splitlines() if line.startswith("FAILED")]
    assert result.exit_code == 1 and len(failures) == 1 and "Search at" in failures[0]


def test_translate_fetches_what_it_follows(connected):
    graph, service = connected("wd", "oxigraph", search=True)
    pipeline = Pipeline(graph)
    assert labels(pipeline.ask(BORN, "translate")) == ["Ulm"]
    service.requests.clear()
    assert labels(pipeline.ask("Which films did Tarantino direct?", "translate")) == [
        "Pulp Fiction"
    ]
    assert len(service.requests) <= 10
