"""A set of things described by a noun and conditions: "French painters born in Paris"."""

from dataclasses import dataclass, replace

from askgraph.query.model import Instances, IsA, Operation, Query
from askgraph.training.generation.book import has_phrases
from askgraph.training.generation.grammar import counted
from askgraph.training.generation.links import REQUEST, Link
from askgraph.training.generation.sampler import Edge, to_entity, to_value, with_phrases
from askgraph.training.generation.text import require
from askgraph.training.generation.writer import Writer


@dataclass(frozen=True)
class Group:
    writer: Writer
    query: Query
    member: int
    """One of the things, from which further conditions are drawn."""
    noun: str
    links: tuple[Link, ...] = ()

    def narrowed(self, operation: Operation, link: Link) -> "Group":
        return replace(self, query=self.query.then(operation), links=(*self.links, link))

    def phrase(self, many: bool = True) -> str:
        """The noun phrase, without an article."""
        text = counted(self.noun, many)
        if len(self.links) == 1:
            return self.links[0].modified(text, many)
        text, rest = self._tagged(text, self.links)
        if rest:
            text += f" {rest[0].that()} " + " and ".join(link.predicate(many) for link in rest)
        return text

    def short_phrase(self, many: bool = True) -> str:
        """A noun phrase without a relative clause, so that a verb or a clause can follow."""
        text, rest = self._tagged(counted(self.noun, many), self.links)
        require(not rest)
        return text

    @staticmethod
    def _tagged(head: str, links: tuple[Link, ...]) -> tuple[str, list[Link]]:
        rest = []
        for link in links:
            if tagged := link.tagged(head):
                head = tagged
            else:
                rest.append(link)
        return head, rest

    def which(self, wh: str, many: bool = True) -> str:
        """A question that makes the last condition its main verb."""
        head, rest = self._tagged(counted(self.noun, many), self.links[:-1])
        if not rest:
            return self.links[-1].which(f"{wh} {head}", many)
        predicates = (link.predicate(many) for link in (*rest, self.links[-1]))
        return f"{wh} {head} " + " and ".join(predicates)

    def question(self) -> str:
        dice = self.writer.dice
        if self.links and dice.chance(0.5):
            return self.which(dice.say("(which|what)"), dice.chance(0.65))
        if self.links and dice.chance(0.15):
            return dice.say("(name|name|what is|give me) a P", P=self.phrase(many=False))
        return self.request(self.phrase())

    def request(self, phrase: str) -> str:
        """Asks for the things that a plural noun phrase describes."""
        wh = "who" if self.writer.lexicon.is_person(self.member) else "what"
        frames = (
            f"{REQUEST} (all|the|all the|some{'|' * bool(self.links)}) P",
            f"{wh} are (the|the|some|all the) P",
            "P",
        )
        return self.writer.say(self.writer.dice.favour(frames), P=phrase)

    def how_many(self) -> str:
        if self.links and self.writer.dice.chance(0.7):
            return self.which("how many")
        frame = (
            "(how many P are there|(the|what is the|total|give me the|) number of P|count the P)"
        )
        return self.writer.say(frame, P=self.phrase())


def whole_class(writer: Writer, member: int) -> Group:
    cls, noun = writer.lexicon.class_word(member)
    return Group(writer, Query((cls,), (Instances(),)), member, noun)


def group_of(writer: Writer, fact: Edge) -> Group:
    """The things that share a fact with its near end, under a class word or an occupation."""
    edge, member, lexicon = fact.flipped(), fact.near, writer.lexicon
    query = writer.hop(edge)
    if has_phrases(fact.step.relation, "role") and not fact.step.inverse:
        return Group(writer, query, member, lexicon.common_noun(fact.far))
    link = writer.link(edge)
    roles = with_phrases("role")
    if writer.dice.chance(0.6) and writer.sampler.can_take(member, roles):
        role = writer.sampler.onward(member, roles)
        return Group(
            writer, query.then(writer.has(role)), member, lexicon.common_noun(role.far), (link,)
        )
    if lexicon.classes(member):
        cls, noun = lexicon.class_word(member)
        return Group(writer, query.then(IsA(cls)), member, noun, (link,))
    noun = "person" if link.to_people else link.one("types") if link.has("types") else "thing"
    require(noun != "thing" or not writer.sampler.has_classes)
    return Group(writer, query, member, noun, (link,))


def any_group(writer: Writer) -> Group:
    """A group that starts from a relation drawn evenly, mostly one that its members have."""
    return group_of(writer, writer.sampler.edge(to_value if writer.dice.chance(0.8) else to_entity))


def group_around(writer: Writer, member: int, besides: str = "") -> Group:
    """A group that holds this member, and others to compare it with."""
    if writer.dice.chance(0.2) and not writer.lexicon.is_person(member):
        return whole_class(writer, member)
    return group_of(writer, writer.sampler.onward(member, to_value, besides=besides))
