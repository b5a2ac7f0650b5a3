"""Questions about an entity, each asked beforehand to see that it is read as it was meant."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pyoxigraph import NamedNode

from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph, View
from askgraph.graphs.edges import NO_IDS, Ids, Kind
from askgraph.graphs.spelling import shortened
from askgraph.graphs.walk import Walker
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import PLAIN, WDT, Dialect, in_form, property_form
from askgraph.query.model import Step
from askgraph.result import Result
from askgraph.showing.reach import query_of
from askgraph.training.generation.book import book_key, entries
from askgraph.training.generation.lists import Phrases
from askgraph.training.generation.text import expansions

_MOST_TRIES = 4
_MOST_REMEMBERED = 10_000
_LONGEST_NAME = 45
# Keys of the phrase book, the most inviting first. Wikidata and DBpedia are asked about these
# only, as their other relations often make odd questions. A user's graph is asked about any.
_FAMILIAR = (
    *("p19", "birthplace", "p36", "capital", "p26", "spouse", "p57", "director", "p50", "author"),
    *("p161", "starring", "p1082", "populationtotal", "p61", "p112", "foundedby", "p2043"),
    *("length", "p2044", "p577", "releasedate", "p17", "country", "p569", "birthdate", "p38"),
    *("currency", "p37", "p166", "p570", "deathdate", "p69", "almamater", "p159", "headquarter"),
    *("p571", "foundingdate", "p86", "p170", "p84", "p403", "p30", "p2046", "areatotal", "p136"),
    *("genre", "p27", "p106", "p1086", "p246"),
)
_ONLY_FOR = {"p2044": "mountain", "p166": "person", "p17": "place", "country": "place"}
_NOT_FOR = {"p136": "person", "genre": "person", "p571": "work"}
_DULL = {"gender", "demonym", "lat", "long", "inlanguage"}
_SIGNS = {
    "place": {"p36", "capital", "p1082", "populationtotal", "population", "river", "mountain"},
    "person": {"human"},
    "work": {"p170", "p50", "p57", "p84", "p86"},
    "dead": {"p570", "deathdate"},
}
_WITH_ARTICLE = {"river", "sea", "ocean", "office", "position"}
_PLACE_WITH_ARTICLE = re.compile(r"^(United |Netherlands$|Philippines$)|\b(Republic|Islands)\b")
_MAKING = {
    **{"directed": "direct", "wrote": "write", "written": "write", "composed": "compose"},
    **{"painted": "paint", "discovered": "discover", "founded": "found", "designed": "design"},
}
_PLAIN_LABEL = re.compile(r"[a-z]+( [a-z]+){0,3}")
_PLURAL = re.compile(r"[^sui]s$")
_PASSIVE = re.compile(r".* (by|of|in|at|to|from|with|for|on|after|as)")


class Suggestion(NamedTuple):
    question: str
    entity: NamedNode
    step: Step


_checked: WeakKeyDictionary[Graph, dict[Suggestion, bool]] = WeakKeyDictionary()


def next_questions(pipeline: Pipeline, result: Result, count: int = 3) -> list[str]:
    """About the answer and the question's entities. Of a list, its first answer comes last."""
    first = () if result.inferred else result.answers[:1]
    named = tuple(span.candidates[0] for span in result.spans)
    values = first + named if len(result.answers) == 1 else named + first
    topics = [NamedNode(iri) for iri in dict.fromkeys(v.value for v in values if v.is_entity)]
    query = query_of(result)
    used = {in_form(step.relation, WDT) for step in query.steps()} if query else set()
    found: list[str] = []
    for topic in topics[:count]:
        wanted = count - len(found) - (not found and topic != topics[-1])
        found += (s.question for s in islice(questions_about(pipeline, topic, used), wanted))
    return list(dict.fromkeys(found))


def questions_about(
    pipeline: Pipeline, entity: NamedNode, avoiding: Collection[str] = ()
) -> Iterator[Suggestion]:
    """Each costs as much as asking it, the first time. `avoiding` holds relations."""
    drafts = (d for d in _drafts(entity, pipeline.graph.view()) if d.step.relation not in avoiding)
    checked = _checked.setdefault(pipeline.graph, {})
    if len(checked) > _MOST_REMEMBERED:
        checked = _checked[pipeline.graph] = {}
    for draft in islice(drafts, _MOST_TRIES):
        if draft not in checked:
            checked[draft] = _works(pipeline, draft)
        if checked[draft]:
            yield draft


