"""Finds the wording of a relation in the phrase book, relations.txt."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from askgraph.graphs.base import Relation
from askgraph.query.dialects import DBO, DBP, P, local_name, schema_name
from askgraph.training.generation.labels import label_phrases
from askgraph.training.generation.lists import Phrases, sections, words
from askgraph.training.generation.text import expansions


class Entry(NamedTuple):
    """Wording for a relation. It may be limited to some classes of subject or of object."""

    subjects: frozenset[str]
    objects: frozenset[str]
    phrases: Phrases

    def fits(self, subject: frozenset[str], value: frozenset[str]) -> bool:
        return all(
            not wanted or wanted & classes
            for wanted, classes in ((self.subjects, subject), (self.objects, value))
        )


def book_key(iri: str) -> str:
    """Ignores namespace and case, so that dbo:birthPlace and ex:birth_place share an entry."""
    return "|".join(local_name(part).replace(" ", "").lower() for part in iri.split("|"))


@cache
def _entries() -> Mapping[str, list[Entry]]:
    by_key = defaultdict(list)
    for header, phrases in sections("relations.txt"):
        header, _, objects = header.partition(">")
        keys, _, subjects = header.partition("<")
        entry = Entry(frozenset(subjects.split()), frozenset(objects.split()), phrases)
        for key in keys.lower().split():
            by_key[key].append(entry)
    return dict(by_key)


@cache
def entries(relation: str) -> tuple[Entry, ...]:
    # A Wikidata predicate's local name is its id, whichever of wdt:, p: and ps: it has.
    by_key, name = _entries(), schema_name(relation)
    # One word may mean something else in another graph: DBpedia's "office" is a position held.
    is_trusted = relation.startswith((P, DBO, DBP)) or " " in name or name.endswith("ing")
    own = by_key.get(book_key(relation)) if is_trusted else None
    return tuple(own or by_key.get(_worded_alike(relation), ()))


@cache
def _keys_by_phrase() -> Mapping[str, str]:
    """Only phrases that say which relation is meant: not "works in", nor a genre's "style"."""
    vague, rivals = set(words("verbs")["vague"]), defaultdict(list)
    for key, own in _entries().items():
        for entry, role in product(own, ("noun", "verb")):
            for place, template in enumerate(entry.phrases.get(role, ())):
                for phrase in expansions(template):
                    is_plain = role == "verb" or place == 0 or " " in phrase
                    if is_plain and set(phrase.split()) - vague:
                        rivals[role, phrase].append((key, entry))
    keys = {}
    for (role, phrase), found in rivals.items():
        if role == "verb":
            by_first_noun = [pair for pair in found if _shares_stem(phrase, pair[1], 1)]
            found = by_first_noun or [pair for pair in found if _shares_stem(phrase, pair[1], 2)]
        # Of two entries with one phrase, the fuller is the commoner relation.
        if general := [pair for pair in found if not (pair[1].subjects or pair[1].objects)]:
            keys[f"{role} {phrase}"] = max(general, key=lambda pair: len(pair[1].phrases))[0]
    return keys


def _shares_stem(verb: str, entry: Entry, first: int) -> bool:
    """With one of the entry's first nouns, as "was written by" does with "writer"."""
    stems = tuple(word[:4] for word in verb.split() if len(word) > 3)
    nouns = (noun for text in entry.phrases.get("noun", ())[:first] for noun in expansions(text))
    return any(
        noun.startswith(stems) and " " not in noun and noun not in verb.split() for noun in nouns
    )


def _worded_alike(relation: str) -> str:
    """The key of the entry that has the wording of a graph's own name: `directed_by`."""
    phrases = label_phrases(Relation(schema_name(relation)))
    said = (
        f"{role} {phrase}"
        for role in ("noun", "verb")
        for template in phrases.get(role, ())
        for phrase in expansions(template)
    )
    return next(filter(None, map(_keys_by_phrase().get, said)), "")


@cache
def has_phrases(relation: str, key: str) -> bool:
    return any(key in entry.phrases for entry in entries(relation))


@cache
def merged_entries(relation: str, subject: frozenset[str], value: frozenset[str]) -> Phrases:
    merged: dict[str, tuple[str, ...]] = {}
    for entry in entries(relation):
        if entry.fits(subject, value):
            for key, phrases in entry.phrases.items():
                # Limited entries come later in the book, and their wording is the more usual.
                merged[key] = phrases + merged.get(key, ())
    return merged
