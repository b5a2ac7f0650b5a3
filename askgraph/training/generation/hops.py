"""Questions that follow one, two or three steps from one entity."""

import re
from dataclasses import replace

from askgraph.graphs.edges import Kind
from askgraph.query.dialects import DBO, WDT
from askgraph.query.model import Follow, IsA, Query, Step
from askgraph.training.generation.grammar import counted
from askgraph.training.generation.groups import Group, whole_class
from askgraph.training.generation.lexicon import INTRODUCED
from askgraph.training.generation.sampler import Edge, to_entity, with_phrases
from askgraph.training.generation.text import is_name, require, without_article
from askgraph.training.generation.writer import Draft, Writer

# Aliases add wording that the phrase book lacks, but are too rough to build longer phrases from.
_BY_LABEL = 0.12


def ask_along(
    writer: Writer, edge: Edge, query: Query, x: str | None, plural: bool = False
) -> Draft:
    """Asks for the query's last step, which is the edge's, from the things called `x`."""
    many = writer.sounds_plural(query)
    return Draft(writer.link(edge, x, plural).question(many or plural), query)


def one_hop(writer: Writer) -> Draft:
    edge = writer.sampler.edge()
    query, link = (writer.hop(edge), writer.link(edge, by_label=writer.dice.oddly(_BY_LABEL)))
    return Draft(link.question(writer.sounds_plural(query)), query)


def keywords(writer: Writer) -> Draft:
    edge = writer.sampler.edge()
    query, link = (writer.hop(edge), writer.link(edge, by_label=writer.dice.oddly(_BY_LABEL)))
    noun = counted(link.one("nouns"), writer.sounds_plural(query) and link.to_people)
    frame = "(N X|X, N)" if writer.dice.oddly(0.25) else "(X N|X N|X N|N of X|N of X|X's N)"
    text = writer.say(frame, X=without_article(link.x), N=noun)
    return Draft(text, query)


def class_hop(writer: Writer) -> Draft:
    """One step in either direction, with a word for the class of the answers."""
    edge = writer.sampler.edge(to_entity)
    edge = (
        edge.flipped()
        if writer.dice.chance(0.4) and "symmetric" not in writer.phrases(edge)
        else edge
    )
    cls, noun = writer.lexicon.class_word(edge.far)
    require(noun != "person" or writer.dice.chance(0.4 if edge.step.inverse else 0.15))
    query, link = writer.hop(edge).then(IsA(cls)), writer.link(edge)
    many = writer.sounds_plural(query)
    if edge.step.inverse or many:
        return Draft(Group(writer, query, edge.far, noun, (link,)).question(), query)
    require(link.has("near verbs") or link.has("far verbs"))
    return Draft(link.which(writer.say("(which|what) N", N=noun)), query)


def _guessed_noun(writer: Writer, edge: Edge) -> str:
    """In a graph without classes: "the film X", or "the actor X" of those who starred in one."""
    if edge.step.inverse:
        return writer.link(edge.flipped()).one("nouns")
    return writer.dice.favour(writer.lexicon.guessed_nouns(edge.near))


