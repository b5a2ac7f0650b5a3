"""Opens feedback.db for one unit of work, so that any thread or process may use it.

It keeps SQLite's rollback journal: the file alone is then the whole record, safe to copy.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from askgraph.errors import AskgraphError

if TYPE_CHECKING:
    from sqlite_utils import Database

VERSION = 2
_APPLICATION_ID = int.from_bytes(b"askg")
_PATIENCE_SECONDS = 60


class FeedbackFile:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self._is_checked = False

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """A missing file has no rows, and is not created.

        This is on the path of every question, so it does without sqlite-utils and the second
        that importing it takes.
        """
        if not self.path.exists():
            return []
        with self._connection() as connection:
            version = self._version(connection)
            if version == VERSION:
                connection.row_factory = sqlite3.Row
                return connection.execute(sql, values).fetchall()
        if version == 0:
            return []
        with self.writing():  # An older file is migrated first.
            pass
        return self.rows(sql, *values)

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """One transaction, on disk when the block ends. Makes or migrates the file first."""
        from sqlite_utils import Database

        from askgraph.feedback.migrations import migrations

        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connection() as connection:
            db = Database(connection, execute_plugins=False)
            # Taking the lock first makes writers wait their turn, and migrate one at a time.
            db.execute("BEGIN IMMEDIATE")
            version = self._version(connection)
            self._check_pages(connection)
            if version < VERSION:
                migrations.apply(db)
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {VERSION}")
            yield db
            db.commit()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS)) as connection:
                yield connection
        except sqlite3.OperationalError as error:
            raise AskgraphError(f"Cannot use {self.path}: {error}.") from error
        except sqlite3.DatabaseError as error:
            raise self.damaged(error) from error
        except UnicodeEncodeError as error:
            raise AskgraphError("That text is not valid Unicode, and cannot be saved.") from error

    def _version(self, connection: sqlite3.Connection) -> int:
        owner, version, tables = connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if owner != _APPLICATION_ID and tables:
            raise self._refusal("is another program's database")
        if version > VERSION:
            raise self._refusal(f"was written by a newer askgraph (schema {version})")
        return int(version)

    def _check_pages(self, connection: sqlite3.Connection) -> None:
        """Writing to a damaged file can spoil what is left of it."""
        if not self._is_checked:
            (report,) = connection.execute("PRAGMA quick_check(1)").fetchone()
            if report != "ok":
                raise self.damaged(" ".join(report.split()))
            self._is_checked = True

    def damaged(self, cause: object) -> AskgraphError:
        return self._refusal(f"is damaged ({cause})")

    def _refusal(self, complaint: str) -> AskgraphError:
        return AskgraphError(
            f"{self.path} {complaint}, and was left as it is. "
            "Name another file with --db or ASKGRAPH_DB."
        )
