"""Turns a composed question into what a person would type."""

import re
from string import ascii_lowercase

from askgraph.training.generation.text import CLOSE, OPEN, Dice

_QUESTION_WORD = re.compile(
    r"(\w{1,5} )?(wh(o|om|at|ich|en|ere|ose|y)|how)\b|(is|are|was|were|do|does|did|has|have|can)\b"
)
# The last test skips an "a" that is inside a name.
_ARTICLE_BEFORE_VOWEL = re.compile(
    rf"(?<![^ ])a (?={OPEN}?(?![Ee]u|one)[aeioAEIO])(?![^{OPEN}]*{CLOSE})"
)
_PAST = {
    **{"die": "died", "marry": "married", "come": "came", "grow": "grew", "win": "won"},
    **{"write": "wrote", "play": "played", "live": "lived", "start": "started", "go": "went"},
}
_AFTER_DID = re.compile(rf"(\bdid {OPEN}[^{CLOSE}]*{CLOSE} )({'|'.join(_PAST)})\b")
_OPENERS = (
    "(please|hey,|ok|so|hi,|quick question:|and|question:) X",
    "(tell me|do you know|can you tell me|I wonder|I want to know|any idea)(,|) X",
    "X(,|) please",
)


def misspelt(name: str, dice: Dice) -> str:
    """One slip of the fingers, or two in a long name. First letters are seldom wrong."""
    for _ in range(1 + (len(name) > 11 and dice.chance(0.3))):
        places = [match.start() for match in re.finditer(r"(?<=\w\w)[a-z](?=[a-z])", name)]
        if len(name) < 5 or not places:
            break
        at = dice.pick(places)
        letter, following = name[at], name[at + 1]
        other = dice.choice("aeiou" if letter in "aeiouy" else ascii_lowercase)
        slips = (following, following + letter, letter * 2 + following, other + following)
        name = name[:at] + dice.pick(slips) + name[at + 2 :]
    return name


def _tidied(text: str) -> str:
    """Repairs the articles and the doubled words where phrases meet."""
    text = re.sub(rf"\b([a-z]{{5,}})({CLOSE}?)[ -]\1\b", r"\1\2", text)
    text = re.sub(rf"\b(?:the |a )+(the |\"?{OPEN}The )", r"\1", text)
    return _ARTICLE_BEFORE_VOWEL.sub("an ", text)


def _ungrammatical(text: str) -> str:
    """The commonest slip in search queries: "where did X died"."""
    return _AFTER_DID.sub(lambda match: match[1] + _PAST[match[2]], text)


def tidy(text: str) -> str:
    """The question as a careful person would type it."""
    text = _tidied(text)
    if re.match("(at )?(which|what) (country|city|town|state|place)", text):
        text = re.sub("^at(?= )|(?<= )at$", "in", text)
    is_question = _QUESTION_WORD.match(text) and not re.match(r"\w+s wh", text)
    return text[0].upper() + text[1:] + "?" * bool(is_question)


def typed(text: str, dice: Dice) -> str:
    """The question as a hasty person might."""
    text = _tidied(text)
    is_question = _QUESTION_WORD.match(text) is not None
    if dice.chance(0.15):
        text = re.sub(r"^(what|who|where) is\b", dice.pick((r"\1's", r"\1s")), text)
    if dice.chance(0.15):
        text = text.replace(f"{CLOSE}'s", CLOSE + dice.pick(("s", "s", "", " 's")))
    if dice.chance(0.12):
        text = _ungrammatical(text)
    if is_question and dice.chance(0.03):
        text = dice.say(dice.pick(_OPENERS), X=text)
    if dice.chance(0.65 if is_question else 0.15):
        text += dice.say("(?|?|?|?|?|?|?|?| ?)") if is_question else dice.pick(".?")
    case = dice.random()
    if case < 0.5:
        text = text.lower()
    elif case < 0.515:
        text = text.upper()
    elif case < 0.93:
        text = text[0].upper() + text[1:]
    return text
