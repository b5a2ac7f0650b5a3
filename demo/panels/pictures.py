"""An answer's charts, and the picture of the edges that lead to it."""

import streamlit as st

from demo.charts import display
from demo.drawing.edges import dot_of, in_words
from demo.exhibit import Exhibit
from demo.markup import counted, muted, show


def charts(exhibit: Exhibit, key: str) -> None:
    """One at a time, so that only the one in sight is sent to the browser."""
    offered, chosen = exhibit.charts, 0
    if len(offered) > 1:
        chosen = st.segmented_control(
            "Chart",
            range(len(offered)),
            format_func=lambda number: offered[number].kind,
            default=0,
            required=True,
            key=f"chart-{key}",
            label_visibility="collapsed",
        )
    chart = offered[chosen]
    with st.container(key="chart"):
        display(chart.figure, chart.height, alt=f"{chart.kind} of the answer")
    if chart.caption:
        show(muted(chart.caption), style="caption")


def trail(exhibit: Exhibit) -> None:
    if (found := exhibit.trail) is None:
        return
    is_phone = "Mobi" in st.context.headers.get("User-Agent", "")
    is_chain = len({edge.near for edge in found.edges}) == len(found.edges)
    with st.container(key="trail", gap="xxsmall"):
        st.graphviz_chart(dot_of(found, is_upright=is_phone and is_chain), alt=in_words(found))
        if found.left_out:
            show(muted(f"And {counted(found.left_out, 'other')}, in the same way."))
