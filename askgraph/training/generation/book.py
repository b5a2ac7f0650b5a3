"""Reads the phrase book (relations.txt) and the word lists (words.txt)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from askgraph.query.dialects import local_name

Phrases = Mapping[str, tuple[str, ...]]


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


def _sections(name: str) -> Iterator[tuple[str, Phrases]]:
    text = files(__package__).joinpath(name).read_text("utf-8")
    for section in text.split("\n[")[1:]:
        header, _, body = section.partition("]")
        phrases: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for line in body.splitlines():
            if line and not line.startswith("#"):
                key, _, values = line.partition(":")
                phrases[key] += tuple(value.strip() for value in values.split(";"))
        yield header, dict(phrases)


def book_key(iri: str) -> str:
    """Ignores namespace and case, so that dbo:birthPlace and ex:birth_place share an entry."""
    return "|".join(local_name(part).replace(" ", "").lower() for part in iri.split("|"))


@cache
def _entries() -> Mapping[str, list[Entry]]:
    by_key = defaultdict(list)
    for header, phrases in _sections("relations.txt"):
        header, _, objects = header.partition(">")
        keys, _, subjects = header.partition("<")
        entry = Entry(frozenset(subjects.split()), frozenset(objects.split()), phrases)
        for key in keys.lower().split():
            by_key[key].append(entry)
    return dict(by_key)


@cache
def entries(relation: str) -> tuple[Entry, ...]:
    # A Wikidata predicate's local name is its id, whichever of wdt:, p: and ps: it has.
    return tuple(_entries().get(book_key(relation), ()))


@cache
def has_phrases(relation: str, key: str) -> bool:
    return any(key in entry.phrases for entry in entries(relation))


@cache
def words(section: str) -> Phrases:
    return dict(_sections("words.txt"))[section]
