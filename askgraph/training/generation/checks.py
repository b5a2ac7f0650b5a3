"""Yes/no questions, half of them false, and choices between two named answers."""

from dataclasses import replace

from askgraph.query.model import Among, IsA, Query
from askgraph.training.generation.grammar import inverted
from askgraph.training.generation.sampler import Edge, to_value
from askgraph.training.generation.text import require
from askgraph.training.generation.writer import Draft, Writer


def _wrong_value(writer: Writer, edge: Edge) -> int:
    """A value that the relation has for something else, of the same sort as the true one."""
    other, sorts = writer.sampler.along(edge.step).far, writer.lexicon.sorts
    require(other != edge.near and other not in writer.sampler.targets(edge.near, edge.step))
    require(sorts(other) & sorts(edge.far) or not sorts(edge.far))
    require(writer.lexicon.are_alike(other, edge.far) or not writer.dice.is_plain)
    return other


def yes_no(writer: Writer) -> Draft:
    edge = writer.sampler.edge(to_value)
    # Drawn for true questions too, so that failing to find one favours neither answer.
    wrong = _wrong_value(writer, edge)
    value = writer.dice.pick((edge.far, wrong))
    query = replace(writer.hop(edge).then(Among((writer.term(value),))), head="ask")
    link = writer.link(edge._replace(far=value))
    adjective = writer.lexicon.demonym(value) if "national" in link.phrases else None
    if adjective and writer.dice.chance(0.4):
        return Draft(writer.say("(is|is|was) X D", X=link.x, D=adjective), query)
    if "role" in link.phrases and writer.dice.chance(0.7):
        noun = writer.lexicon.common_noun(value)
        return Draft(writer.say("(is|was) X a N", X=link.x, N=noun), query)
    return Draft(link.yes_no(writer.name(value)), query)


def yes_no_pair(writer: Writer) -> Draft:
    """Two values, both of which must hold."""
    edge = writer.sampler.edge(to_value)
    second = writer.sampler.one_of(writer.sampler.targets(edge.near, edge.step))
    require(second != edge.far)
    values = writer.dice.sample(
        (edge.far, writer.dice.pick((second, _wrong_value(writer, edge)))), 2
    )
    tests = (writer.has(edge._replace(far=value)) for value in values)
    link = writer.link(edge)
    pair = writer.say("(both|) A and B", A=writer.name(values[0]), B=writer.name(values[1]))
    query = Query((writer.term(edge.near),), tuple(tests), "ask")
    return Draft(f"{inverted(link.x, link.near_verb())} {pair}", query)


def yes_no_class(writer: Writer) -> Draft:
    node, other = writer.sampler.edge().near, writer.sampler.edge().near
    own, foreign = writer.lexicon.class_word(node), writer.lexicon.class_word(other)
    require("person" not in (own[1], foreign[1]) or writer.dice.chance(0.15))
    thing = Query((writer.term(node),), head="ask")
    writer.sampler.results(thing.then(IsA(foreign[0])), least=0, most=0)
    cls, noun = writer.dice.pick((own, foreign))
    return Draft(writer.say("(is|is|was) X a N", X=writer.name(node), N=noun), thing.then(IsA(cls)))


def choice(writer: Writer) -> Draft:
    edge = writer.sampler.edge(to_value)
    values = writer.dice.sample((edge.far, _wrong_value(writer, edge)), 2)
    query = writer.hop(edge).then(Among(tuple(map(writer.term, values))))
    link = writer.link(edge)
    if "role" in link.phrases:
        a, b = map(writer.lexicon.common_noun, values)
        return Draft(writer.say("(is|was) X a A or (a|a|) B", X=link.x, A=a, B=b), query)
    a, b = map(writer.name, values)
    if link.has("near verbs") and writer.dice.chance(0.6):
        return Draft(f"{inverted(link.x, link.near_verb())} {a} or {b}", query)
    return Draft(writer.say("Q(,|:) A or B", Q=link.question(), A=a, B=b), query)
