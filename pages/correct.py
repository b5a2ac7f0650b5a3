"""Work through a shared queue of questions, and review what others decided."""

from collections.abc import Callable

import streamlit as st

from askgraph.feedback.queue import Queue
from demo.opening import open_pipeline
from demo.panels.annotating import name_form, progress, workbench
from demo.panels.contact import contact_form
from demo.panels.queueing import add_questions, export
from demo.panels.review import review

st.header("Correct", anchor=False)
contact_form()
name_form()
pipeline = open_pipeline()
queue = Queue(pipeline.feedback, pipeline.graph.name)
progress(queue)
panels: dict[str, Callable[[], None]] = {
    "Annotate": lambda: workbench(pipeline, queue),
    "Add questions": lambda: add_questions(queue),
    "Review": lambda: review(pipeline, queue),
    "Export": lambda: export(pipeline),
}
# Only the open tab is drawn, so that only its keys are live.
tabs = st.tabs(list(panels), key="correcting", on_change="rerun")
for tab, panel in zip(tabs, panels.values(), strict=True):
    if tab.open:
        with tab:
            panel()
