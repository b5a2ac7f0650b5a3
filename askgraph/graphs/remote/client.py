"""One question's requests: cached, counted, paced, and sent to the first address that works."""

import json
import time
from collections.abc import Callable, Mapping
from functools import partial
from threading import Lock
from typing import Any, TypeVar

from askgraph.graphs.base import Table
from askgraph.graphs.remote import transport
from askgraph.graphs.remote.cache import Cache, cache_key
from askgraph.graphs.remote.contact import user_agent
from askgraph.graphs.remote.endpoint import Endpoint, checked_url
from askgraph.graphs.remote.failures import (
    Reply,
    ServiceError,
    Throttled,
    Unavailable,
    check_status,
    unreadable,
)
from askgraph.graphs.remote.limits import Deadline, Quota, limiter_for
from askgraph.graphs.remote.results import read_table

MOST_REQUESTS = 10
# Wikimedia's limits for a client that names its operator, which are well within DBpedia's.
_PUBLIC_QUOTA = Quota(at_once=3, per_minute=200)
_OWN_QUOTA = Quota(at_once=4)
_SECONDS_AVOIDED = 300

T = TypeVar("T")
_failed_at: dict[str, float] = {}


class Client:
    """Without a cache, every call reaches the service."""

    def __init__(self, endpoint: Endpoint, deadline: Deadline, cache: Cache | None = None) -> None:
        self.endpoint, self.deadline, self.cache = endpoint, deadline, cache
        self.calls = 0
        """Cached or not, so that a question takes the same course when it is asked again."""
        self.requests = 0
        self.age: float | None = None
        """Of the last SPARQL reply, if it came from the cache."""
        self.server = ""
        """The software that the last reply named."""
        self._lock = Lock()

    def select(self, sparql: str, deadline: Deadline | None = None) -> Table:
        """The table is incomplete, and not cached, if it reached the server's row limit."""
        endpoint = self.endpoint
        authorization = endpoint.authorization()
        key = cache_key(*endpoint.urls, endpoint.default_graph, *authorization.values(), sparql)

        def ask(url: str) -> Reply:
            headers = {"User-Agent": user_agent(endpoint.is_public), **authorization}
            start = transport.sparql_request(
                url, sparql, headers, endpoint.default_graph, endpoint.is_virtuoso
            )
            return self._send(url, start, deadline or self.deadline)

        table, self.age = self._fetch(key, endpoint.urls, ask, partial(read_table, sparql))
        return table

    def has_triples(self) -> bool:
        return bool(self.select("SELECT ?s WHERE { ?s ?p ?o } LIMIT 1").rows)

    def search(self, parameters: Mapping[str, str], read: Callable[[Any], T]) -> T:
        """Call the search service. It gets no credentials, and only part of the time left."""
        url = self.endpoint.search_url

        def ask(url: str) -> Reply:
            headers = {"User-Agent": user_agent(self.endpoint.is_public)}
            start = transport.api_request(url, parameters, headers)
            return self._send(url, start, self.deadline.share(0.2))

        key = cache_key(url, json.dumps(parameters))
        return self._fetch(key, (url,), ask, lambda document, _: read(document))[0]

    def _fetch(
        self,
        key: str,
        urls: tuple[str, ...],
        ask: Callable[[str], Reply],
        read: Callable[[Any, bool], T],
    ) -> tuple[T, float | None]:
        with self._lock:
            self.calls += 1
        if self.cache and (cached := self.cache.get(key)):
            return read(json.loads(cached.body, strict=False), True), cached.age
        failures = []
        for url in sorted(urls, key=_failed_lately):
            try:
                reply = ask(checked_url(url))
                complete = "x-sparql-maxrows" not in reply.headers
                try:
                    value = read(json.loads(reply.body, strict=False), complete)
                except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                    raise unreadable(transport.host_of(url), reply.body) from None
            except Unavailable as failure:
                _failed_at[url] = time.monotonic()
                failures.append(str(failure))
                continue
            if self.cache and complete:
                self.cache.put(key, reply.body)
            return value, None
        raise Unavailable(" ".join(failures))

    def _send(
        self, url: str, start: transport.Opener, deadline: Deadline, may_retry: bool = True
    ) -> Reply:
        host = transport.host_of(url)
        with self._lock:
            if self.requests >= MOST_REQUESTS:
                raise ServiceError(f"The question needs too many requests to {host}. Try again.")
            self.requests += 1
        limiter = limiter_for(host, _PUBLIC_QUOTA if self.endpoint.is_public else _OWN_QUOTA)
        reply = transport.send(start, limiter, deadline)
        self.server = reply.headers.get("server", "")
        try:
            check_status(host, reply)
        except Throttled as throttled:
            limiter.pause(throttled.seconds)
            if not may_retry:
                raise
            return self._send(url, start, deadline, may_retry=False)
        return reply


def _failed_lately(url: str) -> bool:
    return url in _failed_at and time.monotonic() - _failed_at[url] < _SECONDS_AVOIDED
