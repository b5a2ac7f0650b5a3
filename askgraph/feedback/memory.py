"""One graph's corrections, indexed in memory and kept up to date with feedback.db.

The indexes only ever grow, and whether a correction is in force is decided when it is looked up.
A change therefore costs the same however many corrections there are.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from sqlite3 import Row
from threading import Lock
from typing import NamedTuple

from pyoxigraph import NamedNode

from askgraph.feedback.keys import question_key, wording_words
from askgraph.feedback.records import Correction
from askgraph.feedback.store import FeedbackStore
from askgraph.feedback.template import Phrase
from askgraph.feedback.words import is_light, stems
from askgraph.graphs.spelling import name_key

LEAST_SHARED = 0.5
"""The share of a wording's key stems that a paraphrase must keep."""
_SUMMARIES = """
SELECT id, verdict, state, visitor, confirms, question_key, wording_key, query_key, names, phrases
FROM corrections LEFT JOIN templates ON correction = id WHERE graph = ? AND id IN (
    SELECT correction FROM history WHERE id > ?
) ORDER BY id
"""


@dataclass(eq=False)
class Wording:
    """The templates that are worded alike."""

    words: tuple[str, ...]
    key_stems: frozenset[str]
    """Those that a paraphrase is expected to keep."""
    by_query: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    """The corrections, by query and verdict."""


@dataclass
class Branch:
    """A node in the tree of wordings, word by word."""

    next: dict[str, "Branch"] = field(default_factory=dict)
    wording: Wording | None = None


class Choice(NamedTuple):
    correction: int
    overrules: tuple[int, ...]


class _Summary(NamedTuple):
    is_active: bool
    pending_for: int | None
    """The one visitor to whom it applies, while it awaits approval."""
    confirms: int | None
    question: str
    settles: bool
    """Whether it gives its question an answer, in place of any earlier correction's."""


def key_stems(words: Sequence[str]) -> tuple[str, ...]:
    return stems(word for word in words if not is_light(word)) or stems(words)


def _name_key(text: str) -> str:
    first, _, rest = text.partition(" ")
    return name_key(rest if rest and first.lower() == "the" else text)


def may_bear_on(correction: Correction, question: str) -> bool:
    """A quick test that is true of every question whose answer the correction can change."""
    template = correction.template
    if template is None:
        return False
    asked, own = set(stems(wording_words(question))), set(key_stems(template.wording_key.split()))
    is_named = any(_name_key(name.text) in name_key(question) for name in template.names)
    has_phrase = any(asked.issuperset(stems(phrase.text.split())) for phrase in template.phrases)
    return is_named or has_phrase or len(asked & own) >= LEAST_SHARED * len(own)


class _Index:
    def __init__(self) -> None:
        self.summaries: dict[int, _Summary] = {}
        self.corrections: dict[int, Correction] = {}
        self.by_question: dict[str, list[int]] = defaultdict(list)
        self.root = Branch()
        self.by_stem: dict[str, list[Wording]] = defaultdict(list)
        self.names: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.phrases: dict[tuple[str, ...], list[tuple[int, Phrase]]] = defaultdict(list)

    def add(self, row: Row) -> None:
        number, is_new = row["id"], row["id"] not in self.summaries
        has_template = row["wording_key"] is not None
        settles = has_template or row["verdict"] == "unanswerable"
        pending_for = row["visitor"] if row["state"] == "pending" else None
        self.summaries[number] = _Summary(
            row["state"] == "active", pending_for, row["confirms"], row["question_key"], settles
        )
        if is_new:
            self.by_question[row["question_key"]].append(number)
        if not (is_new and has_template):
            return
        group = (row["query_key"], row["verdict"])
        self._wording(row["wording_key"]).by_query.setdefault(group, []).append(number)
        for name in json.loads(row["names"]):
            self.names[_name_key(name["text"])].append((number, name["iri"]))
        # A phrase in a question that was read rightly needs no teaching.
        for fields in json.loads(row["phrases"]) if row["verdict"] == "fixed" else ():
            phrase = Phrase(**fields)
            self.phrases[stems(phrase.text.split())].append((number, phrase))

    def _wording(self, key: str) -> Wording:
        words, branch = tuple(key.split()), self.root
        for word in words:
            branch = branch.next.get(word) or branch.next.setdefault(word, Branch())
        if branch.wording is None:
            branch.wording = Wording(words, frozenset(key_stems(words)))
            for stem in branch.wording.key_stems:
                self.by_stem[stem].append(branch.wording)
        return branch.wording


