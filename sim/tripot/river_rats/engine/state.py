"""The records that the engine works on: the rules, a player's view, and the whole game."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from tripot.river_rats.engine.moves import KINDS
from tripot.river_rats.rules import (
    JOKER_KINDS,
    MAX_PLAYERS,
    PATTERNS,
    SUIT_WORDS,
    RiverRatsSettings,
)
from tripot_evaluators.cards import RANK_LETTERS, RANKS, SUITS, Card, Cards
from tripot_evaluators.jit.structs import Array, Struct, dtype_of, new
from tripot_evaluators.ranking import CATEGORIES

FILLING, PLAYING, ACTING, PUSHING, OVER = range(5)
WILD_JOKER, REMOVING_JOKER, PUSHING_JOKER = range(3)
STAKE_PILE, CREW_PILE, RAT_PILE = range(3)
PILES = 3
NONE = -1
"""No card, no suit, or a card that cannot be seen."""
NO_PATTERN = 0
MAX_CARDS = 56
TAPE = 128

PerSeat = Annotated[Array, int, MAX_PLAYERS]
PerSuit = Annotated[Array, int, SUITS]
Piles = Annotated[Array, np.int8, PILES, MAX_CARDS]


class Rules(Struct):
    """The settings of rules.py. An ability or a reward that is switched off has the size 0."""

    face_up_cards: int
    hidden_cards: int
    extra_hidden_cards: int
    hand_size: int
    starting_hand_gap: int
    market_size: int
    market_cap: int
    collective_size: int
    crew_debt_limit: int
    rat_debt_limit: int
    second_rat_debt_limit: int
    starting_debt: int
    opening_stake: int
    raise_size: int
    jokers: int
    starting_jokers: int
    joker_kind: int
    removal_cards: int
    bust_debt: int
    club_power_cards: int
    predictions: Annotated[Array, int, RANKS]
    action: PerSuit
    power: PerSuit
    ability: PerSuit
    reward: PerSuit
    remove_hidden: bool
    remove_again: bool
    prediction_or_better: bool
    open_hands: bool
    rat_wins_ties: bool
    aces_in_deck: bool
    first_seat_leads: bool
    solo_stocks: bool
    instant_top_up: bool
    swap_played_card: bool
    joker_before_face_down: bool
    rat_debt_carries: bool
    crew_keeps_debt: bool
    debt_is_cards: bool
    flush_top_card_only: bool
    wild_chosen_twice: bool


class View(Struct):
    """All that the player to move can see or remember."""

    players: int
    aces: PerSeat  # the suit of each
    set_aside: Cards  # the players' Aces
    seat: int
    phase: int
    turns: int  # completed so far
    hand: Cards
    hand_sizes: PerSeat  # as each player's last turn left it
    known: PerSeat  # cards seen to enter each hand, and not seen to leave
    market: Cards
    market_size: int

    collective: Cards  # face up, with the wild Joker and pushed cards
    collective_count: int  # face-down cards included, pushed ones not
    collective_size: int
    face_down_counts: PerSeat
    known_face_down: Cards
    pushed: Cards

    filled: bool  # a card came into the hand in this turn
    played: Card
    steps: int  # of the action or the power
    discardable: Cards
    removals: int  # in this round

    rat: int  # the suit of the Rat being fought
    beaten_rat: int
    rat_cards: Cards  # face up, with its King or Kings
    hidden_count: int
    prediction_card: Card
    prediction: int
    stake: int
    crew_debt: int
    rat_debt: int
    jokers: int  # usable
    locked_jokers: int

    deck_size: int
    discards: Cards  # those that were seen
    unseen_discard_count: int
    shuffled: Cards  # the seen discards that made the present deck
    ever_shuffled: Cards
    hidden_before_shuffle: int  # how many hidden cards come from an earlier deck
    debt_seen: Cards
    debt_counts: Annotated[Array, int, PILES]
    debt_faces: Piles  # where Debt is cards: each one, or NONE if it is unseen


class Showdown(Struct):
    """The last showdown, once the stake has moved."""

    won: bool
    crew_cards: Cards
    rat_cards: Cards
    crew_hand: int
    rat_hand: int
    crew_debt: int
    rat_debt: int
    jokers: int


class Counts(Struct):
    """What happened in one game."""

    games: int
    wins: int
    rounds: int
    rounds_won: int
    first_rat_beaten: int
    first_rat_rounds: int
    first_rat_rounds_won: int
    second_rat_rounds: int
    second_rat_rounds_won: int
    showdowns_lost: int
    close_endings: int
    comebacks: int
    jokers_earned: int
    jokers_used: int
    busts: int
    moves: Annotated[Array, int, KINDS]
    won_with: Annotated[Array, int, CATEGORIES]
    lost_with: Annotated[Array, int, CATEGORIES]
    lost_to: Annotated[Array, int, CATEGORIES]


class State(View):
    """The view of the player to move, and then what that player cannot see."""

    luck: int
    second_rat: int
    hands: PerSeat  # those of the players who are waiting
    face_down: PerSeat
    unseen_discards: Cards
    deck: Annotated[Array, np.int8, MAX_CARDS]  # in no order: each deal picks one at random
    hidden: Annotated[Array, np.int8, MAX_CARDS]  # earliest first
    debt_cards: Piles

    # A record keeps the cards dealt on a ring of tape, and a replay deals from it.
    taped: bool
    replaying: bool
    misdealt: bool
    dealt: int
    tape: Annotated[Array, np.int8, TAPE]

    cornered: bool  # the crew came within one Debt of losing to the first Rat
    showdowns: int
    showdown: Showdown
    counts: Counts


@lru_cache(maxsize=256)
def compile_rules(settings: RiverRatsSettings) -> Rules:
    rules = new(Rules)
    for name, value in settings:
        if isinstance(value, int) and name in (dtype_of(Rules).names or ()):
            setattr(rules, name, value)
    rules.second_rat_debt_limit = settings.second_rat_debt_limit or settings.rat_debt_limit
    rules.joker_kind = JOKER_KINDS.index(settings.joker_kind)
    rules.predictions[:] = [PATTERNS.index(settings.predictions[rank]) for rank in RANK_LETTERS]
    rules.action[:] = [getattr(settings, f"{suit}_action") for suit in SUIT_WORDS]
    rules.power[:] = [getattr(settings, f"{suit}_power") for suit in SUIT_WORDS]
    rules.ability[:] = [settings.size_of(f"{suit}_ability") for suit in SUIT_WORDS]
    rules.reward[:] = [settings.size_of(f"{suit}_reward") for suit in SUIT_WORDS]
    return rules
