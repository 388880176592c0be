import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tripot
from support import near, write_records
from tripot.ruskof.engine.moves import MOVES, THROW_ALL, format_move, parse_move
from tripot.ruskof.engine.rounds import start_round
from tripot.ruskof.engine.state import CHARGE, DECHARGE, DICE_IN_HAND, OVER, State, compile_rules
from tripot.ruskof.engine.turns import has_choice, legal_moves
from tripot.ruskof.records import replay, step
from tripot.ruskof.rules import RULEBOOK, RuskofSettings
from tripot_evaluators.combinations import NAMES
from tripot_evaluators.jit.structs import new


class Bar:
    """A session with scripted dice. Given tokens, it is in the décharge and seat 0 leads."""

    def __init__(self, players=2, tokens=(), edition=None, **settings):
        self.rules = compile_rules(RULEBOOK.open(edition).changed(settings).rules())
        self.game = game = new(State)
        game.players = len(tokens) or players
        if tokens:
            game.phase, game.playing = DECHARGE, (1 << len(tokens)) - 1
            game.tokens[: len(tokens)] = tokens
            start_round(game, self.rules, 0)

    def moves(self):
        legal = legal_moves(self.game, self.rules)
        return {format_move(self.game.dice, move) for move in range(MOVES) if legal >> move & 1}

    def roll(self, dice, move="throw all"):
        game, faces = self.game, [int(face) for face in dice.replace(" ", "")]
        assert move in self.moves()
        game.rolled[:], game.rolled[: len(faces)], game.place = 1, faces, 0
        step(game, self.rules, parse_move(game.dice, move))
        assert game.place == len(faces)
        return self

    def stop(self):
        return self.roll("", "stop")

    def once_each(self, *throws):
        self.roll(throws[0]).stop()
        for dice in throws[1:]:
            self.roll(dice)
        return self

    @property
    def tokens(self):
        return self.game.tokens[: self.game.players].tolist()


def test_the_lowest_die_starts_and_only_those_tied_throw_again():
    game = Bar(4).roll("3161 52").game
    assert (game.leader, game.phase, game.pot) == (3, CHARGE, 21)


def test_in_other_bars_the_highest_die_starts():
    assert Bar(4, opening="highest").roll("6161 25").game.leader == 2


def test_the_example_of_the_rules():
    bar = Bar(4).roll("1234").roll("532 421 123 444")
    assert (bar.tokens, bar.game.pot, bar.game.leader) == ([9, 0, 0, 0], 12, 0)


def test_the_taker_starts_the_next_round_and_play_goes_round():
    bar = Bar(3).roll("123").roll("665 664 322")
    assert bar.roll("111 665 664").tokens == [0, 7, 1]


def test_the_last_taker_gets_what_is_left_and_leads_and_whoever_has_none_is_safe():
    bar = Bar(3, pot=10).roll("123").roll("532 421 654").roll("421 532 654")
    assert (bar.tokens, bar.game.leader, bar.game.playing) == ([9, 1, 0], 1, 0b011)


def test_whoever_takes_the_whole_pot_has_lost():
    game = Bar(pot=9).roll("12").roll("421 532").game
    assert (game.phase, game.counts.loser) == (OVER, 1)


def test_a_tie_for_worst_is_played_off_for_the_original_tokens():
    assert Bar(3).roll("123").roll("532 666 532  655 655  421 111").tokens == [0, 0, 6]


def test_if_everyone_ties_nothing_moves_and_the_same_player_leads():
    bar = Bar(tokens=[10, 11]).once_each("532", "235")
    assert (bar.tokens, bar.game.leader, bar.game.counts.rounds) == ([10, 11], 0, 1)


def test_the_best_is_played_off_before_the_worst():
    bar = Bar(tokens=[5, 5, 5, 6]).once_each("333", "333", "532", "532  654 421  322 665")
    assert bar.tokens == [5, 2, 8, 6]


def test_the_best_gives_no_more_than_it_holds_and_is_then_safe():
    bar = Bar(tokens=[2, 9, 10]).once_each("421", "654", "532")
    assert (bar.tokens, bar.game.playing, bar.game.leader) == ([0, 9, 12], 0b110, 2)


def test_the_giver_may_lead_next_unless_it_has_left():
    assert (
        Bar(tokens=[10, 5, 6], next_leader="giver").once_each("421", "654", "532").game.leader == 0
    )
    assert (
        Bar(tokens=[2, 9, 10], next_leader="giver").once_each("421", "654", "532").game.leader == 2
    )


def test_every_throw_moves_a_die_and_a_kept_die_may_be_picked_up_again():
    bar = Bar(tokens=[10, 11]).roll("661")
    assert bar.moves() == {"stop", "throw all", "keep 6", "keep 1", "keep 66", "keep 61"}
    assert NAMES[bar.roll("2", "keep 66").roll("41", "keep 2").game.dice] == "421"
    assert bar.game.seat == 1


