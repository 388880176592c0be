"""The records that the engine works on: the rules, a player's view, and the whole game."""

from typing import Annotated

import numpy as np

from tripot.river_rats.engine.moves import KINDS
from tripot.river_rats.rules import MAX_PLAYERS
from tripot_evaluators.cards import RANKS, SUITS, Card, Cards
from tripot_evaluators.jit.structs import Array, Struct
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
    """The settings of rules.py as they stand in one fight. None depends on a Rat still hidden."""

    face_up_cards: int
    hidden_cards: int
    hand_size: int
    starting_hand_gap: int
    market_size: int
    market_cap: int
    collective_size: int
    crew_debt_limit: int
    rat_debt_limit: int
    starting_debt: int
    opening_stake: int
    raise_size: int
    dealt_in_cards: int
    face_down_cards: int
    lost_round_debt: int
    debt_cleared: int
    least_winning_hand: int
    jokers: int
    starting_jokers: int
    joker_kind: int
    removal_cards: int
    bust_debt: int
    club_power_cards: int
    predictions: Annotated[Array, int, RANKS]
    action: PerSuit
    power: PerSuit
    promotions: Annotated[Array, int, CATEGORIES]  # what puts each kind of hand in its place
    deck: Cards  # every card of the ranks in play
    rat_has_wild: bool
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
    flush_beats_full_house: bool

    # Where the fight stands among all those that the box allows.
    market_grows: bool  # as this fight begins
    suit: int
    kings: Cards  # this Rat's, and the beaten ones
    rats_beaten: int
    rats_to_come: int
    before: int  # the address of the last fight's rules
    rewarded: int  # of the next fight's, without its ability; 0 if there is none
    next_fights: int  # of a row of rules, one for each Rat of the box that can follow this one
    next_count: int
    last_fights: int  # and of a row with the last fight of each order that starts this way
    last_count: int
    box_kings: Cards
    box_abilities: PerSuit  # whether a Rat of each suit has one
    box_rewards: PerSuit
    usual_rat_cards: int  # dealt to a Rat, before any ability or reward


class View(Struct):
    """All that the player to move can see or remember."""

    fight: int  # the address of the rules in force
    players: int
    aces: PerSeat  # the suit of each
    set_aside: Cards  # the players' Aces, and the removed ranks
    seat: int
    phase: int
    turns: int  # completed so far
    hand: Cards
    hand_sizes: PerSeat  # as each player's last turn left it
    known: PerSeat  # cards seen to enter each hand, and not seen to leave
    market: Cards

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
    beaten_rat: int  # that of the last one beaten, or NONE
    rat_cards: Cards  # face up, with its King or Kings
    hidden_count: int
    prediction_card: Card
    prediction: int
    stake: int
    crew_debt: int
    rat_debt: int
    jokers: int  # usable
    locked_jokers: int
    unlocked_jokers: int  # so far, used or not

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
    later_rounds: Annotated[Array, int, 2]  # against the third Rat and the fourth
    later_rounds_won: Annotated[Array, int, 2]
    rats_beaten: int
    rat_debt: int  # of the Rat being fought at the end
    lost_by_bust: int


class State(View):
    """The view of the player to move, and then what that player cannot see."""

    luck: int
    fights: PerSuit  # the address of the rules of each, in order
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
    rounds_by_fight: PerSuit
    wins_by_fight: PerSuit
    showdowns: int
    showdown: Showdown
    counts: Counts
