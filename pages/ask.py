"""Ask a question, see how it was answered, and say whether that is right."""

import streamlit as st

from demo.opening import open_pipeline
from demo.panels.card import answer_card
from demo.panels.contact import contact_form
from demo.panels.question import about_sample, question_box, title
from demo.panels.side_by_side import compare_parsers
from demo.panels.steps import how_it_got_there
from demo.panels.suggestions import ask_more, examples
from demo.panels.upload import upload_button

upload_button()
contact_form()
pipeline = open_pipeline()
title(pipeline)
if case := question_box(pipeline):
    answer_card(pipeline, case)
    suggestions = st.container()
    how_it_got_there(pipeline, case.shown)
    compare_parsers(pipeline, case.shown)
    with suggestions:  # Filled last, as each suggestion is tried first.
        ask_more(pipeline, case.shown)
examples(pipeline)
about_sample(pipeline)
