"""Tells the host, in the terminal, where the room is and what its passcode is."""

import re
from functools import cache

import streamlit as st
from streamlit import net_util
from streamlit.web.server.server_util import get_url

from demo.room.passcode import passcode

_EVERY_INTERFACE = ("", "0.0.0.0", "::")
_WEB_ADDRESS = re.compile(r"https?://[\w.:\[\]-]{1,200}", re.ASCII)
_outside_address = ""


def note_outside_address(origin: str) -> None:
    """Where a proxy or a tunnel shows the app. A stranger wrote it, so only the first counts."""
    global _outside_address
    if not _outside_address and _WEB_ADDRESS.fullmatch(origin):
        _outside_address = origin


def own_address() -> str:
    host = st.get_option("server.address") or ""
    if host in _EVERY_INTERFACE:
        host = net_util.get_internal_ip() or "localhost"
    return get_url(f"[{host}]" if ":" in host else host)


def address_to_hand_out() -> str:
    return _outside_address or own_address()


@cache
def announce() -> None:
    """Once a process."""
    print(
        "\naskgraph is in shared mode. Whoever reaches it can ask each of its graphs.\n"
        f"  Address to hand out: {address_to_hand_out()}\n"
        f"  Host's passcode:     {passcode()}\n",
        flush=True,
    )
