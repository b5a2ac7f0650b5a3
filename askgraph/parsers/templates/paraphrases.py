"""Finds the templates that a question may reword, and the best way to fill each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain, islice, product
from math import prod
from typing import NamedTuple

from askgraph.feedback.filling import filled
from askgraph.feedback.keys import ARTICLES
from askgraph.feedback.memory import LEAST_SHARED, Choice, Recall, Wording
from askgraph.feedback.records import Correction
from askgraph.feedback.template import Slot
from askgraph.feedback.words import is_content, stem, stems
from askgraph.graphs.base import View
from askgraph.parsers.templates.comparing import UNCHECKED_NOUN, Comparer, Likeness
from askgraph.parsers.templates.fillers import Filler, Fillers, is_consistent
from askgraph.parsers.templates.matches import Match
from askgraph.parsers.templates.nouns import share_that_are

_MOST_WORDINGS = 6
_MOST_QUERIES = 3
_SPANS_A_SLOT = 3
_MOST_FILLINGS = 64
_LEAST_CONFIDENCE = 0.25
_DECISIVE = 0.85
_CHECKED_NOUN, _REFUTED_NOUN = 0.95, 0.4


class _Filling(NamedTuple):
    correction: Correction
    fillers: Sequence[Filler]
    likeness: Likeness
    overrules: tuple[int, ...] = ()


def paraphrases(fillers: Fillers, recall: Recall, view: View) -> list[Match]:
    """Best first."""
    found = []
    for wording, choices in _similar_wordings(fillers, recall):
        for number, overrules in choices:
            if filling := _best_filling(recall.correction(number), wording, fillers, view):
                found.append(filling._replace(overrules=overrules))
                break
    found.sort(key=lambda f: (round(f.likeness.confidence, 1), f.correction.id), reverse=True)
    # Checking a noun costs a query, so only the best is checked.
    found[:1] = (_with_noun_checked(filling, fillers, view) for filling in found[:1])
    return [_match(filling) for filling in found]


def _with_noun_checked(filling: _Filling, fillers: Fillers, view: View) -> _Filling:
    likeness, template = filling.likeness, filling.correction.template
    if not likeness.noun or template is None:
        return filling
    sparql = filled(template, [filler.value for filler in filling.fillers], view.graph.dialect)
    share = share_that_are(likeness.noun, sparql, fillers.question, view)
    if share == 1:
        unexplained = tuple(word for word in likeness.unexplained if word != likeness.noun)
        confidence = likeness.confidence / UNCHECKED_NOUN * _CHECKED_NOUN
        likeness = likeness._replace(confidence=confidence, unexplained=unexplained)
    elif share == 0 and likeness.can_refute:
        likeness = likeness._replace(confidence=likeness.confidence * _REFUTED_NOUN)
    return filling._replace(likeness=likeness)


def _match(filling: _Filling) -> Match:
    correction, fillers, (confidence, shared, unexplained, counts, *_), overrules = filling
    is_decisive = confidence >= _DECISIVE and correction.verdict == "fixed"
    return Match(
        correction, fillers, confidence, is_decisive, True, shared, unexplained, overrules, counts
    )


def _similar_wordings(fillers: Fillers, recall: Recall) -> Iterator[tuple[Wording, list[Choice]]]:
    asked = set(stems(filter(None, fillers.keys)))
    shared = Counter(chain.from_iterable(map(recall.wordings_with, asked)))
    # Cut only after the test of force, or what is undone or pending would crowd out the rest.
    nearest = sorted(
        (
            (count / len(wording.key_stems), count, place, wording)
            for place, (wording, count) in enumerate(shared.items())
            if count >= LEAST_SHARED * len(wording.key_stems)
        ),
        reverse=True,
    )
    in_force = ((w, found) for *_, w in nearest if (found := recall.templates(w, _MOST_QUERIES)))
    return islice(in_force, _MOST_WORDINGS)


def _best_filling(
    correction: Correction, wording: Wording, fillers: Fillers, view: View
) -> _Filling | None:
    template = correction.template
    assert template
    comparer = Comparer(template, wording.words, view.graph)
    options = [_options(slot, wording, fillers) for slot in template.slots]
    best: tuple[float, _Filling] | None = None
    for chosen in islice(filter(_are_apart, product(*options)), _MOST_FILLINGS):
        if not is_consistent(template, chosen):
            continue
        words, places, names = _masked(fillers, chosen, wording)
        likeness = comparer.compare(words, places, names)
        confidence = likeness.confidence * prod(filler.sureness for filler in chosen)
        # Without the relations, a reworded question is more likely about something else.
        confidence *= prod(1 if filler.has_steps else 0.6 for filler in chosen)
        is_in_order = places == sorted(places)
        merit = confidence + 0.02 * sum(filler.score for filler in chosen) + 0.01 * is_in_order
        merit += 0.1 * comparer.anchors_kept(words, places) if len(chosen) > 1 else 0
        if confidence >= _LEAST_CONFIDENCE and (best is None or merit > best[0]):
            best = merit, _Filling(correction, chosen, likeness._replace(confidence=confidence))
    return best[1] if best else None


def _options(slot: Slot, wording: Wording, fillers: Fillers) -> list[Filler]:
    """The likeliest fillers, leaving out spans that are only the template's own words."""
    own = set(stems(wording.words))
    spans = [
        (start, end)
        for start, end in fillers.spans(slot.kind)
        if not own.issuperset(stems(filter(None, fillers.keys[start:end])))
        or slot.kind == "text"
        and end == start + 1
        and len(fillers.keys[start]) == 1
    ]
    if slot.kind == "text":
        spans = [span for span in spans if fillers.stands_out(span)]
    fitting = (filler for span in spans if (filler := fillers.best(slot, span)).fits)
    return nlargest(_SPANS_A_SLOT, fitting, key=lambda filler: filler.score)


def _are_apart(chosen: Sequence[Filler]) -> bool:
    spans = sorted(filler.span for filler in chosen)
    return all(one[1] <= other[0] for one, other in zip(spans, spans[1:], strict=False))


def _masked(
    fillers: Fillers, chosen: Sequence[Filler], own: Wording
) -> tuple[list[str], list[int], set[str]]:
    """The question as a wording, where each slot is in it, and the stems of its other names."""
    words, places, names = list[str](), [0] * len(chosen), set[str]()
    appositions = {f.span[0] - 1 for f in chosen if fillers.has_apposition(f, own.words)}
    for index, (key, token) in enumerate(zip(fillers.keys, fillers.question.tokens, strict=True)):
        inside = [n for n, filler in enumerate(chosen) if filler.span[0] <= index < filler.span[1]]
        if inside and chosen[inside[0]].span[0] == index:
            places[inside[0]] = len(words)
            words.append("{slot}")
        elif not inside and key and key not in ARTICLES and index not in appositions:
            words.append(key)
            if token.in_name > 0.5 and is_content(key):
                names.add(stem(key))
    return words, places, names
