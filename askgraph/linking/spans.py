"""The spaCy pipeline: splits a question into tokens, and says which look like parts of names."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, cast

from askgraph.graphs.spelling import name_key
from askgraph.linking.mentions import Token

if TYPE_CHECKING:
    from spacy.pipeline import Tagger
    from spacy.tokens import Doc

TAGS = ("B", "I", "O")
_TAGGER = {
    "@architectures": "spacy.Tagger.v2",
    "normalize": True,
    "tok2vec": {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "pretrained_vectors": None,
        "width": 64,
        "depth": 3,
        "embed_size": 6000,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": True,
    },
}
_TOKEN = re.compile(
    r"""https?://[^\s<>"]*[^\s<>"?.,]  # an IRI
      | \d+(?:[.,]\d+)+                # 1,000.5
      | \w+?(?=n['’]t\b) | n['’]t\b | ['’]s\b
      | \w+(?:['’](?!s\b)\w+)*[+#]*    # O'Connor, C++
      | \S""",
    re.VERBOSE | re.IGNORECASE,
)
SPANS_FILE = "spans.spacy"
_importing = Lock()


def _import_spacy() -> None:
    """Where PyTorch is installed, spaCy imports it. That takes seconds, and no answer needs it."""
    with _importing:
        if "spacy" not in sys.modules and "torch" not in sys.modules:
            sys.modules["torch"] = None  # type: ignore[assignment]  # Makes its import fail.
            try:
                import_module("spacy")
            finally:
                del sys.modules["torch"]


class SpanModel:
    def __init__(self, folder: Path | None) -> None:
        """Load the model in a folder or, with None, start an untrained one."""
        _import_spacy()
        from spacy.language import Language

        # The multi-language base class: English's tokenizer rules take long to load, and
        # split names such as "Shell" and "Wed".
        self.nlp: Language = Language()
        self.tagger = cast("Tagger", self.nlp.add_pipe("tagger", config={"model": _TAGGER}))
        self._lock = Lock()
        if folder is not None:
            self.tagger.from_bytes((folder / SPANS_FILE).read_bytes(), exclude=["vocab"])

    def save(self, folder: Path) -> None:
        (folder / SPANS_FILE).write_bytes(self.tagger.to_bytes(exclude=["vocab"]))

    def doc(self, text: str) -> "Doc":
        from spacy.tokens import Doc

        words = [word for word, _ in split(text.lower() if text.isupper() else text)]
        return Doc(self.nlp.vocab, words=words)

    def tokens(self, text: str) -> tuple[Token, ...]:
        pieces = split(text)
        if not pieces:
            return ()
        with self._lock, self.nlp.memory_zone():
            scores = self.tagger.model.predict([self.doc(text)])[0].tolist()
        return tuple(
            Token(word, start, name_key(word), 1 - outside, begins)
            for (word, start), (begins, _, outside) in zip(pieces, scores, strict=False)
        )


def split(text: str) -> list[tuple[str, int]]:
    """Each token with its offset.

    >>> [word for word, _ in split("Isn't O'Connor's C++ 1,000?")]
    ['Is', "n't", "O'Connor", "'s", 'C++', '1,000', '?']
    """
    return [(match[0], match.start()) for match in _TOKEN.finditer(text)]


def likely_names(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """The runs of tokens that the model takes for names."""
    names: list[tuple[int, int]] = []
    for index, token in enumerate(tokens):
        if token.in_name < 0.5:
            continue
        if names and names[-1][1] == index and token.begins_name < token.in_name / 2:
            names[-1] = (names[-1][0], index + 1)
        elif token.word:
            names.append((index, index + 1))
    return [
        (start, max(i for i in range(start, end) if tokens[i].word) + 1) for start, end in names
    ]
