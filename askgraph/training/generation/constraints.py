"""Questions about the things that meet several conditions, or fail one, and their counts."""

from dataclasses import replace

from askgraph.query.model import Among, Follow, Has, IsA, Measure, NameMatches
from askgraph.training.generation.book import entries, has_phrases
from askgraph.training.generation.grammar import counted, gapped, inverted, plural
from askgraph.training.generation.groups import (
    Group,
    any_group,
    group_around,
    group_of,
    whole_class,
)
from askgraph.training.generation.hops import ask_along
from askgraph.training.generation.lists import words
from askgraph.training.generation.sampler import Edge, to_entity, to_value, with_phrases
from askgraph.training.generation.text import require
from askgraph.training.generation.writer import Draft, Writer


def _listed(group: Group) -> Draft:
    group.writer.sampler.results(group.query)
    return Draft(group.question(), group.query)


def _further(group: Group) -> Group:
    """The group with one more condition that its member meets."""
    writer = group.writer
    fact = writer.sampler.onward(group.member, to_value if writer.dice.chance(0.85) else to_entity)
    require(writer.term(fact.far) not in group.query.terms())
    link = writer.link(fact.flipped())
    # One nationality is enough, and an occupation reads better as the noun.
    require("role" not in link.phrases and not (link.demonym and group.noun[0].isupper()))
    return group.narrowed(writer.has(fact), link)


def conjunction(writer: Writer) -> Draft:
    group = _further(any_group(writer))
    return _listed(_further(group) if writer.dice.chance(0.12) else group)


def both(writer: Writer) -> Draft:
    """One relation with two values: "who starred in both A and B"."""
    fact = writer.sampler.edge(to_entity)
    other = fact._replace(far=writer.sampler.one_of(writer.sampler.targets(fact.near, fact.step)))
    require(other.far != fact.far and "symmetric" not in writer.phrases(fact))
    require(writer.lexicon.are_alike(other.far, fact.far))
    group = group_of(writer, fact)
    require(group.links)
    pair = writer.say("(both A and B|A and B)", A=writer.name(fact.far), B=writer.name(other.far))
    link = writer.link(fact.flipped(), pair, x_is_plural=True)
    if link.to_people and link.has("far verbs") and writer.dice.chance(0.7):
        query = writer.hop(fact.flipped()).then(writer.has(other))
        writer.sampler.results(query)
        return Draft(f"who {link.predicate()}", query)
    return _listed(replace(group, links=()).narrowed(writer.has(other), link))


def two_relations(writer: Writer) -> Draft:
    """One entity through two relations: "who wrote and produced X"."""
    edge = writer.sampler.edge(to_entity)
    fans = writer.graph.edges.fans(edge.near)
    steps = [writer.graph.edges.step(step) for step, targets in fans.items() if edge.far in targets]
    step = writer.dice.pick([s for s in steps if s != edge.step and s.inverse == edge.step.inverse])
    require(
        entries(step.relation)[:1] != entries(edge.step.relation)[:1] or not entries(step.relation)
    )
    require("|" not in step.relation + edge.step.relation)
    second = edge._replace(step=step)
    query = writer.hop(edge).then(writer.has(second.flipped()))
    writer.sampler.results(query)
    one, two = writer.link(edge), writer.link(second)
    require(one.to_people or not writer.dice.is_plain)
    wh = "who" if one.to_people else "what"
    if one.has("far verbs") and two.has("far verbs") and writer.dice.chance(0.7):
        a, b, frame = one.one("far verbs"), two.one("far verbs"), "W (both|) A and B X"
    elif edge.step.inverse:
        a, b = inverted(one.x, gapped(one.near_verb())), inverted("", gapped(two.near_verb()))
        require(a.split()[0] == b.split()[0])
        b, frame = b.partition(" ")[2], "W A and (also|) B"
    else:
        a, b, frame = one.one("nouns"), two.one("nouns"), "W (is|was) (both|) the A and B of X"
    require(a != b)
    return Draft(writer.say(frame, W=wh, A=a, B=b, X=one.x), query)


