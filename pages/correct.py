"""Work through a shared queue of questions, and review what others decided."""

import streamlit as st

from askgraph.feedback.queue import Queue
from demo.opening import open_pipeline
from demo.panels.annotating import name_form, progress, workbench
from demo.panels.contact import contact_form
from demo.panels.queueing import add_questions, export
from demo.panels.review import review
from demo.panels.tabs import lazy_tabs
from demo.room.access import is_host

st.header("Correct", anchor=False)
contact_form()
name_form()
pipeline = open_pipeline()
queue = Queue(pipeline.feedback, pipeline.graph.name)
progress(queue)
if is_host():
    lazy_tabs(
        "correcting",
        {
            "Annotate": lambda: workbench(pipeline, queue),
            "Add questions": lambda: add_questions(queue),
            "Review": lambda: review(pipeline, queue),
            "Export": lambda: export(pipeline),
        },
    )
else:
    workbench(pipeline, queue)