def embellished(writer: Writer, edge: Edge) -> str:
    """The name of the edge's near end, with words around it that add nothing to the query."""
    node, lexicon, dice = edge.near, writer.lexicon, writer.dice
    name = without_article(writer.name(node))
    require(is_name(name.strip('"')))
    roles = with_phrases("role")
    noun = lexicon.class_word(node)[1] if lexicon.classes(node) else _guessed_noun(writer, edge)
    if lexicon.is_person(node) and writer.sampler.can_take(node, roles):
        noun = lexicon.common_noun(writer.sampler.onward(node, roles).far)
    require(noun != "person" and not (dice.is_plain and noun in name.lower()))
    require(not dice.is_plain or lexicon.sorts(node) & INTRODUCED or not lexicon.classes(node))
    if dice.oddly(0.2):
        term = writer.term(node)
        about = writer.graph.view().captions([term])[term].description
        require(0 < len(about.split()) < 7 and "(" not in about)
        return f"{name}, the {about}," if dice.chance(0.5) else f"the {about} {name}"
    if dice.oddly(0.2):
        aside = writer.sampler.onward(node, besides=edge.step.relation)
        require(aside.far != edge.far and not aside.step.inverse)
        return f"{name}, the {writer.link(aside.flipped()).modified(noun, False)},"
    if dice.oddly(0.35):
        fact = writer.sampler.onward(node, with_phrases("beside"), besides=edge.step.relation)
        require(fact.far != edge.far)
        link = writer.link(fact.flipped())
        if link.demonym and dice.chance(0.6):
            return f"the {link.demonym} {noun} {name}"
        return link.phrase("beside", Y=name, N=noun)
    praise = (
        "(famous|well-known|great|legendary|celebrated|popular|renowned|world-famous|ancient|young"
        "|former|late|beautiful|historic|notorious|outstanding|modern|classic|little|mysterious)"
    )
    frames = ["the N X", f"the {praise} N X", "N X", "the N (called|named|known as) X", "X, the N,"]
    if noun in ("city", "town", "island", "state", "province", "village"):
        frames[0] = "the N of X"
    return writer.say(frames[0] if dice.is_plain else dice.favour(frames), N=noun, X=name)


def quiz(writer: Writer) -> Draft:
    edge = writer.sampler.edge()
    text, query = ask_along(writer, edge, writer.hop(edge), embellished(writer, edge))
    if writer.dice.oddly(0.25):
        frame = (
            "(Q exactly|Q again|Q, according to (historians|most sources|legend)|Q officially"
            "|as is well known, Q|Q, as (the textbooks say|every schoolchild learns)|Q, after all"
            "|Q in the end|Q for many years|Q originally|Q in real life|Q, judging by the records)"
        )
        text = writer.say(frame, Q=text.rstrip(","))
    return Draft(text.rstrip(","), query)


def in_country(writer: Writer) -> Draft:
    """The graph has the town, and the question wants the country: "What country was X born in"."""
    sampler = writer.sampler
    edge = sampler.edge(with_phrases("wh"))
    link = writer.link(edge)
    require(not edge.step.inverse and link.phrase("wh") == "where")
    require("country" not in writer.lexicon.sorts(edge.far))
    country = sampler.onward(edge.far, _is_country)
    require(not writer.dice.is_plain or "city" in writer.lexicon.sorts(edge.far))
    query = writer.hop(edge).then(Follow(country.step))
    if writer.dice.chance(0.6):
        return Draft(link.which(writer.say("(which|what) country")), query)
    onward = sampler.onward(country.far, with_phrases("adjective"))
    x = f"the {link.modified('country', False)}"
    if writer.dice.chance(0.6):
        x = re.sub(r"^the country (?:that |which )?(.+) (?:in|at)$", r"the country where \1", x)
    return ask_along(writer, onward, query.then(Follow(onward.step)), x)


def _is_country(step: Step, kind: Kind) -> bool:
    return not step.inverse and step.relation in (WDT + "P17", DBO + "country")


def description(writer: Writer) -> Draft:
    node = writer.sampler.edge().near
    term, descriptions = writer.term(node), writer.graph.dialect.descriptions
    name = writer.name(node)
    require(writer.graph.view().captions([term])[term].description)
    wh = "who" if writer.lexicon.is_person(node) else "what"
    frames = (
        f"{wh} is X",
        f"{wh} (is|was) X",
        "(tell me about|describe|tell me something about|what do you know about|info on) X",
        f"({wh} exactly is X|X|define X|explain {wh} X is|information about X)",
    )
    query = Query((term,), (Follow(Step(descriptions[0])),))
    return Draft(writer.say(writer.dice.favour(frames), X=name), query)


def sort_of_thing(writer: Writer) -> Draft:
    edge = writer.sampler.along(Step(writer.graph.dialect.instance_of))
    require(not writer.lexicon.is_person(edge.near))
    frame = "what ((kind|type|sort) of thing is X|is X an (example|instance) of)"
    return Draft(writer.say(frame, X=writer.name(edge.near)), writer.hop(edge))


