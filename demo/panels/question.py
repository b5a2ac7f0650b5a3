"""The question box. The question is kept in the page's address, so a link reproduces it."""

import streamlit as st

from askgraph.graphs.catalog import SAMPLE
from askgraph.parsers.lineup import PARSERS
from askgraph.pipeline import Pipeline
from demo.markup import label, muted, show
from demo.opening import asking_spinner
from demo.panels.sidebar import set_graph
from demo.visit import Case, current_visit

_AUTO = PARSERS[0]


def title(pipeline: Pipeline) -> None:
    st.header(label(f"Ask {pipeline.graph.title.replace('The ', 'the ', 1)}"), anchor=False)
    show("Ask in plain English. askgraph writes the SPARQL, runs it, and shows its work.")


def about_sample(pipeline: Pipeline) -> None:
    if pipeline.graph.name == SAMPLE:
        about = "countries, cities, people, films, books and science"
        show(muted(f"The sample holds {about}. It is partial, and partly model-written."))


def question_box(pipeline: Pipeline) -> Case | None:
    """Asks the question that was just put, if any, and returns the one on the screen."""
    visit = current_visit()
    _follow_address()
    parser = st.sidebar.selectbox(
        "Parser",
        PARSERS,
        key="parser",
        on_change=_ask_again,
        persist_state="session",
        help="auto chooses among them.",
    )
    with st.form("asking", border=False), st.container(horizontal=True, wrap=False):
        st.text_input(
            "Question",
            key="question",
            placeholder="Who wrote Frankenstein?" if visit.graph == SAMPLE else "Your question",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button("Ask", type="primary", on_click=_submit, width=80)
    if visit.waiting is not None:
        with asking_spinner(pipeline):
            question, visit.waiting, visit.on_ask_page = visit.waiting, None, None
            visit.on_ask_page = Case.ask(pipeline, question.strip(), parser)
    _write_address(visit.on_ask_page, parser)
    return visit.on_ask_page


def ask_next(question: str, graph: str = "") -> None:
    """For a widget's callback."""
    if graph:
        set_graph(graph)
    st.session_state["question"] = current_visit().waiting = question


def _submit() -> None:
    current_visit().waiting = st.session_state["question"]


def _ask_again() -> None:
    if case := current_visit().on_ask_page:
        ask_next(case.asked.question)


def _follow_address() -> None:
    """A question that this page did not put there comes from a link, or from going back."""
    question, parser = st.query_params.get("q", ""), st.query_params.get("parser", _AUTO)
    is_new = (question, parser) != st.session_state.get("addressed")
    if question and is_new and current_visit().waiting is None:
        st.session_state["parser"] = parser if parser in PARSERS else _AUTO
        st.session_state["addressed"] = question, parser
        ask_next(question)


def _write_address(case: Case | None, parser: str) -> None:
    question = case.asked.question if case and case.asked.status != "error" else ""
    wanted = {"q": question, "parser": parser if question and parser != _AUTO else ""}
    address = {name: text for name, text in (st.query_params.to_dict() | wanted).items() if text}
    st.session_state["addressed"] = question, address.get("parser", _AUTO)
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
