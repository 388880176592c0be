"""The examples against exact figures, and the bots that play any game."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tripot
from support import cases, near
from tripot.own_game.engine.entries import LOOP
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.layout import Position
from tripot_evaluators.jit.structs import address_of, struct_at, words_of

EXACT = [("pig", "hold@at=20", 0.5346983), ("shut-the-box", "random", 0.0203935)]
PERFECT_SHUT_THE_BOX = 0.0714316


def first_row(game, **options):
    return tripot.simulate(game, seed=1, **options).rows[0]


@pytest.mark.parametrize(("game", "strategy", "exact"), EXACT)
def test_an_example_gives_its_exact_figure_compiled(caplog, game, strategy, exact):
    row = first_row(game, strategy=strategy, games=300_000)
    assert row["ci_low"] < exact < row["ci_high"]
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(("game", "strategy", "exact"), EXACT)
def test_plain_python_plays_the_same_games_on_every_core(game, strategy, exact):
    row = first_row(f"{game}@compiled=no", strategy=strategy, games=1500, workers=2)
    assert row == first_row(game, strategy=strategy, games=1500)
    assert near(row["win_rate"], exact, 1500, sigmas=2)


@pytest.mark.parametrize("strategy", ["careful@mistakes=0.2", "search@worlds=2@guide=careful"])
def test_hidden_cards_and_bots_work_alike_in_plain_python(strategy):
    options = {"strategy": strategy, "games": 3, "players": 3, "table": "tallies", "workers": 1}
    rows = [
        tripot.simulate(f"lighthouse{how}", seed=1, **options).rows for how in ("", "@compiled=no")
    ]
    assert rows[0] == rows[1]


def test_search_beats_random_in_95_of_100_games_of_pig():
    assert first_row("pig", seats="search@worlds=64,random", games=200)["win_rate"] >= 0.95


@pytest.mark.slow
def test_search_shuts_the_box_6_times_in_100():
    row = first_row("shut-the-box", strategy="search@worlds=1000", games=6000)
    assert 0.06 < row["ci_low"] < PERFECT_SHUT_THE_BOX


def test_search_clearly_beats_random_in_the_card_game_and_in_ruskof():
    options = {"strategy": "random", "vs": "strategy=search", "games": 60, "seed": 1}
    (row,) = tripot.compare("lighthouse", mode="calm", **options).rows
    assert row["ci_low"] > 0.3
    assert first_row("ruskof", seats="search@worlds=64,random", games=200)["ci_high"] < 0.4


def test_search_improves_on_the_strategy_that_it_leans_on():
    options = {"strategy": "hold@at=5", "vs": "strategy=search@worlds=32@guide=hold:at=5"}
    assert tripot.compare("pig", set="goal=30", games=300, seed=1, **options).rows[0]["ci_low"] > 0


def test_a_search_of_few_worlds_is_no_worse_than_its_guide():
    options = {"strategy": "careful", "vs": "strategy=search@worlds=4@guide=careful", "games": 1000}
    assert tripot.compare("lighthouse", seed=1, **options).rows[0]["ci_low"] > -0.02


def test_the_first_strategy_in_a_file_plays_when_none_is_named():
    assert first_row("pig", games=5)["strategy"] == "hold"


def test_mistakes_cost_games():
    options = {"strategy": "careful", "vary": "strategy.mistakes=0,0.1,0.3", "games": 3000}
    best, middle, worst = tripot.sweep("lighthouse", seed=1, **options).rows
    assert best["ci_low"] > middle["ci_high"] > middle["ci_low"] > worst["ci_high"]


def swap_unseen_cards(stepper, random):
    table = stepper.board
    piles = [table.deck, table.spilt, *(h for s, h in enumerate(table.hands) if s != table.seat)]
    cards = iter(random.permutation([card for pile in piles for card in pile]).tolist())
    for pile in piles:
        for place in range(len(pile)):
            pile[place] = next(cards)
    stepper.state.position.luck = random.integers(2**62)


@settings(max_examples=40)
@given(
    st.integers(2, 4),
    st.integers(0, 2**32),
    st.integers(0, 12),
    st.sampled_from(["", "@guide=careful"]),
)
def test_dealing_unseen_cards_again_changes_neither_the_view_nor_searchs_move(
    players, seed, length, guide
):
    (case,) = cases("lighthouse", players=players, strategy=f"search@worlds=8{guide}")
    stepper, seen = Stepper(case, seed, 0), set()
    while stepper.board.moves_made < length and not stepper.is_over:
        stepper.make(stepper.driver.choice())
    seats = stepper.driver.table.seats
    before, random = seats.copy(), np.random.default_rng(seed)
    for _ in range(0 if stepper.is_over else 3):
        view = struct_at(LOOP.look(stepper.state, stepper.rules), Position)
        seats[:] = before
        seen.add((bytes(words_of(view)), stepper.driver.choice()))
        with pytest.raises(LookupError, match="hidden"):
            case.game.referee.board_at(address_of(view)).deck[0]
        swap_unseen_cards(stepper, random)
    assert len(seen) == (not stepper.is_over)


@pytest.mark.slow
def test_balance_tunes_the_three_modes_to_targets_that_another_seed_confirms(tmp_path):
    targets, file = {"calm": 0.9, "rough": 0.6, "storm": 0.3}, tmp_path / "tuned.toml"
    options = {"target": targets, "tolerance": 0.03, "trials": 80, "save": file}
    assert tripot.balance("lighthouse", strategy="careful", seed=1, **options).meta["passed"]
    rows = tripot.simulate("lighthouse", strategy="careful", rules=file, games=40_000, seed=2).rows
    assert {row["mode"]: row["win_rate"] for row in rows} == pytest.approx(targets, abs=0.03)


@pytest.mark.slow
def test_search_scores_110_at_yacht():
    assert first_row("yacht", strategy="search", games=20)["ci_low"] > 110


@pytest.mark.parametrize(("game", "share"), [("draft", 0.7), ("courtiers", 0.55)])
def test_an_examples_strategy_beats_random(game, share):
    own = tripot.simulate(game, games=1, seed=1).rows[0]["strategy"]
    assert first_row(game, seats=[own, "random"], games=1000)["ci_low"] > share


@pytest.mark.parametrize(
    "example",
    [
        *("pig", "shut-the-box", "lighthouse", "courtiers"),
        *(pytest.param(name, marks=pytest.mark.slow) for name in ("yacht", "draft")),
    ],
)
def test_an_example_is_written_out_and_passes_its_check(cli, example):
    assert example in cli("games").out
    assert cli(f"games --new {example} mine.py").status == 0
    status, out, _ = cli("games --check mine.py")
    assert (status, "no fault" in out, "compiled" in out) == (0, True, True), out
    assert "exists already" in cli(f"games --new {example} mine.py").err