def following(**settings):
    return Bar(tokens=[10, 11], **settings).roll("654").roll("5", "keep 64").roll("5", "keep 64")


def test_followers_get_as_many_throws_as_the_leader_used():
    assert Bar(tokens=[10, 11]).roll("654").roll("3", "keep 64").stop().game.allowed == 2


def test_without_a_tap_a_follower_must_throw_again_even_off_a_421():
    bar = following().roll("421")
    assert "stop" not in bar.moves()
    assert (bar.game.seat, bar.tokens) == (1, [10, 11])


def test_a_tap_before_the_first_throw_makes_it_the_last():
    assert following().moves() == {"throw all", "throw all, tap"}
    assert following().roll("421", "throw all, tap").tokens == [19, 2]


def test_a_tap_before_the_second_throw_makes_it_the_last_however_it_falls():
    assert following().roll("421").roll("5", "keep 42, tap").tokens == [8, 13]


def test_other_bars_let_a_follower_stop_freely_or_never():
    assert following(follower_stop="free").roll("421").stop().tokens == [19, 2]
    exact = following(follower_stop="exact")
    assert exact.moves() == {"throw all"}
    assert not any("tap" in move or move == "stop" for move in exact.roll("421").moves())


@pytest.mark.parametrize("stop", ["tap", "free", "exact"])
@pytest.mark.parametrize(
    ("ending", "allowed"), [("554", 1), ("322", 1), ("611", 3), ("621", 3), ("221", 3), ("543", 3)]
)
def test_fair_play_after_three_throws_and_a_plain_number_without_a_six(stop, ending, allowed):
    bar = Bar(tokens=[10, 11], follower_stop=stop).roll("654").roll("654").roll(ending)
    assert bar.game.allowed == allowed


def test_fair_play_needs_every_throw_used_and_can_be_off():
    assert Bar(tokens=[10, 11]).roll("654").roll("554").stop().game.allowed == 2
    assert Bar(tokens=[10, 11], max_throws=2).roll("654").roll("554").game.allowed == 1
    assert (
        Bar(tokens=[10, 11], fair_play=False).roll("654").roll("654").roll("554").game.allowed == 3
    )


def charge(players=2, **settings):
    return Bar(players, **{"charge_throws": 3} | settings).roll("123"[:players])


def test_the_leader_of_a_charge_may_throw_again_and_the_worst_takes_from_the_pot():
    bar = charge().roll("642").roll("1", "keep 42").stop()
    assert (bar.game.seat, bar.game.allowed) == (1, 2)
    bar.roll("665").roll("6", "keep 66")
    assert (bar.tokens, bar.game.pot, bar.game.leader, bar.game.phase) == ([0, 9], 12, 1, CHARGE)
    assert (bar.game.counts.charge_rounds, bar.game.counts.decided_rounds) == (1, 0)


def test_the_charge_and_the_decharge_each_have_their_own_most_throws():
    bar = charge(charge_throws=2, pot=10).roll("532").roll("421")
    assert (bar.game.seat, bar.game.allowed) == (1, 2)
    assert bar.roll("532", "throw all, tap").game.allowed == 2
    bar.once_each("654", "532")
    assert (bar.tokens, bar.game.phase, bar.game.allowed) == ([1, 9], DECHARGE, 3)


@pytest.mark.parametrize(
    ("stop", "taps", "stops"),
    [("tap", True, False), ("free", False, True), ("exact", False, False)],
)
def test_a_follower_stops_in_the_charge_as_in_the_decharge(stop, taps, stops):
    moves = charge(follower_stop=stop).roll("654").roll("654").roll("654").roll("421").moves()
    assert ("keep 42, tap" in moves, "stop" in moves) == (taps, stops)


def test_fair_play_holds_in_the_charge_once_the_leader_has_used_all_its_throws():
    assert charge(charge_throws=2).roll("654").roll("554").game.allowed == 1
    assert charge().roll("654").roll("554").stop().game.allowed == 2
    assert charge(charge_throws=2, fair_play=False).roll("654").roll("554").game.allowed == 2


def test_a_charge_with_rethrows_plays_off_the_worst_alone_with_one_throw_each():
    assert charge(3).once_each("333", "333", "532").tokens == [0, 0, 3]
    assert charge(3).once_each("333", "532", "532  322 665").tokens == [0, 3, 0]
    tied = charge().once_each("532", "532").game
    assert (tied.pot, tied.leader, tied.allowed) == (21, 0, 3)


def test_the_classic_table():
    assert Bar(tokens=[10, 11], edition="classic").once_each("666", "116").tokens == [16, 5]
    assert Bar(tokens=[10, 11], edition="classic").once_each("221", "322").tokens == [11, 10]
    assert Bar(tokens=[15, 6], edition="classic").once_each("421", "111").tokens == [5, 16]


def test_a_bar_must_rank_every_combination_once():
    with pytest.raises(tripot.InputError, match="111 is missing"):
        tripot.solve("ruskof", set={"ranking": [name for name in NAMES if name != "111"]})


