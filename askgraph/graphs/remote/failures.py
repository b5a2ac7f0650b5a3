"""The ways a service fails, told from a reply's status, headers and body together."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import NamedTuple

from askgraph.errors import AskgraphError
from askgraph.literals import duration_text

_DEFAULT_PAUSE = 5.0
_BAN = 24 * 3600.0
_LONGEST_EXCERPT = 160
_TIMEOUT = re.compile(
    r"TimeoutException|Operation timed out|(backend|gateway)_timeout|S1T00|has been cancelled"
    r"|estimated execution time"
)


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    """With lower-case names."""
    body: bytes


class ServiceError(AskgraphError):
    """A service gave no usable reply."""


class Unavailable(ServiceError):
    """This address does not serve us now, though another might."""


class TimedOut(ServiceError):
    """Never retried: the same query would cost the service as much again."""


class Throttled(ServiceError):
    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(f"{host} asks us to wait. Try again in {duration_text(seconds)}.")
        self.seconds = seconds


def check_status(host: str, reply: Reply) -> None:
    """Raise the failure that a reply reports, if it reports one."""
    status = reply.status
    if status == 206 or reply.headers.get("x-sql-state") == "S1TAT":
        raise TimedOut(f"{host} ran out of time and sent only part of the result.")
    if status == 200:
        return
    text = reply.body.decode(errors="replace")
    if status in (408, 504) or (status != 400 and _TIMEOUT.search(text)):
        raise _too_slow(host)
    if status == 429 or (status == 503 and "retry-after" in reply.headers):
        raise Throttled(host, _retry_after(reply, _DEFAULT_PAUSE))
    if status == 403 and "banned until" in text:
        raise Throttled(host, _retry_after(reply, _BAN))
    if status in (401, 403):
        reason = "this client" if "User-Agent" in text else "access without valid credentials"
        raise Unavailable(f"{host} refuses {reason} (HTTP {status}).")
    if 300 <= status < 400:
        target = reply.headers.get("location", "").partition("?")[0][:_LONGEST_EXCERPT]
        raise Unavailable(f"{host} redirects to {target}. Use the final address if you trust it.")
    if status in (404, 405, 410):
        raise Unavailable(f"{host} has no such service at that address (HTTP {status}).")
    if status > 500 or (status == 500 and _is_page(text)):
        raise Unavailable(f"{host} is down or overloaded (HTTP {status}). Try again later.")
    raise ServiceError(f"{host} could not run the query (HTTP {status}){_excerpt(text)}")


def unreadable(host: str, body: bytes) -> ServiceError:
    """The failure behind a 200 whose body is not the JSON that was asked for."""
    text = body.decode(errors="replace")
    if _TIMEOUT.search(text[-20_000:]):
        return _too_slow(host)
    if text.lstrip().startswith("<"):
        return Unavailable(f"{host} sent a web page or XML instead of JSON results.")
    return ServiceError(f"The reply from {host} was cut off or garbled.")


def _too_slow(host: str) -> TimedOut:
    return TimedOut(f"The query took too long for {host}. Try a narrower question.")


def _is_page(text: str) -> bool:
    return text.lstrip()[:15].lower().startswith(("<!doctype", "<html"))


def _retry_after(reply: Reply, default: float) -> float:
    value = reply.headers.get("retry-after", "").strip()
    try:
        wait = int(value) if value.isdigit() else parsedate_to_datetime(value).timestamp()
    except ValueError:
        return default
    return min(max(wait if value.isdigit() else wait - time.time(), 0), _BAN)


def _excerpt(text: str) -> str:
    """The line of an error body that gives the cause, without the query or a stack trace."""
    try:
        fields = json.loads(text)
        text = str(fields.get("exception") or fields.get("message") or "")
    except (ValueError, AttributeError):
        text = "" if _is_page(text) else text.rpartition("Exception: ")[2]
    line = text.strip().partition("\n")[0][:_LONGEST_EXCERPT]
    return f": {line}" if line else "."
