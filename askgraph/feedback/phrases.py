"""Learns a phrase for a relation from a correction."""

from collections.abc import Sequence

from askgraph.feedback.chains import as_chain
from askgraph.feedback.grammar import Role, focus, role
from askgraph.feedback.keys import is_slot
from askgraph.feedback.template import Phrase, Template
from askgraph.feedback.words import is_content, is_light, lexicon_of, operator_of
from askgraph.graphs.base import Graph
from askgraph.query.lexing import lex_query

_LONGEST_PHRASE = 5


def taught_phrases(template: Template, graph: Graph) -> tuple[Phrase, ...]:
    """The words beside the entity, if the query is a chain and the graph has no use for them."""
    chain = as_chain(lex_query(template.sparql))
    if chain is None or [slot.kind for slot in template.slots] != ["entity"]:
        return ()
    words = template.wording_key.split()
    slot = next(index for index, word in enumerate(words) if is_slot(word))
    phrase = _phrase(words, slot)
    lexicon = lexicon_of(graph)
    if not phrase or lexicon.is_name(phrase):
        return ()
    steps = list(chain.steps())
    if any(step.inverse for step in steps):
        # A relation's label can stand in only for words that point the way that it does.
        if len(steps) > 1 or role(words, slot) != Role.ACTS:
            return ()
    elif role(words, slot) == Role.ACTS and words[0] in ("who", "whom", "whose"):
        return ()
    return (Phrase(" ".join(phrase), tuple(step.relation for step in steps)),)


def _phrase(words: Sequence[str], slot: int) -> Sequence[str]:
    content = [i for i, word in enumerate(words) if is_content(word) and not is_light(word)]
    noun = focus(words)
    if noun is not None and len(content) > 1 and noun + 1 not in content:
        content = [index for index in content if index != noun]
    if not content or content[0] < slot < content[-1]:
        return ()
    start = content[0]
    # Alone, the noun of "call the shots" would stand for the relation everywhere.
    if len(content) == 1 and start > 1 and is_content(words[start - 1]):
        start -= 1
    phrase = words[start : content[-1] + 1]
    return () if len(phrase) > _LONGEST_PHRASE or any(map(operator_of, phrase)) else phrase
