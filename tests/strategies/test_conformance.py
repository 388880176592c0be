"""What every installed strategy of every game must do."""

import numpy as np
import pytest

import tripot
from support import cases, counts_of, write_records
from tripot.bots.strategy import Bot
from tripot.game.cases.driver import Driver
from tripot.game.installed import BUILT_IN
from tripot.game.registry import find_game
from tripot_evaluators.jit.structs import address_of

NEW_RATS = {
    "rats_to_beat": 3,
    "rat_debt_limit": 1,
    "crew_debt_limit": 9,
    "starting_jokers": 2,
    "removed_ranks": "2,3",
    "flush_beats_full_house": True,
    "rats.captain.suit": "spades",
    "rats.captain.ability.face_up_cards": -2,
    "rats.captain.reward.hand_size": -1,
    "rats.hearts.ability.least_winning_hand": "pair",
    "rats.hearts.reward.joker_kind": "remove",
    "rats.diamonds.ability.rat_has_wild": True,
}
VARIANTS = {
    "river-rats": [
        {"players": 1, "mode": "advanced", "set": {"starting_jokers": 2}},
        {"players": 2, "mode": "normal", "edition": "plain-deck"},
        {"players": 4, "mode": "expert", "set": {"starting_jokers": 2, "hand_size": 2}},
        {"players": 3, "mode": "normal", "set": NEW_RATS},
    ],
    "ruskof": [
        {"players": 2},
        {"players": 3, "set": {"follower_stop": "exact", "max_throws": 5}},
        {"players": 12, "edition": "classic", "set": {"follower_stop": "free"}},
    ],
}


@pytest.fixture(
    params=[
        (game, name + suffix, number)
        for game in BUILT_IN
        for name in find_game(game).strategies
        for suffix in ("", "@mistakes=0.2")
        for number in range(len(VARIANTS[game]))
    ],
    ids=str,
)
def case(request):
    game, strategy, number = request.param
    settings = Bot.parse(find_game(game), strategy).strategy.settings
    strategy += "@worlds=4" if "worlds" in settings.model_fields else ""
    return cases(game, strategy=strategy, **VARIANTS[game][number])[-1]


def test_its_moves_are_legal_and_its_records_replay(case, tmp_path):
    records = [case.game.begin(case, 1, number).play_out()[1] for number in range(4)]
    assert tripot.replay(write_records(tmp_path / "r.jsonl", *records)).meta["passed"]


def test_a_game_played_alone_is_the_game_of_its_row(case):
    game, together = case.game, counts_of(case, 6)
    alone = np.zeros_like(together[:1])
    for number in (5, 2):
        Driver(case, 0, 0)(number, alone)
        assert np.array_equal(alone[0], together[number])
    told = len(game.begin(case, 0, 5).play_out().record["rounds"])
    assert together[5, game.counts.index("rounds")] - told in (
        0,
        case.labels.get("mode") == "expert",
    )


def test_it_changes_neither_the_game_nor_the_rules(case, monkeypatch):
    driver = Driver(case, 0, 0)
    choice, checked = type(driver).choice, []

    def watched(self):
        table = self.table
        rules = case.game.loop.engine.rules_in_force(table.game, table.rules)
        before = table.game.tobytes(), rules.tobytes()
        move = choice(self)
        checked.append(before == (table.game.tobytes(), rules.tobytes()))
        return move

    monkeypatch.setattr(type(driver), "choice", watched)
    for number in range(3):
        case.game.begin(case, 0, number).play_out()
    assert set(checked) == {True}


def test_it_stops_when_told(case):
    game, stop = case.game, np.ones(1, np.int64)
    assert Driver(case, 0, address_of(stop))(0, np.zeros((50, len(game.counts)), np.int64)) < 50
