from dataclasses import replace
from pathlib import Path

import pytest

import tripot
from tripot.bots.strategy import for_any_game
from tripot.game.audience_file import format_audience, read_audience
from tripot.game.cases.audience import Audience, Member
from tripot.game.registry import find_game
from tripot_strategies.generic import search

GAME = """
import math
from dataclasses import dataclass
from functools import cache
from math import floor as whole
from pathlib import Path
import aid
from tripot.kit import WON, Move, built_in, move_kinds, strategy

PLAYERS = 1
ROLL, STOP = move_kinds("roll", "stop")
USUAL = ROLL
LIMIT, UNUSED, START = 4, 5, 6
LIMITS, NAME, FACES = (1, 2), "ann", {"a", "b"}
BARS = Path(__file__).with_name("bars.txt").read_text().split()
SEEN, RING = {}, [7]
RING.append(RING)
ask = built_in("search@worlds=2")

@dataclass
class Plan:
    size: int = 8

PLAN = Plan(9)

class State:
    done = False

def moves(game):
    return [Move(ROLL), Move(STOP)]

def play(game, move):
    game.done = True

def outcome(game):
    return WON if game.done else None

def low(start=START):
    return start + 10

@cache
def cached():
    return 11

def late():
    import later
    return later.SIZE

WAYS = {"low": low}

@strategy
def steady(view):
    '''Stops early.'''
    SEEN[view.moves_made] = USES
    return Move(STOP)
"""
FILES = {"aid.py": "EXTRA = 12\nOTHER = 13\n", "later.py": "SIZE = 14\n", "bars.txt": "15 16"}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(uses, old="", new=""):
    for name, text in (FILES | {"g.py": GAME.replace("USES", uses)}).items():
        Path(name).write_text(text.replace(old, new))
    return find_game("g.py@compiled=no")


def fit(game):
    Path("a.toml").write_text(format_audience(game, Audience("a.toml", (Member(60, "mixed", 1),))))


def is_stale(game):
    return any("calibrate again" in text for text in read_audience(game, "a.toml").cautions)


@pytest.mark.parametrize(
    ("uses", "old", "new"),
    [
        ("LIMIT", "= 4,", "= 3,"),
        ("LIMITS", "(1, 2)", "(2, 1)"),
        ("NAME", "ann", "bob"),
        ("FACES", '"b"', '"c"'),
        ("BARS", "15 16", "15 17"),
        ("RING", "[7]", "[8]"),
        ("USUAL", "USUAL = ROLL", "USUAL = STOP"),
        ("aid.EXTRA", "= 12", "= 11"),
        ("low()", "5, 6", "5, 7"),
        ("WAYS", "+ 10", "+ 20"),
        ("cached()", "return 11", "return 12"),
        ("late()", "= 14", "= 15"),
        ("PLAN", "Plan(9)", "Plan(1)"),
        ("Plan()", "= 8", "= 1"),
        ("whole(1.5)", "floor as", "ceil as"),
        ("ask(view)", "worlds=2", "worlds=3"),
    ],
)
def test_an_audience_goes_stale_with_anything_that_its_strategy_uses(uses, old, new):
    fit(write(uses))
    assert not is_stale(write(uses, "import math", "import math  # Read anew."))
    assert is_stale(write(uses, old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Stops early.", "Stops."),
        ("    return start", "    # More.\n    return start"),
        ("4, 5, 6", "4, 0, 6"),
        ("OTHER = 13", "OTHER = 0"),
        ("game.done = True", "game.done = move.kind == STOP"),
        ('ROLL, STOP = move_kinds("roll", "stop")', 'STOP, ROLL = move_kinds("stop", "roll")'),
    ],
)
def test_an_audience_outlasts_an_edit_that_its_strategy_does_not_use(old, new):
    uses = "LIMIT, LIMITS, WAYS, USUAL, PLAN, aid.EXTRA, math.pi"
    fit(before := write(uses))
    assert (after := write(uses, old, new)).version != before.version
    assert not is_stale(after)


def test_what_a_strategy_noted_in_play_does_not_count():
    game = write("LIMIT")
    tripot.simulate("g.py@compiled=no", games=2, seed=1, workers=1)
    assert game.definition.names["SEEN"]
    fit(game)
    assert not is_stale(write("LIMIT", "Stops early.", "Stops."))


def test_an_audience_goes_stale_with_a_new_version_of_search(monkeypatch):
    fit(write("LIMIT"))
    usual = search.strategy_for
    newer = for_any_game(lambda game: replace(usual(game), version=99))
    monkeypatch.setattr(search, "strategy_for", newer)
    assert is_stale(write("LIMIT", "Stops early.", "Stops."))


@pytest.mark.parametrize(
    ("uses", "stored", "is_in_doubt"),
    [("LIMIT", "50af7c9b0617", False), ("LIMITS", "7011332ff193", True)],
)
def test_a_digest_of_release_1_1_is_in_doubt_if_it_left_a_value_out(uses, stored, is_in_doubt):
    game = write(uses, "SEEN[view.moves_made]", "_")
    Path("a.toml").write_text(f'based_on = "{stored}"\nmembers = [{{ skill = 60 }}]')
    assert is_stale(game) == is_in_doubt