class Memory:
    """Safe to share between threads."""

    def __init__(self, store: FeedbackStore, graph: str) -> None:
        self.store, self.graph = store, graph
        self._lock = Lock()
        self._index, self._seen = _Index(), (0, "")

    def recall(self, ignoring: int | None = None) -> "Recall":
        """What is known now, whichever process taught it. One small read if nothing changed."""
        with self._lock:
            events = self.store.file.rows(
                "SELECT id, at, action FROM history WHERE id >= ? ORDER BY id", self._seen[0]
            )
            is_same_file = bool(events) and tuple(events[0])[:2] == self._seen
            if not is_same_file or any(e["action"] == "derived again" for e in events[1:]):
                self._index, self._seen = _Index(), (0, "")
                events = self.store.file.rows("SELECT id, at FROM history ORDER BY id DESC LIMIT 1")
            if events and events[-1]["id"] != self._seen[0]:
                try:
                    for row in self.store.file.rows(_SUMMARIES, self.graph, self._seen[0]):
                        self._index.add(row)
                except (ValueError, TypeError, KeyError) as error:
                    self._index, self._seen = _Index(), (0, "")
                    raise self.store.file.damaged(f"a template cannot be read: {error}") from error
                self._seen = (events[-1]["id"], events[-1]["at"])
            return Recall(self._index, self.store, ignoring)


class Recall:
    """One question's look at the memory. It gives only what is in force, newest first."""

    def __init__(self, index: _Index, store: FeedbackStore, ignoring: int | None) -> None:
        self._index, self._store, self._ignoring = index, store, ignoring
        self.root = index.root
        self.is_empty = not index.summaries
        self.visitor: int | None = None
        """Whose pending corrections are in force too."""

    def correction(self, number: int) -> Correction:
        if number not in self._index.corrections:
            self._index.corrections[number] = self._store.get(number)
        return self._index.corrections[number]

    def is_active(self, number: int | None) -> bool:
        """A confirmation falls with the correction whose answer it confirmed."""
        while number is not None:
            summary = self._index.summaries.get(number)
            if summary is None or number == self._ignoring:
                return False
            if not (summary.is_active or self.visitor and summary.pending_for == self.visitor):
                return False
            number = summary.confirms
        return True

    def _about(self, key: str) -> Iterator[int]:
        return filter(self.is_active, reversed(self._index.by_question.get(key, ())))

    def is_in_force(self, number: int) -> bool:
        """Whether it is the latest word on its question. An edit thus retires what it replaces."""
        summaries = self._index.summaries
        settling = (n for n in self._about(summaries[number].question) if summaries[n].settles)
        return next(settling, None) == number

    def about(self, question: str) -> list[Correction]:
        """The active corrections of this very question."""
        return [self.correction(number) for number in self._about(question_key(question))]

    def templates(self, wording: Wording, most: int) -> list[Choice]:
        """For each query that this wording was given, its newest fix and newest confirmation."""
        found = [
            (number, query)
            for (query, _), numbers in list(wording.by_query.items())
            if (number := next(filter(self.is_in_force, reversed(numbers)), None))
        ]
        found = sorted(found, reverse=True)[:most]
        return [
            Choice(number, tuple(n for n, other in found if n < number and other != query))
            for number, query in found
        ]

    def wordings_with(self, stem: str) -> Sequence[Wording]:
        return self._index.by_stem.get(stem, ())

    def name(self, text: str) -> tuple[int, str] | None:
        """The correction that taught this name, and the entity's IRI."""
        taught = reversed(self._index.names.get(_name_key(text), ()))
        return next((entry for entry in taught if self.is_in_force(entry[0])), None)

    def names(self, texts: Iterable[str]) -> Mapping[str, Sequence[NamedNode]]:
        """The linker's `taught` hook."""
        if not self._index.names:
            return {}
        return {text: [NamedNode(found[1])] for text in texts if (found := self.name(text))}

    def phrase(self, stems: tuple[str, ...]) -> tuple[int, Phrase] | None:
        taught = reversed(self._index.phrases.get(stems, ()))
        return next((entry for entry in taught if self.is_in_force(entry[0])), None)