def _national(writer: Writer) -> Group:
    fact = writer.sampler.edge(with_phrases("national"))
    require("country" not in writer.lexicon.sorts(fact.near) & writer.lexicon.sorts(fact.far))
    adjective = writer.lexicon.demonym(fact.far)
    require(adjective and "D _" in writer.phrases(fact).get("tag", ()))
    group = group_of(writer, fact)
    return replace(group, noun=f"{adjective} {group.noun}", links=())


def demonym(writer: Writer) -> Draft:
    group = _national(writer)
    return _listed(_further(group) if writer.dice.chance(0.5) else group)


def occupation(writer: Writer) -> Draft:
    group = group_of(writer, writer.sampler.edge(with_phrases("role")))
    return _listed(_further(group) if writer.dice.chance(0.8) else group)


def relatives(writer: Writer) -> Draft:
    edge = writer.sampler.edge(with_phrases("she"))
    gender, key = writer.lexicon.gender(edge.far)
    query, link = writer.hop(edge).then(writer.has(gender)), writer.link(edge)
    many = writer.sounds_plural(query)
    noun = link.phrase(key)
    if writer.dice.chance(0.2):
        text = writer.say("how many N (does|did) X have", N=plural(noun), X=link.x)
        return Draft(text, replace(query, head="count"))
    frame = f"(who {'(are|were)' if many else '(is|was)'}|who {'are' if many else 'is'}|name|) K"
    return Draft(writer.say(frame, K=link.owned(counted(noun, many))), query)


def _gendered(writer: Writer) -> Group:
    member = writer.sampler.along(writer.lexicon.gender_step).near
    gender, key = writer.lexicon.gender(member)
    require(key == "she" or writer.dice.chance(0.05))
    fact = writer.sampler.onward(member, to_entity, besides=gender.step.relation)
    group = group_of(writer, fact)
    if writer.dice.chance(0.4) and group.links:
        group = replace(group, query=writer.hop(fact.flipped()), noun="person")
    own_word = words(key).get(group.noun)
    noun = own_word[0] if own_word else f"{writer.dice.pick(words(key)['any'])} {group.noun}"
    return replace(group, query=group.query.then(writer.has(gender)), noun=noun)


def gender(writer: Writer) -> Draft:
    return _listed(_gendered(writer))


def path_constraint(writer: Writer) -> Draft:
    """A condition two steps away: "painters born in a Spanish city"."""
    group = any_group(writer)
    first = writer.sampler.onward(group.member, to_value)
    second = writer.sampler.onward(first.far, to_value)
    require(not writer.dice.is_plain or has_phrases(second.step.relation, "tag"))
    require(second.far != group.member and writer.term(first.far) not in group.query.terms())
    require(writer.term(second.far) not in group.query.terms())
    middle = writer.link(second.flipped()).modified(writer.lexicon.class_word(first.far)[1], False)
    test = Has((first.step, second.step), (writer.term(second.far),))
    return _listed(group.narrowed(test, writer.link(first.flipped(), f"a {middle}")))


def conjunction_hop(writer: Writer) -> Draft:
    group = _national(writer) if writer.dice.chance(0.25) else any_group(writer)
    group = _further(group) if writer.dice.chance(0.6) else group
    many = len(writer.sampler.results(group.query)) > 1
    edge = writer.sampler.onward(group.member)
    require(writer.term(edge.far) not in group.query.terms() and not edge.step.inverse)
    x = writer.say("(the|) P" if many else "the P", P=group.phrase(many))
    return ask_along(writer, edge, group.query.then(Follow(edge.step)), x, many)