def parents(writer: Writer) -> Draft:
    edge = writer.sampler.along(Step(writer.dice.pick(list(writer.graph.dialect.unions))))
    return Draft(writer.link(edge).question(writer.dice.chance(0.8)), writer.hop(edge))


def kin(writer: Writer) -> Draft:
    """Two steps that English has one word for: grandparents, grandchildren."""
    first = writer.sampler.edge(with_phrases("twice"))
    step = first.step
    query, link = writer.hop(first).then(Follow(step)), writer.link(first)
    many = writer.sounds_plural(query)
    kinsfolk = link.owned(counted(link.phrase("twice"), many))
    return Draft(
        writer.say(f"(who {'(are|were)' if many else '(is|was)'}|name|) K", K=kinsfolk), query
    )


def _described(
    writer: Writer, edge: Edge, query: Query, x: str | None, plural: bool
) -> tuple[str, Query, bool]:
    """A noun phrase for where the edge leads, its query, and whether it is plural."""
    link = writer.link(edge, x, plural)
    many = plural or (len(writer.sampler.results(query, most=60)) > 1 and writer.dice.chance(0.7))
    is_nameless = not (link.has("nouns") or link.has("types") or link.to_people)
    if writer.dice.is_plain:
        # Relative clauses do not nest well, and "the person the film was made by" is no better.
        require(link.has("nouns") or (x is None and edge.step.inverse))
        if link.has("nouns"):
            return link.owned(counted(link.one("nouns"), many)), query, many
    if writer.lexicon.classes(edge.far) and (is_nameless or writer.dice.chance(0.15)):
        cls, noun = writer.lexicon.class_word(edge.far)
        return ("the " + link.modified(counted(noun, many), many), query.then(IsA(cls)), many)
    if is_nameless and not writer.sampler.has_classes:
        return "the " + link.modified(counted("thing", many), many), query, many
    return link.the(many), query, many


def _chain(writer: Writer, length: int, counts: bool = False) -> Draft:
    edge = writer.sampler.edge(to_entity)
    query, seen = writer.hop(edge), {edge.near}
    x, plural = embellished(writer, edge) if writer.dice.chance(0.1) else None, False
    for _ in range(length - 1):
        x, query, plural = _described(writer, edge, query, x, plural)
        seen.add(edge.far)
        edge = writer.sampler.onward(edge.far)
        require(edge.far not in seen and not (edge.step.inverse and "role" in writer.phrases(edge)))
        # "Who works in X's field of work?" is better asked as a shared fact.
        require(not writer.dice.is_plain or edge.step.flipped() not in query.steps())
        query = query.then(Follow(edge.step))
    has_class_word = writer.dice.chance(0.6 if edge.step.inverse else 0.1)
    if counts or (has_class_word and writer.lexicon.classes(edge.far)):
        cls, noun = writer.lexicon.class_word(edge.far)
        link, query = writer.link(edge, x, plural), query.then(IsA(cls))
        require(link.has("near verbs") or link.has("far verbs") or edge.step.inverse)
        many = writer.sounds_plural(query) or counts
        wh = writer.say("how many N" if counts else "(which|what) N", N=counted(noun, many))
        query = replace(query, head="count") if counts else query
        return Draft(link.which(wh, many), query)
    return ask_along(writer, edge, query, x, plural)


def two_hops(writer: Writer) -> Draft:
    return _chain(writer, 2)


def two_hop_count(writer: Writer) -> Draft:
    return _chain(writer, 2, counts=True)


def three_hops(writer: Writer) -> Draft:
    return _chain(writer, 3)


def class_list(writer: Writer) -> Draft:
    group = whole_class(writer, writer.sampler.edge().near)
    writer.sampler.results(group.query, least=2)
    if writer.dice.chance(0.2):
        return Draft(writer.say("(which|what) P (are there|exist)", P=group.phrase()), group.query)
    return Draft(group.question(), group.query)
