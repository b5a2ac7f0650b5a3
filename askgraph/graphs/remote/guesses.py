"""How a graph may spell what the user typed. An endpoint finds only exact spellings cheaply."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from askgraph.graphs.spelling import name_words

_SMALL_WORDS = frozenset(
    name_words("a an the and or of in on at to for by with from de del da di du la le van von der")
)
_LONGEST_ABBREVIATION = 5
_WORD_START = re.compile(r"(?:^|(?<=[-(.])|(?<=^[od]')|(?<=^mc))[^\W\d_]")
_INITIAL = re.compile(r"(?<![\w.'])([A-Z])(?= |$)")
_ACCENTED = {
    **{"a": "áàâãäå", "e": "éèêë", "i": "íîï", "o": "óôöõø", "u": "úü"},
    **{"c": "çč", "n": "ñ", "s": "š", "z": "ž"},
}


def in_title_case(text: str, small_words: frozenset[str] = _SMALL_WORDS) -> str:
    """
    >>> in_title_case("the life of conan o'brien"), in_title_case("HENRY VIII")
    ("The Life of Conan O'Brien", 'Henry VIII')
    """

    def capitalised(place: int, word: str) -> str:
        if re.fullmatch("x{0,2}(ix|iv|v?i{0,3})", word):
            return word.upper()
        if place and word in small_words:
            return word
        return _WORD_START.sub(lambda letter: letter[0].upper(), word)

    return " ".join(capitalised(*pair) for pair in enumerate(text.lower().split()))


def capitalisations(text: str) -> list[str]:
    """The likely spellings, the likeliest first.

    >>> capitalisations("john f kennedy")[:3]
    ['john f kennedy', 'John F Kennedy', 'John F. Kennedy']
    >>> "U.K." in capitalisations("uk"), "J. R. R. Tolkien" in capitalisations("jrr tolkien")
    (True, True)
    """
    text = " ".join(text.replace("’", "'").split())
    title, lower = in_title_case(text), text.lower()
    words = title.split()
    spellings = [text, title, _INITIAL.sub(r"\1.", title), lower, lower.capitalize()]
    spellings += [text[:1].upper() + text[1:], in_title_case(text, frozenset())]
    for place, word in enumerate(words if len(words) <= 3 else ()):
        letters = word.replace(".", "").upper()
        is_short = len(letters) <= (_LONGEST_ABBREVIATION if len(words) == 1 else 3)
        if is_short and letters.isalpha() and word.lower() not in _SMALL_WORDS:
            for form in (letters, ".".join(letters) + ".", ". ".join(letters) + ".", word + "."):
                spellings.append(" ".join((*words[:place], form, *words[place + 1 :])))
    if 1 < len(words) <= 3:
        head, last = " ".join(words[:-1]), words[-1]
        spellings += [f"{head}-{last}", "-".join(words), f"{head}, {last}"]
        spellings += [f"{words[0]}-{' '.join(words[1:])}", "".join(words)]
    if len(words) > 1:
        spellings += [text + ".", text + ")"] if "(" in text or "." in text else []
    return list(dict.fromkeys(spellings))


def corrections(text: str) -> Iterator[str]:
    """Names one slip away from the text, or two silent ones, the commonest kinds first.

    >>> {"Einstein", "Eínstien"} <= set(corrections("einstien"))
    True
    """
    text = text.lower()
    cuts = [(text[:place], text[place:]) for place in range(1, len(text) + 1)]
    inner = cuts[:-1]
    for slips in (
        (head + mark + tail[1:] for head, tail in inner for mark in _ACCENTED.get(tail[0], "")),
        (head + tail[1:2] + tail[0] + tail[2:] for head, tail in inner),
        (head + tail[1:] for head, tail in inner),
        (head + letter + tail for head, tail in cuts for letter in head[-1] + "aeiou' "),
        (head + letter + tail[1:] for head, tail in inner for letter in "aeiouy"),
        (twice for once in _sounding_alike(text) for twice in _sounding_alike(once)),
        (head + letter + tail for head, tail in cuts for letter in ascii_lowercase),
        (head + letter + tail[1:] for head, tail in inner for letter in ascii_lowercase),
    ):
        yield from map(in_title_case, slips)


def _sounding_alike(text: str) -> Iterator[str]:
    """With one consonant doubled or undoubled, or a silent e added to a word."""
    for run in re.finditer(r"\B([bcdfglmnprstz])\1?", text):
        yield text[: run.start()] + run[1] * (3 - len(run[0])) + text[run.end() :]
    for ending in re.finditer(r"[^aeiou ]\b", text):
        yield f"{text[: ending.end()]}e{text[ending.end() :]}"
