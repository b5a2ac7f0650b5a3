"""Encodes a question and each of its candidates as one row of numbers for the ranker.

No feature is an id, a degree or a word, so a ranker fitted on one graph works on another.
"""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from askgraph.graphs.edges import Kind, contained, distinct
from askgraph.graphs.spelling import name_words
from askgraph.linking.english import FUNCTION_WORDS, implied_gender
from askgraph.linking.mentions import Link, Method, bits
from askgraph.parsers.phrases import ANYWHERE, HOPS, NOTHING
from askgraph.parsers.search.candidate import Candidate, Use
from askgraph.parsers.search.ground import Ground, is_direct
from askgraph.parsers.vocabulary import Floats
from askgraph.query.dialects import DBP
from askgraph.query.model import (
    Among,
    Compare,
    During,
    Follow,
    Has,
    Instances,
    IsA,
    NameMatches,
    Step,
    Top,
)

_MISSING = float("nan")
_MOST_USES = 5
_NEAR = 3
_HEADS = {"list": 0, "count": 1, "ask": 2}
_NARROWING = {Has: 0, Among: 0, IsA: 1, Compare: 2, Top: 2, NameMatches: 2}
_OPERATIONS = (Follow, Instances, Has, IsA, Among, Compare, During, NameMatches, Top)


def _narrowed(candidates: Sequence[Candidate]) -> Floats:
    """How promising it is to narrow each candidate further: by an entity, a class, or a measure."""
    numbers = {
        (c.query.start, c.query.operations, c.query.head): i for i, c in enumerate(candidates)
    }
    gains = np.full((len(candidates), 3), _MISSING, np.float32)
    for child in candidates:
        query = child.query
        parent = numbers.get((query.start, query.operations[:-1], query.head))
        column = _NARROWING.get(type(query.operations[-1]))
        if parent is not None and column is not None and len(child.things) < child.before:
            gain = child.promise - candidates[parent].promise
            gains[parent, column] = np.fmax(gains[parent, column], gain)
    return gains