def _works(pipeline: Pipeline, draft: Suggestion) -> bool:
    result = pipeline.ask(draft.question, "rank", inference="off")
    if result.status == "error":
        raise AskgraphError(result.message)
    if result.status != "answered" or (query := query_of(result)) is None:
        return False
    return (query.start, query.head, *query.steps()) == ((draft.entity,), "list", draft.step)


def _drafts(entity: NamedNode, view: View) -> Iterator[Suggestion]:
    """Works come first, then the relations that people most often ask about."""
    nodes, dialect = Walker(view).nodes([entity]), view.graph.dialect
    view.fetch([nodes])
    edges = view.edges
    fans = {edges.step(s): ends for node in nodes.tolist() for s, ends in edges.fans(node).items()}
    name = shortened(view.captions([entity])[entity].label)
    if Step(dialect.instance_of, inverse=True) in fans or not 0 < len(name) <= _LONGEST_NAME:
        return
    sorts = _sorts(view, fans)
    if sorts & _WITH_ARTICLE or ("place" in sorts and _PLACE_WITH_ARTICLE.search(name)):
        name = f"the {name.removeprefix('The ')}"
    worded = []
    for step, ends in fans.items():
        place = _place_in_order(step, sorts, dialect)
        if place is not None and nodes.item() not in ends:  # Spain is in the country Spain.
            label = view.graph.relation(step.relation).label
            if wording := _wording(step, _phrases(step, sorts), label, len(ends)):
                is_text = edges.kinds.item(ends[0]) == Kind.TEXT
                worded.append((not step.inverse, place, is_text, wording, step))
    for *_, wording, step in sorted(worded):
        wording = _in_the_past(wording) if "dead" in sorts else wording
        yield Suggestion(f"{wording[0].upper()}{wording[1:]}?".replace("X", name), entity, step)


def _sorts(view: View, fans: Mapping[Step, Ids]) -> set[str]:
    """The nouns of the entity's classes, and what its relations tell of it."""
    classes = view.terms(fans.get(Step(view.graph.dialect.instance_of), NO_IDS))
    labels = (caption.label.lower().split() for caption in view.captions(classes).values())
    sorts = {words[-1] for words in labels if 0 < len(words) <= 2}
    known = sorts | {book_key(step.relation) for step in fans if not step.inverse}
    return sorts | {sort for sort, signs in _SIGNS.items() if signs & known}


def _place_in_order(step: Step, sorts: set[str], dialect: Dialect) -> int | None:
    """None for a step that makes no good question."""
    is_type = step.relation in (dialect.instance_of, dialect.subclass_of)
    is_direct = property_form(step.relation) in (None, WDT) and "|" not in step.relation
    if is_type or not is_direct or (step.inverse and "place" in sorts):
        return None
    if (key := book_key(step.relation)) not in _FAMILIAR:
        return len(_FAMILIAR) if dialect is PLAIN and key not in _DULL else None
    is_apt = (key not in _ONLY_FOR or _ONLY_FOR[key] in sorts) and _NOT_FOR.get(key) not in sorts
    return _FAMILIAR.index(key) if is_apt or dialect is PLAIN else None


def _in_the_past(wording: str) -> str:
    return wording.replace(" does X", " did X").replace(" is ", " was ").replace(" are ", " were ")


def _phrases(step: Step, sorts: set[str]) -> Phrases:
    """From the phrase book. An entry for the entity's own class replaces the general one."""
    merged: dict[str, tuple[str, ...]] = {}
    for entry in entries(step.relation):
        own, other = (entry.objects, entry.subjects)[:: 1 if step.inverse else -1]
        if not other and (not own or own & sorts):
            merged |= entry.phrases
    return merged


def _wording(step: Step, phrases: Phrases, label: str, answers: int) -> str:
    """The usual way to ask, with X for the name; empty if there is no sure way."""

    def usual(key: str) -> str:
        return expansions(phrases.get(key, ("",))[0])[0]

    making = _MAKING.get(usual("back") or label.removesuffix(" by"))
    if step.inverse:
        return f"what did X {making}" if making else ""
    if usual("ask"):
        return usual("ask")
    if making:
        return f"who {usual('back')} X" if usual("back") else f"who was X {label}"
    noun = usual("noun") or (label.removeprefix("has ") if _PLAIN_LABEL.fullmatch(label) else "")
    if _PASSIVE.fullmatch(noun):
        return f"what is X {noun.removeprefix('is ')}"
    if not noun or answers > 1 or _PLURAL.search(noun):
        return ""
    return f"{'who' if usual('wh') == 'who' else 'what'} is the {noun} of X"
