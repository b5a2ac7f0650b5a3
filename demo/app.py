"""The entry script: `askgraph serve`, or `streamlit run demo/app.py`."""

import sys
from pathlib import Path

import streamlit as st

# Streamlit puts only this script's own folder on the path. Its parent holds demo/ and pages/,
# in a checkout and in an installed package alike.
_PARENT = str(Path(__file__).resolve().parent.parent)
if _PARENT not in sys.path:
    sys.path.insert(0, _PARENT)

# The first visitor waits seconds for the libraries to load, and should not face a blank page.
with st.spinner("Starting askgraph."):
    from demo.frame import run_app

run_app()
