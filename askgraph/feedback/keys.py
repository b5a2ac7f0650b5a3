"""The forms under which questions and wordings are compared."""

import re
import unicodedata
from collections.abc import Iterator

from askgraph.errors import AskgraphError
from askgraph.graphs.spelling import name_key
from askgraph.linking.spans import split

LONGEST_QUESTION = 500
ARTICLES = ("the", "a", "an")


def token_keys(text: str) -> Iterator[str]:
    """One key for each of the linker's tokens, empty for punctuation that means nothing."""
    for token, start in split(text):
        is_minus = token == "-" and text[start + 1 : start + 2].isdigit()
        is_minus = is_minus and not text[max(start - 1, 0) : start].isalnum()
        if is_minus or token == "%" or unicodedata.category(token[0]) in ("Sm", "Sc"):
            yield token
        else:
            yield token.lower() if token[0].isdigit() else name_key(token)


def question_key(question: str) -> str:
    """Equal for two spellings of one question. Signs and decimal points carry meaning.

    >>> question_key("Who is  Björk?"), question_key("Is K-2 > -1.5?")
    ('who is bjork', 'is k 2 > - 1.5')
    """
    return " ".join(filter(None, token_keys(question)))


def check_question(question: str) -> None:
    """Refuse a question that could never be asked, and so is not worth keeping."""
    if len(question) > LONGEST_QUESTION or not question_key(question):
        raise AskgraphError(f"A question needs words, and at most {LONGEST_QUESTION} characters.")
    if re.search("[\0\ud800-\udfff]", question):
        raise AskgraphError("The question is not UTF-8 text.")


def wording_words(text: str) -> list[str]:
    """Articles are left out, because they come and go with what fills a slot."""
    return [key for key in token_keys(text) if key and key not in ARTICLES]


def is_slot(word: str) -> bool:
    """Whether a word of a wording stands for a slot, as "{entity}" does."""
    return word.startswith("{")
