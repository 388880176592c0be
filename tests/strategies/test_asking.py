"""A user's strategy that asks what a built-in one would do."""

import pickle
import shutil
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest

import tripot
import tripot_strategies
from support import cases, counts_of
from tripot.river_rats import kit as river_rats
from tripot.ruskof import kit as ruskof
from tripot.user_code.given_function import token_for

KITS = {"river-rats": "tripot.river_rats.kit", "ruskof": "tripot.ruskof.kit", "pig": "tripot.kit"}


@pytest.fixture
def asker(tmp_path):
    def write(game, name, body="coach(view)\n    return coach(view)"):
        file = tmp_path / "asker.py"
        head = f"from {KITS[game]} import built_in\ncoach = built_in({name!r})\n"
        file.write_text(f"{head}def choose(view):\n    {body}\n")
        return str(file)

    return write


def games_of(game, strategy, games=8):
    return counts_of(cases(game, strategy=strategy)[0], games)


@pytest.mark.parametrize("compiled", ["yes", "no"])
@pytest.mark.parametrize(
    ("game", "name"),
    [("river-rats", "graded@skill=50"), ("ruskof", "solver@mistakes=0.2"), ("pig", "random")],
)
def test_following_a_built_in_strategy_gives_its_very_games(asker, caplog, game, name, compiled):
    followed = games_of(game, f"{asker(game, name)}@compiled={compiled}")
    assert np.array_equal(followed, games_of(game, name))
    assert "plain Python" not in caplog.text


def test_a_function_may_ask_several_and_overrule_them():
    coaches, seen = [river_rats.built_in("naive"), river_rats.built_in("heuristic")], set()

    def choose(view):
        plain, shrewd = (coach(view) for coach in coaches)
        seen.add(shrewd.kind)
        return plain

    options = {"mode": "normal", "by": "all", "games": 2, "seed": 1, "workers": 1}
    own, naive = (tripot.simulate("river-rats", strategy=s, **options) for s in (choose, "naive"))
    assert own.rows[0]["rounds"] == naive.rows[0]["rounds"]
    assert {river_rats.TAKE, river_rats.DISCARD} <= seen


def test_a_denied_solver_names_the_best_move_that_advise_leaves():
    solver, asked = ruskof.built_in("solver@never=keep-ace"), []

    def choose(view):
        if view.leading and 1 in view.dice:
            tokens = [view.tokens[view.seat], view.tokens[1 - view.seat]]
            asked.append((tokens, "".join(map(str, view.dice)), view.throws, solver(view)))
        return solver(view)

    games_of("ruskof", f"{token_for(choose)}@compiled=no", 5)
    assert len(asked) > 20
    for tokens, dice, throws, move in asked:
        rows = tripot.advise("ruskof", tokens=tokens, dice=dice, throws=throws).rows
        left = {r["keep"]: r["loss_chance"] for r in rows if "1" not in r["move"]}
        kept = "".join(str(die) for die in move.keep if die)
        assert left[kept] == pytest.approx(min(left.values()))


def test_an_asker_can_guide_a_search_on_any_number_of_threads(asker):
    strategy = f"search@worlds=2@guide={asker('ruskof', 'solver@mistakes=0.2')}"
    options = {"strategy": strategy, "set": {"pot": 3}, "games": 60, "seed": 1}
    one, two = (tripot.simulate("ruskof", workers=n, **options).rows for n in (1, 2))
    assert one == two


def test_the_key_covers_the_weights_beside_the_file(asker, tmp_path):
    shipped = Path(tripot_strategies.__file__).parent / "river_rats/learned/weights.npz"
    file, keys = asker("river-rats", "learned@weights=mine.npz"), []
    for comment in (b"", b"another file", b""):
        with ZipFile(shutil.copy(shipped, tmp_path / "mine.npz"), "a") as weights:
            weights.comment = comment
        data = (tmp_path / "mine.npz").read_bytes()
        case = cases("river-rats", strategy=file)[0]
        keys.append(case.key)
    assert keys[0] == keys[2] != keys[1]
    (tmp_path / "mine.npz").unlink()
    ((_, asked),) = pickle.loads(pickle.dumps(case.bots[0])).asked
    assert asked.settings.weights.data == data


def test_the_key_covers_the_strategy_that_is_asked_and_its_shipped_weights(asker):
    own, learned = (
        cases("river-rats", strategy=s)[0].bots[0].key
        for s in (asker("river-rats", "learned"), "learned")
    )
    assert own["asks"] == {"learned": learned}
    assert learned["leans_on"]["shipped_weights"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("serch", 'unknown strategy "serch"; did you mean "search"'),
        ("hold", "hold is not built in"),
        ("search@guide=asker.py", "cannot ask in turn"),
        (3, "takes the name of a strategy"),
    ],
)
def test_what_cannot_be_asked_is_refused_before_any_game(asker, name, message):
    with pytest.raises(tripot.InputError, match=message):
        cases("pig", strategy=asker("pig", name))


def test_one_that_is_named_only_during_play_is_refused(asker):
    file = asker("ruskof", "once", "return built_in('solver')(view)")
    with pytest.raises(tripot.RunError, match="outside any function"):
        games_of("ruskof", f"{file}@compiled=no")
    with pytest.raises(RuntimeError, match="only while a strategy chooses"):
        ruskof.built_in("once")(None)
