"""The schema of feedback.db, one migration a version. A released migration never changes.

To add one: append a function here, raise `database.VERSION`, and save a fixture of the new
version beside the others in tests/fixtures/feedback/.
"""

from sqlite_utils import Database, Migrations

migrations = Migrations("askgraph")


@migrations()
def create_tables(db: Database) -> None:
    db.table("corrections").create(
        {
            **{"id": int, "graph": str, "question": str, "verdict": str, "sparql": str},
            **{"answers": str, "marks": str, "confirms": int, "author": str, "created": str},
            **{"state": str, "question_key": str},
        },
        pk="id",
        not_null=["graph", "question", "verdict", "sparql", "state", "question_key"],
        foreign_keys=[("confirms", "corrections", "id")],
    ).create_index(["graph", "question_key"])
    db.table("templates").create(
        {
            **{"correction": int, "wording": str, "pattern": str, "slots": str, "holes": str},
            **{"names": str, "phrases": str, "wording_key": str, "query_key": str},
        },
        pk="correction",
        foreign_keys=[("correction", "corrections", "id")],
    ).create_index(["wording_key"])
    db.table("history").create(
        {"id": int, "correction": int, "action": str, "author": str, "at": str},
        pk="id",
        foreign_keys=[("correction", "corrections", "id")],
    ).create_index(["correction"])
    db.table("asked").create(
        {
            **{"id": int, "graph": str, "question": str, "status": str, "confidence": float},
            **{"sparql": str, "answered_by": int, "at": str, "question_key": str},
        },
        pk="id",
        foreign_keys=[("answered_by", "corrections", "id")],
    ).create_index(["graph", "question_key"])
    db.table("queue").create(
        {
            **{"id": int, "graph": str, "question": str, "priority": float, "state": str},
            **{"annotator": str, "changed": str, "correction": int, "reviewer": str, "note": str},
            "question_key": str,
        },
        pk="id",
        foreign_keys=[("correction", "corrections", "id")],
    ).create_index(["graph", "question_key"], unique=True)
    db.table("skips").create(
        {"item": int, "annotator": str, "at": str},
        pk=("item", "annotator"),
        foreign_keys=[("item", "queue", "id")],
    )


@migrations()
def add_visitors(db: Database) -> None:
    db.table("visitors").create(
        {"id": int, "name": str, "token_hash": str, "joined": str, "removed": str},
        pk="id",
        not_null=["name", "token_hash", "joined"],
    ).create_index(["token_hash"], unique=True)
    for table in ("corrections", "asked"):
        db.execute(f"ALTER TABLE {table} ADD COLUMN visitor INTEGER REFERENCES visitors (id)")
        db.table(table).create_index(["visitor"])
    db.execute("ALTER TABLE queue ADD COLUMN is_private INTEGER NOT NULL DEFAULT 0")
    # Only what came from the log of asked questions has a priority.
    db.execute("UPDATE queue SET is_private = priority > 0")