def compound(writer: Writer) -> Draft:
    """A noun that hides a hop: "state capitals in X", "Asian currencies and their countries"."""
    fact, sampler = writer.sampler.edge(with_phrases("national")), writer.sampler
    cls, owner = writer.lexicon.class_word(fact.near)
    typical = with_phrases("adjective")
    is_typical = sampler.can_take(fact.near, typical)
    require(is_typical or writer.dice.chance(0.15))
    edge = sampler.onward(
        fact.near, typical if is_typical else to_value, besides=fact.step.relation
    )
    query = writer.hop(fact.flipped()).then(IsA(cls), Follow(edge.step))
    sampler.results(query, least=3)
    nouns, adjective = plural(writer.link(edge, "").one("nouns")), writer.lexicon.demonym(fact.far)
    if adjective and writer.dice.chance(0.5):
        phrase = writer.say("D (C|) N" if is_typical else "D C N", D=adjective, C=owner, N=nouns)
    else:
        phrase = writer.say("C N (in|in|of) X", C=owner, N=nouns, X=writer.name(fact.far))
    if writer.dice.chance(0.25):
        phrase = writer.say("P (and|with) their C", P=phrase, C=plural(owner))
        query = replace(query, columns=(Measure(edge.step.flipped()),))
    return Draft(Group(writer, query, edge.far, nouns).request(phrase), query)


def count(writer: Writer) -> Draft:
    shape = writer.dice.random()
    if shape < 0.4:
        edge = writer.sampler.edge(to_entity)
        query, link = writer.hop(edge), writer.link(edge)
        writer.sampler.results(query, least=1 if writer.dice.chance(0.2) else 2)
        return Draft(_count_of_step(writer, edge, link.x), replace(query, head="count"))
    if shape < 0.47:
        group = whole_class(writer, writer.sampler.edge().near)
    elif shape < 0.55:
        group = writer.dice.pick((_national, _gendered))(writer)
    else:
        group = any_group(writer) if shape < 0.88 else _further(any_group(writer))
    writer.sampler.results(group.query, least=2)
    text = group.how_many()
    # That is how people ask for a population, or a number of employees.
    require(
        not any(f"people {verb}" in text for verb in ("live", "in ", "are in", "reside", "work"))
    )
    return Draft(text, replace(group.query, head="count"))


def _count_of_step(writer: Writer, edge: Edge, x: str) -> str:
    link = writer.link(edge, x)
    if not edge.step.inverse and "count" in link.phrases and writer.dice.chance(0.5):
        return link.phrase("count")
    if link.has("types") and writer.dice.chance(0.5):
        return link.which(f"how many {plural(link.one('types'))}", many=True)
    if not writer.sampler.has_classes and not link.has("nouns"):
        return link.which(f"how many {'people' if link.to_people else 'things'}", many=True)
    frame = "(how many N (does X have|does X have|did X have)|(what is the|) number of N of X)"
    return writer.say(frame, N=plural(link.one("nouns")), X=x)


def either(writer: Writer) -> Draft:
    group = any_group(writer)
    is_test = writer.dice.chance(0.35)
    fact = writer.sampler.onward(group.member, to_value)
    other = writer.sampler.along(fact.step).far
    require(other != fact.far and writer.term(fact.far) not in group.query.terms())
    require(writer.lexicon.are_alike(other, fact.far))
    pair = writer.say("(either|||) A or B", A=writer.name(fact.far), B=writer.name(other))
    link, terms = writer.link(fact.flipped(), pair), (writer.term(fact.far), writer.term(other))
    if is_test:
        return _listed(group.narrowed(Has((fact.step,), terms), link))
    group = group_of(writer, fact)
    require(group.links)
    return _listed(replace(group, query=replace(group.query, start=terms), links=(link,)))


