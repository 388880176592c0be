"""`checkup`, and mending what it finds, on a small game whose faults are known."""

import json
from pathlib import Path

import pytest

import tripot
from tripot.config.errors import InputError

MARKET = """
from tripot.kit import (
    BY_SCORE, Move, choose_together, face_down, hands, move_kinds, per_seat, roles, score, setting,
    sheet, strategy,
)

PLAYERS = 2
DROP, BUY = move_kinds("drop {card}", "buy {card}")

class Rules:
    cards = sheet("market.csv", cost=(0, 12))
    head_start = setting(0, "The first seat's points at the start", 0, 30)
    gift = setting(0, "The heir's points at the start", 0, 9)

class State:
    role = roles("heir", "clerk", "sailor")
    deck = face_down()
    hand = hands(size=3)
    points = per_seat(score())
    turn = 0

def deal(game):
    game.deck.fill(game.rules.cards)
    game.shuffle(game.deck)
    for hand in game.hand:
        hand.clear()
        for _ in range(2):
            hand.add(game.deck.draw())
    game.deck.clear()
    choose_together(game)

def start(game):
    for seat in range(2):
        game.points[seat] = game.rules.gift * (game.role[seat] == "heir")
    game.points[0] += game.rules.head_start
    deal(game)

def moves(game):
    for card in game.hand[game.seat]:
        yield Move(DROP, card)
        yield Move(BUY, card)

def gain(game, move):
    card = game.rules.cards[move.value]
    return (card.points - card.cost) * (move.kind == BUY)

def play_together(game, choices):
    for seat, move in choices:
        game.points[seat] += gain(game, move) + game.roll(6)
    game.turn += 1
    deal(game)

def outcome(game):
    if game.turn == 4:
        return BY_SCORE.ending("closing time")

@strategy
def keen(view):
    return max(view.moves, key=lambda move: gain(view, move))
"""
NAMES = ["Apple", "Bread", "Cheese", "Dates", "Eggs", "Figs", "Gold Leaf"]
SHEET = "Notes,Name,Qty,Cost,Points\n" + "".join(f'"a, b",{name},1,2,5\n' for name in NAMES)
KEEN = {"strategy": "keen"}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("market")
    (folder / "market.csv").write_text(SHEET)
    (folder / "market.py").write_text(MARKET)
    return folder / "market.py"


def problems(result):
    return [
        (r["topic"], r["subject"], r["verdict"]) for r in result.rows if r["status"] == "problem"
    ]


@pytest.fixture(scope="module")
def faulty(game):
    changes = {"gift": 5, "cards.gold_leaf.points": 12, "cards.figs.points": 1}
    return tripot.checkup(game, set=changes, seed=1, out=game.parent / "kept", **KEEN)


def test_it_names_the_planted_faults_first(faulty):
    assert set(problems(faulty)[:5]) >= {
        ("roles", "role heir", "favoured"),
        ("cards", "Gold Leaf", "too strong"),
        ("cards", "Figs", "useless"),
    }
    assert ("habits", "drop", "nearly useless") in problems(faulty)
    assert "seats" not in {topic for topic, *_ in problems(faulty)}
    assert all(r["ci_low"] <= r["value"] <= r["ci_high"] for r in faulty.rows if r["games"])


def test_a_cards_worth_is_what_compare_finds(faulty, game):
    changes = faulty.meta["options"]["set"]
    vs = {"strategy.never": "buy.Gold Leaf"}
    (row,) = tripot.compare(game, set=changes, vs=vs, games=20_000, seed=7, **KEEN).rows
    (card,) = (r for r in faulty.meta["tables"]["cards"]["rows"] if r["card"] == "Gold Leaf")
    assert card["worth"] == pytest.approx(-row["difference"], abs=0.025)
    assert (card["denied"], card["take_rate"]) == ("buy", 1)


def test_it_is_kept_carries_on_and_is_reported(faulty, game):
    options = faulty.meta["options"] | {"out": game.parent / "kept"}
    again = tripot.checkup(game, **options)
    assert (again.rows, again.meta["played"]) == (faulty.rows, 0)
    page = tripot.report(game.parent / "kept").read_text("utf-8")
    assert "The card Gold Leaf is too strong" in page
    assert {"cards", "matchups", "the-lead-over-time", "the-spread-of-scores"} <= set(
        faulty.figures()
    )
    assert faulty.to_csv(table="matchups").startswith("role,against")


def test_things_that_are_alike_are_seldom_flagged(game):
    options = {"topic": "seats,roles,cards", "games": 1000, "margin": 0.005, **KEEN}
    assert sum(bool(problems(tripot.checkup(game, seed=n, **options))) for n in range(20)) <= 1


