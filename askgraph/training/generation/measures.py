"""Questions that order, compare or filter things by a number or a date."""

import math
import re
from dataclasses import dataclass, replace

from askgraph.graphs.edges import Kind
from askgraph.query.model import Compare, Follow, Measure, Query, Top
from askgraph.training.generation import amounts
from askgraph.training.generation.grammar import (
    agreeing,
    gapped,
    inverted,
    plural,
    reduced,
    split_preposition,
)
from askgraph.training.generation.groups import Group, group_around
from askgraph.training.generation.hops import ask_along
from askgraph.training.generation.links import Link
from askgraph.training.generation.sampler import Edge, to_entity, to_measure, to_value
from askgraph.training.generation.text import require
from askgraph.training.generation.writer import Draft, Writer

_ANY_SIZE = math.inf


@dataclass(frozen=True)
class _Scale:
    """One measure of one thing, the wording for it, and a direction to ask about."""

    writer: Writer
    edge: Edge
    link: Link
    is_date: bool
    upward: bool

    def adjective(self, degree: str) -> str | None:
        """ "taller" or "tallest", if the phrase book has one."""
        keys = ("less", "more") if degree == "comparative" else ("least", "most")
        key = keys[self.upward]
        return (
            self.link.phrase(key)
            if key in self.link.phrases and self.writer.dice.chance(0.85)
            else None
        )

    def event(self) -> str:
        """What happened on the date: "was born"."""
        verb, preposition = split_preposition(self.link.one("near verbs"))
        require(preposition in ("in", "on"))
        return verb

    def extreme(self, many: bool, rank: str = "") -> str:
        """What is true of the top thing: "has the highest population"."""
        if self.is_date and self.link.has("near verbs") and not rank:
            when = "(last|most recently|latest)" if self.upward else "(first|earliest)"
            return f"{agreeing(self.event(), many)} {self.writer.say(when)}"
        return f"{agreeing('has', many)} the {rank} {self.utmost()}"

    def utmost(self) -> str:
        amount = ("(lowest|smallest)", "(highest|largest|greatest|biggest)")
        order = ("earliest", "(latest|most recent)") if self.is_date else amount
        return f"{self.writer.say(order[self.upward])} {self.link.one('nouns')}"

    def exceeds(self) -> str:
        """A verb phrase that compares: "is taller"."""
        say = self.writer.say
        if adjective := self.adjective("comparative"):
            return f"is {adjective}"
        if self.is_date and self.link.has("near verbs"):
            return f"{self.event()} {'later' if self.upward else 'earlier'}"
        if "unit" in self.link.phrases and self.writer.dice.chance(0.6):
            amount = "more" if self.upward else say("(fewer|less)")
            return f"has {amount} {self.link.phrase('unit')}"
        sizes = ("(lower|smaller)", "(higher|larger|greater|bigger)")
        order = ("earlier", "later") if self.is_date else sizes
        return f"has a {say(order[self.upward])} {self.link.one('nouns')}"

    def than(self, other: str) -> tuple[str, str]:
        """The verb phrase and its complement."""
        verb, than = self.exceeds(), "than"
        if self.is_date and verb.endswith(("later", "earlier")) and self.writer.dice.chance(0.7):
            verb, than = verb.rpartition(" ")[0], "after" if self.upward else "before"
        return verb, f"{than} {other}"

    def top(self, limit: int = 1, offset: int = 0) -> Top:
        return Top(Measure(self.edge.step), self.upward, limit, offset, self.is_date)

    def beats(self, other: int) -> Compare:
        return Compare(self.edge.step, ">" if self.upward else "<", self.writer.term(other))

    def group(self, least: int) -> Group:
        """A group that holds the thing, and at least so many that have the measure."""
        group = group_around(self.writer, self.edge.near)
        sampler = self.writer.sampler
        members = sampler.results(group.query, least, _ANY_SIZE)
        measured = sampler.walker.values(members, self.edge.step)[0]
        require(len(measured) >= least)
        return group

    def rival(self) -> int:
        """Another thing of the same sort, with another value."""
        other, writer = self.writer.sampler.along(self.edge.step), self.writer
        values, sorts = writer.graph.edges.values, writer.lexicon.sorts
        require(other.near != self.edge.near and values[other.far] != values[self.edge.far])
        require(writer.sampler.kind(other.far) == writer.sampler.kind(self.edge.far))
        require(sorts(other.near) == sorts(self.edge.near))
        return other.near


