"""`learned` in a designer's game."""

import itertools
import shutil

import numpy as np
import pytest

import tripot
from support import ROOT, SAMPLES, cases
from tripot.config.errors import InputError
from tripot.game.cases.lessons import syllabus_of
from tripot.game.registry import find_game
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import new
from tripot_strategies.generic.learned import kept, practice, trainer
from tripot_strategies.generic.learned.inputs import Inputs, note_view, reading_of
from tripot_strategies.generic.learned.network import Thought, think
from tripot_strategies.generic.learned.practice import read_file

CHIPS = SAMPLES / "chips.py"
DOORS = """
from tripot.kit import LOST, WON, Move, move_kinds, setting

PLAYERS = 1
OPEN = move_kinds("open {}")

class Rules:
    shift = setting(1, "How far the right door is from the sign", 0, 5)
    rooms = setting(2, "Rooms to pass", 1, 30)

class State:
    sign = 0
    passed = 0
    lost = False

def start(game):
    game.sign = game.roll(6)

def moves(game):
    return [Move(OPEN, door) for door in range(6)]

def play(game, move):
    game.lost = move.value != (game.sign + game.rules.shift) % 6
    game.passed += 1
    game.sign = game.roll(6)

def outcome(game):
    if game.lost:
        return LOST
    if game.passed == game.rules.rooms:
        return WON
"""
HALF_RIGHT = """
from tripot.kit import strategy

@strategy
def dim(view):
    return Move(OPEN, (min(view.sign, 4) + view.rules.shift) % 6)
"""


@pytest.fixture
def doors(tmp_path):
    def write(more="", name="doors.py"):
        (tmp_path / name).write_text(DOORS + more)
        return tmp_path / name

    return write


def rate(game, **options):
    return tripot.simulate(game, games=2000, seed=1, **options).rows[0]["win_rate"]


def test_it_teaches_itself_once_and_says_how_good_it_is(cli, doors, monkeypatch):
    doors()
    status, out, err = cli("simulate doors.py --strategy learned@practice=2 --games 500")
    assert status == 0 and "100.0%" in out
    assert "learned 100.0% [" in err and "; random " in err
    kept.kept_weights.cache_clear()
    monkeypatch.delattr(practice.Practice, "finish")
    assert cli("simulate doors.py --strategy learned@practice=2 --games 500").status == 0


def test_a_damaged_cache_costs_the_practice_again(doors):
    course = kept.Course(find_game(doors()), None, 0.1)
    whole = kept.kept_weights(course).to_bytes()
    course.file_in(kept.cache_folder()).write_bytes(whole[:99])
    assert np.array_equal(
        kept.kept_weights.__wrapped__(course).arrays["weights"],
        kept.kept_weights(course).arrays["weights"],
    )


def trained(game, out, **options):
    tripot.train(game, out=out, **{"games": 30_000} | options)
    return read_file(out).arrays["weights"].tobytes()


def test_a_seed_gives_the_same_weights_on_any_workers(doors, tmp_path):
    one, three, other = (
        trained(doors(), tmp_path / f"{seed}-{workers}.npz", seed=seed, workers=workers)
        for seed, workers in [(1, 1), (1, 3), (2, 1)]
    )
    assert one == three != other


def test_plain_python_learns_the_same_and_says_how_long_it_takes(doors, tmp_path, caplog):
    plain = trained(f"{doors()}@compiled=no", tmp_path / "plain.npz", games=18_000)
    assert "as plain Python, this practice takes about" in caplog.text
    assert plain == trained(doors(), tmp_path / "compiled.npz", games=18_000)


def test_a_stopped_training_carries_on_to_the_same_weights(doors, tmp_path, monkeypatch):
    whole, step = trained(doors(), tmp_path / "whole.npz", games=120_000), trainer.Trainer.step

    def stopping(self, number, *others):
        if number == 30:
            raise KeyboardInterrupt
        step(self, number, *others)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(trainer.Trainer, "step", stopping)
        trained(doors(), tmp_path / "cut.npz", games=120_000)
    assert read_file(tmp_path / "cut.npz.unfinished").about["step"] == 25
    assert trained(doors(), tmp_path / "cut.npz", games=120_000) == whole
    assert not (tmp_path / "cut.npz.unfinished").exists()


