"""The pocket card."""

import numpy as np
import pytest

import tripot
from support import near
from tripot.ruskof.kit import Move
from tripot.ruskof.rules import RuskofSettings
from tripot.ruskof.solver.challenge import Challenge

FREE = {"follower_stop": "free", "max_throws": 5, "next_leader": "giver"}
BARS = [{}, {"edition": "classic", "set": FREE}, {"set": {"pot": 5, "max_throws": 2}}]


def reader_of(card):
    """Plays by the words of the card's rows, as a person would."""
    ranking = card.meta["rules"]["ranking"][::-1]

    def ranks(text):
        ends = [[ranking.index(name) for name in span.split(" to ")] for span in text.split(", ")]
        return [rank for span in ends for rank in range(span[0], span[-1] + 1)]

    def keeps(text):
        entries = [sorted(entry.ljust(3, "0"), reverse=True) for entry in text.split()[:-1]]
        return [list(map(int, entry)) for entry in entries] + [[0, 0, 0]] * (10 - len(entries))

    stops, leading = np.zeros((5, 56), int), np.zeros((5, 10, 3), int)
    following = np.zeros((56, 2, 10, 3), int)
    for row in card.rows:
        if row["role"] == "leader":
            throw = int(row["when"].split()[1])
            stops[throw, ranks(row["stop"])], leading[throw] = 1, keeps(row["keep"])
        else:
            following[ranks(row["when"])] = keeps(row["keep"]), keeps(row["keep_early"] or "none")

    def choose(view):
        if view.throws == 0:
            return Move((0, 0, 0), False)
        rank = view.rank(view.dice)
        if view.leading:
            stop, entries = stops[view.throws, rank] == 1, leading[view.throws]
        else:
            stop = rank > view.rank(view.best) and Move(view.dice, False) in view.moves
            entries = following[view.rank(view.best), int(view.allowed - view.throws > 1)]
        for entry in entries:
            move = Move(view.dice if stop else (entry[0], entry[1], entry[2]), False)
            if move in view.moves:
                break
        return move

    return choose


@pytest.mark.slow
@pytest.mark.parametrize("bar", BARS[:2])
def test_following_the_card_costs_what_it_says(bar):
    card, games = tripot.solve("ruskof", card=True, **bar), 40_000 if bar else 1_000_000
    seats = [reader_of(card), "solver"]
    row = tripot.simulate("ruskof", seats=seats, games=games, seed=1, **bar).rows[0]
    assert near(row["loss_rate"], card.meta["loss_chance"], games)
    assert not near(row["loss_rate"], 0.5, games)


@pytest.mark.parametrize("changes", [{}, FREE, {"pot": 4, "follower_stop": "exact"}])
def test_perfect_play_pays_for_half_of_all_sessions(changes):
    challenge = Challenge(RuskofSettings(**changes))
    assert challenge.chance_of_paying(challenge.leads, challenge.replies) == pytest.approx(0.5)
    assert challenge.starts.sum() == pytest.approx(1)
    assert challenge.starts[-1] == pytest.approx(
        tripot.solve("ruskof", set=changes).meta["ended_in_charge"]
    )


def test_the_tap_is_worth_nothing_to_a_perfect_player():
    tap, exact = (tripot.solve("ruskof", set={"follower_stop": s}).rows for s in ("tap", "exact"))
    assert tap == [pytest.approx(row) for row in exact]


@pytest.mark.parametrize("bar", BARS)
def test_the_card_fits_one_side_of_a_page(bar):
    card = tripot.solve("ruskof", card=True, **bar)
    lines = str(card).splitlines()
    assert len(lines) <= 40
    assert max(map(len, lines)) <= 80
    assert f"{card.meta['loss_chance']:.1%} of sessions" in " ".join(lines)
    assert 0.5 <= card.meta["loss_chance"] < (0.54 if bar else 0.51)


def test_the_card_follows_the_bars_own_ranking():
    figures = "666 555 444 333 222 111 116 115 114 113 112 456 345 234 123 221 421".split()
    rules = {"ranking": figures, "values.666": 20, "values.421": 1, "values.111": 1}
    keeps = tripot.solve("ruskof", card=True, set=rules).rows[0]["keep"].split()
    assert {"66", "6"} <= set(keeps)
    assert not {"42", "41", "21"} & set(keeps)


def test_a_charge_with_rethrows_is_left_out_and_the_card_says_so():
    card = tripot.solve("ruskof", card=True, set={"charge_throws": 2, "pot": 5})
    assert not card.meta["exact"]
    assert "leave out your charge's rethrows" in " ".join(str(card).split())


def test_one_throw_leaves_nothing_to_put_on_a_card(cli):
    status, _, err = cli("solve ruskof --card --set max_throws=1")
    assert (status, "nobody has a choice" in err) == (2, True)


def test_the_card_names_the_token_values_of_its_bar():
    assert "221 is worth 4" in str(
        tripot.solve("ruskof", card=True, set={"values.221": 4, "pot": 5})
    )
