"""What is drawn for the answer on the screen. Each part is made once, when it is first shown."""

from dataclasses import dataclass, field

import streamlit as st

from askgraph.caching import unlocked_property
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from askgraph.showing.series import column_titles, context_of
from askgraph.showing.trail import Trail, trail_of
from demo.cells import answer_markup
from demo.drawing.amounts import chart_of
from demo.drawing.chart import Chart
from demo.drawing.places import map_of
from demo.markup import Html
from demo.opening import is_live


@dataclass
class Exhibit:
    pipeline: Pipeline
    result: Result
    next_questions: list[str] | None = None
    by_parser: dict[str, Result] = field(default_factory=dict)

    @unlocked_property
    def titles(self) -> tuple[str, ...]:
        titles = column_titles(self.pipeline.graph, self.result)
        return ("inferred answer",) if self.result.inferred else titles

    @unlocked_property
    def markup(self) -> Html:
        return answer_markup(self.result, is_live(self.pipeline), self.titles)

    @unlocked_property
    def charts(self) -> list[Chart]:
        """What the question is about comes first, then the map, then the background."""
        context = context_of(self.pipeline.graph, self.result)
        asked = [chart_of(series) for series in context.series if series.is_asked]
        background = [chart_of(series) for series in context.series if not series.is_asked]
        return list(filter(None, [*asked, map_of(context), *background]))

    @unlocked_property
    def trail(self) -> Trail | None:
        return trail_of(self.pipeline.graph, self.result)


def exhibit_of(pipeline: Pipeline, result: Result) -> Exhibit:
    exhibit: Exhibit | None = st.session_state.get("exhibit")
    if exhibit is None or exhibit.result is not result:
        exhibit = st.session_state["exhibit"] = Exhibit(pipeline, result)
    return exhibit
