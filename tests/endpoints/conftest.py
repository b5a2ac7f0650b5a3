"""Real servers on loopback. Each test reaches them through a stand-in of its own."""

import os
from contextlib import ExitStack

import pytest

from askgraph.graphs.catalog import load_graph, open_graph
from askgraph.graphs.embedded import STORE_FOLDER
from askgraph.graphs.remote import client, limits
from askgraph.graphs.remote.connecting import connect
from benchmarks import servers
from benchmarks.stand_in import LOOKUP, MEDIAWIKI, SPARQL, stand_in

from . import graphs

NAMED_GRAPHS = {"wd": "http://wikidata.example", "db": "http://dbpedia.org", "own": "urn:own"}


@pytest.fixture(autouse=True)
def fresh_process(home, monkeypatch):
    monkeypatch.setattr(limits, "_limiters", {})
    monkeypatch.setattr(client, "_failed_at", {})
    # Whatever a test leaves unset leads to a closed port, never to a live service.
    with servers.closed_port() as nowhere:
        for name in ("WIKIDATA", "DBPEDIA"):
            monkeypatch.setenv(f"ASKGRAPH_{name}_ENDPOINTS", nowhere)
            monkeypatch.setenv(f"ASKGRAPH_{name}_SEARCH", "off")
        yield


@pytest.fixture(scope="package")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turtle")
    texts = {"wd": graphs.wikidata(), "db": graphs.dbpedia(), "own": graphs.PLAIN}
    for name, text in texts.items():
        (folder / f"{name}.ttl").write_text(text, "utf-8")
    return {name: folder / f"{name}.ttl" for name in texts}


@pytest.fixture(scope="package")
def embedded(files, session_home):
    for name, file in files.items():
        load_graph(f"served-{name}", [file])
    return {name: open_graph(f"served-{name}") for name in files}


@pytest.fixture(scope="package")
def oxigraph(embedded):
    with ExitStack() as stack:
        yield {
            name: stack.enter_context(servers.oxigraph(graph.data / STORE_FOLDER))
            for name, graph in embedded.items()
        }


@pytest.fixture(scope="package")
def virtuoso(files, tmp_path_factory):
    if not servers.has_virtuoso():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Virtuoso is missing. On Debian, install virtuoso-opensource-7-bin.")
    named = {NAMED_GRAPHS[name]: [file] for name, file in files.items()}
    with servers.virtuoso(tmp_path_factory.mktemp("virtuoso"), named) as url:
        yield dict.fromkeys(files, url)


@pytest.fixture(params=["oxigraph", "virtuoso"])
def engine(request):
    return request.param


@pytest.fixture
def serve(request, embedded):
    """Starts a stand-in in front of one of the graphs."""
    with ExitStack() as stack:

        def start(name, engine="oxigraph"):
            upstream = request.getfixturevalue(engine)[name]
            return stack.enter_context(stand_in(upstream, embedded[name].data))

        yield start


@pytest.fixture
def connected(serve):
    """Gives a connected graph, and the stand-in that its requests pass through."""

    def make(name, engine="oxigraph", search=False, **options):
        service = serve(name, engine)
        if engine == "virtuoso":
            options["default_graph"] = NAMED_GRAPHS[name]
        if search:
            options["search_url"] = service.url + (MEDIAWIKI if name == "wd" else LOOKUP)
        graph = connect("far", service.url + SPARQL, **options)
        service.requests.clear()
        return graph, service

    return make


@pytest.fixture
def public(serve, monkeypatch):
    """Points the built-in Wikidata or DBpedia at a stand-in, and gives both."""

    def make(name, engine="oxigraph"):
        service = serve(name, engine)
        setting, search = ("WIKIDATA", MEDIAWIKI) if name == "wd" else ("DBPEDIA", LOOKUP)
        monkeypatch.setenv(f"ASKGRAPH_{setting}_ENDPOINTS", service.url + SPARQL)
        monkeypatch.setenv(f"ASKGRAPH_{setting}_SEARCH", service.url + search)
        monkeypatch.setenv("ASKGRAPH_CONTACT", "ada@operator.example")
        return open_graph(setting.lower()), service

    return make
