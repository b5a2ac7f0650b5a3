"""The choice of graph, and the visitor's name. Both are kept in the address, to last a reload."""

import streamlit as st

from askgraph import settings
from askgraph.graphs.catalog import SAMPLE, Listing, list_graphs
from demo.markup import label, notice
from demo.visit import Visit, current_visit

_LONGEST_NAME = 60


def sidebar() -> None:
    listings = {listing.name: listing for listing in list_graphs()}
    if "graph" not in st.session_state:
        st.session_state["graph"] = st.query_params.get("graph", settings.default_graph()).lower()
        set_author(st.query_params.get("name", ""))
    if (wanted := st.session_state["graph"]) not in listings:
        notice("warning", f"There is no graph called {wanted[:80]}. This is the sample.")
        st.session_state["graph"] = SAMPLE
    with st.sidebar:
        st.title("askgraph", anchor=False)
        graph = st.radio(
            "Graph",
            list(listings),
            format_func=lambda name: _title(listings[name]),
            captions=[_about(listing) for listing in listings.values()],
            key="graph",
        )
        author = st.text_input(
            "Your name", key="author", max_chars=_LONGEST_NAME, placeholder="Goes with your fixes"
        )
        st.caption("Add a graph of your own with `askgraph load` or `askgraph connect`.")
    _remember(graph, " ".join(author.split()))


def set_graph(name: str) -> None:
    """For a widget's callback."""
    st.session_state["graph"] = name


def set_author(name: str) -> None:
    """For a widget's callback."""
    st.session_state["author"] = name[:_LONGEST_NAME]


def _remember(graph: str, author: str) -> None:
    visit = current_visit()
    if graph != visit.graph:
        # What was on the screen belongs to the other graph.
        visit = st.session_state["visit"] = Visit(graph, waiting=visit.waiting)
    visit.author = author
    address = {"graph": graph} | ({"name": author} if author else {})
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)


def _title(listing: Listing) -> str:
    if listing.name == SAMPLE:
        return "Sample"
    return label(listing.title if listing.is_built_in else listing.name)


def _about(listing: Listing) -> str:
    if listing.name == SAMPLE:
        return "Small, and works offline"
    return "The live service" if listing.is_built_in else label(listing.about)
