import gzip
import subprocess
import sys
import time

import pytest
from pyoxigraph import RdfFormat, parse, serialize

from askgraph.errors import AskgraphError
from askgraph.graphs.catalog import list_graphs, load_graph, open_graph
from askgraph.graphs.recognition import recognise_dialect

pytestmark = pytest.mark.usefixtures("home")

PREFIXES = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix dbr: <http://dbpedia.org/resource/> .
@prefix dbo: <http://dbpedia.org/ontology/> .
"""
FRIENDS = PREFIXES + ':zoe rdfs:label "Zoë" ; :knows :bob .\n:bob rdfs:label "Bob" .\n'
KNOWN = "SELECT ?x { ?s <http://example.org/knows> ?x }"
XML_START = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://e.org/">\n'
    '<rdf:Description rdf:about="http://e.org/a"><e:p>1</e:p></rdf:Description>\n'
)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


def labels(name, sparql=KNOWN):
    view = open_graph(name).view()
    terms = [row[0] for row in view.run(sparql, 100).rows]
    return sorted(caption.label for caption in view.captions(terms).values())


@pytest.mark.parametrize("packing", ["", ".gz"])
@pytest.mark.parametrize("suffix", ["ttl", "nt", "nq", "trig", "rdf", "jsonld"])
def test_each_format_gives_the_same_graph(write, suffix, packing):
    rdf_format = RdfFormat.from_extension(suffix)
    content = serialize(parse(FRIENDS, RdfFormat.TURTLE), format=rdf_format)
    manifest = load_graph("friends", [write(f"Friends.{suffix.upper()}{packing}", content)])
    assert (manifest.triples, manifest.dialect) == (3, "plain")
    assert labels("friends") == ["Bob"]
    (match,) = open_graph("friends").view().look_up(["zoe"])["zoe"]
    assert match.term.value == "http://example.org/zoe"


def test_named_graphs_are_merged(write):
    quads = "".join(
        f"<http://example.org/a> <http://example.org/knows> <http://example.org/{who}> {graph} .\n"
        for who, graph in [("Bob", "<http://example.org/g>"), ("Eve", "_:g"), ("Ian", "")]
    )
    load_graph("g", [write("g.nq", quads)])
    assert labels("g") == ["Bob", "Eve", "Ian"]


def test_blank_nodes_keep_their_names_and_their_files_apart(write):
    one = write("one.ttl", PREFIXES + ':a :knows _:b, [rdfs:label "Ian"] . _:b rdfs:label "Bob" .')
    two = write("two.ttl", PREFIXES + ':c :knows _:b . _:b rdfs:label "Eve" .')
    assert load_graph("g", [one, two]).triples == 6
    assert labels("g") == ["Bob", "Eve", "Ian"]


def test_annotated_triples_load(write):
    load_graph("g", [write("g.ttl", PREFIXES + ":a :knows :Bob ~ :r {| :since 1990 |} .")])
    assert labels("g") == ["Bob"]
    assert not any("reifies" in relation for relation in open_graph("g").relations)


def test_tables_and_rdf_load_together(write):
    table = write("more.csv", "http://example.org/bob,http://example.org/knows,Eve\n")
    load_graph("g", [write("friends.ttl", "\ufeff" + FRIENDS), table])
    assert labels("g") == ["Bob", "Eve"]


@pytest.mark.parametrize(
    ("dialect", "triples"),
    [
        ("wikidata", ':a wdt:P31 wd:Q5 ; rdfs:label "a", "b" .'),
        ("dbpedia", "dbr:Paris dbo:country dbr:France ."),
        ("plain", ":a wdt:P31 wd:Q5 ; :knows :b, :c ."),
        ("plain", "wd:Q42 :rating 5 ."),
        ("plain", ":a dbo:birthPlace dbr:Paris ."),
        ("plain", ':a rdfs:label "a" .'),
    ],
)
def test_dialect_is_recognised(dialect, triples):
    assert recognise_dialect(parse(PREFIXES + triples, RdfFormat.TURTLE)).name == dialect


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("bad.ttl.gz", FRIENDS + ":a :b oops .", r"bad\.ttl\.gz, line 9: "),
        ("late.ttl", FRIENDS + ":a :b :c .\n" * 30_000 + ":a :b .", r"late\.ttl, line 30009: "),
        ("bad.nq", "<a:a> <a:b> <a:c> .\n<a:a> <a:b> <a c> .", r"bad\.nq, line 2: "),
        ("bad.rdf", XML_START + "<e:T></e:U>\n</rdf:RDF>\n", r"bad\.rdf, line 3: "),
        ("cut.rdf", XML_START, r"cut\.rdf, line 3: broken XML"),
        ("far.jsonld", '{"@context": "http://127.0.0.1:9/c", "a": 1}', "@context is not fetched"),
        ("latin.ttl", FRIENDS.encode("latin-1"), r"latin\.ttl, line 7: .*UTF-8"),
        ("empty.nt", "", r"empty\.nt holds no triples"),
        ("sheet.xlsx", "PK", r"sheet\.xlsx: the name must end in"),
    ],
    ids=lambda value: value[:12],
)
def test_a_failed_load_names_the_place_and_keeps_the_earlier_graph(write, name, content, complaint):
    earlier = load_graph("g", [write("friends.ttl", FRIENDS)])
    with pytest.raises(AskgraphError, match=complaint):
        load_graph("g", [write("good.ttl", PREFIXES + ":a :knows :Eve ."), write(name, content)])
    assert labels("g") == ["Bob"]
    assert [path.name for path in open_graph("g").folder.glob("data-*")] == [earlier.data]


def test_a_cut_archive_is_refused_and_leaves_no_graph(write):
    path = write("friends.ttl.gz", FRIENDS)
    path.write_bytes(path.read_bytes()[:-10])
    with pytest.raises(AskgraphError, match=r"Cannot read .*friends\.ttl\.gz"):
        load_graph("g", [path])
    assert all(listing.is_built_in for listing in list_graphs())


def test_a_killed_load_keeps_the_earlier_graph_and_is_cleared_away(write, home):
    friends = write("friends.ttl", FRIENDS)
    earlier = load_graph("g", [friends])
    large = write("large.ttl", PREFIXES + "".join(f":a{n} :knows :b{n} .\n" for n in range(99_999)))
    folder = home / "graphs" / "g"
    with subprocess.Popen([sys.executable, "-m", "askgraph", "load", "g", large]) as load:
        while len(list(folder.glob("data-*"))) < 2 and load.poll() is None:
            time.sleep(0.001)
        load.kill()
    assert load.returncode != 0
    assert labels("g") == ["Bob"]
    later = load_graph("g", [friends])
    assert [path.name for path in folder.glob("data-*")] == [later.data] != [earlier.data]


def test_reloading_replaces_the_facts_and_keeps_trained_models(write):
    load_graph("g", [write("friends.ttl", FRIENDS)])
    model = open_graph("g").folder / "model.txt"
    model.write_text("weights")
    load_graph("g", [write("new.ttl", PREFIXES + ":a :knows :Eve .")])
    assert labels("g") == ["Eve"]
    assert model.read_text() == "weights"
