"""Opening the files that users name, plain or gzipped."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from askgraph.errors import AskgraphError


def format_suffix(path: Path) -> str:
    """The suffix that tells the format.

    >>> format_suffix(Path("Films.TTL.gz"))
    '.ttl'
    """
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """A failure to open, unpack or decode the file becomes a message that names it."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as stream:
            yield cast(IO[bytes], stream)
    except UnicodeDecodeError as error:
        raise AskgraphError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise AskgraphError(f"Cannot read {path}: {cause}.") from error


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8-sig")
