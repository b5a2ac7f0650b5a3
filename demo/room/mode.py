"""Whether the app is one person's, or a room that others can reach."""

from collections.abc import Mapping
from ipaddress import ip_address
from threading import Event
from urllib.parse import urlsplit

import streamlit as st
from streamlit import runtime

from demo.room.announcing import announce, note_outside_address

_FORWARDING = ("x-forwarded", "x-original", "cf-", "tailscale-", "ngrok-")
_FORWARDED = ("forwarded", "via", "x-real-ip", "x-client-ip", "true-client-ip")
_reached_from_outside = Event()


def is_loopback(host: str) -> bool:
    """
    >>> [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "", "localhost.example")]
    [True, True, False, False, False]
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_direct(headers: Mapping[str, str]) -> bool:
    """Whether a request names this machine, and shows no trace of a proxy or a tunnel."""
    named = {name.lower(): value for name, value in headers.items()}
    if any(name in _FORWARDED or name.startswith(_FORWARDING) for name in named):
        return False
    # A proxy may rewrite Host and add nothing, but the browser's Origin still gives it away.
    addresses = (f"//{named.get('host', '')}", named.get("origin", "//localhost"))
    try:
        return all(is_loopback(urlsplit(address).hostname or "") for address in addresses)
    except ValueError:
        return False


def listens_widely() -> bool:
    """Streamlit's default, which is no address at all, listens on every interface."""
    return not is_loopback(st.get_option("server.address") or "")


def is_shared() -> bool:
    """Once one request has come from outside it stays so: the next could hide its traces."""
    return _is_served() and (listens_widely() or _reached_from_outside.is_set())


def is_owners_tab() -> bool:
    """Whether this tab was opened on this machine, before the app was shared."""
    if "is_owners_tab" not in st.session_state:
        headers = st.context.headers
        is_local = is_direct(headers) and st.context.ip_address is None
        if headers and not is_local:  # A tab that was closed at once has none.
            _reached_from_outside.set()
            if not listens_widely():
                note_outside_address(headers.get("Origin", ""))
        if is_shared():
            announce()
        st.session_state["is_owners_tab"] = not _is_served() or is_local and not is_shared()
    return bool(st.session_state["is_owners_tab"])


def _is_served() -> bool:
    """False where a page runs with no server, and so with no one else to reach it."""
    return runtime.exists() and isinstance(runtime.get_instance().state, runtime.RuntimeState)