def test_weights_are_refused_after_an_edit_and_training_goes_on_from_them(cli, doors):
    doors()
    assert cli("train doors.py --out w.npz --games 150000").status == 0
    assert "another training" in cli("train doors.py --out w.npz --games 10").err
    doors("\nUNUSED = 1\n")
    status, _, err = cli("simulate doors.py --strategy learned@weights=w.npz")
    assert status and "before an edit to doors.py" in err
    status, out, _ = cli("train doors.py --out w.npz --games 10")
    assert status == 0 and "Training went on from it" in " ".join(out.split())
    assert len(list(doors().parent.glob("w-*.npz"))) == 1
    assert rate(doors("\nUNUSED = 1\n"), strategy="learned@weights=w.npz") > 0.95


def test_an_edit_to_the_sheet_counts_as_one(tmp_path):
    tripot.games(new=("draft", tmp_path / "mine.py"))
    tripot.train(tmp_path / "mine.py", out=tmp_path / "w.npz", games=10, players=2)
    (sheet,) = tmp_path.glob("*.csv")
    sheet.write_text(sheet.read_text().replace("red,7,7", "red,7,9"))
    with pytest.raises(InputError, match="before an edit"):
        rate(tmp_path / "mine.py", strategy=f"learned@weights={tmp_path / 'w.npz'}")


def test_weights_of_the_first_version_play():
    found = tripot.simulate(
        CHIPS, seats=[f"learned@weights={SAMPLES / 'chips.npz'}", "random"], seed=1
    )
    assert found.rows[0]["mean_score"] > 0.05 and not found.meta["warnings"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train ruskof --out w.npz", "river-rats and your own games only"),
        ("train pog --out w.npz", 'did you mean "pig"'),
        ("train missing.py --out w.npz", "missing.py"),
        ("train pig", "out"),
        ("train pig --out no/w.npz", "cannot write"),
        ("train pig --out w.npz --players 12", "not 12"),
        ("train pig --out notes.txt", "not a weights file"),
        ("train pig --out w.npz --start notes.txt", "not a weights file"),
        ("simulate pig --strategy learned@weights=rats.npz", "not for a designer's game"),
        (f"simulate river-rats --strategy learned@weights={SAMPLES / 'chips.npz'}", "chips.npz"),
    ],
)
def test_a_slip_is_refused_with_its_cause(cli, tmp_path, line, cause):
    (tmp_path / "notes.txt").write_text("keep me")
    shutil.copy(ROOT / "strategies/tripot_strategies/river_rats/learned/weights.npz", "rats.npz")
    status, _, err = cli(line)
    assert status and cause in err
    assert (tmp_path / "notes.txt").read_text() == "keep me"


def test_it_warns_of_rules_that_it_has_not_met(doors):
    found = tripot.simulate(doors(), strategy="learned", set="shift=3", games=500, seed=1)
    assert found.rows[0]["win_rate"] < 0.2
    assert "has not practised with shift=3" in found.meta["warnings"][0]


@pytest.mark.parametrize("bot", ["learned", "graded@skill=90", "search@worlds=1@guide=learned"])
def test_a_study_has_it_practise_all_that_it_varies(doors, bot, monkeypatch):
    monkeypatch.setattr(practice, "USUAL_STEPS", 150)
    options = {"strategy": bot, "games": 300, "seed": 1}
    swept = tripot.sweep(doors(), vary="shift=1,3", **options)
    compared = tripot.compare(doors(), vs="shift=3", **options)
    assert all(row["win_rate"] > 0.9 for row in swept.rows)
    assert abs(compared.rows[0]["difference"]) < 0.1
    assert not swept.meta["warnings"] and not compared.meta["warnings"]


def test_games_of_one_practice_are_not_taken_for_those_of_another(doors):
    (case,) = cases(str(doors()), strategy="learned")
    other = syllabus_of(cases(str(doors()), set="shift=3"))
    assert case.key != case.practising(other).key
    (own,) = cases(str(doors(HALF_RIGHT)), strategy="graded@skill=70")
    assert own.key == own.practising(other).key


def test_a_study_says_when_it_has_learnt_nothing(doors):
    game = doors().with_name("long.py")
    game.write_text(DOORS.replace("setting(2,", "setting(30,"))
    for bot in ("learned", "graded"):
        (warning,) = tripot.simulate(game, strategy=bot, games=10).meta["warnings"]
        assert "has learnt nothing" in warning and "score()" in warning


def test_graded_rises_from_the_files_strategy_to_learned(doors, monkeypatch):
    monkeypatch.setattr(practice, "USUAL_STEPS", 150)
    game = doors(HALF_RIGHT)
    rates = [rate(game, strategy=f"graded@skill={skill}") for skill in (40, 70, 80, 90)]
    assert rates == sorted(set(rates))
    assert rates[1] == rate(game, strategy="dim") and rates[3] > 0.95
    assert list(tripot.habits(game, games=100).meta["strategies"]) == ["learned"]
    assert find_game(game).begin(cases(str(game))[0], 0, 0).guide == "learned"


