"""The way into a shared app: a name, and for the host the passcode."""

import streamlit as st

from askgraph.feedback.roster import LONGEST_NAME, Visitor
from demo.failures import reported
from demo.room.identity import become_host, current_visitor, join
from demo.room.mode import is_owners_tab


def admit() -> Visitor | None:
    """Stops the page until its visitor has joined. The owner's tab needs no name."""
    visitor = current_visitor()
    if visitor is None and not is_owners_tab():
        _door()
        st.stop()
    return visitor


def _door() -> None:
    with st.container(width=480), st.form("door", border=False):
        st.header("Join askgraph", anchor=False)
        st.write("Ask a knowledge graph in English, see the SPARQL, and teach it what it misses.")
        name = st.text_input("Your name", max_chars=LONGEST_NAME, autocomplete="nickname")
        st.caption(
            "The host sees your name and your questions. Others see only what the host "
            "approves or hands out."
        )
        with st.expander("I am the host", type="compact"):
            typed = _passcode_box()
        if st.form_submit_button("Join", type="primary"):
            with reported():
                join(name, typed)
                st.rerun()


def host_form() -> None:
    fold = st.expander("I am the host", type="compact", key="hosting", on_change="rerun")
    if not fold.open:
        return
    with fold, st.form("passcode", border=False):
        typed = _passcode_box()
        if st.form_submit_button("Become the host"):
            with reported():
                become_host(typed)
                st.rerun()


def _passcode_box() -> str:
    return st.text_input(
        "Passcode", type="password", placeholder="It is in the terminal", autocomplete="off"
    )
