"""Opening the files that users name, plain or gzipped."""

import gzip
import io
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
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
    """The content, after any byte-order mark. A failure to read it names the file."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            stream = cast(io.BufferedReader, file)
            if stream.peek(len(BOM_UTF8)).startswith(BOM_UTF8):
                stream.read(len(BOM_UTF8))
            yield stream
    except UnicodeDecodeError as error:
        raise AskgraphError(f"{path} is not UTF-8 text. Save it as UTF-8.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise AskgraphError(f"Cannot read {path}: {cause}.") from error


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with open_bytes(path) as stream:
        yield io.TextIOWrapper(stream, encoding="utf-8")


def write_whole(path: Path, text: str) -> None:
    """A failure leaves the file as it was."""
    with TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
