import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

import pytest

from askgraph.errors import AskgraphError
from askgraph.graphs.catalog import open_graph
from askgraph.graphs.remote import transport
from askgraph.graphs.remote.cache import Cache
from askgraph.graphs.remote.contact import needs_contact, save_contact
from askgraph.graphs.remote.failures import Throttled, TimedOut
from askgraph.graphs.remote.limits import Deadline, Limiter, Quota
from benchmarks.stand_in import SPARQL, Response

from .faults import FAULTS, WHOLE, as_json

QUERY = "SELECT (COUNT(*) AS ?n) WHERE { ?s <urn:none> ?o }"


def count(graph):
    return graph.view().run(QUERY, 10).rows[0][0].value


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_has_a_plain_message_and_is_neither_retried_nor_cached(public, fault):
    graph, service = public("wd")
    response, message = FAULTS[fault]
    service.fault = lambda request: response
    with pytest.raises(AskgraphError, match=message) as failure:
        count(graph)
    assert "\n" not in str(failure.value) and "<" not in str(failure.value)
    assert len(service.requests) == 1
    service.fault = lambda request: None
    if failure.type is Throttled:
        with pytest.raises(Throttled):
            count(graph)
        assert len(service.requests) == 1
    else:
        assert count(graph) == "0"


def test_a_short_retry_after_is_waited_out_once(public):
    graph, service = public("wd")
    throttle = Response(429, b"", {"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"})
    service.fault = lambda request: throttle if len(service.requests) == 1 else None
    assert count(graph) == "0"
    service.fault = lambda request: throttle
    with pytest.raises(Throttled):
        graph.view().run("ASK {}", 1)
    assert len(service.requests) == 4


def test_the_deadline_holds_against_a_trickle(public, monkeypatch):
    graph, service = public("wd")
    monkeypatch.setenv("ASKGRAPH_DEADLINE", "0.2")
    service.fault = lambda request: Response(200, WHOLE, seconds_a_byte=0.05)
    view = graph.view()
    for _ in range(2):  # It is the question's, so the second request is not even sent.
        with pytest.raises(TimedOut, match="within 0.2 seconds"):
            view.run(QUERY, 10)
    assert len(service.requests) <= 1


def test_addresses_are_tried_in_order_and_a_failed_one_is_avoided(public, serve, monkeypatch):
    _, second = public("wd")
    first = serve("wd")
    first.fault = lambda request: FAULTS["unknown client"][0]
    monkeypatch.setenv("ASKGRAPH_WIKIDATA_ENDPOINTS", f"{first.url}/a, {second.url}/b")
    graph = open_graph("wikidata")
    assert count(graph) == "0"
    graph.view().run("ASK {}", 1)
    assert (len(first.requests), len(second.requests)) == (1, 2)


def test_a_redirect_is_not_followed(public, serve):
    graph, service = public("wd")
    elsewhere = serve("wd")
    service.fault = lambda request: Response(302, b"", {"Location": elsewhere.url + SPARQL})
    with pytest.raises(AskgraphError, match="redirects to"):
        count(graph)
    assert not elsewhere.requests


def test_replies_may_be_packed_but_not_vast(public, monkeypatch):
    graph, service = public("wd")
    monkeypatch.setenv("ASKGRAPH_CACHE_DAYS", "0")
    packed = gzip.compress(WHOLE + b" " * 5000)
    service.fault = lambda request: Response(200, packed, {"Content-Encoding": "gzip"})
    assert count(graph) == "7"
    monkeypatch.setattr(transport, "_LARGEST_REPLY", 1000)
    with pytest.raises(AskgraphError, match="too large"):
        count(graph)


def test_a_result_at_the_row_limit_is_incomplete_and_not_cached(public):
    graph, service = public("wd")
    service.fault = lambda request: Response(200, WHOLE, {"X-SPARQL-MaxRows": "1"})
    assert not graph.view().run(QUERY, 10).complete
    service.fault = lambda request: None
    assert count(graph) == "0"


