"""What to run, and the progress of the run."""

from functools import partial

import streamlit as st

from askgraph.parsers.lineup import PARSERS
from askgraph.pipeline import Pipeline
from demo.evaluating.job import Job, Plan, start
from demo.evaluating.sources import built_in, uploaded
from demo.opening import is_live

_UPLOAD = "Upload a file"
_TYPES = ["json", "jsonl", "parquet", "csv", "tsv", "txt", "gz"]
_FORMATS = "QALD JSON, CSV, MetaQA, WebQSP, CWQ, WebQuestions, GrailQA, or records with subgraphs"
_USUAL_QUESTIONS, _MOST_QUESTIONS = 200, 5000


def choices(pipeline: Pipeline, is_busy: bool) -> None:
    sources = built_in(pipeline.graph)
    with st.container(border=True):
        left, right = st.columns(2, gap="large")
        title = left.radio("Questions", [*sources, _UPLOAD])
        source = sources.get(title)
        if source is None and (upload := left.file_uploader(_FORMATS, _TYPES)):
            title, source = upload.name, partial(uploaded, upload.name, upload.getvalue())
        usual = ["auto"] if is_live(pipeline) else ["auto", "classify"]
        picked = right.pills("Parsers", PARSERS, selection_mode="multi", default=usual)
        parsers = sorted(picked, key=lambda name: (name == "templates", PARSERS.index(name)))
        most = right.number_input(
            "At most this many questions", 1, _MOST_QUESTIONS, _USUAL_QUESTIONS
        )
        removes_edges = right.toggle(
            "Also remove 5 to 25% of each topic's edges",
            help="Twelve more passes, with and without inference. The graph itself is untouched.",
        )
        is_ready = source is not None and bool(parsers) and not is_busy
        if st.button("Run", type="primary", disabled=not is_ready) and source and is_ready:
            start(pipeline, Plan(title, source, parsers, removes_edges, most))
            st.rerun()


@st.fragment(run_every=0.5)
def progress(job: Job) -> None:
    if job.finished.is_set():
        st.rerun()
    text = f"Asked {job.done:,} of {job.total:,}" if job.total else "Reading the questions"
    st.progress(job.done / max(job.total, 1), text)
    st.button("Stop", on_click=job.stopping.set, disabled=job.stopping.is_set())
