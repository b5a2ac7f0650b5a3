"""Spans and linking."""

from askgraph.linking.mentions import Link, LinkedQuestion, Method
from askgraph.pipeline import Pipeline
from askgraph.result import Result
from demo.cells import preview
from demo.lessons.lesson import Check, Lesson, Report, answered, linked, question_form
from demo.markup import Html, heading, joined, muted, show, table, tag

_MOST_LINKS = 8
_METHODS = {
    Method.GIVEN: "given",
    Method.EXACT: "same spelling",
    Method.INFLECTED: "another form of the word",
    Method.IMPLIED: "implied by the word",
    Method.SEARCHED: "similar spelling",
    Method.LEARNED: "learned",
}


def check(question: LinkedQuestion, result: Result) -> Check:
    if result.reading is None or not result.answers:
        return Check(False, "That got no answer, so no entity was chosen. Try another question.")
    has_namesakes = False
    for used in result.reading.links:
        first, *others = [link for link in question.links if link.mask == used.mask]
        has_namesakes |= bool(others)
        if first.term != used.term:
            name = question.span_text(used.start, used.end)
            return Check(True, f"For “{name}”, the rest of your question outweighed the linker.")
    if has_namesakes:
        return Check(False, "It chose the first candidate. Ask what only another one can answer.")
    return Check(False, "Each name in your question has only one candidate. Try another name.")


def _exercise(pipeline: Pipeline, report: Report) -> None:
    text, is_attempt = question_form("linking", "What is the capital of Georgia?")
    result, question = answered(pipeline, text, "rank"), linked(pipeline, text)
    if is_attempt:
        report(check(question, result))
    heading("How likely each word is to be part of a name")
    words = (
        tag("span", token.text, muted(f"{token.in_name:.0%}"), style=_style(token.in_name))
        for token in question.tokens
    )
    show(*words, style="tokens")
    heading("Candidates, by the linker's score")
    header = ("Span", "Entity", "Found by", "Score")
    rows = _rows(pipeline, question, result)
    show(table(rows, header) if rows else muted("No words of the question name anything here."))
    show(muted("Answer: "), preview(result))


def _style(in_name: float) -> str:
    return "token ag-chosen" if in_name > 0.5 else "token"


def _rows(pipeline: Pipeline, question: LinkedQuestion, result: Result) -> list[list[str]]:
    used = {(link.mask, link.term) for link in result.reading.links} if result.reading else set()
    links = [
        link
        for place, link in enumerate(question.links)
        if place < _MOST_LINKS or (link.mask, link.term) in used
    ]
    captions = pipeline.graph.view().captions(link.term for link in links)

    def entity(link: Link) -> Html:
        label, description = captions[link.term]
        badge = tag("span", "✓ chosen", style="badge") if (link.mask, link.term) in used else ""
        return joined([label, muted(description), badge], " ")

    return [
        [
            tag("mark", question.span_text(link.start, link.end)),
            entity(link),
            muted(_METHODS[link.method]),
            f"{link.score:.2f}",
        ]
        for link in links
    ]


LESSON = Lesson(
    "linking",
    "Linking",
    "Spans and linking",
    "A query needs ids, and a question has only words. A **span** is a run of words that may name "
    "something, and **linking** lists the entities that it may name. askgraph keeps them all for "
    "now: the right Georgia or Mercury is the one that fits the rest of the question.",
    "Use a name that has several candidates, and ask so that askgraph chooses one that is **not "
    "the linker's first**.",
    "Mercury is a planet and an element. Only one has an atomic number, and only the other has an "
    "orbital period. Ask for each.",
    _exercise,
)
