"""Totals kept in SQLite, so that no game is played twice."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tripot.config.errors import InputError, RunError
from tripot.running.columns import Columns, converted, fits
from tripot.running.evidence import Evidence
from tripot.running.former_keys import former_columns, former_job_key
from tripot.running.jobs import Job
from tripot_evaluators.jit.structs import Array

STORE_VERSION = 2
_SAVE_SECONDS = 1.0
_LITTLE_ENDIAN = "<i8"
_UPGRADES = (
    """CREATE TABLE IF NOT EXISTS tallies (
        job TEXT, first INTEGER, stop INTEGER, whole INTEGER, tally BLOB,
        PRIMARY KEY (job, first, stop)
    );""",
    """ALTER TABLE tallies ADD COLUMN layout INTEGER;
    CREATE TABLE layouts (id INTEGER PRIMARY KEY, columns TEXT UNIQUE);
    CREATE TABLE witnesses (job TEXT, game INTEGER, digest INTEGER, PRIMARY KEY (job, game));
    CREATE TABLE reads (job TEXT, file TEXT, digest TEXT, PRIMARY KEY (job, file));""",
)
"""From each version of the format to the next."""


class Store:
    """A row of `tallies` is a chunk, or a whole job, which then takes the place of its chunks.

    A `scratch` store is a copy in memory, and leaves the file as it is.
    """

    def __init__(self, path: Path, *, scratch: bool = False) -> None:
        self._path, self._saved = path, time.monotonic()
        with self._guard():
            self._database = database = sqlite3.connect(path)
            if scratch:
                self._database = sqlite3.connect(":memory:")
                with closing(database):
                    database.backup(self._database)
            self._upgrade()
            rows = self._database.execute("SELECT id, columns FROM layouts")
            self._layouts = {number: Columns.read(text) for number, text in rows}

    def _upgrade(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > STORE_VERSION:
            self._database.close()
            raise InputError(
                f"{self._path}: format version {version} is newer than this Tripot reads"
            )
        if steps := " ".join(_UPGRADES[version:]):
            self._database.executescript(
                f"BEGIN; {steps} PRAGMA user_version = {STORE_VERSION}; COMMIT;"
            )

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            advice = "Make room or mend that, then run again: the games saved so far are kept."
            raise RunError(f"cannot write {self._path}: {error}. {advice}") from None
        except (sqlite3.DatabaseError, zlib.error) as error:
            advice = "Delete it to play its games again; the tables are kept."
            raise InputError(f"{self._path} is damaged: {error}. {advice}") from None

    def _ask(self, statement: str, *values: object) -> list[Any]:
        with self._guard():
            return self._database.execute(statement, values).fetchall()

    def _layout_number(self, columns: Columns | None) -> int | None:
        known = next((n for n, layout in self._layouts.items() if layout == columns), None)
        if columns and not known:
            known = len(self._layouts) + 1
            self._ask("INSERT INTO layouts VALUES (?, ?)", known, columns.text)
            self._layouts[known] = columns
        return known

    def adopt(self, job: Job) -> None:
        """Take over what format 1 stored of a job."""
        if not (self.holds(job) or job.purpose) and (former := former_job_key(job)):
            layout = self._layout_number(job.columns and former_columns(job.case.game.name))
            self._ask(
                "UPDATE tallies SET job = ?, layout = ? WHERE job = ?", job.key, layout, former
            )

    def holds(self, job: Job) -> bool:
        return bool(self._ask("SELECT 1 FROM tallies WHERE job = ? LIMIT 1", job.key))

    def forget(self, job: Job) -> None:
        for table in ("tallies", "witnesses", "reads"):
            self._ask(f"DELETE FROM {table} WHERE job = ?", job.key)

    def parts(self, job: Job) -> list[range]:
        """Stored ranges of a job's games that do not overlap, in order."""
        found, reached = [], job.games.start
        new, later = job.columns, job.case.game.later_counts
        for first, stop, layout in self._ask(
            "SELECT first, stop, layout FROM tallies WHERE job = ? AND first >= ? AND stop <= ? "
            "ORDER BY first, stop DESC",
            *(job.key, job.games.start, job.games.stop),
        ):
            if first >= reached and (not new or fits(self._layouts[layout], new, later)):
                found.append(range(first, reached := stop))
        return found

    def totals(self, job: Job, games: range) -> Array:
        ((blob, layout),) = self._ask(
            "SELECT tally, layout FROM tallies WHERE job = ? AND first = ? AND stop = ?",
            *(job.key, games.start, games.stop),
        )
        with self._guard():
            totals = np.frombuffer(zlib.decompress(blob), _LITTLE_ENDIAN)
        new, later = job.columns, job.case.game.later_counts
        return converted(totals, self._layouts[layout], new, later) if new else totals

    def add(self, job: Job, games: range, totals: Array, *, whole: bool) -> None:
        blob = zlib.compress(totals.astype(_LITTLE_ENDIAN).tobytes(), 1)
        place = (job.key, games.start, games.stop)
        if whole:
            self._ask(
                "DELETE FROM tallies WHERE job = ? AND first >= ? AND stop <= ? AND NOT whole",
                *place,
            )
        layout = self._layout_number(job.columns)
        self._ask("REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?)", *place, whole, blob, layout)

    def evidence(self, job: Job) -> Evidence:
        return Evidence(
            dict(self._ask("SELECT game, digest FROM witnesses WHERE job = ?", job.key)),
            dict(self._ask("SELECT file, digest FROM reads WHERE job = ?", job.key)),
        )

    def add_evidence(self, job: Job, evidence: Evidence) -> None:
        tables: dict[str, Any] = {"witnesses": evidence.digests, "reads": evidence.reads}
        for table, entries in tables.items():
            for entry in entries.items():
                self._ask(f"REPLACE INTO {table} VALUES (?, ?, ?)", job.key, *entry)

    def save(self, *, if_due: bool = False) -> None:
        if not if_due or time.monotonic() - self._saved > _SAVE_SECONDS:
            with self._guard():
                self._database.commit()
            self._saved = time.monotonic()

    def close(self) -> None:
        try:
            self.save()
        finally:
            self._database.close()
