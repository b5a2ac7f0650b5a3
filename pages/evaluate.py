"""Evaluate."""

import streamlit as st

st.header("Evaluate", anchor=False)
