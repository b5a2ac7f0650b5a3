"""The forms under which names are compared."""

import re
import unicodedata

_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+[+#]*")
_QUALIFIER = re.compile(r" \(.*\)$|, .*$")


def name_words(text: str) -> list[str]:
    """The words of a name, without case, accents or punctuation.

    >>> name_words("Sinéad O'Connor & C++")
    ['sinead', 'oconnor', 'and', 'c++']
    """
    text = text.casefold()
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN_LETTERS)
    return _WORD.findall(text.replace("'", "").replace("’", "").replace("&", " and "))


def name_key(text: str) -> str:
    """Equal for two spellings of one name.

    >>> name_key("J. R. R. Tolkien") == name_key("jrr tolkien")
    True
    """
    return "".join(name_words(text))


def shortened(label: str) -> str:
    """The label without what tells it from its namesakes.

    >>> shortened("Titanic (1997 film)"), shortened("Paris, Texas")
    ('Titanic', 'Paris')
    """
    return _QUALIFIER.sub("", label)
