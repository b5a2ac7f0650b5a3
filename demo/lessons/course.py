"""The lessons in order, and the frame that each is shown in."""

import streamlit as st

from demo.failures import reported
from demo.lessons import (
    classifying,
    comparing,
    linking,
    measuring,
    ranking,
    teaching,
    translating,
    triples,
)
from demo.lessons.desk import current_desk, learners_pipeline
from demo.lessons.lesson import Check, Lesson
from demo.markup import muted, notice, show, tag

LESSONS: dict[str, Lesson] = {
    module.LESSON.key: module.LESSON
    for module in (
        triples,
        linking,
        classifying,
        ranking,
        translating,
        teaching,
        measuring,
        comparing,
    )
}
_KEYS = list(LESSONS)


def lesson_menu() -> Lesson:
    """The choice is kept in the address, so that a teacher can hand out a link to a lesson."""
    linked = st.query_params.get("lesson", "")
    if linked in LESSONS and linked != st.session_state.get("lesson-in-address"):
        st.session_state["lesson"] = linked
    st.session_state.setdefault("lesson", _KEYS[0])
    key = st.pills(
        "Lesson",
        _KEYS,
        format_func=lambda key: f"{_KEYS.index(key) + 1} · {LESSONS[key].tab}",
        required=True,
        key="lesson",
        label_visibility="collapsed",
        persist_state="session",
    )
    st.session_state["lesson-in-address"] = key = key or _KEYS[0]
    if linked != key:
        st.query_params["lesson"] = key
    return LESSONS[key]


def take(lesson: Lesson) -> None:
    st.header(lesson.title, anchor=False)
    st.write(lesson.text)
    with st.container(key="task", horizontal=True, wrap=False, vertical_alignment="center"):
        st.container().write(f"**Your turn.** {lesson.task}")
        st.popover("Hint").write(lesson.hint)
    with st.container(key="exercise"), reported():
        lesson.exercise(learners_pipeline(), lambda check: _report(lesson, check))


def progress(lesson: Lesson) -> None:
    passed, following = current_desk().passed, _KEYS[_KEYS.index(lesson.key) + 1 :]
    marks = "".join(f" ✓ {LESSONS[key].tab}" for key in _KEYS if key in passed)
    with st.container(horizontal=True, vertical_alignment="center"):
        if following:
            title = f"Next: {LESSONS[following[0]].tab}"
            st.button(title, on_click=_open, args=following[:1], icon=":material/arrow_forward:")
        about = "The lessons run on the sample graph, offline."
        show(muted(f"{about} {len(passed)} of {len(_KEYS)} done.{marks}"))


def _open(key: str) -> None:
    st.session_state["lesson"] = key


def _report(lesson: Lesson, check: Check) -> None:
    if check.is_passed:
        current_desk().passed.add(lesson.key)
        notice("good", tag("strong", "✓ Done. "), check.message)
    else:
        notice("warning", tag("strong", "Not yet. "), check.message)
