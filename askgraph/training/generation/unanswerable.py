"""Input to which the honest reply is that there is no answer."""

from askgraph.training.generation.lists import words
from askgraph.training.generation.text import is_name, marked, require
from askgraph.training.generation.writer import Draft, Writer


def absent(writer: Writer) -> Draft:
    """A fact that the graph lacks: mostly one that others of the same sort have."""
    sampler, sorts = writer.sampler, writer.lexicon.sorts
    edge = sampler.edge()
    if writer.dice.chance(0.8):
        shared = sampler.onward(edge.near, besides=edge.step.relation)
        node = sampler.one_of(sampler.targets(shared.far, shared.step.flipped()))
        require(sorts(node) == sorts(edge.near))
    else:
        node = sampler.edge().near
        require(not sorts(node) & sorts(edge.near))
    # A fact stated the other way round, such as a spouse's, might well answer the question.
    require(not len(sampler.targets(node, edge.step.flipped())))
    query = writer.hop(edge._replace(near=node))
    sampler.results(query, least=0, most=0)
    return Draft(writer.link(edge, writer.name(node)).question(), query)


def unknown(writer: Writer) -> Draft:
    edge, dice, parts = writer.sampler.edge(), writer.dice, words("inventions")
    require(is_name(writer.name(edge.near)))
    word = "".join(dice.pick(parts[key]) for key in ("start", "middle", "end")).capitalize()
    patterns = parts["person" if writer.lexicon.is_person(edge.near) else "thing"]
    name = writer.say(dice.pick(patterns), W=word)
    require(not writer.graph.names.look_up(word) and not writer.graph.names.look_up(name))
    return Draft(writer.link(edge, marked(name)).question(), None)


def chat(writer: Writer) -> Draft:
    return Draft(writer.say(writer.dice.pick(words("chat")["lines"])), None)
