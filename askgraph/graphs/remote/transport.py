"""Sends one HTTP request: to its own address only, within a deadline and a size limit."""

import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from http.client import HTTPException, HTTPResponse
from threading import Thread
from typing import Any, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from SPARQLWrapper import JSON, POST, SELECT, SPARQLWrapper

from askgraph.graphs.remote.failures import Reply, ServiceError, Unavailable
from askgraph.graphs.remote.limits import Deadline, Limiter

_LARGEST_REPLY = 32 << 20
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

T = TypeVar("T")
Opener = Callable[[float], HTTPResponse]
"""Starts a request, given the seconds that are left."""


def host_of(url: str) -> str:
    return urlsplit(url).netloc


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would take the question and the credentials elsewhere, and drop a POST's body."""

    def redirect_request(self, *details: Any, **named: Any) -> None:
        return None


def _open(request: Request, seconds: float) -> HTTPResponse:
    proxies = ProxyHandler({} if urlsplit(request.full_url).hostname in _LOOPBACK else None)
    request.add_header("Accept-Encoding", "gzip")
    try:
        response: HTTPResponse = build_opener(_NoRedirects, proxies).open(request, timeout=seconds)
    except HTTPError as error:
        return error  # type: ignore[return-value]  # It reads like any other response.
    return response


class _Wrapper(SPARQLWrapper):
    """The stock class follows redirects, drops an error's headers and rounds timeouts down."""

    seconds: float

    def _query(self) -> tuple[HTTPResponse, str]:
        return _open(self._createRequest(), self.seconds), self.returnFormat


def sparql_request(
    url: str, query: str, headers: Mapping[str, str], default_graph: str, is_virtuoso: bool
) -> Opener:
    def start(seconds: float) -> HTTPResponse:
        wrapper = _Wrapper(url, returnFormat=JSON, defaultGraph=default_graph or None)
        wrapper.seconds = seconds
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(query)
        wrapper.queryType = SELECT  # Its own guess can post a query as an update.
        for name, value in headers.items():
            wrapper.addCustomHttpHeader(name, value)
        if is_virtuoso:  # So that the server stops working when we stop waiting.
            wrapper.addParameter("timeout", str(max(round(seconds * 1000), 1000)))
        return wrapper.query().response

    return start


def api_request(url: str, parameters: Mapping[str, str], headers: Mapping[str, str]) -> Opener:
    address = url + ("&" if urlsplit(url).query else "?") + urlencode(parameters)
    return lambda seconds: _open(Request(address, headers=dict(headers)), seconds)


def in_background(work: Callable[[], T]) -> Future[T]:
    """A daemon thread, as a pool would keep the process alive for a server that never answers."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def send(start: Opener, limiter: Limiter, deadline: Deadline) -> Reply:
    """A socket's timeout bounds each wait but not their sum, so a thread does the waiting."""
    host = limiter.host

    def exchange() -> Reply:
        try:
            with start(deadline.left() + 0.01) as response:
                headers = {name.lower(): value for name, value in response.headers.items()}
                return Reply(response.status, headers, _read(response, host, deadline))
        finally:
            limiter.release()

    limiter.acquire(deadline)
    try:
        return in_background(exchange).result(deadline.left())
    except (OSError, HTTPException, zlib.error) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, TimeoutError):
            raise deadline.missed(host) from None
        if not isinstance(cause, OSError):
            raise ServiceError(f"The reply from {host} was cut off or garbled.") from None
        raise Unavailable(f"Cannot reach {host}: {cause.strerror or cause}.") from None


def _read(response: HTTPResponse, host: str, deadline: Deadline) -> bytes:
    is_packed = response.headers.get("Content-Encoding") == "gzip"
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    body = bytearray()
    while chunk := response.read1(1 << 16):
        body += unpacker.decompress(chunk, _LARGEST_REPLY + 1) if is_packed else chunk
        if len(body) > _LARGEST_REPLY:
            raise ServiceError(f"The reply from {host} is too large. Try a narrower question.")
        if not deadline.left():
            raise TimeoutError
    return bytes(body)
