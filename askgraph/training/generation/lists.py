"""Reads relations.txt and words.txt."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

Phrases = Mapping[str, tuple[str, ...]]


def sections(name: str) -> Iterator[tuple[str, Phrases]]:
    text = files(__package__).joinpath(name).read_text("utf-8")
    for section in text.split("\n[")[1:]:
        header, _, body = section.partition("]")
        phrases: dict[str, tuple[str, ...]] = defaultdict(tuple)
        for line in body.splitlines():
            if line and not line.startswith("#"):
                key, _, values = line.partition(":")
                phrases[key] += tuple(value.strip() for value in values.split(";"))
        yield header, dict(phrases)


@cache
def words(section: str) -> Phrases:
    return dict(sections("words.txt"))[section]