def test_a_head_start_favours_a_seat_and_runs_away(game):
    found = tripot.checkup(game, set="head_start=15", topic="seats,lead", seed=1, **KEEN)
    assert set(problems(found)) >= {
        ("seats", "seat 1", "favoured"),
        ("lead", "half way", "a runaway leader"),
    }
    assert not problems(tripot.checkup(game, topic="lead,skill,length", seed=1, **KEEN))


def test_a_card_that_cannot_be_refused_is_taken_out(tmp_path):
    forced = MARKET.replace("range(2):\n            hand", "range(1):\n            hand")
    (tmp_path / "market.csv").write_text(SHEET.replace("Eggs,1,2,5", "Eggs,1,2,25"))
    (tmp_path / "g.py").write_text(forced.replace("        yield Move(DROP, card)\n", ""))
    found = tripot.checkup(
        f"{tmp_path / 'g.py'}@compiled=no", topic="cards", games=60, seed=1, **KEEN
    )
    assert problems(found) == [("cards", "Eggs", "too strong")]
    assert {row["denied"] for row in found.meta["tables"]["cards"]["rows"]} == {"taken out"}


def test_a_card_is_priced_and_the_sheet_saved_with_the_rest_as_it_was(game, tmp_path):
    strong, saved = {"cards.gold_leaf.points": 12}, tmp_path / "priced.csv"
    asked = {"even": "cards", "vary": "cards.gold_leaf.cost=0..12", "set": strong, **KEEN}
    found = tripot.balance(game, save=saved, seed=1, **asked)
    cost = found.rows[0]["cards.gold_leaf.cost"]
    assert found.meta["passed"] and 6 <= cost <= 9
    for told in ("With no change: Gold Leaf, worth", f"cost={cost}: Gold", "run the checkup again"):
        assert told in " ".join(found.meta["notes"])
    assert saved.read_text() == SHEET.replace("Leaf,1,2,5", f"Leaf,1,{cost},12")
    assert not problems(tripot.checkup(game, set={"cards": saved}, topic="cards", seed=2, **KEEN))
    with pytest.raises(InputError, match=r"new \.csv file"):
        tripot.balance(game, save=saved, **asked)


@pytest.mark.parametrize(("aim", "name"), [("roles", "gift"), ("seats", "head_start")])
def test_roles_and_seats_are_evened_out(game, tmp_path, aim, name):
    vary = {"gift": "0..5", "head_start": "0..5"}
    found = tripot.balance(game, even=aim, set={name: 4}, vary=vary, seed=1, out=tmp_path, **KEEN)
    assert (found.meta["passed"], found.rows[0]["changes"]) == (True, f"{name}=0")
    assert f"evening out the {aim}" in tripot.report(tmp_path, brief=True).read_text("utf-8")


@pytest.mark.slow
def test_river_rats_has_a_hard_rat_to_meet_first_and_a_cliff():
    found = tripot.checkup("river-rats", topic="rats,modes", games=3000, seed=1)
    assert ("modes", "advanced", "a cliff") in problems(found)
    assert next(s for t, s, _ in problems(found) if t == "rats").startswith("first Rat diamonds")


def test_it_stands_in_an_experiment_file_and_prints_its_tables(cli):
    Path("a.toml").write_text(
        '[[study]]\nname = "a"\nkind = "checkup"\ngame = "ruskof"\nstrategy = "greedy"\ngames = 200'
    )
    assert cli("run a.toml --out kept").status == 0
    assert set(tripot.load("kept")["a"]["topic"]) == {"length", "seats", "habits", "skill", "lead"}
    line = "checkup ruskof --strategy greedy --games 200 --topic seats --table"
    assert len(json.loads(cli(f"{line} seats --format json").out)["rows"]) == 2 + 3 + 4 + 5 + 6
    assert '"seats"' in cli(f"{line} seat").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("checkup ruskof --topic cards", "choose from"),
        ("checkup ruskof --players 2,3", "one number of players"),
        ("checkup ruskof --margin 3", "write 3%"),
        ("balance river-rats --even cards", "cards"),
        ("balance {} --even roles --target 50%", "no target"),
        ("balance {} --even cards --vary gift=0..2 --save new.csv", "only cards"),
        ("balance pig --target 50% --save new.csv", "no sheet"),
        ("simulate {} --strategy keen@never=buy.aple", '"apple"'),
        ("simulate {} --strategy keen@always=buy.apple", "only never"),
        ("simulate pig --strategy hold@never=roll.1", "names a card"),
    ],
)
def test_a_slip_is_refused_with_its_cause(cli, game, line, cause):
    status, _, err = cli(line.format(game.as_posix()))
    assert status == 2 and cause in err