def test_each_engines_terms_are_read(public):
    graph, service = public("wd")
    xsd = "http://www.w3.org/2001/XMLSchema#"
    cells = [
        {"type": "typed-literal", "datatype": xsd + "boolean", "value": "1"},
        {"type": "typed-literal", "datatype": xsd + "date", "value": "-044-03-15"},
        {"type": "uri", "value": "http://a.example/no spaces allowed"},
        {"type": "bnode", "value": "nodeID://b10"},
    ]
    bindings = [*({"n": cell} for cell in cells), {}]
    service.fault = lambda r: as_json(200, head={"vars": ["n"]}, results={"bindings": bindings})
    rows = graph.view().run(QUERY, 10).rows
    assert [row[0].value for row in rows[:3]] == ["true", "-0044-03-15", cells[2]["value"]]
    assert rows[4] == (None,)


def test_a_persons_query_runs_as_written_with_a_limit(connected, engine):
    graph, service = connected("wd", engine)
    table = graph.view().run("# add up\nSELECT ?s WHERE { ?s ?p ?o } # all", 3)
    assert len(table.rows) == 3 and not table.complete
    assert service.requests[0].parameters["query"].endswith("\nLIMIT 4")
    assert graph.view().run("SELECT ?s WHERE { ?s ?p ?o } LIMIT 2", 3).complete
    for pattern, verdict in (("?s ?p ?o", "true"), ("?s <urn:none> ?o", "false")):
        assert graph.view().run(f"ASK {{ {pattern} }}", 3).rows[0][0].value == verdict


def test_the_public_services_need_a_contact(public, monkeypatch):
    graph, service = public("wd")
    monkeypatch.delenv("ASKGRAPH_CONTACT")
    assert needs_contact("wikidata") and not needs_contact("sample")
    with pytest.raises(AskgraphError, match="ASKGRAPH_CONTACT"):
        count(graph)
    assert not service.requests
    for bad in ("", "nobody", "a@b.example\r\nX-Other: 1", "a@b.example) x", "é@b.example"):
        with pytest.raises(AskgraphError, match="must be"):
            save_contact(bad)
    save_contact(" User:Ada ")
    count(graph)
    agent = service.requests[0].headers["User-Agent"]
    assert agent.startswith("askgraph/") and agent.endswith(" (User:Ada)")


def test_threads_share_one_limiter(public):
    graph, service = public("wd")
    lock, running, most = Lock(), [], []

    def watch(request):
        with lock:
            running.append(request)
            most.append(len(running))
        time.sleep(0.02)
        with lock:
            running.pop()

    service.fault = watch
    with ThreadPoolExecutor(9) as pool:
        list(pool.map(lambda n: graph.view().run(f"ASK {{ FILTER({n}) }}", 1), range(9)))
    assert len(most) == 9 and max(most) <= 3


def test_the_limiter_keeps_to_its_rate():
    limiter = Limiter("a.example", Quota(at_once=1, per_minute=2))
    for _ in range(2):
        limiter.acquire(Deadline(5))
        limiter.release()
    with pytest.raises(Throttled):
        limiter.acquire(Deadline(5))


def test_the_cache_expires_evicts_and_survives_damage(tmp_path, monkeypatch):
    cache = Cache(tmp_path / "replies", seconds=100, most_bytes=700)
    for key in "abc":
        cache.put(key, bytes(range(256)))
    assert [bool(cache.get(key)) for key in "abc"] == [False, True, True]
    later = time.time() + 101
    monkeypatch.setattr(time, "time", lambda: later)
    assert cache.get("c") is None
    cache.path.write_bytes(b"not a database" * 100)
    assert cache.get("c") is None
    cache.put("d", b"again")
    assert cache.get("d").body == b"again"


@pytest.mark.parametrize("name", ["DEADLINE", "CACHE_DAYS", "CACHE_MB"])
def test_a_bad_setting_is_named(monkeypatch, name):
    monkeypatch.setenv(f"ASKGRAPH_{name}", "nan")
    with pytest.raises(AskgraphError, match=name):
        open_graph("wikidata").view()
