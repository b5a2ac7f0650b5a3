"""Finds the entities that a question may name. Look-up proposes; the span model adds evidence."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from pyoxigraph import NamedNode
from rapidfuzz import fuzz

from askgraph.graphs.base import Match, NameKind, View
from askgraph.graphs.spelling import name_key, name_words, shortened
from askgraph.linking.english import FUNCTION_WORDS, implied_gender, places, singulars
from askgraph.linking.mentions import Link, LinkedQuestion, Method, Range, Token
from askgraph.linking.spans import SpanModel, likely_names
from askgraph.query.dialects import WD, WIKIDATA
from askgraph.query.model import Term

Given = Mapping[Range, Term]
"""Entities that the user chose, by the character range of their span."""
Taught = Callable[[Sequence[str]], Mapping[str, Sequence[Term]]]
"""Looks texts up among the names that corrections have taught."""

LearnedNames = Mapping[str, Mapping[str, Sequence[str]]]
"""By dialect and word, the IRIs of the entities that the word may stand for."""

_LONGEST_SPAN = 14
_MOST_LINKS = 32
_MOST_SEARCHES = 3
_NAMESAKES, _SENSES = 14, 4
_LEAST_SIMILARITY = 0.55
_BRACKETS = re.compile(r"\[([^\[\]]+)\]")
_WIKIDATA_ID = re.compile(
    r"(?:https?://(?:www\.)?wikidata\.org/(?:wiki|entity)/)?(Q[1-9]\d*)", re.I
)
_KIND_COST = {
    NameKind.LABEL: 0.0,
    NameKind.SHORTENED: 0.2,
    NameKind.ALIAS: 0.4,
    NameKind.DEMONYM: 0.0,
    NameKind.INITIALS: 1.0,
}


class _Spelling(NamedTuple):
    text: str
    method: Method


class _Found(NamedTuple):
    match: Match
    method: Method
    similarity: float


class Linker:
    def __init__(self, spans: SpanModel, learned: LearnedNames | None = None) -> None:
        self.spans, self.learned = spans, learned or {}

    def link(
        self, text: str, view: View, given: Given | None = None, taught: Taught | None = None
    ) -> LinkedQuestion:
        tokens = self.spans.tokens(text)
        bracketed = [_covering(tokens, *match.span(1)) for match in _BRACKETS.finditer(text)]
        chosen = {_covering(tokens, *offsets): term for offsets, term in (given or {}).items()}
        chosen |= _pasted_ids(tokens, view)
        fixed = [span for span in (*bracketed, *chosen) if span[0] < span[1]]
        tokens = _marked_as_names(tokens, fixed)
        question = LinkedQuestion(text, tokens, (), tuple(likely_names(tokens)))

        free = [span for span in _ngrams(tokens) if not any(_overlap(span, f) for f in fixed)]
        spans = free + [span for span in fixed if span not in chosen]
        found = _look_up(question, spans, view, fixed)
        _search(question, found, view, [span for span in chosen if span in fixed], fixed)
        learned = self.learned.get(view.graph.dialect.name, {})
        for index, token in enumerate(tokens):
            for iri in learned.get(token.word, ()) if token.in_name < 0.5 else ():
                match = Match(NamedNode(iri), token.word, NameKind.ALIAS, math.inf)
                found[index, index + 1].append(_Found(match, Method.LEARNED, 1.0))
        if taught is not None:
            texts = {span: question.span_text(*span) for span in spans}
            known = taught(list(texts.values()))
            for span, name in texts.items():
                if terms := known.get(name):
                    found[span] = [_as_given(term, name) for term in terms]
        for span, term in chosen.items():
            if span in fixed:
                found[span] = [_as_given(term, question.span_text(*span))]
        links = [link for span in found for link in _links(question, span, found[span], view)]
        links.sort(key=lambda link: -link.score)
        return replace(question, links=_best(links))


def _covering(tokens: Sequence[Token], start: int, end: int) -> Range:
    inside = [i for i, token in enumerate(tokens) if token.start < end and token.end > start]
    return (inside[0], inside[-1] + 1) if inside else (0, 0)


def _overlap(one: Range, other: Range) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _as_given(term: Term, name: str) -> _Found:
    return _Found(Match(term, name, NameKind.LABEL, None), Method.GIVEN, 1.0)


def _pasted_ids(tokens: Sequence[Token], view: View) -> dict[Range, Term]:
    pasted: dict[Range, Term] = {}
    for index, token in enumerate(tokens):
        iri = token.text if token.text.startswith(("http://", "https://")) else None
        if view.graph.dialect is WIKIDATA and (match := _WIKIDATA_ID.fullmatch(token.text)):
            iri = WD + match[1].upper()
        if iri is not None:
            try:
                pasted[index, index + 1] = NamedNode(iri)
            except ValueError:
                continue  # Not an IRI after all, so it is looked up as a name.
    return pasted


def _marked_as_names(tokens: tuple[Token, ...], spans: Sequence[Range]) -> tuple[Token, ...]:
    marked = list(tokens)
    for start, end in spans:
        for index in range(start, end):
            marked[index] = replace(tokens[index], in_name=1.0, begins_name=float(index == start))
    return tuple(marked)


def _ngrams(tokens: Sequence[Token]) -> Iterator[Range]:
    for start, first in enumerate(tokens):
        if not first.word or first.text[0] in "'’":
            continue
        has_content = False
        for end, last in enumerate(tokens[start : start + _LONGEST_SPAN], start + 1):
            is_capitalised = end > 1 and last.text.istitle()
            is_content = last.word not in FUNCTION_WORDS or last.in_name > 0.3 or is_capitalised
            has_content |= bool(last.word) and is_content
            dangles = last.word in ("the", "of", "a", "and") and last.in_name < 0.3
            if last.word and has_content and not dangles:
                yield start, end


def _spellings(question: LinkedQuestion, span: Range) -> Iterator[_Spelling]:
    text, last = question.span_text(*span), question.tokens[span[1] - 1]
    yield _Spelling(text, Method.EXACT)
    if span[1] - span[0] > 4 or last.word in FUNCTION_WORDS:
        return
    stem = text.removesuffix(last.text)
    for word in singulars(last.word) + (places(last.word) if span[1] - span[0] < 3 else []):
        yield _Spelling(stem + word, Method.INFLECTED)
    if not stem and (gender := implied_gender(last.word)):
        yield _Spelling(gender, Method.IMPLIED)


def _look_up(
    question: LinkedQuestion, spans: Sequence[Range], view: View, fixed: Sequence[Range]
) -> dict[Range, list[_Found]]:
    spellings = [(span, spelling) for span in spans for spelling in _spellings(question, span)]
    matches = view.look_up(list(dict.fromkeys(spelling.text for _, spelling in spellings)))
    found: dict[Range, list[_Found]] = defaultdict(list)
    for span, (text, method) in spellings:
        for match in matches.get(text, ()):
            if method == Method.EXACT or match.kind != NameKind.INITIALS:
                found[span].append(_Found(match, method, _likeness(text, match.name)))
    for span in fixed:
        # A name in brackets is taken as given: one spelled just so rules the others out.
        name = question.span_text(*span)
        if exact := [hit for hit in found.get(span, ()) if hit.match.name == name]:
            found[span] = [hit for hit in exact if hit.match.kind == NameKind.LABEL] or exact
    return found


def _likeness(text: str, name: str) -> float:
    """Of two spellings with one key: "us" is less like "U.S." than "u.s." is."""
    return (
        1.0
        if text.lower() == name.lower()
        else 0.97
        if name_words(text) == name_words(name)
        else 0.92
    )


def _search(
    question: LinkedQuestion,
    found: dict[Range, list[_Found]],
    view: View,
    chosen: Sequence[Range],
    fixed: Sequence[Range],
) -> None:
    """Search for names that look-up missed, and for single words, which may be surnames."""
    exact = [span for span, hits in found.items() if any(h.method == Method.EXACT for h in hits)]

    def is_settled(span: Range) -> bool:
        if any(_overlap(span, other) for other in (chosen if span in fixed else fixed)):
            return True
        holding = [other for other in exact if other[0] <= span[0] and span[1] <= other[1]]
        return any(span in fixed or other[1] - other[0] > 1 for other in holding)

    wanted = [span for span in _possible_names(question) if not is_settled(span)]
    texts = {span: question.span_text(*span) for span in wanted[:_MOST_SEARCHES]}
    matches = view.search(list(texts.values())) if texts else {}
    for span, text in texts.items():
        for match in matches.get(text, ()):
            if (similarity := _resemblance(text, match.name)) >= _LEAST_SIMILARITY:
                found[span].append(_Found(match, Method.SEARCHED, similarity))


def _possible_names(question: LinkedQuestion) -> list[Range]:
    tokens, spans = question.tokens, list(question.names)
    tests: list[Callable[[int], bool]] = [lambda i: tokens[i].in_name > 0.1]
    if not question.text.isupper():
        tests.insert(0, lambda i: i > 0 and tokens[i].text[0].isupper())
    for test in tests:
        for passes, group in groupby(range(len(tokens)), test):
            content = [i for i in group if tokens[i].word and tokens[i].word not in FUNCTION_WORDS]
            if passes and content:
                spans.append((content[0], content[-1] + 1))
    return list(dict.fromkeys(spans))


def _resemblance(text: str, name: str) -> float:
    """Of a span to a name that search returned: a misspelling, a surname, or some of its words."""
    words, full = name_words(text), name_words(shortened(name))
    key = name_key(text)
    whole = max(fuzz.ratio(key, name_key(name)), fuzz.ratio(key, "".join(full))) / 100
    ending = fuzz.ratio(key, "".join(full[-len(words) :])) / 100
    shared = fuzz.token_set_ratio(" ".join(words), " ".join(name_words(name))) / 100
    extra_words = max(len(full) - len(words), 0)
    return max(
        whole**2 * 0.95, ending**2 * 0.9 - 0.02 * extra_words, shared**2 * 0.8 - 0.04 * extra_words
    )


def _span_score(question: LinkedQuestion, span: Range) -> float:
    start, end = span
    tokens = question.tokens
    inside = [token for token in tokens[start:end] if token.word]
    score = sum(
        3 * token.in_name - 0.4 if token.word in FUNCTION_WORDS else 0.6 + 1.2 * token.in_name
        for token in inside
    ) / math.sqrt(max(len(inside), 1))
    if start and tokens[start].in_name > tokens[start].begins_name:
        score -= min(tokens[start - 1].in_name, tokens[start].in_name - tokens[start].begins_name)
    if end < len(tokens):
        score -= min(tokens[end - 1].in_name, tokens[end].in_name - tokens[end].begins_name)
    return score


def _links(
    question: LinkedQuestion, span: Range, found: list[_Found], view: View
) -> Iterator[Link]:
    def fit(hit: _Found) -> float:
        return -_KIND_COST[hit.match.kind] - 4 * (1 - hit.similarity)

    best: dict[Term, _Found] = {}
    for hit in sorted(found, key=fit, reverse=True):
        best.setdefault(hit.match.term, hit)
    by_popularity = sorted(best.values(), key=lambda hit: -(hit.match.popularity or 0))
    base = _span_score(question, span)
    scored = [
        (base + fit(hit) - 0.5 * math.log1p(place), place, hit)
        for place, hit in enumerate(by_popularity)
    ]
    is_name = max(token.in_name for token in question.tokens[slice(*span)]) > 0.3
    for score, place, hit in sorted(scored, key=lambda row: -row[0])[
        : _NAMESAKES if is_name else _SENSES
    ]:
        term, name, kind, popularity = hit.match
        if (node := view.node(term)) is not None:
            known_place = place if popularity is not None or len(best) == 1 else None
            score += 2 * (hit.method == Method.GIVEN)
            yield Link(
                *span, term, node, name, kind, hit.method, hit.similarity, known_place, score
            )


def _best(links: list[Link]) -> tuple[Link, ...]:
    """Every span keeps its first candidates before any keeps its later ones."""
    seen: dict[int, int] = defaultdict(int)
    priorities = []
    for link in links:
        priorities.append(link.score + (2.5, 1.2, 0.5, 0.0)[min(seen[link.mask], 3)])
        seen[link.mask] += 1
    kept = sorted(range(len(links)), key=lambda index: -priorities[index])[:_MOST_LINKS]
    return tuple(links[index] for index in sorted(kept))
