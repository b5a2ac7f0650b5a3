import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from askgraph import settings
from askgraph.errors import AskgraphError
from askgraph.graphs.catalog import list_graphs, load_graph, open_graph, remove_graph

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def pets(tmp_path, home):
    path = tmp_path / "pets.txt"
    path.write_text("Rex|owner|Ann\n")
    load_graph("Pets", [path])
    return home / "graphs" / "pets"


@pytest.fixture
def ship_sample(tmp_path, monkeypatch):
    """Replaces the built-in file by one with a single named entity."""
    monkeypatch.setattr(settings, "app_folder", lambda: tmp_path)
    path = tmp_path / "demo" / "sample" / "sample.ttl.gz"
    path.parent.mkdir(parents=True)
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    return lambda name: path.write_bytes(gzip.compress(f'<a:a> {label} "{name}" .'.encode()))


def own_graphs():
    return {listing.name: listing.about for listing in list_graphs() if not listing.is_built_in}


def test_a_graph_is_listed_opened_in_any_case_and_removed(pets):
    assert own_graphs() == {"pets": "4 triples"}
    assert open_graph("PETS").name == "pets"
    remove_graph("pets")
    assert not pets.exists()
    with pytest.raises(AskgraphError, match="no graph called pets. The graphs are: sample"):
        open_graph("pets")
    with pytest.raises(AskgraphError, match="no graph called pets"):
        remove_graph("pets")


@pytest.mark.parametrize("name", ["", "..", "../pets", "a/b", "a b", "-a", "a\n", "x" * 65])
@pytest.mark.parametrize("action", [open_graph, remove_graph, lambda name: load_graph(name, [])])
def test_bad_names_are_refused(action, name):
    with pytest.raises(AskgraphError, match="cannot be a graph's name"):
        action(name)


def test_a_built_in_graph_cannot_be_replaced():
    with pytest.raises(AskgraphError, match="built-in"):
        load_graph("Sample", [])


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda fields: json.dumps(fields | {"version": 999, "new": 1}), "newer askgraph"),
        (lambda fields: json.dumps(fields | {"version": 0}), "older askgraph"),
        (lambda fields: json.dumps(fields | {"data": "../other"}), "damaged"),
        (lambda fields: json.dumps(fields | {"dialect": "martian"}), "damaged"),
        (lambda fields: json.dumps(fields)[:20], "damaged"),
        (lambda fields: "[]", "damaged"),
    ],
)
def test_an_unusable_manifest_is_refused_but_can_be_listed_and_removed(pets, change, complaint):
    manifest = pets / "graph.json"
    manifest.write_text(change(json.loads(manifest.read_text())))
    with pytest.raises(AskgraphError, match=complaint):
        open_graph("pets")
    assert complaint in own_graphs()["pets"]
    remove_graph("pets")
    assert own_graphs() == {}


def test_missing_data_is_reported(pets):
    shutil.rmtree(open_graph("pets").data)
    with pytest.raises(AskgraphError, match="damaged"):
        open_graph("pets")


def test_the_sample_is_loaded_once_by_simultaneous_starts(ship_sample):
    ship_sample("Ada")
    with ThreadPoolExecutor(4) as pool:
        graphs = list(pool.map(open_graph, ["sample"] * 4))
    assert {graph.data for graph in graphs} == set(graphs[0].folder.glob("data-*"))
    assert len({graph.data for graph in graphs}) == 1


def test_the_sample_is_loaded_again_when_changed_or_damaged(ship_sample):
    ship_sample("Ada")
    assert open_graph("sample").names.look_up("ada")
    ship_sample("Bob")
    graph = open_graph("sample")
    assert graph.names.look_up("bob") and not graph.names.look_up("ada")
    (graph.folder / "graph.json").write_text("{")
    assert open_graph("sample").names.look_up("bob")
