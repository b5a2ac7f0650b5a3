"""Shows a person their place in the queue for a live service, whose rate limit all share."""

from math import ceil
from threading import Lock

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from askgraph.feedback.roster import Visitor
from askgraph.graphs.remote.limits import Caller, Wait, current_caller
from demo.markup import counted, notice

_VISITORS_SHARE = 0.25


def queue_as(visitor: Visitor | None) -> None:
    """Whatever this run of the page sends to an endpoint is this person's. None is the host."""
    name, share = (f"visitor {visitor.id}", _VISITORS_SHARE) if visitor else ("host", 1)
    current_caller.set(Caller(name, _Sign().show, share))


class _Sign:
    """Takes its place on the page only once there is a wait."""

    def __init__(self) -> None:
        self._run, self._lock = get_script_run_ctx(), Lock()
        self._place: DeltaGenerator | None = None

    def show(self, wait: Wait | None) -> None:
        with self._lock:
            add_script_run_ctx(ctx=self._run)  # Searches are sent from threads of their own.
            if self._place is None:
                self._place = st.empty()
            if wait is None:
                self._place.empty()
                self._place = None
                return
            ahead = f", behind {counted(wait.ahead, 'request')}" if wait.ahead else ""
            left = f": about {counted(ceil(wait.seconds), 'second')}" if wait.seconds else ""
            with self._place:
                notice(
                    "info",
                    f"Waiting for a turn at {wait.host}{ahead}{left}. "
                    "Everyone on this app shares one rate limit.",
                )
