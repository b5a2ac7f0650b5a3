"""Measure the parsers on a file of questions, and send the misses to be corrected."""

import streamlit as st

from demo.evaluating.choices import choices, progress
from demo.evaluating.job import latest
from demo.evaluating.results import results
from demo.opening import open_pipeline
from demo.panels.contact import contact_form
from demo.room.access import host_only

st.header("Evaluate", anchor=False)
if host_only("run an evaluation"):
    st.caption("Hit@1 is the share of questions whose first answer is a right one.")
    contact_form()
    pipeline = open_pipeline()
    job = latest(pipeline.graph.name)
    is_busy = job is not None and not job.finished.is_set()
    choices(pipeline, is_busy)
    if job and is_busy:
        progress(job)
    elif job and job.graph == pipeline.graph.name:
        results(pipeline, job)
