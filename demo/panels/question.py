"""The question box and its examples."""

import streamlit as st

from askgraph.graphs.catalog import SAMPLE
from askgraph.parsers.lineup import PARSERS
from askgraph.pipeline import Pipeline
from demo.examples import example_questions
from demo.markup import heading, label, muted, show
from demo.opening import asking_spinner
from demo.panels.sidebar import set_graph
from demo.visit import Case, current_visit

_RELATIONS_NAMED = 30


def title(pipeline: Pipeline) -> None:
    st.header(label(f"Ask {pipeline.graph.title.replace('The ', 'the ', 1)}"), anchor=False)
    if pipeline.graph.name == SAMPLE:
        st.caption(
            "A small sample of countries, cities, people, films, books and science, for trying "
            "askgraph out. It is partial, and partly model-written."
        )


def question_box(pipeline: Pipeline) -> Case | None:
    """Asks the question that was just put, if any, and returns the one on the screen."""
    visit = current_visit()
    parser = st.sidebar.selectbox(
        "Parser", PARSERS, key="parser", persist_state="session", help="auto chooses among them."
    )
    with st.form("asking", border=False), st.container(horizontal=True):
        st.text_input(
            "Question",
            key="question",
            placeholder="Ask a question in English",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button("Ask", type="primary", on_click=_submit, width=90)
    with asking_spinner(pipeline):
        if visit.waiting is not None:
            question, visit.waiting, visit.on_ask_page = visit.waiting, None, None
            visit.on_ask_page = Case.ask(pipeline, question.strip(), parser)
    return visit.on_ask_page


def examples(pipeline: Pipeline) -> None:
    if questions := example_questions(pipeline):
        heading("Try one of these")
        with st.container(horizontal=True, gap="xsmall"):
            for question in questions:
                st.button(label(question), on_click=ask_next, args=(question,))
    elif current_visit().on_ask_page is None:
        names = [relation.label for relation in pipeline.graph.relations.values()]
        known = ", ".join(names[:_RELATIONS_NAMED])
        show(muted(f"Name something in this graph, and ask about its relations: {known}."))


def ask_next(question: str, graph: str = "") -> None:
    """For a widget's callback."""
    if graph:
        set_graph(graph)
    st.session_state["question"] = current_visit().waiting = question


def _submit() -> None:
    current_visit().waiting = st.session_state["question"]