def test_with_no_strategy_graded_is_learned_with_a_flaw(doors):
    rates = [rate(doors(), strategy=f"graded@skill={skill}") for skill in (5, 50, 90)]
    assert rates == sorted(set(rates)) and rates[2] == rate(doors(), strategy="learned")


def test_a_hint_never_waits_for_practice(doors, monkeypatch):
    monkeypatch.delattr(practice.Practice, "finish")
    game = doors(HALF_RIGHT + "\nUNUSED = 2\n")
    assert find_game(game).begin(cases(str(game))[0], 0, 0).guide == "dim"


def test_balance_takes_it_for_the_strong_player(doors, monkeypatch):
    monkeypatch.setattr(practice, "USUAL_STEPS", 150)
    game = doors(HALF_RIGHT + '\nMODES = {"short": {}, "long": {"rooms": 4}}\n')
    found = tripot.balance(game, target="long=30%", tolerance=0.05, vary="rooms=2..4", seed=1)
    assert {row["strategy"] for row in found.meta["ladder"] if row["who"] == "strong"} == {
        "learned"
    }


def test_a_files_own_strategy_called_learned_stays_its_own(doors):
    game = doors(HALF_RIGHT.replace("dim", "learned"))
    assert rate(game, strategy="learned") == rate(doors(HALF_RIGHT, "dim.py"), strategy="dim")


@kernel
def weigh(network, reading, thought, inputs, view, moves):
    note_view(inputs, reading, view)
    think(network, reading, thought, inputs, moves, view.seat, view.players)


def chances_of_a_bet(weights):
    """In Kuhn poker, by the player's card and the moves so far."""
    (case,) = cases(str(CHIPS))
    reading, found = reading_of(case.game.definition, case.rules, 2), {}
    for number, moves in itertools.product(range(40), [(), (0,), (1,), (0, 1)]):
        match, inputs, thought = case.game.begin(case, 0, number), new(Inputs), new(Thought)
        for move in moves:
            match.make(match.legal()[move])
        weigh(weights.network, reading, thought, inputs, match.view(), np.array(match.legal()))
        chance = float(thought.chances[1])
        assert found.setdefault((match.board.hand[match.seat][0], moves), chance) == chance
    return found


def chips_won(bets, cards, moves=()):
    """By the first player. `bets` gives each one's chance of a bet."""
    if moves in ((1, 0), (0, 1, 0)):
        return 1 if len(moves) == 2 else -1
    if moves in ((0, 0), (1, 1), (0, 1, 1)):
        return (1 + moves[-1]) * (1 if cards[0] > cards[1] else -1)
    bet = bets[len(moves) % 2][cards[len(moves) % 2], moves]
    return sum(p * chips_won(bets, cards, (*moves, m)) for m, p in enumerate((1 - bet, bet)))


def gain_of_the_best_reply(chances):
    """In chips a game, over both seats, by trying every way to play."""
    gain = 0
    for seat, sign in (0, 1), (1, -1):
        places = [place for place in chances if len(place[1]) % 2 == seat]
        replies = (dict(zip(places, w, strict=True)) for w in itertools.product((0, 1), repeat=6))
        tables = ([reply, chances][::sign] for reply in replies)
        deals = list(itertools.permutations(range(3), 2))
        gain += max(sum(sign * chips_won(t, cards) for cards in deals) / 6 for t in tables) / 2
    return gain


def test_the_best_reply_gains_what_is_known():
    places = list(itertools.product(range(3), [(), (0,), (1,), (0, 1)]))
    sound = dict.fromkeys(places, 0) | {(2, moves): 1 for moves in [(0,), (1,), (0, 1)]}
    sound |= {(0, (0,)): 1 / 3, (1, (1,)): 1 / 3, (1, (0, 1)): 1 / 3}
    assert gain_of_the_best_reply(sound) == pytest.approx(0)
    assert gain_of_the_best_reply(dict.fromkeys(places, 0.5)) == pytest.approx(11 / 24)


def test_it_never_sees_its_rivals_card():
    assert len(set(chances_of_a_bet(read_file(SAMPLES / "chips.npz")).values())) == 12


@pytest.mark.slow
def test_it_bluffs_soundly(usual_practice, tmp_path):
    tripot.train(CHIPS, out=tmp_path / "w.npz")
    assert gain_of_the_best_reply(chances_of_a_bet(read_file(tmp_path / "w.npz"))) <= 0.06