def negation(writer: Writer) -> Draft:
    """Leaves out the things that have some fact, which the group's own member has."""
    group = any_group(writer)
    fact = writer.sampler.onward(group.member, to_value)
    require(writer.term(fact.far) not in group.query.terms())
    query, link = group.query.then(writer.has(fact, negated=True)), writer.link(fact.flipped())
    writer.sampler.results(query)
    if link.demonym and writer.dice.oddly(0.5):
        return Draft(group.request(f"non-{link.demonym} {group.phrase()}"), query)
    failing = link.predicate(many=True, negated=True)
    if group.links and writer.dice.chance(0.3):
        parts = {"N": plural(group.noun), "P": group.links[0].predicate(True), "F": failing}
        return Draft(writer.say("(which|what) N P (but|but|and) F", **parts), query)
    if writer.dice.chance(0.6):
        return Draft(writer.say("(which|what) P F", P=group.short_phrase(), F=failing), query)
    return Draft(group.request(f"{group.short_phrase()} {link.that()} {failing}"), query)


def exception(writer: Writer) -> Draft:
    edge = writer.sampler.edge(to_entity)
    if writer.dice.chance(0.5):
        group = group_of(writer, edge.flipped())
        query, text = group.query, group.question()
    else:
        query, text = writer.hop(edge), writer.link(edge).question(many=True)
    query = query.then(Among((writer.term(edge.far),), negated=True))
    writer.sampler.results(query)
    frames = (
        "Q(,|) (other than|except|besides|apart from|except for|excluding|not counting|but not) Y",
        "(besides|apart from|other than|aside from) Y, Q",
    )
    return Draft(writer.say(writer.dice.favour(frames), Q=text, Y=writer.name(edge.far)), query)


def name_match(writer: Writer) -> Draft:
    group = group_around(writer, writer.sampler.edge().near)
    writer.sampler.results(group.query, least=3)
    parts = writer.lexicon.label(group.member).split()
    if writer.dice.chance(0.5):
        test = NameMatches(parts[0][0] if writer.dice.chance(0.7) else parts[0], at_start=True)
        frame = (
            "(that (start|begin) with|(starting|beginning) with|whose name (starts|begins) with)"
        )
        frame += " (the letter|) T" if len(test.text) == 1 else " T"
    else:
        test = NameMatches(writer.dice.pick([part for part in parts if len(part) > 3]))
        frame = "(with W in (the|their) (name|title)|(whose name contains|containing) W)"
        frame = frame.replace("W", "(the word|) T")
    require(test.text.isalpha())
    query = group.query.then(test)
    writer.sampler.results(query)
    text = f'"{test.text}"' if writer.dice.chance(0.4) else test.text
    return Draft(group.request(f"{group.short_phrase()} {writer.say(frame, T=text)}"), query)


def columns(writer: Writer) -> Draft:
    group = _national(writer) if writer.dice.chance(0.15) else any_group(writer)
    writer.sampler.results(group.query, least=2)
    edge = writer.sampler.onward(group.member)
    require(writer.term(edge.far) not in group.query.terms())
    noun = writer.link(edge, "").one("nouns")
    frame = "P(,|||) (and their|and their|with their|along with their|together with their|with) N"
    phrase = writer.say(frame, P=group.phrase(), N=counted(noun, writer.dice.chance(0.7)))
    return Draft(group.request(phrase), replace(group.query, columns=(Measure(edge.step),)))


def count_per(writer: Writer) -> Draft:
    fact = writer.sampler.edge(to_value)
    group = whole_class(writer, fact.near)
    query = group.query.then(Follow(fact.step))
    writer.sampler.results(query, least=2)
    frames = (
        "how many P (are there|) (per|for each|by) N",
        "(number|count|the number) of P (per|by|for each) N",
        "(how many P does each N have|count (the|) P (by|per) N|for each N, how many P are there)",
    )
    noun = writer.link(fact, "").one("nouns")
    text = writer.say(writer.dice.pick(frames), P=group.phrase(), N=noun)
    return Draft(text, replace(query, columns=(Measure(fact.step.flipped(), count=True),)))
