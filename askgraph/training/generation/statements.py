"""Questions about the qualifiers of Wikidata statements: when, in what role, for what work."""

import math
import re
from typing import NamedTuple

from askgraph.graphs.edges import Kind
from askgraph.query.dialects import (
    END_TIME,
    POINT_IN_TIME,
    PQ,
    PS,
    START_TIME,
    WDT,
    P,
    in_form,
    property_form,
)
from askgraph.query.model import During, Follow, Has, Measure, Operation, Query, Step, Top
from askgraph.training.generation import amounts
from askgraph.training.generation.book import book_key, entries
from askgraph.training.generation.grammar import in_the_past, inverted
from askgraph.training.generation.sampler import Edge
from askgraph.training.generation.text import CLOSE, require, without_article
from askgraph.training.generation.writer import Draft, Writer

_PAST_TENSE = re.compile(r"\b(was|were|did|won|got|held|[a-z]+ed)\b")
_WHEN = {
    POINT_IN_TIME: "(when|when|in what year|what year|in which year|on what date)",
    START_TIME: "(since when|from when|from what year|starting when)",
    END_TIME: "(until when|until what year|up to when)",
}


class _Statement(NamedTuple):
    """`fact` is the statement as a plain edge; `qualifier` starts from the statement's node."""

    fact: Edge
    qualifier: Edge

    def query(self, writer: Writer, edge: Edge, *middle: Operation) -> Query:
        """From one end of the fact, through the statements that pass, to the other end."""
        forms = (PS, P) if edge.step.inverse else (P, PS)
        into, out = (Step(in_form(edge.step.relation, form), edge.step.inverse) for form in forms)
        return Query((writer.term(edge.near),), (Follow(into), *middle, Follow(out)))

    def qualifiers(self, writer: Writer, with_value: bool) -> Query:
        """From the subject to the qualifier's values."""
        relation = self.fact.step.relation
        query = Query((writer.term(self.fact.near),), (Follow(Step(in_form(relation, P))),))
        if with_value:
            query = query.then(Has((Step(in_form(relation, PS)),), (writer.term(self.fact.far),)))
        return query.then(Follow(self.qualifier.step))


def _statement(writer: Writer) -> _Statement:
    sampler, edges = writer.sampler, writer.graph.edges
    subject, step, node = sampler.statement()
    relation = in_form(step.relation, WDT)
    value = sampler.one_of(sampler.targets(node, Step(in_form(relation, PS))))
    steps = (edges.step(step_id) for step_id in edges.fans(node))
    qualifier = writer.dice.pick([step for step in steps if property_form(step.relation) == PQ])
    return _Statement(
        Edge(subject, Step(relation), value),
        Edge(node, qualifier, sampler.one_of(sampler.targets(node, qualifier))),
    )


def _checked(writer: Writer, text: str, query: Query) -> Draft:
    writer.sampler.results(query)
    return Draft(text, query)


def qualifier(writer: Writer) -> Draft:
    """Fills a template that names some of subject X, value Y and qualifier Z; asks for the rest."""
    statement = _statement(writer)
    fact, detail = statement
    link, relation = writer.link(fact), detail.step.relation
    templates = link.phrases.get(book_key(relation).upper(), ())
    if relation in _WHEN and (not templates or writer.dice.chance(0.25)):
        require("dated" in link.phrases)
        clause = f"{inverted(link.x, link.near_verb())} {writer.name(fact.far)}"
        clause = clause if relation == START_TIME else in_the_past(clause)
        text = f"{writer.say(_WHEN[relation])} {clause}"
        return _checked(writer, text, statement.qualifiers(writer, with_value=True))
    if not templates:
        require(entries(relation) and writer.dice.oddly(0.3))
        noun = writer.link(detail._replace(step=Step(in_form(relation, WDT))), "").one("nouns")
        clause = f"{link.x} {link.near_verb()} {writer.name(fact.far)}"
        text = writer.say("C(,| -) (what is the|what was the|which) N", C=clause, N=noun)
        return _checked(writer, text, statement.qualifiers(writer, with_value=True))
    template = writer.dice.pick(templates)
    nodes = {"X": fact.near, "Y": fact.far, "Z": detail.far}
    names = {slot: writer.name(node) for slot, node in nodes.items() if slot in template}
    if "Z" in names:
        query = statement.query(
            writer, fact if "X" in names else fact.flipped(), writer.has(detail)
        )
    else:
        query = statement.qualifiers(writer, with_value="Y" in names)
    return _checked(writer, writer.say(template, **names), query)


def _dated(writer: Writer) -> tuple[_Statement, Edge]:
    """A statement with a date, and its fact in the direction to ask about."""
    statement = _statement(writer)
    require(statement.qualifier.step.relation in _WHEN)
    require(writer.sampler.kind(statement.qualifier.far) == Kind.DATE)
    phrases = writer.phrases(statement.fact)
    require("dated" in phrases)
    can_turn = writer.sampler.kind(statement.fact.far) == Kind.ENTITY and "symmetric" not in phrases
    turns = can_turn and writer.dice.chance(0.7 if "holder" in phrases else 0.1)
    return statement, statement.fact.flipped() if turns else statement.fact


def during(writer: Writer) -> Draft:
    statement, edge = _dated(writer)
    year = math.floor(writer.graph.edges.values[statement.qualifier.far])
    if statement.qualifier.step.relation == START_TIME:
        year += writer.dice.randrange(4)
    require(year > 999)
    last = year + writer.dice.randint(1, 6) if writer.dice.chance(0.08) else year
    frame = (
        "(in|in|in|in|in|during|in the year|back in) A"
        if last == year
        else "(between A and B|from A to B)"
    )
    when = writer.say(frame, A=str(year), B=str(last))
    link = writer.link(edge)
    if edge.step.inverse and "holder" in link.phrases and writer.dice.chance(0.6):
        question = link.one("questions")
    else:
        question = link.question()
    require(not {"now", "current", "today", "present"} & set(question.split()))
    if writer.dice.chance(0.9):
        question = in_the_past(question)
        require(_PAST_TENSE.search(question))
    text = f"{when}, {question}" if writer.dice.chance(0.12) else f"{question} {when}"
    if writer.dice.oddly(0.15):
        text = text.replace(f"{CLOSE} in {year}", f"{CLOSE} {year}")
    return _checked(writer, text, statement.query(writer, edge, During(year, last)))


def nth(writer: Writer) -> Draft:
    statement, edge = _dated(writer)
    require(statement.qualifier.step.relation != END_TIME)
    place = writer.dice.favour((1, 1, 1, 0, 0, 2, 2, 3, 4))
    rank = amounts.ordinal(place, writer.dice) if place else writer.say("(last|latest|most recent)")
    top = Top(Measure(statement.qualifier.step), not place, offset=max(place - 1, 0), by_date=True)
    link = writer.link(edge)
    if not edge.step.inverse:
        answer = link.owned(f"{rank} {link.one('nouns')}")
    else:
        answer = link.phrase("holder", N=rank, Y=without_article(link.x))
    text = writer.say(f"({'who' if link.to_people else 'what'} (was|was|is)|name|) A", A=answer)
    return _checked(writer, text, statement.query(writer, edge, top))
