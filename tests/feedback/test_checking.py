"""The read-only check, and the sandbox that runs what it lets through."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, Store

from askgraph.errors import AskgraphError
from askgraph.graphs.sandbox import Sandbox
from askgraph.query.checking import QueryError, check_query
from askgraph.query.dialects import RDFS, WD, WDT, WIKIDATA, XSD

LABELS = 'SERVICE wikibase:label { bd:serviceParam wikibase:language "[AUTO_LANGUAGE],en". }'
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def test_only_missing_prefixes_are_supplied():
    checked = check_query("PREFIX wd: <urn:mine:>\nASK { wd:a wdt:P1 'p:x' }", WIKIDATA)
    assert checked == f"PREFIX wdt: <{WDT}>\nPREFIX wd: <urn:mine:>\nASK {{ wd:a wdt:P1 'p:x' }}"
    assert check_query(checked, WIKIDATA) == checked


@pytest.mark.parametrize(
    ("sparql", "line", "column", "complaint"),
    [
        ("SELECT ?x {\r\n  ?x wdt:P1 ?y ?z . ?x wdt:P2 ?long\r\n}", 2, 16, "?z is not expected"),
        ("SELEC ?x { ?x ?p ?o }", 1, 1, "SELEC is not expected"),
        ("SELECT ?x {\n?x foo:p ?o }", 2, 4, "foo: is not declared"),
        ("SELECT ?x { ?x ?p ?o", 1, 21, "ends too soon"),
        ("SELECT ?x (COUNT(?o) AS ?n) { ?x ?p ?o }", 1, 1, "GROUP BY"),
        ("ASK { ?x ?p\xa0?o }", 1, 12, r"\xa0"),
        (f"SELECT ?x {{ {LABELS}\n?x ?p }}", 2, 7, "} is not expected"),
        ("  # nothing", 1, 1, "empty"),
        ("INSERT DATA { wd:Q1 wdt:P1 1 }", 1, 1, "would change the graph"),
        ("ASK {} ; drop all", 1, 10, "would change the graph"),
        ("DESCRIBE wd:Q1", 1, 1, "no table"),
        ("ASK { service <urn:elsewhere> {} }", 1, 7, "another host"),
        ("PREFIX : <urn:x:> PREFIX SERVICE: <urn:y:> ASK { SERVICE:a {} }", 1, 60, "not expected"),
        (r'ASK { ?x ?p "\u0022" }', 1, 14, "the character itself"),
        ("ASK { FILTER(<urn:run>(1)) }", 1, 1, "standard SPARQL"),
        ("ASK " + "{" * 5000, 1, 19, "nested"),
        ("ASK { FILTER(" + "!" * 5000 + "1) }", 1, 26, "nested"),
        ("ASK {}" + " ?x" * 10_000, 1, 1, "at most 20,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_says_where_and_why(sparql, line, column, complaint):
    with pytest.raises(QueryError) as raised:
        check_query(sparql, WIKIDATA)
    assert (raised.value.line, raised.value.column) == (line, column)
    assert complaint in str(raised.value)


def test_keywords_are_harmless_in_names_strings_and_comments():
    sparql = '# DELETE\nSELECT ?service { ?service <urn:service> "SERVICE <urn:x> {} ; DROP ALL" }'
    assert check_query(sparql, WIKIDATA) == sparql


def test_checking_runs_nothing():
    numbers = " ".join(f"VALUES ?n{i} {{ 1 2 3 4 5 6 7 8 9 }}" for i in range(15))
    check_query(f"ASK {{ {numbers} FILTER(RAND() > 2) }}", WIKIDATA)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*"{}()<>'\"#\\.\n", "SELECT", "ASK", "?x", "wd:Q1", LABELS])))
def test_any_text_is_passed_or_refused_with_a_message(pieces):
    try:
        checked = check_query(" ".join(pieces), WIKIDATA)
    except QueryError:
        return
    Store().query(checked)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("store")
    store, thing = Store(str(path)), NamedNode(WD + "Q1")
    store.extend(Quad(thing, NamedNode(WDT + "P1"), Literal(n)) for n in range(2000))
    store.add(Quad(thing, NamedNode(RDFS + "label"), Literal("one", language="mul")))
    store.add(Quad(thing, NamedNode(RDFS + "label"), Literal("eins", language="de")))
    store.flush()
    return path


@pytest.fixture(scope="module")
def sandbox(folder):
    return Sandbox(folder, seconds=30, megabytes=1024)


@pytest.mark.parametrize(
    "sparql",
    [
        f"SELECT ?xLabel ?yLabel {{ ?x wdt:P1 5 OPTIONAL {{ ?x wdt:P2 ?y }} {LABELS} }}",
        f"SELECT ?xLabel ?yLabel {{ {LABELS} . ?x wdt:P1 5 OPTIONAL {{ ?x wdt:P2 ?y }} }}",
        f"SELECT ?name ?y {{ ?x wdt:P1 5 {LABELS[:-1]} ?x rdfs:label ?name }} ?x wdt:P1 6 }}",
    ],
)
def test_the_label_service_is_rewritten(sandbox, sparql):
    checked = check_query(sparql, WIKIDATA)
    assert "SERVICE" not in checked
    assert sandbox.run(checked, 10).rows == ((Literal("one", language="mul"), None),)


def test_a_long_table_is_cut_and_the_child_is_kept(sandbox):
    table = sandbox.run("SELECT ?o { ?s ?p ?o }", 10)
    child = sandbox._idle[-1].process.pid
    assert (len(table.rows), table.complete) == (10, False)
    assert sandbox.run("ASK {}", 10).rows == ((Literal(True),),)
    assert sandbox._idle[-1].process.pid == child


def test_a_slow_query_is_stopped(folder):
    sandbox = Sandbox(folder, seconds=1, megabytes=1024)
    with pytest.raises(AskgraphError, match="stopped after 1 second"):
        sandbox.run(ENDLESS, 10)
    sandbox.seconds = 30
    assert sandbox.run("ASK {}", 1).rows


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="Only Linux enforces the limit.")
def test_a_greedy_query_is_stopped(folder):
    with pytest.raises(AskgraphError, match="200 MB of memory"):
        Sandbox(folder, 60, 200).run("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?c", 1)


def test_a_query_that_aborts_the_engine_is_a_message(sandbox):
    random = Random(0)
    mixed = [
        str(random.randrange(5000))
        if random.random() < 0.5
        else f'"{random.randrange(1000, 2000)}-01-01"^^<{XSD}date>'
        for _ in range(2000)
    ]
    with pytest.raises(AskgraphError, match="crashed"):
        sandbox.run(f"SELECT ?o {{ VALUES ?o {{ {' '.join(mixed)} }} }} ORDER BY ?o", 1)
    assert sandbox.run("ASK {}", 1).rows


def test_a_child_that_died_while_idle_is_replaced(sandbox):
    sandbox.run("ASK {}", 1)
    sandbox._idle[-1].process.kill()
    sandbox._idle[-1].process.wait()
    assert sandbox.run("ASK {}", 1).rows


def test_threads_get_their_own_answers(sandbox):
    with ThreadPoolExecutor(8) as pool:
        tables = pool.map(lambda n: sandbox.run(f"SELECT ({n} AS ?n) {{}}", 1), range(40))
    assert [table.rows[0][0].value for table in tables] == list(map(str, range(40)))


def test_slow_queries_make_way_for_a_quick_one(folder):
    sandbox = Sandbox(folder, seconds=600, megabytes=1024)
    workers, take = [], sandbox._take
    sandbox._take = lambda: workers.append(worker := take()) or worker
    with ThreadPoolExecutor(4) as pool:
        slow = [pool.submit(sandbox.run, ENDLESS, 1) for _ in range(4)]
        try:
            while len(workers) < len(slow):
                time.sleep(0.01)
            assert sandbox.run("ASK {}", 1).rows
        finally:
            for worker in workers:
                worker.process.kill()
    assert 1 <= sum("others are waiting" in str(query.exception()) for query in slow) <= 2