class Features:
    def __init__(self, ground: Ground) -> None:
        self.ground, self.evidence = ground, ground.evidence
        self.question = ground.evidence.question
        self._in_links = reduce(
            or_,
            (
                k.mask
                for k in ground.links
                if k.name[:1].isupper() and k.score > 0.5 and k.method <= Method.INFLECTED
            ),
            0,
        )
        self._namesakes = Counter(link.mask for link in ground.links)
        self._links: dict[Link, tuple[float, ...]] = {}
        self._typical: dict[tuple[int, int], float] = {}
        self._contexts = self._find_contexts()
        tokens = self.question.tokens
        self._has_case = (
            any(t.text[0].isupper() for t in tokens[1:]) and not self.question.text.isupper()
        )
        self.gendered = sum(
            1 << i for i, t in enumerate(tokens) if implied_gender(t.word) and t.in_name < 0.5
        )

    def _find_contexts(self) -> dict[Link, int]:
        """The words beside each link that tell it from its namesakes: "Paris, *Texas*"."""
        ground, words = self.ground, self.question.words
        neighbours = ground.surroundings.neighbours(ground.nodes)
        captions = ground.view.captions(link.term for link in ground.links)
        classes = [anchor for anchor in ground.anchors if ground.is_class(anchor)]
        others = [link for link in ground.links if link.method != Method.IMPLIED]
        contexts = {}
        for link in ground.links:
            near = bits(max(link.start - _NEAR, 0), link.end + _NEAR) & ~link.mask
            about = set(name_words(" ".join(captions[link.term])[:200])) - FUNCTION_WORDS
            mask = near & sum(1 << i for i, word in enumerate(words) if word in about)
            for other in others if link.name[:1].isupper() else ():
                if other.mask & near and (link.node, other.node) in neighbours:
                    mask |= other.mask & ~link.mask
            beside = [a for a in classes if a.mask & near and not a.mask & (link.mask | mask)]
            if beside and link.score > 1:
                types = ground.edges.follow(
                    np.array([link.node], np.int32), ground.walker.instance_of
                )
                mask |= sum({a.mask for a in beside if ground.includes_any(a, types)}) & ~link.mask
            contexts[link] = mask
        return contexts

    def context(self, candidate: Candidate) -> int:
        mask = 0
        for link in candidate.links:
            mask |= self._contexts[link]
        return mask

    def rows(self, candidates: Sequence[Candidate]) -> Floats:
        uses = list(dict.fromkeys(use for candidate in candidates for use in candidate.uses))
        numbers = {use: number for number, use in enumerate(uses)}
        # Each candidate's uses as rows of a table; -1, the padding, is an extra row at its end.
        slots = np.full((len(candidates), _MOST_USES), -1)
        for row, candidate in zip(slots, candidates, strict=True):
            used = candidate.uses[:_MOST_USES]
            row[: len(used)] = [numbers[use] for use in used]
        plain = np.array([self._plain(candidate) for candidate in candidates], np.float32)
        promise = np.array([candidate.promise for candidate in candidates], np.float32)
        columns = (
            plain,
            self._fit_focus(candidates)[:, None],
            _narrowed(candidates),
            self._relations(uses, slots),
            self._coverage(candidates, uses, slots),
            (promise - promise.max())[:, None],
            np.tile(self._about_question(), (len(candidates), 1)),
        )
        return np.hstack(columns, dtype=np.float32)

    def _fit_focus(self, candidates: Sequence[Candidate]) -> Floats:
        """The share of each candidate's first answers that are the sort of thing asked for."""
        ground, focus = self.ground, self.ground.cues.focus
        classes = [a for a in ground.anchors if focus is not None and a.mask >> focus & 1]
        classes = [anchor for anchor in classes if ground.is_class(anchor)][:3]
        if not classes:
            return np.full(len(candidates), _MISSING, np.float32)
        firsts = [candidate.things[:3] for candidate in candidates]
        things = distinct(np.concatenate(firsts))
        fitting = {n for a in classes for n in ground.walker.members(things, a.terms[0]).tolist()}
        shares = [len(fitting.intersection(f.tolist())) / max(len(f), 1) for f in firsts]
        return np.array(shares, np.float32)

    def _about_question(self) -> list[float]:
        cues = self.ground.cues
        return [
            cues.asks,
            bool(cues.count),
            len(cues.orderings),
            len(cues.comparisons),
            len(cues.negations),
            len(self.question.names),
            float(self.evidence.weights @ (1 - self.evidence.in_name)),
        ]

    def _link(self, link: Link) -> tuple[float, ...]:
        if link not in self._links:
            tokens, links = (self.question.tokens[link.start : link.end], self.ground.links)
            in_name = [token.in_name for token in tokens]
            text = self.question.span_text(link.start, link.end)
            self._links[link] = (
                link.score,
                link.score - max(other.score for other in links if other.mask & link.mask),
                sum(in_name) / len(in_name),
                link.kind,
                link.method if link.method != Method.GIVEN else Method.EXACT,
                link.similarity,
                _MISSING if link.place is None else link.place,
                link.name[:1].isupper(),
                text[0].isupper() if self._has_case and link.start else _MISSING,
                self._contexts[link].bit_count(),
                link.score - links[0].score,
                len(tokens),
                (link.start, link.end) in self.question.names,
                min(self._namesakes[link.mask], 4),
                any(o.mask != link.mask and o.mask & link.mask == link.mask for o in links),
            )
        return self._links[link]

    def _plain(self, candidate: Candidate) -> list[float]:
        query, things, edges = candidate.query, candidate.things, self.ground.edges
        start, (first, *others) = candidate.anchors[0], candidate.links
        named = [link for link in others if link.method != Method.IMPLIED]
        weakest = self._link(min(named, key=lambda k: k.score))[:10] if named else (_MISSING,) * 10
        kinds = [type(operation) for operation in query.operations]
        last, steps = query.operations[-1], list(query.steps())
        tops = [op for op in query.operations if isinstance(op, Top)]
        is_description = last == Follow(Step(self.evidence.vocabulary.description))
        kind = Kind.TEXT if is_description else edges.kinds[things[0]] if len(things) else _MISSING
        ends = (
            self.evidence.scores(start.span, candidate.hops)[1, NOTHING]
            if candidate.hops < HOPS
            else 0
        )
        return [
            *self._link(first),
            *weakest,
            *map(kinds.count, _OPERATIONS),
            _OPERATIONS.index(kinds[-1]),
            _HEADS[query.head],
            len(query.columns) + sum(column.count for column in query.columns),
            len(named),
            sum(len(anchor.links) > 1 for anchor in candidate.anchors),
            candidate.hops,
            len(candidate.uses),
            len(candidate.uses) - len({use.sense >> 1 for use in candidate.uses}),
            sum(step.relation.count("|") for step in steps),
            candidate.idle,
            *self._shares(candidate),
            max(link.method for link in candidate.links) == Method.LEARNED,
            candidate.cost,
            sum(getattr(op, "negated", False) for op in query.operations),
            any(isinstance(op, Has) and len(op.path) > 1 for op in query.operations),
            any(not is_direct(step.relation) for step in steps),
            (tops[0].by_date + 2 * bool(tops[0].measure and tops[0].measure.count))
            if tops
            else _MISSING,
            is_description,
            kind,
            min(len(things), 50),
            len(things) / max(candidate.before, 1)
            if kinds[-1] not in (Follow, Instances)
            else _MISSING,
            len(things) > 0 and candidate.hops > 1 and contained(start.nodes, things)[0],
            Among(start.terms, True) in query.operations,
            len(named) < len(others) if self.gendered else _MISSING,
            self.evidence.scores(start.span, 0)[1, NOTHING],
            ends,
            min(len(self.ground.own_steps(start)), 12),
            any(
                isinstance(op, IsA) and self._is_focus(candidate, op)
                for op in query.operations[-2:]
            ),
        ]

    def _shares(self, candidate: Candidate) -> tuple[float, float]:
        """How typical its relation is of the first entity, and of the last."""
        anchors = {anchor.span: anchor for anchor in candidate.anchors}
        shares = []
        for use in candidate.uses:
            if use.role == 0 and use.span is not None and (anchor := anchors.get(use.span)):
                if (id(anchor), use.sense) not in self._typical:
                    self._typical[id(anchor), use.sense] = self.ground.share(anchor, use.sense)
                shares.append(round(self._typical[id(anchor), use.sense], 1))
        return shares[0] if shares else _MISSING, shares[-1] if shares[1:] else _MISSING

    def _is_focus(self, candidate: Candidate, test: IsA) -> bool:
        focus = self.ground.cues.focus
        return focus is not None and any(
            link.term == test.cls and link.start <= focus + 1 and focus < link.end
            for link in candidate.links
        )

    def _use(self, use: Use) -> list[float]:
        evidence, row = self.evidence, use.sense >> 1
        scores = evidence.scores(use.span, use.role)
        anywhere = evidence.scores(None, ANYWHERE)
        affinity = evidence.affinity(use.span, use.role)
        is_trained = evidence.is_trained[row]
        return [
            scores[0, use.sense],
            scores[1, use.sense] if is_trained else _MISSING,
            anywhere[int(is_trained), row * 2 : row * 2 + 2].max(),
            affinity[use.sense] - affinity[:NOTHING].max(),
            scores[1, use.sense] - scores[1, use.sense ^ 1],
            evidence.label_present[row],
            evidence.name_present[row],
            evidence.like_meaning[row],
            evidence.like_label[row],
            use.sense & 1,
            evidence.vocabulary.predicates[row].startswith(DBP),
        ]

    def _relations(self, uses: list[Use], slots: np.ndarray) -> Floats:
        """The first relation, the last, the worst of each measure, and how they add up."""
        table = np.array([*map(self._use, uses), [_MISSING] * 11], np.float32)
        used = table[slots]
        counts = (slots >= 0).sum(axis=1)
        last = used[np.arange(len(slots)), counts - 1]
        last[counts < 2] = _MISSING
        worst = np.fmin.reduce(used[:, :, :9], axis=1)
        ahead = [0, 1, 6, 7]
        behind = worst[:, ahead] - np.fmax.reduce(worst[:, ahead], axis=0)
        return np.hstack((used[:, 0], last, worst, behind, np.nansum(used[:, :, :2], axis=1)))

    def _coverage(
        self, candidates: Sequence[Candidate], uses: list[Use], slots: np.ndarray
    ) -> Floats:
        evidence, weights = self.evidence, self.evidence.weights
        rows = [use.sense >> 1 for use in uses]
        padding = np.zeros((1, len(weights)), np.float32)
        free = 1 - np.array([evidence.vector(candidate.taken) for candidate in candidates])
        explains, by_name, by_training = (
            np.vstack((table[rows], padding))[slots] * free[:, None]
            for table in (evidence.explains, evidence.by_name, evidence.by_training)
        )
        left = weights * (1 - np.array([candidate.covered for candidate in candidates]))
        context = np.array([evidence.vector(self.context(candidate)) for candidate in candidates])
        # What each relation accounts for that no other part of the query does.
        runner_up = np.sort(explains, axis=1)[:, -2:-1]
        unique = np.where(slots >= 0, (explains - runner_up).clip(0) @ weights, _MISSING)
        support = np.where(slots >= 0, (explains * weights).max(axis=2), _MISSING)
        beyond = ((explains - runner_up).clip(0) * (1 - context)[:, None]) @ weights
        everyone, last = np.arange(len(slots)), (slots >= 0).sum(axis=1) - 1
        middles = np.array([sum(c.anchors[0].span) / 2 - 0.5 for c in candidates])
        offsets = np.where(support > 0.3, explains.argmax(axis=2) - middles[:, None], _MISSING)
        focus = evidence.cues.focus
        on_focus = explains[:, :, focus] if focus is not None else np.full(slots.shape, _MISSING)
        total = left.sum(axis=1)
        columns = (
            total,
            total - total.min(),
            left.max(axis=1),
            left @ evidence.in_name,
            left @ (1 - evidence.in_name),
            (left * (1 - context)).sum(axis=1),
            (left * (1 - context)) @ evidence.in_name,
            left @ evidence.constraining,
            free @ evidence.constraining,
            left @ evidence.explains.max(axis=0),
            by_name.max(axis=1) @ weights,
            by_training.max(axis=1) @ weights,
            np.where(slots >= 0, beyond, np.inf).min(axis=1).clip(0, 9),
            (evidence.vector(self._in_links) * free * (1 - context)) @ weights,
            unique[:, 0],
            unique[everyone, last],
            np.fmin.reduce(unique, axis=1),
            np.fmin.reduce(support, axis=1),
            offsets[:, 0],
            offsets[everyone, last],
            np.abs(offsets[everyone, last]) - np.abs(offsets[:, 0]),
            on_focus[:, 0],
            on_focus[everyone, last],
            left[:, focus] if focus is not None else on_focus[:, 0],
            np.array([candidate.anchors[0].span[0] for candidate in candidates]) / len(weights),
        )
        return np.array(columns, np.float32).T
