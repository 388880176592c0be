"""A batch that takes some seconds, and ways to watch it."""

import sqlite3
import time

EXPERIMENT = """
seed = 3
[[study]]
name = "rats"
game = "river-rats"
games = 800
[[study]]
name = "bar"
kind = "compare"
game = "ruskof"
vs = { pot = 11 }
precision = 0.0015
[[study]]
name = "pot"
kind = "balance"
game = "ruskof"
measure = "mean_rounds"
target = 12
tolerance = 0.6
trials = 40
"""


def tables(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.csv")}


def saved_games(folder):
    store = folder / "data" / "games.sqlite"
    try:
        with sqlite3.connect(f"file:{store}?mode=rw", uri=True) as database:
            return database.execute("SELECT total(stop - first) FROM tallies").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
