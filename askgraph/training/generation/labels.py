"""Wording for any relation, worked out from the form of its label and aliases."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from askgraph.graphs.base import Relation
from askgraph.training.generation.grammar import PARTICIPLES, PREPOSITIONS, is_participle, singular
from askgraph.training.generation.lists import Phrases, words

_SAYABLE = re.compile(r"[A-Za-z][\w'-]+( [\w'-]+){0,4}(?<=.{4})")
_NOT_A_NOUN = re.compile(
    r"^\w+(ed|ing|ly)($| (the|a|in|of|to|at|by|for)\b)|^\w+(ed|ly) |\b(is|was)\b"
)
_AGENT = re.compile(r"(or|er|ist|ent|man)s?$")


@cache
def label_phrases(relation: Relation) -> Phrases:
    """Phrases under the phrase book's keys.

    >>> label_phrases(Relation("directed by"))
    {'verb': ('was directed by',), 'back': ('directed',), 'wh': ('who',)}
    """
    label = re.sub(r" ?\(.*?\)|,.*| /.*", "", relation.label).strip() or relation.label
    names = [label, *filter(_SAYABLE.fullmatch, relation.aliases)]
    phrases: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for name in names:
        # Phrases are templates, in which brackets and lone capitals have a meaning.
        name = re.sub(r"\b[A-Z]\b", lambda letter: letter[0].lower(), re.sub("[()|]", " ", name))
        for key, phrase in _readings(name.split() or ["value"], is_label=not phrases):
            phrases[key] += (phrase,)
    if label.endswith(" by") or _AGENT.search(label):
        phrases["wh"] = ("who",)
    return dict(phrases)


def _readings(parts: list[str], is_label: bool) -> Iterator[tuple[str, str]]:
    first, last = parts[0], parts[-1]
    name, rest = " ".join(parts), " ".join(parts[1:])
    verbs = words("verbs")
    if first in ("is", "was") and rest:
        yield "verb", name if last in PREPOSITIONS else f"has as its {rest}"
    elif first == "has" and rest and last not in PREPOSITIONS and not is_participle(parts[1]):
        yield "noun", singular(rest)
    elif first in verbs["finite"] or (first == "has" and rest):
        if not rest or last in PREPOSITIONS:
            yield "verb", name
        else:
            yield "verb", " ".join([first, *(part for part in parts[1:2] if part in PREPOSITIONS)])
            yield "noun", singular(last)
    elif last in PREPOSITIONS and any(map(is_participle, parts)):
        yield "verb", f"{'was' if last == 'by' else '(is|was)'} {name}"
        if rest == "by":
            yield "back", PARTICIPLES.get(first, first)
    elif last in PREPOSITIONS and rest:
        yield "verb", f"is {'(a|the) ' * (last == 'of' and first != 'part')}{name}"
    elif first in PREPOSITIONS and rest:
        yield "noun", rest
        yield "verb", f"is {first}"
    elif is_label or not _NOT_A_NOUN.search(name):
        yield "noun", name
