"""Tallies kept in SQLite, so that no game is played twice."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tripot.config.errors import InputError, RunError
from tripot_evaluators.jit.structs import Array

STORE_VERSION = 1
_SAVE_SECONDS = 1.0
_LITTLE_ENDIAN = "<i8"
_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS tallies (
    job TEXT, first INTEGER, stop INTEGER, whole INTEGER, tally BLOB,
    PRIMARY KEY (job, first, stop)
);
PRAGMA user_version = {STORE_VERSION};
COMMIT;
"""


class Store:
    """A row is a chunk, or a whole job, which then takes the place of its chunks."""

    def __init__(self, path: Path) -> None:
        self._path, self._saved = path, time.monotonic()
        with self._guard():
            self._database = sqlite3.connect(path)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > STORE_VERSION:
                self._database.close()
                raise InputError(
                    f"{path}: format version {version} is newer than this Tripot reads"
                )
            if version == 0:
                self._database.executescript(_SCHEMA)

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

    def find(self, job: str, games: range) -> list[tuple[range, Array]]:
        """Stored parts of these games that do not overlap, in order."""
        found, reached = [], games.start
        with self._guard():
            for first, stop, blob in self._database.execute(
                "SELECT first, stop, tally FROM tallies WHERE job = ? AND first >= ? AND stop <= ? "
                "ORDER BY first, stop DESC",
                (job, games.start, games.stop),
            ):
                if first >= reached:
                    tally = np.frombuffer(zlib.decompress(blob), _LITTLE_ENDIAN)
                    found.append((range(first, stop), tally))
                    reached = stop
        return found

    def add(self, job: str, games: range, tally: Array, *, whole: bool) -> None:
        blob = zlib.compress(tally.astype(_LITTLE_ENDIAN).tobytes(), 1)
        place = (job, games.start, games.stop)
        with self._guard():
            if whole:
                self._database.execute(
                    "DELETE FROM tallies WHERE job = ? AND first >= ? AND stop <= ? AND NOT whole",
                    place,
                )
            self._database.execute(
                "REPLACE INTO tallies VALUES (?, ?, ?, ?, ?)", (*place, whole, blob)
            )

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
