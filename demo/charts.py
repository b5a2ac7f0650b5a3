"""The one look of the app's plotly charts."""

import plotly.graph_objects as go
import streamlit as st

ACCENT = "#2563eb"


def draw(figure: go.Figure, height: int) -> None:
    figure.update_layout(margin={"l": 0, "r": 0, "t": 10, "b": 0}, dragmode=False)
    st.plotly_chart(figure, height=height, config={"displayModeBar": False})