HOUSE_RULES = st.builds(
    lambda charge_throws, **rest: RuskofSettings(
        charge_throws=min(charge_throws, rest["max_throws"]), **rest
    ),
    charge_throws=st.integers(1, 5),
    opening=st.sampled_from(["lowest", "highest"]),
    pot=st.integers(1, 45),
    max_throws=st.integers(1, 5),
    follower_stop=st.sampled_from(["tap", "free", "exact"]),
    fair_play=st.booleans(),
    next_leader=st.sampled_from(["taker", "giver"]),
    ranking=st.permutations(NAMES),
    values=st.fixed_dictionaries(dict.fromkeys(NAMES, st.integers(2, 12))),
)


@settings(max_examples=60)
@given(HOUSE_RULES, st.integers(2, 12), st.integers(0, 2**32))
def test_tokens_are_conserved_and_sessions_end(house, players, seed):
    rules, game, chooser = compile_rules(house), new(State), random.Random(seed)
    game.players, game.luck, game.place = players, seed, DICE_IN_HAND
    while game.phase != OVER:
        legal = legal_moves(game, rules) if has_choice(game, rules) else 1 << THROW_ALL
        step(game, rules, chooser.choice([m for m in range(MOVES) if legal >> m & 1]))
        assert game.tokens.sum() + game.pot == house.pot
        assert game.tokens.min() >= 0
        assert game.throws < game.allowed <= (house.charge_throws if game.pot else house.max_throws)
        assert game.counts.rounds < 20_000
    assert game.tokens[game.counts.loser] == house.pot


@settings(max_examples=15)
@given(HOUSE_RULES, st.integers(0, 2**32))
def test_every_strategy_plays_legally_so_its_record_replays(house, seed):
    seats = "solver,greedy@mistakes=0.3,once,random"
    replay(tripot.play("ruskof", seats=seats, set=house.flat(), seed=seed).meta["record"])


def test_the_story_of_a_charge_with_rethrows_gives_each_turn():
    told = tripot.play("ruskof", set="charge_throws=2", seed=1)
    story = str(told)
    assert re.search(r"Round 1, charge\.\n  Player \d: \d{3}; .*\n  Player \d: ", story)
    assert story.count(", charge.") == sum(row["phase"] == "charge" for row in told.rows)


def test_who_never_throws_again_plays_the_same_sessions_with_rethrows_in_the_charge():
    options = {"strategy": "once", "players": 3, "games": 2000, "seed": 1}
    plain = tripot.simulate("ruskof", **options).rows
    assert tripot.simulate("ruskof", set="charge_throws=3", **options).rows == plain


def test_a_users_strategy_tells_the_charge_by_the_pot(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "def choose(view):\n"
        "    assert view.pot + sum(view.tokens) == 21\n"
        "    return view.moves[0 if view.pot else -1]\n"
    )
    told = tripot.play("ruskof", strategy=f"{file}@compiled=no", set="charge_throws=3", seed=1)
    charging, rest = str(told).split("décharge", 1)
    assert ("stop" in charging, "throw all" in charging) == (False, True)
    assert ("stop" in rest, "throw all" in rest) == (True, False)


def test_four_who_never_throw_again_play_as_an_independent_simulation_found():
    (row,) = tripot.simulate(
        "ruskof", players=4, strategy="once", games=1e6, by="players", seed=1
    ).rows
    assert near(row["safe_rate"], 0.14222, 800_000)
    assert row["mean_rounds"] == pytest.approx(27.623, abs=4 * 14.82 / 800_000**0.5)


def test_regrouped_tables_add_up_to_the_same_sessions():
    options = {"players": 3, "games": 20_000, "seed": 1}
    for by in ("seat", "starts", "position", "tokens", "starts,tokens"):
        rows = tripot.simulate("ruskof", by=by, **options).rows
        assert [sum(row[name] for row in rows) for name in ("games", "losses")] == [60_000, 20_000]
    rows = tripot.simulate("ruskof", by="tokens", **options).rows
    assert [(row["tokens"], row["loss_rate"]) for row in (rows[0], rows[-1])] == [(0, 0), (21, 1)]


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (
            lambda r: r["moves"].__setitem__(0, "throw all, tap"),
            'turn 1: "throw all, tap" is not legal',
        ),
        (lambda r: r.update(dice=r["dice"][:-1]), "the dice run out"),
        (lambda r: r.update(dice="7" + r["dice"]), 'no die shows "7"'),
        (lambda r: r["rounds"][0].update(taker=9), "round 1 ends with taker"),
        (lambda r: r.update(loser=3 - r["loser"]), "the loser is player"),
    ],
)
def test_a_spoilt_record_fails(tmp_path, spoil, problem):
    record = tripot.play("ruskof", seed=2).meta["record"]
    spoil(record)
    assert problem in tripot.replay(write_records(tmp_path / "r.jsonl", record)).rows[0]["problem"]
