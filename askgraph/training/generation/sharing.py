"""Questions about the others that share a fact with X: "films with the same director as X"."""

from askgraph.query.model import Among, Follow
from askgraph.training.generation.grammar import agreeing, counted, gapped, split_preposition
from askgraph.training.generation.groups import Group
from askgraph.training.generation.hops import ask_along, embellished
from askgraph.training.generation.sampler import Edge, to_entity
from askgraph.training.generation.text import require
from askgraph.training.generation.writer import Draft, Writer

_BY_NOUN = (
    "(have|share) the same N as X",
    "share (a|their|the) N with X",
    "have a N in common with X",
    "share the same N (as|with) X",
)
_JOINTLY = ("V (T|) (together with|with|alongside) X", "co-V (T|) with X")


def _peers(writer: Writer) -> tuple[Group, str]:
    """The others, and what is true of them: "have the same director as X"."""
    edge = writer.sampler.edge(to_entity)
    if writer.lexicon.is_person(edge.far) and writer.dice.chance(0.4):
        edge = edge.flipped()
    other = writer.sampler.one_of(writer.sampler.targets(edge.far, edge.step.flipped()))
    require(other != edge.near and "symmetric" not in writer.phrases(edge))
    query = writer.hop(edge).then(Follow(edge.step.flipped()))
    query = query.then(Among(query.start, negated=True))
    writer.sampler.results(query)
    dice = writer.dice
    link = writer.link(edge, embellished(writer, edge) if dice.chance(0.15) else None)
    if edge.step.inverse and link.from_person and link.has("near verbs") and dice.chance(0.6):
        verb, preposition = split_preposition(agreeing(link.one("near verbs"), True))
        things = f"{preposition} {counted(link.one('types'), True)}"
        predicate = writer.say(dice.favour(_JOINTLY), V=verb, T=things, X=link.x)
    elif link.has("nouns") and (not link.has("near verbs") or dice.chance(0.7)):
        predicate = writer.say(dice.favour(_BY_NOUN), N=link.one("nouns"), X=link.x)
    else:
        noun = "person" if link.to_people else link.one("types")
        verb = agreeing(gapped(link.one("near verbs")), True)
        predicate = writer.say("V the same N (as|as|with) X", V=verb, N=noun, X=link.x)
    back = writer.link(Edge(edge.far, edge.step.flipped(), other))
    noun = "person" if back.to_people else back.one("types") if back.has("types") else ""
    noun = noun or writer.lexicon.class_word(other)[1]
    return Group(writer, query, other, counted(noun, True)), predicate


def same(writer: Writer) -> Draft:
    peers, predicate = _peers(writer)
    if writer.dice.chance(0.35):
        return Draft(peers.request(f"{peers.noun} that {predicate}"), peers.query)
    frame = "(which|what) (other|) N P"
    if peers.noun == "people" and predicate.partition(" ")[0].endswith(("ed", "wrote")):
        frame = "who (else|) P"
    return Draft(writer.say(frame, N=peers.noun, P=predicate), peers.query)


def same_hop(writer: Writer) -> Draft:
    peers, predicate = _peers(writer)
    edge = writer.sampler.onward(peers.member)
    query = peers.query.then(Follow(edge.step))
    writer.sampler.results(query)
    return ask_along(writer, edge, query, f"the {peers.noun} that {predicate}", plural=True)
