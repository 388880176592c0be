"""The options of River Rats' own commands. Their answers are imported only when asked for."""

from tripot.config.settings import Fraction, Whole, setting
from tripot.game.options import (
    MAX_GAMES,
    MAX_SEED,
    WORKERS_HELP,
    Assignments,
    Counts,
    Names,
    RulesOptions,
    Text,
    required,
)


class _RiverRatsOptions(RulesOptions):
    edition: Text | None = setting(None, "The edition: retail (the default) or plain-deck")


class OddsOptions(_RiverRatsOptions):
    """Give the chance of winning a showdown, and of each Rat hand."""

    set: Assignments = setting(
        {}, "Change a setting of normal mode, as NAME=VALUE. May be repeated"
    )
    rat: Names = required("The Rat's face-up cards and its Kings, in quotes")
    hidden: Whole | None = setting(None, "How many hidden cards it has (default 2)", 0, 20)
    against: Text | None = setting(
        None,
        "Use the rules of the fight against this Rat, such as spades, or clubs-spades after Clubs",
    )
    hand: Names | None = setting(None, "The crew's collective hand, in quotes. It may hold a joker")
    dead: Names | None = setting(
        None, "Other cards that the Rat cannot hold: Aces, hands, Market and discards"
    )
    samples: Whole = setting(
        1_000_000, "Random hands to try, if there are too many to count", 1, 10**8
    )
    seed: Whole = setting(0, "The same seed gives the same random hands", 0, MAX_SEED)


class AdviseOptions(_RiverRatsOptions):
    """Rank the moves of a position by their chance of winning."""

    file: Text = required("A position file, or a file of records")
    line: Whole | None = setting(
        None, "In a file of records: the game's line (default: the first)", 1, 10**9
    )
    turn: Whole | None = setting(None, "In a recorded game: the turn, counted from 1", 1, 10**6)
    step: Whole = setting(1, "In that turn: which of its choices, counted from 1", 1, 100)
    worlds: Whole = setting(1000, "How many games to play to the end after each move", 1, 10**6)
    guide: Text = setting("learned", "The bot that plays those games")
    seed: Whole = setting(0, "The same seed gives the same games", 0, MAX_SEED)


class TrainOptions(_RiverRatsOptions):
    """Have `learned` practise. Run it again to carry on after a stop."""

    out: Text = required("The file for the weights (what it learns), such as mine.npz")
    start: Text | None = setting(
        None, "Start from these weights and not from nothing: a file, or `shipped` for Tripot's own"
    )
    games: Whole = setting(250_000, "Games to learn from", 1, MAX_GAMES)
    mode: Names | None = setting(None, "The modes to learn (default: all)")
    players: Counts = setting([1, 2, 3, 4], "The crew sizes to learn (default: all)")
    variety: Fraction = setting(
        0.0, "The share of games played under rules drawn at random, such as new Rats"
    )
    seed: Whole = setting(0, "The same seed gives the same weights", 0, MAX_SEED)
    workers: Whole | None = setting(None, WORKERS_HELP, 1, 1024)


COMMANDS = {"odds": OddsOptions, "advise": AdviseOptions, "train": TrainOptions}
"""An entry point of the same name leads to what answers each."""