def _scale(writer: Writer, thing: int | None = None) -> _Scale:
    sampler = writer.sampler
    edge = sampler.edge(to_measure) if thing is None else sampler.onward(thing, to_measure)
    kind = writer.sampler.kind(edge.far)
    require(kind in (Kind.DATE, Kind.NUMBER) and math.isfinite(writer.graph.edges.values[edge.far]))
    link = writer.link(edge, "")
    # Measures with adjectives of their own are the ones that people compare.
    require("most" in link.phrases or writer.dice.oddly(0.3) or not writer.sampler.is_large)
    is_date = kind == Kind.DATE
    return _Scale(writer, edge, link, is_date, writer.dice.chance(0.45 if is_date else 0.7))


def _the_top(scale: _Scale, group: Group, many: bool = False, rank: str = "") -> str:
    """ "the second tallest mountain in Peru", without its article."""
    if adjective := scale.adjective("superlative"):
        world = "" if group.links or scale.is_date else scale.writer.say("(in the world||)")
        return f"{rank} {adjective} {group.phrase(many)} {world}"
    if many:
        return f"{rank} {group.short_phrase(many)} with the {scale.utmost()}"
    return f"{group.short_phrase(many)} with the {rank} {scale.utmost()}"


def _ranked(writer: Writer, offset: int) -> Draft:
    scale = _scale(writer)
    group = scale.group(offset + 2)
    query = group.query.then(scale.top(offset=offset))
    rank = amounts.ordinal(offset + 1, writer.dice) if offset else ""
    writer.sampler.results(query)
    if writer.dice.chance(0.3):
        adjective = scale.adjective("superlative")
        claim = f"is the {rank} {adjective}" if adjective else scale.extreme(False, rank)
        if "unit" in scale.link.phrases and writer.dice.chance(0.5):
            claim = (
                f"has the {rank} {'most' if scale.upward else 'fewest'} {scale.link.phrase('unit')}"
            )
        return Draft(writer.say("(which|what) P C", P=group.short_phrase(False), C=claim), query)
    wh = "who" if writer.lexicon.is_person(group.member) else "(what|what|which)"
    frame = f"({wh} is the|{wh} (is|was) the|{wh} is the|(name|give me|tell me) the|the|) T"
    return Draft(writer.say(frame, T=_the_top(scale, group, rank=rank)), query)


def superlative(writer: Writer) -> Draft:
    return _ranked(writer, 0)


def ordinal(writer: Writer) -> Draft:
    return _ranked(writer, writer.dice.favour((1, 1, 2, 2, 3, 4, 5, 9)))


def top_n(writer: Writer) -> Draft:
    scale, limit = _scale(writer), writer.dice.favour((5, 3, 10, 3, 10, 2, 4, 7, 20))
    group = scale.group(limit + 1)
    rank = writer.say("(top||) N", N=amounts.cardinal(limit, writer.dice))
    query = group.query.then(scale.top(limit))
    writer.sampler.results(query)
    frame = "((what|which) are the|(list|name|show me|give me) the|the|) T"
    return Draft(writer.say(frame, T=_the_top(scale, group, True, rank)), query)


def superlative_hop(writer: Writer) -> Draft:
    scale = _scale(writer)
    group = scale.group(2)
    query = group.query.then(scale.top())
    edge = writer.sampler.onward(int(writer.sampler.results(query)[0]))
    require(not edge.step.inverse and writer.term(edge.far) not in query.terms())
    return ask_along(writer, edge, query.then(Follow(edge.step)), f"the {_the_top(scale, group)}")


def superlative_of_step(writer: Writer) -> Draft:
    """The top of one relation's values: "X's oldest child"."""
    edge = writer.sampler.edge(to_value)
    writer.sampler.results(writer.hop(edge), least=2)
    scale = _scale(writer, edge.far)
    link, adjective = writer.link(edge), scale.adjective("superlative")
    require(adjective and "national" not in link.phrases)
    query = writer.hop(edge).then(scale.top())
    writer.sampler.results(query)
    top = link.owned(f"{adjective} {link.one('nouns')}")
    return Draft(writer.say(f"{'who' if link.to_people else 'what'} (is|was) T", T=top), query)


def most_things(writer: Writer) -> Draft:
    edge = writer.sampler.edge(to_entity)
    require(len(writer.sampler.targets(edge.near, edge.step)) > 1)
    group, upward = group_around(writer, edge.near, edge.step.relation), writer.dice.chance(0.85)
    writer.sampler.results(group.query, least=3, most=5000)
    most = writer.say(
        "the (most|most|most|(largest|highest|greatest) number of)"
        if upward
        else "the (fewest|least)"
    )
    link, cls = writer.link(edge, ""), None
    if link.has("nouns") and writer.dice.chance(0.7):
        claim = f"has {most} {plural(link.one('nouns'))}"
    else:
        cls, noun = writer.lexicon.class_word(edge.far)
        claim = (
            f"{gapped(link.near_verb())} {most} {plural(noun)}" if link.has("near verbs") else ""
        )
        if "_ in X" in link.phrases.get("tag", ()) and edge.step.inverse:
            claim = f"has {most} {plural(noun)}"
    require(claim)
    query = group.query.then(Top(Measure(edge.step, True, cls), upward))
    writer.sampler.results(query)
    if claim.startswith("has the") and writer.dice.chance(0.3):
        return Draft(f"{group.short_phrase(False)} with {claim.removeprefix('has ')}", query)
    return Draft(writer.say("(which|what) P C", P=group.short_phrase(False), C=claim), query)


