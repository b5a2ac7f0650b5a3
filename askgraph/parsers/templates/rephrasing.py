"""Reads a question with a relation's own label in place of a phrase that was taught for it."""

from collections.abc import Iterator
from dataclasses import replace

from askgraph.feedback.grammar import Wants, wants
from askgraph.feedback.keys import wording_words
from askgraph.feedback.memory import Recall
from askgraph.feedback.template import Phrase
from askgraph.feedback.words import is_content, stems
from askgraph.graphs.base import View
from askgraph.graphs.spelling import name_key
from askgraph.linking.mentions import Link, LinkedQuestion, Token, bits
from askgraph.linking.spans import split
from askgraph.parsers.base import Parser, Reading
from askgraph.parsers.templates.parser import credit
from askgraph.query.dialects import WDT, in_form

_LONGEST_PHRASE = 8


def rephrased_reading(
    question: LinkedQuestion, view: View, recall: Recall, parser: Parser, rival: Reading | None
) -> Reading | None:
    """The parser's best reading of the reworded question, if it uses the taught relations."""
    # Words that the rival reading takes for an entity or a class have a meaning already.
    taken = sum({link.mask for link in rival.links}) if rival and rival.confidence > 0.5 else 0
    free = (found for found in _taught_phrases(question, recall) if not bits(*found[:2]) & taken)
    found = next(free, None)
    if found is None:
        return None
    start, end, number, phrase = found
    correction = recall.correction(number)
    asked, taught = (wants(wording_words(text)) for text in (question.text, correction.question))
    # "When did X kick the bucket?" teaches a date, and says nothing of where or how.
    if asked != taught and {asked, taught} <= {Wants.TIME, Wants.PLACE, Wants.HOW}:
        return None
    labels = [view.graph.relation(relation).label for relation in phrase.relations]
    is_possessed = start > 0 and question.words[start - 1] == "s"
    wording = "'s ".join(labels) if is_possessed else " of the ".join(reversed(labels))
    reworded, originals = _replaced(question, start, end, wording)
    proposal = parser.propose(reworded, view)
    if proposal.refusal or not proposal.readings or not _uses(proposal.readings[0], phrase):
        return None
    reading = proposal.readings[0]
    links = tuple(originals[link] for link in reading.links if link in originals)
    return replace(reading, links=links, taught=credit(correction, "phrase"))


def _uses(reading: Reading, phrase: Phrase) -> bool:
    used = [in_form(s.relation, WDT) for s in reading.query.steps()] if reading.query else []
    wanted = [in_form(relation, WDT) for relation in phrase.relations]
    return all(used.count(relation) >= wanted.count(relation) for relation in wanted)


def _taught_phrases(
    question: LinkedQuestion, recall: Recall
) -> Iterator[tuple[int, int, int, Phrase]]:
    """Longest first. Words inside a longer name are that name's: "Doktorvater Street"."""
    words = question.words
    content = [index for index, word in enumerate(words) if word and is_content(word)]
    spans = [(a, b + 1) for a in content for b in content if a <= b < a + _LONGEST_PHRASE]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        if taught := recall.phrase(stems(filter(None, words[start:end]))):
            is_in_name = any(
                link.start <= start and end <= link.end and link.end - link.start > end - start
                for link in question.links
                if (link.start, link.end) in question.names and link.similarity > 0.96
            )
            if not is_in_name:
                yield start, end, *taught


def _replaced(
    question: LinkedQuestion, start: int, end: int, wording: str
) -> tuple[LinkedQuestion, dict[Link, Link]]:
    """The reworded question, and what each of its links was. Nothing is looked up again."""
    first, last = question.offsets(start, end)
    new = [Token(word, first + at, name_key(word), 0.0, 0.0) for word, at in split(wording)]
    characters, tokens = len(wording) - (last - first), len(new) - (end - start)
    after = [replace(token, start=token.start + characters) for token in question.tokens[end:]]

    def moved(span_start: int, span_end: int) -> tuple[int, int] | None:
        if span_start >= end:
            return span_start + tokens, span_end + tokens
        return (span_start, span_end) if span_end <= start else None

    originals = {
        replace(link, start=span[0], end=span[1]): link
        for link in question.links
        if (span := moved(link.start, link.end))
    }
    reworded = LinkedQuestion(
        question.text[:first] + wording + question.text[last:],
        (*question.tokens[:start], *new, *after),
        tuple(originals),
        tuple(span for name in question.names if (span := moved(*name))),
    )
    return reworded, originals
