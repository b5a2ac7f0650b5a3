"""What in a question could fill a slot, and how well."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode

from askgraph.caching import unlocked_property
from askgraph.feedback.keys import token_keys
from askgraph.feedback.profiles import Profiles
from askgraph.feedback.template import Slot, Template
from askgraph.feedback.values import find_values
from askgraph.graphs.base import NameKind, View
from askgraph.linking.english import FUNCTION_WORDS
from askgraph.linking.mentions import Link, LinkedQuestion, Method, Range

_LONGEST_TEXT = 8
_GUESS = 0.65
_OPENING_QUOTES, _CLOSING_QUOTES = "\"'“‘[", "\"'”’]"


class Filler(NamedTuple):
    span: Range
    value: str
    link: Link | None = None
    has_steps: float = 1.0
    """The share that it has of the relations that the taught entity had."""
    is_same_class: bool = True
    sureness: float = 1.0
    """That the span means this entity."""

    @property
    def fits(self) -> bool:
        return self.has_steps > 0 or self.is_same_class

    @property
    def score(self) -> float:
        # Among namesakes that all have the relations, the class counts for less than renown.
        fit = max(1.8 * self.has_steps + 0.25 * self.is_same_class, self.is_same_class)
        return (self.link.score if self.link else 2) + fit


class Fillers:
    def __init__(self, question: LinkedQuestion, view: View) -> None:
        self.question, self._view = question, view
        self.keys = list(token_keys(question.text))
        self._links: dict[Range, list[Link]] = defaultdict(list)
        for link in question.links:
            if isinstance(link.term, NamedNode) and link.method != Method.IMPLIED:
                self._links[link.start, link.end].append(link)
        self._values: dict[str, dict[Range, str]] = {}
        self._chosen: dict[tuple[Slot, Range], Filler] = {}

    def spans(self, kind: str) -> Iterable[Range]:
        return self._links if kind == "entity" else self._values_of(kind)

    def _values_of(self, kind: str) -> dict[Range, str]:
        if kind not in self._values:
            if kind == "text":
                found = {span: self.question.span_text(*span) for span in self._texts()}
            else:
                found = {
                    (start, end): value
                    for found_kind, start, end, value in find_values(self.question)
                    if found_kind == kind
                    or (found_kind, kind) == ("number", "year")
                    and value.isdecimal()
                    and 0 < int(value) < 9990
                }
            self._values[kind] = found
        return self._values[kind]

    def _texts(self) -> Iterable[Range]:
        """Unless quoted or a name, text with a function word in it is more of the question."""
        words = self.question.words
        for start in (index for index, word in enumerate(words) if word):
            for end in range(start + 1, min(start + _LONGEST_TEXT, len(words)) + 1):
                is_plain = end == start + 1 or FUNCTION_WORDS.isdisjoint(words[start:end])
                is_whole = is_plain or (start, end) in self._links
                if words[end - 1] and is_whole or self._is_quoted(start, end):
                    yield start, end

    def _is_quoted(self, start: int, end: int) -> bool:
        tokens = self.question.tokens
        around = (tokens[start - 1].text, tokens[end].text) if start and end < len(tokens) else None
        return around is not None and around[0] in _OPENING_QUOTES and around[1] in _CLOSING_QUOTES

    def stands_out(self, span: Range) -> bool:
        """Whether quotes or capitals set the text apart, so that it can be found anywhere."""
        tokens = self.question.tokens[slice(*span)]
        is_capitalised = span[0] > 0 and all(token.text[0].isupper() for token in tokens)
        return self._is_quoted(*span) or is_capitalised or span in self.question.names

    @unlocked_property
    def _profiles(self) -> Profiles:
        return Profiles(self._view, (link.term for ls in self._links.values() for link in ls))

    def has_apposition(self, filler: Filler, wording: Sequence[str]) -> bool:
        """Whether the word before it only names its class, as in "the film Jaws"."""
        start = filler.span[0]
        if filler.link is None or not start or self.keys[start - 1] in wording:
            return False
        classes = self._profiles.classes(filler.link.term)
        return any(link.term.value in classes for link in self._links.get((start - 1, start), ()))

    def best(self, slot: Slot, span: Range) -> Filler:
        """Of the span's candidates, the one most like what the slot held."""
        if slot.kind != "entity":
            return Filler(span, self._values_of(slot.kind)[span])
        if (slot, span) not in self._chosen:
            candidates = [self._entity(slot, span, link) for link in self._links[span]]
            best = max(candidates, key=lambda filler: filler.score)
            # Passing over the linker's choice is a guess, unless that is plainly another sort of
            # thing and the words are this one's own label.
            is_label = best.link and best.link.kind <= NameKind.SHORTENED and best.sureness == 1
            is_rival = candidates[0].is_same_class and bool(slot.classes)
            if best is not candidates[0] and (is_rival or not is_label):
                best = best._replace(sureness=best.sureness * _GUESS)
            self._chosen[slot, span] = best
        return self._chosen[slot, span]

    def _entity(self, slot: Slot, span: Range, link: Link) -> Filler:
        relations = {step.removeprefix("^") for step in slot.steps}
        had = {s.removeprefix("^") for s in slot.steps if self._profiles.has(link.term, s)}
        classes = self._profiles.classes(link.term)
        is_same_class = not set(slot.classes).isdisjoint(classes) or not (slot.classes or classes)
        has_steps = len(had) / len(relations) if relations else float(is_same_class)
        sureness = link.similarity if link.method == Method.SEARCHED else 1.0
        return Filler(span, link.term.value, link, has_steps, is_same_class, sureness)


def is_consistent(template: Template, fillers: Sequence[Filler]) -> bool:
    """Whether what was one value still is, and what was a whole number still is."""
    values: dict[tuple[str, str], str] = {}
    for slot, filler in zip(template.slots, fillers, strict=True):
        if values.setdefault((slot.kind, slot.value), filler.value) != filler.value:
            return False
    return all(
        fillers[hole.slot].value.isdecimal()
        for hole in template.holes
        if template.sparql[: hole.start].rstrip().upper().endswith(("LIMIT", "OFFSET"))
    )
