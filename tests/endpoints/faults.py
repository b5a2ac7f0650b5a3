"""Failures in the shapes that the public services send."""

import json

from benchmarks.stand_in import Response

ROWS = (
    b'{"head": {"vars": ["n"]}, "results": {"bindings": [{"n": {"type": "literal", "value": "7"}}'
)
WHOLE = ROWS + b"]}}"
PAGE = b"<!DOCTYPE html>\n<html><title>Error</title><p>Something is wrong.</p></html>"
_TRACE = b"SPARQL-QUERY: queryStr=ASK {}\njava.util.concurrent.TimeoutException\n\tat a.b(C.java:1)"


def as_json(status, /, **fields):
    return Response(status, json.dumps(fields).encode())


FAULTS = {
    "blazegraph timeout": (Response(500, _TRACE), "too long"),
    "blazegraph cut by a timeout": (Response(200, ROWS + _TRACE), "too long"),
    "blazegraph bad query": (
        Response(400, b"SPARQL-QUERY: x\na.MalformedQueryException: Encountered x\n\tat a.b"),
        r"\(HTTP 400\): Encountered x$",
    ),
    "gateway timeout": (as_json(504, errorType="backend_timeout", message="60000ms"), "too long"),
    "gateway bad query": (as_json(400, errorType="federation_error", message="No."), ": No.$"),
    "qlever timeout": (as_json(429, exception="Operation timed out.", status="ERROR"), "too long"),
    "qlever bad query": (as_json(400, exception="Invalid query", status="ERROR"), "Invalid query"),
    "long throttle": (Response(429, PAGE, {"Retry-After": "1000"}), "again in 17 minutes"),
    "ban": (Response(403, b"You have been banned until tomorrow"), "again in 24 hours"),
    "unknown client": (Response(403, b"Unauthorized User-Agent"), "refuses this client"),
    "no credentials": (Response(401, b""), "credentials"),
    "overload": (Response(503, PAGE), "down or overloaded"),
    "maintenance": (Response(502, PAGE), "down or overloaded"),
    "wrong address": (Response(404, PAGE), "no such service"),
    "web page": (Response(200, PAGE), "web page"),
    "virtuoso partial": (Response(200, WHOLE, {"X-SQL-State": "S1TAT"}), "only part"),
    "virtuoso 206": (Response(206, WHOLE), "only part"),
    "virtuoso timeout": (Response(500, b"Virtuoso S1T00 Error SR171: timed out"), "too long"),
    "oxigraph timeout": (Response(200, ROWS + b"The operation has been cancelled"), "too long"),
    "cut body": (Response(200, ROWS, {"Content-Length": "9999"}), "cut off"),
    "other json": (as_json(200, results=7), "garbled"),
    "other results": (Response(200, WHOLE.replace(b'"n"', b'"other"')), "garbled"),
    "a verdict for a list": (as_json(200, head={}, boolean=True), "garbled"),
    "bad gzip": (Response(200, WHOLE, {"Content-Encoding": "gzip"}), "garbled"),
}
