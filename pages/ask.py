"""Ask a question, see how it was answered, and say whether that is right."""

import streamlit as st

from demo.opening import open_pipeline
from demo.panels.answer import answer, did_you_mean
from demo.panels.contact import contact_form
from demo.panels.question import examples, question_box, title
from demo.panels.steps import steps
from demo.panels.verdict import verdict

contact_form()
pipeline = open_pipeline()
title(pipeline)
if case := question_box(pipeline):
    with st.container(border=True, key="answer"):
        answer(pipeline, case)
        verdict(pipeline, case)
        did_you_mean(pipeline, case)
    steps(case.shown)
examples(pipeline)