def which_of_two(writer: Writer) -> Draft:
    scale = _scale(writer)
    pair = (scale.edge.near, scale.rival())
    query = Query(tuple(map(writer.term, pair)), (scale.top(),))
    a, b = map(writer.name, pair)
    wh = "who" if writer.lexicon.is_person(pair[0]) else writer.say("(which|which|what|which one)")
    claim = scale.extreme(False) if scale.is_date and writer.dice.chance(0.4) else scale.exceeds()
    frames = (
        "W C(,|,|:|) A or B",
        "W C, A or B",
        "(between|of|out of) A and B, W C",
        "A or B, W C",
    )
    return Draft(writer.say(writer.dice.favour(frames), W=wh, C=claim, A=a, B=b), query)


def yes_no_comparison(writer: Writer) -> Draft:
    scale = _scale(writer)
    # Either order is as likely, so half of the answers are "no".
    first, second = writer.dice.sample((scale.edge.near, scale.rival()), 2)
    verb, complement = scale.than(writer.name(second))
    query = Query((writer.term(first),), (scale.beats(second),), "ask")
    return Draft(f"{inverted(writer.name(first), verb)} {complement}", query)


def _filtered(group: Group, test: Compare, verb: str, complement: str) -> Draft:
    writer, query = group.writer, group.query.then(test)
    writer.sampler.results(query)
    things, claim = group.short_phrase(), f"{agreeing(verb, True)} {complement}"
    if writer.dice.chance(0.15):
        return Draft(f"how many {things} {claim}", replace(query, head="count"))
    if writer.dice.chance(0.5):
        return Draft(writer.say("(which|what) P C", P=things, C=claim), query)
    first, _, rest = verb.partition(" ")
    short = f"with {rest}" if first == "has" else rest if first == "is" else reduced(verb)
    clause = f"that {claim}" if short is None else f"{short} {complement}"
    return Draft(group.request(f"{things} {clause}"), query)


def comparison(writer: Writer) -> Draft:
    scale = _scale(writer)
    group = scale.group(3)
    other = scale.edge.near
    return _filtered(group, scale.beats(other), *scale.than(writer.name(other)))


def _year_filter(scale: _Scale, group: Group, year: int) -> Draft:
    writer, step = scale.writer, scale.edge.step
    require(year > 999)
    period = amounts.period(year, writer.dice)
    tests = [Compare(step, operator, bound, is_year=True) for operator, bound in period.bounds]
    group = replace(group, query=group.query.then(*tests[:-1]))
    if scale.link.has("near verbs"):
        return _filtered(group, tests[-1], scale.event(), period.text)
    return _filtered(
        group,
        tests[-1],
        f"has a {scale.link.one('nouns')}",
        re.sub(r"^in (?=\d)", "of ", period.text),
    )


def value_filter(writer: Writer) -> Draft:
    scale = _scale(writer)
    group = scale.group(2)
    value, link = float(writer.graph.edges.values[scale.edge.far]), scale.link
    if scale.is_date:
        return _year_filter(scale, group, math.floor(value))
    require(value >= 1)
    limit = amounts.limit(value, scale.upward, writer.dice)
    tests = [Compare(scale.edge.step, operator, bound) for operator, bound in limit.bounds]
    group = replace(group, query=group.query.then(*tests[:-1]))
    unit = link.phrase("in") if "in" in link.phrases and writer.dice.chance(0.85) else ""
    if "unit" in link.phrases and writer.dice.chance(0.7):
        amount = limit.text.replace("less", writer.say("(less|fewer)"))
        return _filtered(group, tests[-1], "has", f"{amount} {link.phrase('unit')}")
    adjective = scale.adjective("comparative")
    if adjective and unit and [test.operator for test in tests] in (["<"], [">"]):
        number = amounts.cardinal(limit.bounds[0][1], writer.dice)
        return _filtered(group, tests[-1], f"is {adjective}", f"than {number} {unit}")
    verb = writer.say("has a N (of|)", N=link.one("nouns"))
    return _filtered(group, tests[-1], verb, f"{limit.text} {unit}")
