"""The options of River Rats' own commands. Their answers are imported only when asked for."""

from tripot.config.settings import Fraction, Whole, setting
from tripot.game.options import (
    MAX_GAMES,
    MAX_SEED,
    Assignments,
    Counts,
    Names,
    RulesOptions,
    Text,
    required,
)


class _RiverRatsOptions(RulesOptions):
    edition: Text | None = setting(None, "retail (the default) or plain-deck")


class OddsOptions(_RiverRatsOptions):
    """The chance of winning a showdown, and of each kind of Rat hand."""

    set: Assignments = setting({}, "Change a rule of normal mode: NAME=VALUE. May be repeated")
    rat: Names = required("The Rat's visible cards, with its King or Kings")
    hidden: Whole | None = setting(None, "How many cards it hides (default: 2)", 0, 20)
    against: Text | None = setting(
        None, "Take the rules, and the hidden cards, of this Rat's fight: NAME, or BEATEN-NAME"
    )
    hand: Names | None = setting(None, "The crew's collective hand; it may hold a wild joker")
    dead: Names | None = setting(None, "Cards that the Rat cannot hold: hands, Market, discards")
    samples: Whole = setting(1_000_000, "Hands to draw if there are too many to count", 1, 10**8)
    seed: Whole = setting(0, "For those draws", 0, MAX_SEED)


class AdviseOptions(_RiverRatsOptions):
    """Rank the moves of a position by the chance of winning the game."""

    file: Text = required("A position file, or a file of records")
    line: Whole | None = setting(None, "In a file of records: the record's line", 1, 10**9)
    turn: Whole | None = setting(None, "In a record: the turn", 1, 10**6)
    step: Whole = setting(1, "In that turn: the step", 1, 100)
    worlds: Whole = setting(1000, "Games played on from each move", 1, 10**6)
    guide: Text = setting("learned", "The strategy that plays them")
    seed: Whole = setting(0, "For those games", 0, MAX_SEED)


class TrainOptions(_RiverRatsOptions):
    """Train weights for `learned` by self-play. Run it again to carry on after a stop."""

    out: Text = required("The weights file to write, such as mine.npz")
    start: Text | None = setting(None, "Fine-tune these weights: a file, or `shipped`")
    games: Whole = setting(250_000, "Games to learn from", 1, MAX_GAMES)
    mode: Names | None = setting(None, "The modes to learn (default: all)")
    players: Counts = setting([1, 2, 3, 4], "The crew sizes to learn (default: all)")
    variety: Fraction = setting(
        0.0, "The share of games played under rules drawn at random, such as new Rats"
    )
    seed: Whole = setting(0, "The same seed gives the same weights", 0, MAX_SEED)
    workers: Whole | None = setting(None, "Threads to play on (default: every core)", 1, 1024)


COMMANDS = {
    "odds": (OddsOptions, "tripot.river_rats.analysis.odds:odds"),
    "advise": (AdviseOptions, "tripot.river_rats.analysis.advice:advise"),
    "train": (TrainOptions, "tripot.river_rats.training:train"),
}
