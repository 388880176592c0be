"""The options of Ruskof's own commands. Their answers are imported only when asked for."""

from tripot.config.settings import Switch, Whole, setting
from tripot.game.options import Assignments, Counts, Names, RulesOptions, Text, required


class _RuskofOptions(RulesOptions):
    edition: Text | None = setting(None, "The edition: house (the default) or classic")
    set: Assignments = setting({}, "Change a setting, as in pot=11. May be repeated")


class SolveOptions(_RuskofOptions):
    """Give the exact chance of paying, between two perfect players."""

    card: Switch = setting(False, "Print a pocket card of what to keep, and what it costs")


class OddsOptions(_RuskofOptions):
    """Give the exact chance of each combination, by throws allowed."""

    combination: Names | None = setting(None, "Show only these combinations, such as 421,111")


class AdviseOptions(_RuskofOptions):
    """Rank every choice in a turn by the chance of paying."""

    tokens: Counts = required(
        "Each player's tokens, leader first and in order of play, such as 8,13"
    )
    dice: Text | None = setting(None, "Your dice, such as 641; leave out before your first throw")
    throws: Whole | None = setting(None, "Throws that you have used (default 1 with dice)", 0, 5)
    beat: Names | None = setting(
        None, "The combinations of those who threw before you. Leave it out if you lead"
    )
    leader_throws: Whole | None = setting(
        None, "If you follow: how many throws the leader used", 1, 5
    )


COMMANDS = {"odds": OddsOptions, "advise": AdviseOptions, "solve": SolveOptions}
"""An entry point of the same name leads to what answers each."""
