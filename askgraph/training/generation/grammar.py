"""Just enough English inflection to turn one phrase into questions and relative clauses.

A verb phrase is finite, in the third person singular, and lacks its object: "was born in".
"""

import re

from askgraph.training.generation.text import OPEN

PREPOSITIONS = frozenset(
    re.findall(r"\w+", "of in at on to by for from with into after as under through about over")
)
_PAST = dict(
    re.findall(
        r"(\w+):(\w+)",
        """wrote:write made:make won:win went:go built:build sang:sing led:lead fought:fight
        took:take gave:give got:get grew:grow ran:run spoke:speak taught:teach held:hold had:have
        came:come began:begin left:leave drew:draw shot:shoot found:find bought:buy did:do put:put
        set:set flew:fly died:die wed:wed became:become lost:lose met:meet sat:sit spent:spend
        authored:author created:create premiered:premiere competed:compete fell:fall broke:break
        shut:shut cut:cut dreamt:dream sold:sell lent:lend rose:rise saw:see tied:tie
        debuted:debut mentored:mentor preceded:precede managed:manage hit:hit""",
    )
)
# Participles that do not end in -ed, with the past tense of their verb.
PARTICIPLES = dict(
    re.findall(
        r"(\w+):(\w+)",
        """written:wrote made:made won:won built:built sung:sang led:led taught:taught held:held
        given:gave drawn:drew shot:shot found:found born:bore known:knew spoken:spoke run:ran
        set:set taken:took sold:sold kept:kept shown:showed fought:fought been:was fed:fed""",
    )
)
_SILENT_E = re.compile(
    r"([cvzu]|[^s]s|[^aeo]at|[dr]g|ang|[^aeiou][aiou][mkdb]|[^aeiou][iou]r|har|[^aeiou]in"
    r"|[^aeiou][iu]l|[^aeiourl]l|[^aeiou]ut|[^o]ot)$"
)
_PLURALS = {
    **{"person": "people", "wife": "wives", "alumnus": "alumni"},
    **{"genus": "genera", "hero": "heroes", "volcano": "volcanoes", "human": "humans"},
    **{word: word for word in ("aircraft", "people", "cast", "staff", "offspring", "music")},
    **{"monarch": "monarchs", "children": "children", "software": "software"},
}
_PLURAL_VERBS = {"is": "are", "was": "were", "has": "have", "does": "do", "can": "can"}
_NOUN_TAIL = re.compile(rf" (?:(?:{'|'.join(sorted(PREPOSITIONS))}) .*|\w+[^e]ed|held|won|spoken)$")
_ROLE = re.compile(r"(is|was) (?:an?|(the)) (.+?)( of| in| for)$")


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and not word.endswith("eed"))


def plural(noun: str) -> str:
    """
    >>> plural("country of origin"), plural("award received"), plural("businesswoman")
    ('countries of origin', 'awards received', 'businesswomen')
    """
    if tail := _NOUN_TAIL.search(noun):
        return plural(noun[: tail.start()]) + tail[0]
    before, space, word = noun.rpartition(" ")
    if word in _PLURALS:
        return before + space + _PLURALS[word]
    if word.endswith("child"):
        return noun + "ren"
    if word.endswith("man"):
        return noun[:-2] + "en"
    if re.search("(ss|us|x|ch|sh)$", word):
        return noun + "es"
    if re.search("[^aeiou]y$", word):
        return noun[:-1] + "ies"
    return noun if word.endswith("s") else noun + "s"


def singular(noun: str) -> str:
    return re.sub("(?<=[^siu])s$", "", re.sub("(?<!ser)(?<!spec)(?<!mov)ies$", "y", noun))


def counted(noun: str, many: bool) -> str:
    return plural(noun) if many else noun


def _do_support(verb: str) -> tuple[str, str]:
    """The form of "do" that carries the verb's tense, and the bare verb."""
    if verb in _PAST:
        return "did", _PAST[verb]
    if verb.endswith("ed"):
        stem = re.sub("i$", "y", verb[:-2])
        if re.search(r"([bgmnprt])\1$", stem):
            return "did", stem[:-1]
        return "did", stem + "e" * bool(_SILENT_E.search(stem))
    if verb == "has":
        return "does", "have"
    return "does", re.sub("(?<=ss|ch|sh)es$|(?<=o)es$|s$", "", re.sub("(?<=..)ies$", "ys", verb))


def agreeing(phrase: str, many: bool) -> str:
    """
    >>> agreeing("plays for", True), agreeing("is a member of", True)
    ('play for', 'are members of')
    """
    if not many:
        return phrase
    if role := _ROLE.match(phrase):
        return f"{_PLURAL_VERBS[role[1]]} {'the ' if role[2] else ''}{plural(role[3])}{role[4]}"
    verb, space, rest = phrase.partition(" ")
    helper, bare = _do_support(verb)
    return _PLURAL_VERBS.get(verb, bare if helper == "does" else verb) + space + rest


def _auxiliary(phrase: str, many: bool) -> tuple[str, str]:
    verb, _, rest = phrase.partition(" ")
    if verb in ("is", "was", "can") or (verb == "has" and is_participle(rest.partition(" ")[0])):
        verb, _, rest = agreeing(phrase, many).partition(" ")
        return verb, rest
    helper, bare = _do_support(verb)
    return agreeing(helper, many) if helper == "does" else helper, f"{bare} {rest}".strip()


def inverted(subject: str, phrase: str, many: bool = False) -> str:
    """
    >>> inverted("Ada", "was born in"), inverted("Ada", "wrote")
    ('was Ada born in', 'did Ada write')
    """
    helper, rest = _auxiliary(phrase, many)
    return f"{helper} {subject} {rest}".strip()


def denied(phrase: str, many: bool, contracted: bool) -> str:
    helper, rest = _auxiliary(phrase, many)
    negation = "n't" if contracted and helper != "can" else " not"
    return f"{helper}{negation} {rest}".strip()


def reduced(phrase: str) -> str | None:
    """What can follow a noun without "that is": "born in", but not "a member of"."""
    verb, _, rest = phrase.partition(" ")
    first = rest.partition(" ")[0]
    return (
        rest if verb in ("is", "was") and (is_participle(first) or first in PREPOSITIONS) else None
    )


def gapped(phrase: str) -> str:
    """The phrase when its object has moved to the front, and taken its article along."""
    return re.sub(" (a|the)$", "", phrase)


def split_preposition(phrase: str) -> tuple[str, str]:
    rest, _, last = gapped(phrase).rpartition(" ")
    return (rest, last) if last in PREPOSITIONS else (gapped(phrase), "")


def in_the_past(question: str) -> str:
    """Changes the first auxiliary verb. Any other present tense is how people ask, too."""
    past = {"is": "was", "are": "were", "does": "did", "do": "did"}
    opening, mark, rest = question.partition(OPEN)
    return (
        re.sub(r"\b(is|are|does|do)\b", lambda verb: past[verb[0]], opening, count=1) + mark + rest
    )
