"""Finds the templates whose wording a question repeats, with other values in the slots."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from typing import get_args

from askgraph.feedback.keys import ARTICLES, is_slot
from askgraph.feedback.memory import Branch, Recall, Wording
from askgraph.feedback.records import Correction
from askgraph.feedback.template import SlotKind
from askgraph.linking.mentions import Range
from askgraph.parsers.templates.fillers import Filler, Fillers, is_consistent
from askgraph.parsers.templates.matches import Match

_MOST_PARSES = 40
_MOST_QUERIES = 8
_SURE, _POSSIBLE, _UNLIKELY = 0.99, 0.5, 0.15


def same_wording(fillers: Fillers, recall: Recall) -> list[Match]:
    """Best first: a fit before a misfit, then the wording with more fixed words, then the newer."""
    found = []
    in_force = (
        (wording, spans, choices)
        for wording, spans in _parses(fillers, recall.root)
        if (choices := recall.templates(wording, _MOST_QUERIES))
    )
    for wording, spans, choices in islice(in_force, _MOST_PARSES):
        for number, overrules in choices:
            correction = recall.correction(number)
            assert correction.template
            chosen = list(map(fillers.best, correction.template.slots, spans))
            if is_consistent(correction.template, chosen):
                match = _judged(correction, wording, chosen)
                match = match._replace(overrules=overrules)
                fixed = sum(not is_slot(word) for word in wording.words)
                score = sum(filler.score for filler in chosen)
                found.append(((match.is_decisive, _fit(chosen), fixed, number, score), match))
    return [match for _, match in sorted(found, key=lambda entry: entry[0], reverse=True)]


def _parses(fillers: Fillers, root: Branch) -> Iterator[tuple[Wording, tuple[Range, ...]]]:
    keys = fillers.keys
    pending: list[tuple[Branch, int, tuple[Range, ...]]] = [(root, 0, ())]
    for _ in range(200 * len(keys)):  # Text slots side by side could split a question endlessly.
        if not pending:
            return
        branch, at, spans = pending.pop()
        if at == len(keys):
            if branch.wording:
                yield branch.wording, spans
            continue
        for kind in get_args(SlotKind):
            if following := branch.next.get(f"{{{kind}}}"):
                starting = (span for span in fillers.spans(kind) if span[0] == at)
                pending += ((following, span[1], (*spans, span)) for span in starting)
        if not keys[at] or keys[at] in ARTICLES:
            pending.append((branch, at + 1, spans))
        elif following := branch.next.get(keys[at]):
            pending.append((following, at + 1, spans))


def _fit(fillers: Sequence[Filler]) -> bool:
    return all(filler.fits for filler in fillers)


def _judged(correction: Correction, wording: Wording, fillers: Sequence[Filler]) -> Match:
    is_decisive = _fit(fillers)
    # "Who is X?" says too little to hold for an X of another class. And that a reading was right
    # for one entity does not show that the parsers are wrong about an unlike one.
    if not wording.key_stems or correction.verdict == "confirmed":
        is_decisive = all(filler.is_same_class and filler.has_steps for filler in fillers)
    confidence = _SURE if is_decisive else _POSSIBLE if _fit(fillers) else _UNLIKELY
    confidence *= prod(filler.sureness for filler in fillers)
    return Match(correction, fillers, confidence, is_decisive, shared=wording.key_stems)
