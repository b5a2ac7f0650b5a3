"""The host's page: approve visitors' corrections, and see who is here and what they ask."""

import streamlit as st

from demo.opening import open_pipeline
from demo.panels.approving import approvals
from demo.panels.attendance import invitation, latest_questions, visitors
from demo.panels.contact import contact_form
from demo.panels.tabs import lazy_tabs
from demo.room.access import host_only

st.header("Room", anchor=False)
if host_only("approve corrections and see other people's questions"):
    contact_form()
    pipeline = open_pipeline()
    with st.container(horizontal=True, vertical_alignment="center"):
        invitation()
        st.button("Refresh", icon=":material/refresh:")
    lazy_tabs(
        "room",
        {
            "Approvals": lambda: approvals(pipeline),
            "Visitors": lambda: visitors(pipeline),
            "Questions": lambda: latest_questions(pipeline),
        },
    )
