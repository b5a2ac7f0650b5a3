"""Questions about an entity, each asked beforehand to see that it is read as it was meant."""

import re
from collections.abc import Collection, Iterator
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pyoxigraph import NamedNode

from askgraph.errors import AskgraphError
from askgraph.graphs.base import Graph, View
from askgraph.graphs.edges import Kind
from askgraph.graphs.spelling import shortened
from askgraph.graphs.walk import Walker
from askgraph.pipeline import Pipeline
from askgraph.query.dialects import WDT, in_form, property_form
from askgraph.query.model import Step
from askgraph.result import Result
from askgraph.showing.reach import query_of
from askgraph.training.generation.book import book_key, entries
from askgraph.training.generation.lists import Phrases

_MOST_TRIES = 4
_MOST_REMEMBERED = 10_000
_LONGEST_NAME = 45
# Keys of the phrase book. Places come first, as they get a map.
_FAVOURITES = {"p19", "birthplace", "p36", "capital", "p26", "spouse", "p57", "p161", "p1082"}
_DULL = {
    *("p21", "gender", "p735", "p734", "p1549", "demonym"),
    *("p625", "p18", "p856", "p1308", "inlanguage"),
}
_OF_PLACES = {"p36", "capital", "p1082", "populationtotal", "population"}
_WITH_ARTICLE = {"river", "sea", "ocean", "office", "position"}
_PLACE_WITH_ARTICLE = re.compile(r"^(United |Netherlands$|Philippines$)|\b(Republic|Islands)\b")
_DEATH = {"p570", "deathdate"}
_MAKING = {
    **{"directed": "direct", "wrote": "write", "written": "write", "composed": "compose"},
    **{"painted": "paint", "discovered": "discover", "founded": "found", "designed": "design"},
}
_ALTERNATIVES = re.compile(r"\(([^()|]*)[^()]*\)")
_PLAIN_LABEL = re.compile(r"[a-z]+( [a-z]+){0,3}")
_PASSIVE = re.compile(r".* (by|of|in|at|to|from|with|for|on|after|as)")


class Suggestion(NamedTuple):
    question: str
    entity: NamedNode
    step: Step


_checked: WeakKeyDictionary[Graph, dict[Suggestion, bool]] = WeakKeyDictionary()


def next_questions(pipeline: Pipeline, result: Result, count: int = 3) -> list[str]:
    """About the answer, if it is one entity, and then about those that the question names."""
    values = [*result.answers] if len(result.answers) == 1 and not result.inferred else []
    values += [span.candidates[0] for span in result.spans]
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
    label = shortened(view.captions([entity])[entity].label)
    if Step(dialect.instance_of, inverse=True) in fans or not 0 < len(label) <= _LONGEST_NAME:
        return
    classes = view.captions(view.terms(fans.get(Step(dialect.instance_of), nodes[:0])))
    sorts = {caption.label.lower().rpartition(" ")[2] for caption in classes.values()}
    sorts |= {"person"} if "human" in sorts else set()
    own = {book_key(step.relation) for step in fans if not step.inverse}
    is_dead, is_place = bool(own & _DEATH), bool(own & _OF_PLACES)
    takes_article = sorts & _WITH_ARTICLE or (is_place and _PLACE_WITH_ARTICLE.search(label))
    name = f"the {label}" if takes_article and not label.startswith("The ") else label
    worded = []
    for step, ends in fans.items():
        key, phrases = book_key(step.relation), _phrases(step, sorts)
        is_type = step.relation in (dialect.instance_of, dialect.subclass_of)
        is_direct = property_form(step.relation) in (None, WDT) and "|" not in step.relation
        wording = _wording(step, phrases, view.graph.relation(step.relation).label, len(ends))
        is_dull = key in _DULL or is_type or (is_place and step.inverse)
        if wording and is_direct and not is_dull:
            is_text = edges.kinds.item(ends[0]) == Kind.TEXT
            order = not step.inverse, key not in _FAVOURITES, is_text, "ask" not in phrases
            worded.append((order, _in_the_past(wording) if is_dead else wording, step))
    for _, wording, step in sorted(worded):
        question = f"{wording[0].upper()}{wording[1:]}?".replace("X", name)
        yield Suggestion(question, entity, step)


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
        return " ".join(_ALTERNATIVES.sub(r"\1", phrases.get(key, ("",))[0]).split())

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
    if not noun or answers > 1:
        return ""
    return f"{'who' if usual('wh') == 'who' else 'what'} is the {noun} of X"
