"""What things are called: names, class words, genders and demonyms."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode

from askgraph.graphs.base import Match
from askgraph.graphs.spelling import shortened
from askgraph.query.dialects import DBO, DBPEDIA, WD, WDT, schema_name
from askgraph.query.model import Step, Term
from askgraph.training.generation.book import book_key, merged_entries
from askgraph.training.generation.lists import words
from askgraph.training.generation.noise import misspelt
from askgraph.training.generation.sampler import Edge, Sampler
from askgraph.training.generation.text import CLOSE, OPEN, DeadEnd, marked, require

_TAKES_ARTICLE = re.compile(
    r"^(United|Soviet|Netherlands|Philippines|European|Order|Battle|University|Museum|Kingdom|US"
    r"|UK|Bank|Gulf|Siege|National|Royal|Nobel|Academy|President|Prime)\b|\b(Republic|Empire|River"
    r"|Sea|Ocean|Party|Prize|Award|Medal|League|Islands|Mountains|Tower|Bridge|Museum|Cup|Army"
    r"|Navy|Church|Union|Olympics|War|Society|Institute|Alps)$"
)
_CLASS_WORD = re.compile(r"[a-z][a-z-]+( [a-z-]+){0,2}")
# Some graphs give "engineering" or "politics" as an occupation.
_FIELD = re.compile(r"(\w{3}ing|[^s]s|y|ism|tion|ure|nce|ment|law|music|business|film)$")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z .'&:-]+")
_LONGEST_NAME = 60
_TITLED = frozenset(("film", "book", "novel", "song", "album", "series", "game", "painting"))
INTRODUCED = _TITLED | {"person", "band"}
"""The sorts that people do name with their class: "the film Jaws", but not "the sea Baltic"."""
# Further up a class tree than this, Wikidata's countries turn into organisations and worse.
_CLASS_DEPTH = 3


class Class(NamedTuple):
    term: Term
    nouns: tuple[str, ...]
    depth: int
    is_listed: bool


class Lexicon:
    def __init__(self, sampler: Sampler) -> None:
        self._sampler, self._dice, self._graph = sampler, sampler.dice, sampler.graph
        self._listed = {
            key.lower(): nouns for keys, nouns in words("classes").items() for key in keys.split()
        }
        # A graph with ids of its own is matched by label; in Wikidata, "person" is not Q5.
        self._by_label: dict[str, tuple[str, ...]] = {}
        for keys, nouns in words("classes").items():
            iris = (prefix + key for key in keys.split() for prefix in (WD, DBO))
            if all(self._graph.names.node(NamedNode(iri)) is None for iri in iris):
                self._by_label.update(dict.fromkeys((nouns[0], *keys.lower().split()), nouns))
        self._demonyms = dict(pair.split("=") for pair in words("demonyms")["places"])
        genders = (r for r in self._graph.edges.relations if book_key(r) == "gender")
        self.gender_step = Step(next(genders, WDT + "P21"))
        self._label = cache(self._read_label)
        self._known_as = cache(self._find_known)
        self._above = cache(self._climb)
        self.classes = cache(self._read_classes)
        self.guessed_nouns = cache(self._guess_nouns)
        self.sorts = cache(self._read_sorts)

    def _read_label(self, node: int) -> str:
        term, names = self._sampler.term(node), self._graph.names
        if isinstance(term, Literal):
            return term.value if names.node(term) == node else ""
        caption = names.captions([term]).get(term)
        return caption.label if caption else ""

    def label(self, node: int) -> str:
        label = " ".join(self._label(node).split())
        require(0 < len(label) <= _LONGEST_NAME and OPEN not in label and CLOSE not in label)
        return label

    def _texts(self, node: int, predicates: tuple[str, ...]) -> list[str]:
        term = self._sampler.term(node)
        if not isinstance(term, NamedNode):
            return []
        return sorted(
            quad.object.value
            for predicate in predicates
            for quad in self._graph.store.quads_for_pattern(term, NamedNode(predicate), None)
            if isinstance(quad.object, Literal)
            and (quad.object.language or "en").startswith("en")
            and quad.object.value.isprintable()
            and 1 < len(quad.object.value) <= _LONGEST_NAME
        )

    def name(self, node: int) -> str:
        """The node as a person might type it, marked if that is a proper name."""
        label, dice = self.label(node), self._dice
        is_common_noun = label.islower() and not label[0].isdigit()
        name = label if dice.oddly(0.15) else shortened(label)
        # Most entities have no alias, so it takes this chance for about 15% of names to be one.
        if dice.oddly(0.15 if is_common_noun else 0.55) and (alias := self._alias(node, label)):
            name = alias
        elif dice.oddly(0.3) and self.is_person(node):
            name = self._surname(node, name)
        if is_common_noun:
            return name
        article = "the " * bool(_TAKES_ARTICLE.search(name) and not name.startswith("The "))
        text = marked(misspelt(name, dice) if dice.oddly(0.05) else name)
        if self.sorts(node) & _TITLED and dice.chance(0.1):
            return f'"{text}"'
        return text if dice.oddly(0.2) else article + text

    def _alias(self, node: int, label: str) -> str | None:
        """An alias that means this node before any other, and is not a code such as "FRA"."""
        aliases = self._texts(node, self._graph.dialect.aliases)
        alias = self._dice.pick(aliases) if aliases else ""
        initials = "".join(filter(str.isupper, label))
        if len(alias) > len(label) and self._dice.chance(0.6):
            return None
        if not _PLAIN_NAME.fullmatch(alias) or (len(alias) < 4 and not initials.startswith(alias)):
            return None
        # DBpedia's aliases are redirects, which are often other topics or other languages.
        if self._graph.dialect is DBPEDIA and not set(alias.split()) <= {*label.split(), initials}:
            return None
        return alias if self._is_first(node, self._graph.names.look_up(alias)) else None

    def _is_first(self, node: int, matches: list[Match]) -> bool:
        return bool(matches) and matches[0].term == self._sampler.term(node)

    def _surname(self, node: int, name: str) -> str:
        surname = name.split()[-1]
        if len(surname) < 4 or not surname.isalpha() or " of " in name:
            return name
        return surname if self._is_first(node, self._graph.names.search(surname)) else name

    def demonym(self, node: int) -> str | None:
        if listed := self._demonyms.get(self._label(node)):
            return self._dice.say(listed)
        stated = self._texts(node, self._graph.dialect.demonyms)
        return stated[0] if stated else None

    def _climb(self, cls: int, depth: int) -> tuple[Class, ...]:
        """The class and its near ancestors, as far as English has a word for them."""
        term, label = self._sampler.term(cls), self._label(cls)
        noun = label if " " in label or label.islower() else schema_name(label)
        listed = self._listed.get(book_key(term.value)) or self._by_label.get(noun)
        found = []
        if label and listed:
            found.append(Class(term, listed, depth, True))
        elif depth == 0 and _CLASS_WORD.fullmatch(noun) and noun not in words("nouns")["vague"]:
            found.append(Class(term, (noun,), depth, False))
        if depth < _CLASS_DEPTH:
            for parent in self._sampler.targets(cls, Step(self._graph.dialect.subclass_of)):
                found += self._above(int(parent), depth + 1)
        return tuple(found)

    def _read_classes(self, node: int) -> list[Class]:
        types = self._sampler.targets(node, Step(self._graph.dialect.instance_of))
        found = [cls for direct in types.tolist() for cls in self._above(direct, 0)]
        # The nearest comes last, and so replaces the same class met further up.
        return list({cls.term: cls for cls in sorted(found, key=lambda c: -c.depth)}.values())

    def _guess_nouns(self, node: int) -> tuple[str, ...]:
        """In a graph without classes: what has a director and a cast is a film."""
        if self._sampler.has_classes:
            return ()
        edges, votes = self._graph.edges, Counter[str]()
        for relation, inverse in map(edges.step, edges.fans(node)):
            phrases = merged_entries(relation, frozenset(), frozenset())
            if not inverse:
                votes.update(phrases.get("subject", ()))
            elif "who" in phrases.get("wh", ()):
                votes["person"] += 1
        return self._by_label.get(votes.most_common(1)[0][0], ()) if votes else ()

    def _read_sorts(self, node: int) -> frozenset[str]:
        """The words by which the phrase book limits an entry: listed classes, and gender."""
        sorts = {cls.nouns[0].split()[-1] for cls in self.classes(node) if cls.is_listed}
        sorts.update(self.guessed_nouns(node)[:1])
        genders = self._sampler.targets(node, self.gender_step).tolist()
        if "country" in sorts:
            sorts -= {"organization", "company", "city"}
        return frozenset(sorts | {self._label(gender).lower() for gender in genders})

    def are_alike(self, one: int, other: int) -> bool:
        return self.sorts(one) ^ self.sorts(other) <= {"male", "female"}

    def is_person(self, node: int) -> bool:
        return "person" in self.sorts(node)

    def class_word(self, node: int) -> tuple[Term, str]:
        """A class of the node, and a noun for it. Near, everyday classes are the likeliest."""
        classes = self.classes(node)
        broad = words("nouns")["broad"]
        if self._dice.is_plain:
            everyday = [cls for cls in classes if cls.is_listed and cls.nouns[0] not in broad]
            everyday = [cls for cls in everyday if cls.depth == min(c.depth for c in everyday)]
            classes = everyday or [cls for cls in classes if not cls.is_listed][:1] * (
                len(classes) == 1
            )
        require(classes)
        weights = [
            (6 if cls.is_listed else 1) * 0.4**cls.depth * (0.05 if cls.nouns[0] in broad else 1)
            for cls in classes
        ]
        (cls,) = self._dice.choices(classes, weights)
        # Mostly a word by which the graph itself knows the class, so that it can be linked.
        nouns = (
            cls.nouns
            if self._dice.chance(0.15 + self._dice.is_plain)
            else self._known_as(cls.term, cls.nouns)
        )
        return cls.term, self._dice.favour(nouns)

    def _find_known(self, cls: Term, nouns: tuple[str, ...]) -> list[str]:
        look_up = self._graph.names.look_up
        return [noun for noun in nouns if any(match.term == cls for match in look_up(noun))]

    def common_noun(self, node: int) -> str:
        """The label of an occupation or the like, fit to head a noun phrase."""
        noun = shortened(self.label(node))
        noun = noun[0].lower() + noun[1:]
        require(_CLASS_WORD.fullmatch(noun) and not _FIELD.search(noun))
        return noun

    def gender(self, node: int) -> tuple[Edge, str]:
        """The node's gender fact, and the phrase book's key for it: "she" or "he"."""
        require(self.is_person(node))
        for gender in self._sampler.targets(node, self.gender_step).tolist():
            if key := {"female": "she", "male": "he"}.get(self._label(gender).lower()):
                return Edge(node, self.gender_step, gender), key
        raise DeadEnd
