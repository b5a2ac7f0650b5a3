"""Finds the templates that a question may reword, and the best way to fill each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from itertools import chain, islice, product
from math import prod

from askgraph.feedback.keys import ARTICLES
from askgraph.feedback.memory import Choice, Recall, Wording
from askgraph.feedback.records import Correction
from askgraph.feedback.template import Slot
from askgraph.feedback.words import is_content, stem, stems
from askgraph.graphs.base import Graph
from askgraph.parsers.templates.comparing import Comparer
from askgraph.parsers.templates.fillers import Filler, Fillers, is_consistent
from askgraph.parsers.templates.matches import Match

_MOST_WORDINGS = 6
_MOST_QUERIES = 3
_SPANS_A_SLOT = 3
_MOST_FILLINGS = 64
_LEAST_SHARED = 0.5
_LEAST_CONFIDENCE = 0.25
_DECISIVE = 0.85


def paraphrases(fillers: Fillers, recall: Recall, graph: Graph) -> list[Match]:
    """Best first."""
    matches = []
    for wording, choices in _similar_wordings(fillers, recall):
        for number, overrules in choices:
            if match := _best_filling(recall.correction(number), wording, fillers, graph):
                matches.append(match._replace(overrules=overrules))
                break
    return sorted(matches, key=lambda m: (round(m.confidence, 1), m.correction.id), reverse=True)


def _similar_wordings(fillers: Fillers, recall: Recall) -> Iterator[tuple[Wording, list[Choice]]]:
    asked = set(stems(filter(None, fillers.keys)))
    shared = Counter(chain.from_iterable(map(recall.wordings_with, asked)))
    nearest = nlargest(
        4 * _MOST_WORDINGS,
        (
            (count / len(wording.key_stems), count, place, wording)
            for place, (wording, count) in enumerate(shared.items())
            if count >= _LEAST_SHARED * len(wording.key_stems)
        ),
    )
    in_force = ((w, found) for *_, w in nearest if (found := recall.templates(w, _MOST_QUERIES)))
    return islice(in_force, _MOST_WORDINGS)


def _best_filling(
    correction: Correction, wording: Wording, fillers: Fillers, graph: Graph
) -> Match | None:
    template = correction.template
    assert template
    comparer = Comparer(template, wording.words, graph)
    options = [_options(slot, wording, fillers) for slot in template.slots]
    best: tuple[float, Match] | None = None
    for chosen in islice(filter(_are_apart, product(*options)), _MOST_FILLINGS):
        if not is_consistent(template, chosen):
            continue
        words, places, names = _masked(fillers, chosen)
        likeness = comparer.compare(words, places, names)
        confidence = likeness.confidence * prod(filler.sureness for filler in chosen)
        # Without the relations, a reworded question is more likely about something else.
        confidence *= prod(1 if filler.has_steps else 0.6 for filler in chosen)
        is_in_order = places == sorted(places)
        merit = confidence + 0.02 * sum(filler.score for filler in chosen) + 0.01 * is_in_order
        if confidence >= _LEAST_CONFIDENCE and (best is None or merit > best[0]):
            is_decisive = confidence >= _DECISIVE and correction.verdict == "fixed"
            best = (
                merit,
                Match(
                    correction,
                    chosen,
                    confidence,
                    is_decisive,
                    True,
                    likeness.shared,
                    likeness.unexplained,
                    (),
                    likeness.counts,
                ),
            )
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


def _masked(fillers: Fillers, chosen: Sequence[Filler]) -> tuple[list[str], list[int], set[str]]:
    """The question as a wording, where each slot is in it, and the stems of its other names."""
    words, places, names = list[str](), [0] * len(chosen), set[str]()
    for index, (key, token) in enumerate(zip(fillers.keys, fillers.question.tokens, strict=True)):
        inside = [n for n, filler in enumerate(chosen) if filler.span[0] <= index < filler.span[1]]
        if inside and chosen[inside[0]].span[0] == index:
            places[inside[0]] = len(words)
            words.append("{slot}")
        elif not inside and key and key not in ARTICLES:
            words.append(key)
            if token.in_name > 0.5 and is_content(key):
                names.add(stem(key))
    return words, places, names
