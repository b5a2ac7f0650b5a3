"""The choice of graph, which is kept in the address, and who is at this tab."""

import streamlit as st

from askgraph.feedback.roster import LONGEST_NAME, Visitor
from askgraph.graphs.catalog import SAMPLE, Listing, list_graphs
from demo.markup import label, muted, notice, show, tag
from demo.room.access import is_host
from demo.room.door import host_form
from demo.room.identity import keep_token
from demo.room.mode import is_shared
from demo.visit import current_visit


def sidebar(visitor: Visitor | None) -> None:
    listings = {listing.name: listing for listing in list_graphs()}
    if (wanted := _wanted_graph()) not in listings:
        notice("warning", f"There is no graph called {wanted[:80]}. This is the sample.")
        wanted = SAMPLE
    set_graph(wanted)
    if st.session_state.get("graph") != wanted:
        st.session_state["graph"] = wanted
    with st.sidebar:
        st.title("askgraph", anchor=False)
        st.radio(
            "Graph",
            list(listings),
            format_func=lambda name: _title(listings[name]),
            captions=[_about(listing) for listing in listings.values()],
            key="graph",
            on_change=lambda: set_graph(st.session_state["graph"]),
        )
        if visitor:
            _badge(visitor)
        else:
            _name_box()
        if is_host():
            st.caption("Add a graph with `askgraph load`, or an endpoint with `askgraph connect`.")


def set_graph(name: str) -> None:
    st.session_state["graph-in-address"] = current_visit().graph = name
    _put_in_address("graph", name)


def set_author(name: str) -> None:
    """For a widget's callback."""
    st.session_state["author"] = name[:LONGEST_NAME]


def _wanted_graph() -> str:
    """The address decides when it has changed: on first load, and by the Back button."""
    linked = st.query_params.get("graph", "").lower()
    if linked and linked != st.session_state.get("graph-in-address"):
        return linked
    return current_visit().graph


def _put_in_address(key: str, value: str) -> None:
    if value and st.query_params.get(key) != value:
        st.query_params[key] = value
    elif not value and key in st.query_params:
        del st.query_params[key]


def _name_box() -> None:
    if "author" not in st.session_state:
        set_author(st.query_params.get("name", ""))
    typed = st.text_input(
        "Your name", key="author", max_chars=LONGEST_NAME, placeholder="Goes with your fixes"
    )
    current_visit().author = author = " ".join(typed.split())
    # There it lasts a reload. But the address of a shared app is passed around.
    _put_in_address("name", "" if is_shared() else author)


def _badge(visitor: Visitor) -> None:
    current_visit().author = visitor.name
    _put_in_address("name", "")
    role = tag("span", "host" if is_host() else "visitor", style="badge")
    show(muted("You are "), tag("bdi", visitor.name), role)
    keep_token()
    if not is_host():
        host_form()


def _title(listing: Listing) -> str:
    if listing.name == SAMPLE:
        return "Sample"
    return label(listing.title if listing.is_built_in else listing.name)


def _about(listing: Listing) -> str:
    if listing.name == SAMPLE:
        return "Small, and works offline"
    if listing.is_built_in:
        return "The live service"
    # It may be the address of a private endpoint, or name a file.
    return label(listing.about) if is_host() else "Added by the host"
