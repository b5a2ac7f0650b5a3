"""The form under which questions are compared."""

import re

from askgraph.graphs.spelling import name_words

_WORD_OR_SIGN = re.compile(r"[<>=%]|(?<!\w)-(?=\d)|\d+(?:[.,]\d+)+|[^\s<>=%]+")


def question_key(question: str) -> str:
    """Equal for two spellings of one question. Signs and decimal points carry meaning.

    >>> question_key("Who is  Björk?"), question_key("Is it > -1.5?")
    ('who is bjork', 'is it > - 1.5')
    """
    pieces = _WORD_OR_SIGN.findall(question)
    return " ".join(
        word
        for piece in pieces
        for word in ([piece] if re.fullmatch(r"[<>=%-]|[\d.,]*\d", piece) else name_words(piece))
    )
