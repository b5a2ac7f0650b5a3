"""Stands in for the public services on loopback.

It passes SPARQL on to a real server, answers the search APIs from an embedded graph's names, and
can add delay and faults. Its searches match whole words or prefixes, and forgive no misspelling.
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, IncompleteRead
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from askgraph.graphs.base import NameKind
from askgraph.graphs.names import NAMES_FILE
from askgraph.graphs.spelling import name_key, name_words
from askgraph.query.dialects import DBR, WD

SPARQL, MEDIAWIKI, LOOKUP = "/sparql", "/w/api.php", "/api/search"
_PASSED_ON = ("server", "content-type", "x-sql-state", "x-sparql-maxrows")
_NAMES = (
    "SELECT term, name, label, popularity FROM names JOIN nodes ON id = node"
    f" WHERE kind IN ({NameKind.LABEL}, {NameKind.ALIAS}) AND term LIKE ? || '%'"
)


class Request(NamedTuple):
    path: str
    parameters: Mapping[str, str]
    headers: Mapping[str, str]


class Response(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str] = {}
    seconds_a_byte: float = 0.0


class StandIn:
    def __init__(self, upstream: str, names_folder: Path | None) -> None:
        self.upstream, self.names_folder = urlsplit(upstream), names_folder
        self.url = ""
        self.delay = 0.0
        self.requests: list[Request] = []
        self.fault: Callable[[Request], Response | None] = lambda request: None
        """What to send in place of the true reply to a request, if anything."""

    def respond(self, request: Request, body: bytes) -> Response:
        self.requests.append(request)
        time.sleep(self.delay)
        if response := self.fault(request):
            return response
        if request.path not in (MEDIAWIKI, LOOKUP):
            return self.passed_on(body)
        search = self._mediawiki if request.path == MEDIAWIKI else self._lookup
        return Response(200, json.dumps(search(request.parameters)).encode())

    def passed_on(self, body: bytes) -> Response:
        headers = {
            "Accept": "application/sparql-results+json",
            "Content-Type": "application/x-www-form-urlencoded",
        }
        with closing(HTTPConnection(self.upstream.netloc)) as connection:
            connection.request("POST", self.upstream.path, body, headers)
            reply = connection.getresponse()
            kept = {name: value for name in _PASSED_ON if (value := reply.getheader(name))}
            return Response(reply.status, reply.read(), kept)

    def _names(self, namespace: str, test: str, values: list[str], limit: str) -> list[Any]:
        """The best-connected entities, each with the first of its names that passes the test."""
        assert self.names_folder is not None
        address = (self.names_folder / NAMES_FILE).as_uri() + "?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as db:
            sql = f"{_NAMES} AND {test} ORDER BY +names.rowid LIMIT 200"
            rows = db.execute(sql, [namespace, *values]).fetchall()
        first: dict[str, Any] = {}
        for row in rows:
            first.setdefault(row[0], row)
        return list(first.values())[: int(limit)]

    def _with_words(self, namespace: str, text: str, limit: str) -> list[Any]:
        words = " AND ".join(f'"{word}"' for word in name_words(text))
        test = "names.rowid IN (SELECT rowid FROM name_search WHERE name_search MATCH ? LIMIT 200)"
        return self._names(namespace, test, [words], limit)

    def _mediawiki(self, parameters: Mapping[str, str]) -> object:
        if parameters["action"] == "query":
            rows = self._with_words(WD, parameters["srsearch"], parameters["srlimit"])
            hits = [{"ns": 0, "title": row[0].removeprefix(WD), "snippet": ""} for row in rows]
            return {"query": {"searchinfo": {"totalhits": len(hits)}, "search": hits}}
        key = name_key(parameters["search"])
        rows = self._names(WD, "key BETWEEN ? AND ?", [key, key + "\uffff"], parameters["limit"])
        hits = [
            {
                "id": iri.removeprefix(WD),
                "concepturi": iri,
                "label": label,
                "match": {"type": "alias" if name != label else "label", "text": name},
            }
            for iri, name, label, _ in rows
        ]
        return {"searchinfo": {"search": parameters["search"]}, "search": hits, "success": 1}

    def _lookup(self, parameters: Mapping[str, str]) -> object:
        rows = self._with_words(DBR, parameters["query"], parameters["maxResults"])
        documents = [
            {"resource": [iri], "refCount": [str(popularity)]}
            | {"label": [f"<B>{label}</B>" if name == label else label]}
            | ({"redirectlabel": [f"<B>{name}</B>"]} if name != label else {})
            for iri, name, label, popularity in rows
        ]
        return {"docs": documents}


@contextmanager
def stand_in(upstream: str, names_folder: Path | None = None) -> Iterator[StandIn]:
    service = StandIn(upstream, names_folder)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address = urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            parameters = dict(parse_qsl(body.decode() or address.query))
            request = Request(address.path, parameters, dict(self.headers.items()))
            with suppress(ConnectionError, IncompleteRead):  # Either side may have given up.
                self._send(service.respond(request, body))

        do_POST = do_GET

        def _send(self, response: Response) -> None:
            self.send_response_only(response.status)
            for name, value in {"Content-Length": len(response.body), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            size = 1 if response.seconds_a_byte else max(len(response.body), 1)
            for start in range(0, len(response.body), size):
                time.sleep(response.seconds_a_byte)
                self.wfile.write(response.body[start : start + size])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        service.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            server.shutdown()
