"""The options of Ruskof's own commands. Their answers are imported only when asked for."""

from tripot.config.settings import Switch, Whole, setting
from tripot.game.options import Assignments, Counts, Names, RulesOptions, Text, required


class _RuskofOptions(RulesOptions):
    edition: Text | None = setting(None, "house (the default) or classic")
    set: Assignments = setting({}, "Change a rule: NAME=VALUE, such as pot=11. May be repeated")


class SolveOptions(_RuskofOptions):
    """The exact two-player solution: the leader's chance of paying, by the tokens held."""

    card: Switch = setting(False, "Print a pocket card of what to keep, and what it costs")


class OddsOptions(_RuskofOptions):
    """The exact chance of each combination, and the best chance of reaching it with rethrows."""

    combination: Names | None = setting(None, "Show only these, such as 421,111")


class AdviseOptions(_RuskofOptions):
    """Rank every choice in a turn by the chance of paying."""

    tokens: Counts = required("Each player's tokens in this round's order of play, leader first")
    dice: Text | None = setting(None, "Your dice, such as 641; leave out before your first throw")
    throws: Whole | None = setting(None, "Throws that you have used (default 1 with dice)", 0, 5)
    beat: Names | None = setting(None, "The combinations of those before you; none if you lead")
    leader_throws: Whole | None = setting(None, "Throws that the leader used", 1, 5)


COMMANDS = {
    "odds": (OddsOptions, "tripot.ruskof.analysis.odds:odds"),
    "advise": (AdviseOptions, "tripot.ruskof.analysis.advice:advise"),
    "solve": (SolveOptions, "tripot.ruskof.analysis.advice:solve"),
}
