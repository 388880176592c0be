import collections
import itertools

import pytest
from phevaluator import evaluate_cards

import tripot
from support import SAMPLES
from tripot.river_rats.analysis import odds

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
RAT, DEAD = "Ks 9s 7s 7d Jh", "2s 7c Ah"
WORST_OF_EACH = {
    10: "straight-flush",
    166: "quads",
    322: "full-house",
    1599: "flush",
    1609: "straight",
}
WORST_OF_EACH |= {2467: "trips", 3325: "two-pair", 6185: "pair", 7462: "high-card"}


def best(cards):
    return min(itertools.starmap(evaluate_cards, itertools.combinations(cards, 5)))


@pytest.mark.parametrize(
    ("hand", "hidden"), [("Qh Qd 3c 3d 5h", 2), ("8h 9h Tc Jd joker", 3), ("Qh Qd 3c 3d 5h", 0)]
)
def test_odds_agree_with_brute_force(hand, hidden):
    crew = [card for card in hand.split() if card != "joker"]
    hands = [[*crew, card] for card in DECK if card not in crew] if "joker" in hand else [crew]
    value, counted = min(map(best, hands)), collections.Counter()
    pool = [card for card in DECK if card not in f"{RAT} {DEAD} {hand}".split()]
    for cards in itertools.combinations(pool, hidden):
        rat = best([*RAT.split(), *cards])
        counted["crew wins"] += value < rat
        counted[
            f"rat has {next(name for worst, name in WORST_OF_EACH.items() if rat <= worst)}"
        ] += 1
    result = tripot.odds("river-rats", rat=RAT, hand=hand, dead=DEAD, hidden=hidden)
    assert result.meta["exact"]
    assert collections.Counter({row["event"]: row["count"] for row in result.rows}) == counted


def test_sampled_odds_hold_the_exact_ones(monkeypatch):
    options = {"rat": RAT, "hand": "Qh Qd Qc 3d 5h", "hidden": 4}
    exact = tripot.odds("river-rats", **options).rows[0]["chance"]
    monkeypatch.setattr(odds, "MAX_EXACT", 0)
    sampled = [
        tripot.odds("river-rats", **options, samples=2000, seed=s).rows[0] for s in range(200)
    ]
    assert 180 <= sum(row["ci_low"] <= exact <= row["ci_high"] for row in sampled) < 200


def test_a_card_in_two_places_is_named(cli):
    status, _, err = cli("odds river-rats --rat 'Ks 9s 7s 7d Jh' --hand 'Jh 2c 3c 4c 5c'")
    assert (status, err) == (2, "Error: Jh cannot be in both rat and hand\n")


LAST_ROUND = """
crew = ["spades", "clubs"]
rat = "hearts"
beaten_rat = "clubs"
rat_cards = "2c 2d 9s 9d Kd"
hidden = 0
prediction = "3s"
market = "3c 6h Qs"
crew_debt = 4
rat_debt = 4
"""


@pytest.mark.parametrize("guide", ["learned", "heuristic"])
@pytest.mark.parametrize(
    ("position", "move"),
    [
        ('collective = "Qh Qd Qc 5c"\nhand = "8c 4h"', "take Qs"),
        ('collective = "4s 5s 6s 7s"\nhand = "8s 8h Js"', "play 8s"),
        ('collective = "Th Td Tc 5c 4d"\nplayed = "4d"\nhand = "Ts 8h"', "swap 5c Ts"),
        ('collective = "Jh Jd Jc 5c"\nhand = "8c 4h"\njokers = 1', "joker"),
    ],
)
def test_advice_finds_the_winning_move(tmp_path, guide, position, move):
    (tmp_path / "p.toml").write_text(LAST_ROUND + position)
    rows = tripot.advise("river-rats", file=tmp_path / "p.toml", worlds=200, guide=guide).rows
    assert rows[0]["move"] == move
    assert rows[0]["win_chance"] == 1 > rows[1]["ci_high"]


def test_advice_on_a_point_in_a_record_ranks_the_moves_that_were_open():
    file = SAMPLES / "records.jsonl"
    rows = tripot.advise("river-rats", file=file, line=1, turn=2, step=2, worlds=20).rows
    assert [row["move"].split()[0] for row in rows] == ["play"] * 3


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ('hand = "2c 4h"', "2c cannot be in both rat_cards and hand"),
        ('hand = "As 4h"', "As cannot be in both"),
        ('hand = "4h 5h 7h 8h"', "a hand has too many cards"),
        ("hand = 4", ": hand: input should be a valid string"),
        ('hand = "4h"\nplayed = ""', ": played: expected a name"),
        ('hnad = "4h"', 'did you mean "hand"'),
        ('hand = "4h"\nplayed = "5h"', "must be in collective"),
    ],
)
def test_an_impossible_position_is_refused(tmp_path, lines, reason):
    (tmp_path / "p.toml").write_text(LAST_ROUND + lines)
    with pytest.raises(tripot.InputError, match=reason):
        tripot.advise("river-rats", file=tmp_path / "p.toml")


@pytest.mark.parametrize(
    ("flags", "warned"),
    [
        ("", False),
        ("--set rat_debt_limit=9", True),
        ("--set rat_debt_limit=9 --guide heuristic", False),
    ],
)
def test_advice_warns_when_its_guide_was_not_trained_on_the_rules(cli, flags, warned):
    position = (SAMPLES / "1.0.0" / "position.toml").as_posix()
    status, _, err = cli(f"advise river-rats '{position}' --worlds 1 {flags}")
    assert (status, "learned was not trained on these rules" in err) == (0, warned)
