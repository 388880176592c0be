"""River Rats positions from card text, and random games, for tests."""

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from tripot.config.errors import InputError
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.fight_rules import compile_rules, schedule
from tripot.river_rats.engine.moves import format_move, parse_move
from tripot.river_rats.engine.state import PILES, TAPE, State
from tripot.river_rats.engine.view import rules_at, rules_of
from tripot.river_rats.fights import fights_of
from tripot.river_rats.rats import PARTS, may_change
from tripot.river_rats.rules import RULEBOOK, RiverRatsSettings
from tripot_evaluators.cards import (
    SUIT_BITS,
    SUIT_NAMES,
    cards_in,
    format_cards,
    parse_cards,
    read_cards,
)
from tripot_evaluators.jit.structs import new


def suits(text):
    return [card // SUIT_BITS for card in read_cards(text)]


def seated(settings, aces, order, luck=0):
    game = new(State)
    game.players, game.aces[: len(aces)] = len(aces), aces
    game.fights[:] = schedule(settings, order)
    game.luck, game.taped = luck, True
    return game


def run_on_tape(kernel, game, rules, cards, *move):
    game.tape[(game.dealt + np.arange(len(cards[:TAPE]))) % TAPE] = cards[:TAPE]
    game.replaying = bool(cards)
    kernel(game, rules, *move)
    assert not game.misdealt


class Scene:
    """A dealt game. By default the Rat has King high, and the crew no power in the suits it holds.

    `collective` puts cards straight into the collective hand, and `then` are the next dealt.
    """

    def __init__(
        self, hands="5c 5d, 7c 7d", *, market="3c 3d 3h", rat="2c 4d 6h 9s Jd", hidden="3s 8c",
        prediction="Ad", collective="", then="", crew="Ah As", rats="Kh Ks", mode="normal",
        edition=None, opening="", **settings,
    ):  # fmt: skip
        self.settings = RULEBOOK.open(edition).changed(settings).rules(mode)
        self.rules = compile_rules(self.settings)
        order = fights_of(self.settings).read_rats(rats.split())
        self.game = game = seated(self.settings, suits(crew), order)
        dealt = read_cards(" ".join([hands, market, rat, hidden, prediction, opening]))
        run_on_tape(LOOP.start, game, self.rules, dealt)
        assert game.dealt == len(dealt)
        self.coming = read_cards(then)
        self.collect(collective)

    def collect(self, text):
        game, cards = self.game, read_cards(text)
        deck = [card for card in game.deck[: game.deck_size] if card not in cards]
        assert len(deck) == game.deck_size - len(cards)
        game.deck[: len(deck)], game.deck_size = deck, len(deck)
        game.collective |= parse_cards(text)
        game.collective_count += len(cards)

    def moves(self):
        return {format_move(move) for move in LOOP.legal_moves(self.game, self.rules)}

    def do(self, steps):
        game = self.game
        for step in steps.split(", "):
            assert step in self.moves()
            spare = [card for card in game.deck[: game.deck_size] if card not in self.coming]
            dealt, cards = game.dealt, self.coming and self.coming + spare
            run_on_tape(LOOP.step, game, self.rules, cards, parse_move(step))
            self.coming = self.coming[game.dealt - dealt :]
        return self

    def cards(self, field):
        return set(format_cards(getattr(self.game, field)).split())


def places(game):
    """The mask of each place that a card can lie in."""

    def mask(cards):
        assert len(set(cards)) == len(cards)
        return sum(1 << int(card) for card in cards)

    hands = [game.hand if seat == game.seat else game.hands[seat] for seat in range(game.players)]
    piles = [game.debt_cards[pile, : game.debt_counts[pile]] for pile in range(PILES)]
    last = rules_at(max(game.fights, key=lambda fight: fight and rules_at(fight).rats_beaten + 1))
    kings = cards_in(last.kings & ~rules_of(game).kings)
    in_debt = any(game.prediction_card in pile for pile in piles)
    rows = [game.deck[: game.deck_size], game.hidden[: game.hidden_count], kings, *piles]
    masks = [game.market, game.collective & ~parse_cards("joker"), game.rat_cards, game.set_aside]
    masks += [game.discards, game.unseen_discards, *hands, *game.face_down]
    return [*map(int, masks), *map(mask, rows), mask([] if in_debt else [game.prediction_card])]


SETTINGS = [name for name in RULEBOOK.defaults if not name.startswith(("rats.", "rats_in_box"))]


def _values(name):
    if name == "removed_ranks":
        return st.lists(st.sampled_from("23456789TJQ"), max_size=3)
    allowed = RiverRatsSettings.allowed(name)
    if type(allowed[0]) is int:
        near = RULEBOOK.defaults[name]
        return st.integers(max(allowed[0], near - 2), min(allowed[1], near + 2)) | st.integers(
            *allowed
        )
    return st.sampled_from(allowed)


def _steps(name):
    if type(RULEBOOK.defaults[name]) is not int:
        return _values(name)
    room = RULEBOOK.defaults[name] - RiverRatsSettings.allowed(name)[0]
    return st.integers(-min(2, room), 3)


@st.composite
def _rats(draw):
    """Some new Rats, and more entries for any Rat."""
    suits = draw(st.lists(st.sampled_from(SUIT_NAMES), max_size=3))
    new = {f"new{number}": suit for number, suit in enumerate(suits)}
    changes = {f"rats.{name}.suit": suit for name, suit in new.items()}
    changeable = [name for name in SETTINGS if may_change(name) and "predictions" not in name]
    for name in draw(st.lists(st.sampled_from([*changeable, "predictions.9"]), max_size=12)):
        rat, part = draw(st.sampled_from([*new, *SUIT_NAMES])), draw(st.sampled_from(PARTS))
        changes[f"rats.{rat}.{part}.{name}"] = draw(_steps(name))
    left_out = draw(st.lists(st.sampled_from(SUIT_NAMES), max_size=1))
    return changes | {"rats_in_box": [name for name in (*new, *SUIT_NAMES) if name not in left_out]}


@st.composite
def tables(draw):
    """Any accepted rules, with a crew and a Rat order."""
    names = draw(st.lists(st.sampled_from(SETTINGS), max_size=8))
    changes = {"starting_jokers": draw(st.integers(0, 2)), "rats_to_beat": draw(st.integers(1, 4))}
    if draw(st.booleans()):  # Random play seldom beats a Rat of the usual strength.
        changes |= {"rat_debt_limit": 1, "crew_debt_limit": 9, "face_up_cards": 3}
    changes |= {name: draw(_values(name)) for name in names} | draw(_rats())
    variant = RULEBOOK.open(draw(st.sampled_from(list(RULEBOOK.editions)))).changed(changes)
    aces = draw(st.permutations(range(4)))[: draw(st.integers(1, 4))]
    try:
        settings = variant.rules(draw(st.sampled_from(variant.modes)))
        settings.check_deck(len(aces))
    except InputError:
        assume(False)
    return settings, aces, draw(st.sampled_from(fights_of(settings).orders))
