"""Builds sample.ttl.gz: `python -m demo.sample.build FOLDER` (see docs/sample.md)."""

import argparse
import gzip
from pathlib import Path

from .cities import Cities
from .derive import derive
from .describe import describe
from .elements import add_elements
from .geography import add_capitals, add_geography
from .model import Catalogue, FactError
from .packages import Downloads
from .tables import read_rows
from .turtle import Printer
from .written import Facts, declare

HERE = Path(__file__).parent


def build(downloads: Downloads) -> str:
    """The whole graph as Turtle. The same inputs give the same text."""
    rows = [row for path in sorted(HERE.glob("facts/*.txt")) for row in read_rows(path)]
    excluded = [row.name for row in rows if row.kind == "excluded"]
    rows = [row for row in rows if row.kind != "excluded"]

    catalogue = Catalogue()
    declare(catalogue, rows)
    add_geography(catalogue, downloads)
    add_elements(catalogue)
    cities = Cities(catalogue)
    Facts(catalogue, cities).add(rows)
    add_capitals(catalogue, cities)
    cities.add_large(excluded)
    derive(catalogue)
    for entity in catalogue.entities:
        entity.description = entity.description or describe(entity)
    return "".join(Printer(catalogue, downloads.properties()).blocks())


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the sample graph.")
    parser.add_argument(
        "folder",
        type=Path,
        nargs="?",
        default=Path("dist/sample"),
        help="where the npm and conda packages are installed (default: %(default)s)",
    )
    parser.add_argument("--output", type=Path, default=HERE / "sample.ttl.gz")
    arguments = parser.parse_args()
    try:
        turtle = build(Downloads(arguments.folder))
    except FactError as error:
        raise SystemExit(str(error)) from error
    except (FileNotFoundError, ModuleNotFoundError) as error:
        raise SystemExit(f"{error}\ndocs/sample.md lists what the build needs.") from error
    arguments.output.write_bytes(gzip.compress(turtle.encode(), mtime=0))
    print(f"Wrote {arguments.output} ({arguments.output.stat().st_size:,} bytes)")


if __name__ == "__main__":
    main()
