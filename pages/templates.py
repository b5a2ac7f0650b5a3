"""See, edit and switch what corrections have taught, and how accuracy has grown with them."""

import streamlit as st

from demo.opening import open_pipeline
from demo.panels.accuracy import accuracy_chart
from demo.panels.contact import contact_form
from demo.panels.templates import template_browser

st.header("Templates", anchor=False)
contact_form()
pipeline = open_pipeline()
template_browser(pipeline)
accuracy_chart(pipeline)
