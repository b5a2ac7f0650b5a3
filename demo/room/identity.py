"""Who is at this tab. The token is in a cookie, because people pass the address around."""

import hashlib
import json

import streamlit as st

from askgraph import settings
from askgraph.feedback.roster import Roster, Visitor
from askgraph.feedback.store import FeedbackStore
from demo.room.mode import is_owners_tab
from demo.room.passcode import check_passcode

_COOKIE_SECONDS = 30 * 86_400
_known: dict[str, Visitor] = {}
_hosts: set[str] = set()
"""The tokens of those who gave the passcode. Like the passcode, they last until the app stops."""


def current_visitor() -> Visitor | None:
    """None in the owner's tab, and before joining. The host of a shared app joins too."""
    token = _token()
    if token and token not in _known and (found := _roster().find(token)):
        _known[token] = found
    return _known.get(token)


def gave_passcode() -> bool:
    return _token() in _hosts


def join(name: str, typed_passcode: str = "") -> None:
    """Raises `AskgraphError` if the name or the passcode will not do."""
    if typed_passcode:
        check_passcode(typed_passcode, st.context.ip_address)
    visitor, token = _roster().join(name, is_host=bool(typed_passcode))
    _known[token] = visitor
    if typed_passcode:
        _hosts.add(token)
    st.session_state["token"] = token


def become_host(typed_passcode: str) -> None:
    """For someone who has joined."""
    check_passcode(typed_passcode, _token())
    _hosts.add(_token())


def hosting() -> set[Visitor]:
    return {visitor for token in _hosts.copy() if (visitor := _known.get(token))}


def remove(visitor: Visitor, host: str) -> None:
    _roster().remove(visitor, host)
    for token in [token for token, known in _known.copy().items() if known == visitor]:
        _known.pop(token, None)
        _hosts.discard(token)


def keep_token() -> None:
    """Streamlit reads cookies when a tab connects, but cannot set one. So the page does."""
    if token := st.session_state.get("token"):
        cookie = f"{_cookie_name()}={token}; Max-Age={_COOKIE_SECONDS}; Path=/; SameSite=Strict"
        secure = "(location.protocol == 'https:' ? '; Secure' : '')"
        script = f"<script>document.cookie = {json.dumps(cookie)} + {secure}</script>"
        st.html(script, unsafe_allow_javascript=True)


def _token() -> str:
    if is_owners_tab():
        return ""
    if "cookie" not in st.session_state:  # Streamlit forgets it while a tab is disconnected.
        st.session_state["cookie"] = st.context.cookies.get(_cookie_name(), "")
    return str(st.session_state.get("token") or st.session_state["cookie"])


def _cookie_name() -> str:
    """A browser sends a cookie to every port, and each feedback.db has its own visitors."""
    return f"askgraph-{hashlib.sha256(bytes(settings.feedback_db())).hexdigest()[:8]}"


def _roster() -> Roster:
    return Roster(FeedbackStore())
