"""Tabs of which only the open one is drawn, so that only its keys are live."""

from collections.abc import Callable, Mapping

import streamlit as st


def lazy_tabs(key: str, panels: Mapping[str, Callable[[], None]]) -> None:
    tabs = st.tabs(list(panels), key=key, on_change="rerun")
    for tab, panel in zip(tabs, panels.values(), strict=True):
        if tab.open:
            with tab:
                panel()
