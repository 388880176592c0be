"""What every topic of a checkup needs: the table, the studies, and ways to word a figure."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tripot.config.values import Row, counted
from tripot.game.cases.case import Case
from tripot.game.interface import Game
from tripot.game.selection import Selection
from tripot.running.runner import Runner
from tripot.stats.intervals import Estimate
from tripot.studies.checkup.result import Table
from tripot.studies.common.options import HabitsOptions, TableOptions
from tripot.studies.habits import Habits
from tripot.studies.simulate import Simulation

USUAL_MARGIN = 0.03
_MOST_SIZES = 5


def _in_every_mode(selection: Selection) -> Selection:
    return replace(selection, picks={n: own for n, own in selection.picks.items() if n != "mode"})


def widened(selection: Selection) -> Selection:
    """To rivals at each number of players, or a team in each mode."""
    if selection.game.wins_together:
        return _in_every_mode(selection)
    sizes = selection.game.players[:_MOST_SIZES]
    return replace(selection, lineups=list(map(selection.lineups[0].resized, sizes)))


@dataclass(frozen=True)
class Examiner:
    """`selection` has one bot, at one number of players and in one mode."""

    selection: Selection
    runner: Runner
    games: int
    """Behind each figure."""
    margin: float
    """The largest difference that would not matter."""
    command: Callable[..., str]
    """From a study's kind and its options, for the rules that are examined."""
    roams: bool = True
    """Whether to look at the other modes and numbers of players too."""

    @property
    def game(self) -> Game:
        return self.selection.game

    @property
    def measure_name(self) -> str:
        return next(iter(self.game.measures))

    @property
    def subject(self) -> str:
        return self.game.wording.words(self.measure_name)

    @property
    def is_for_score(self) -> bool:
        return self.game.is_for_score_alone

    @property
    def sign(self) -> int:
        """-1 if a low figure is good."""
        return -1 if self.measure_name == "loss_rate" or self.game.main.low_is_good else 1

    @property
    def bot(self) -> str:
        return self.selection.lineups[0].bots[0].option

    def in_every_mode(self) -> Selection:
        return _in_every_mode(self.selection) if self.roams else self.selection

    def everywhere(self) -> Selection:
        return widened(self.selection) if self.roams else self.selection

    def games_each(self, cases: Sequence[Case]) -> int:
        return math.ceil(self.games / len(cases))

    def table(self, title: str, selection: Selection, seed: int, *by: str, **options: Any) -> Table:
        """One of `simulate`'s, by these labels and the conditions that differ."""
        cases = selection.cases()
        varying = [n for n in ("mode", "players") if len({c.labels.get(n) for c in cases}) > 1]
        asked = TableOptions.of({"by": [*varying, *by] or ["all"], **options})
        study = Simulation(self.game.argument, asked, selection)
        groups = len({tuple(map(case.labels.get, varying)) for case in cases})
        study.games = math.ceil(self.games * groups / len(study.all_cases))
        found = study.rates(self.runner, seed)
        return Table(title=title, **{n: found[n] for n in ("labels", "value", "percent", "rows")})

    def habits(self) -> Habits:
        games = self.games_each(self.selection.cases())
        options = HabitsOptions(strategy=[self.bot], games=games, margin=self.margin * 2 / 3)
        return Habits(self.game.argument, options, self.selection)

    def weight(self, amount: float) -> float:
        return amount * USUAL_MARGIN / self.margin if self.is_for_score else amount

    def level(self, value: float) -> str:
        return f"{value:.1f}" if self.is_for_score else f"{value:.1%}"

    def figure(self, found: Estimate) -> str:
        return plain(found) if self.is_for_score else share(found)

    def gap(self, found: Estimate) -> str:
        return (
            plain(found) if self.is_for_score else share(found).replace("%", " percentage points")
        )


def share(found: Estimate) -> str:
    return f"{found.value:z.1%} [{100 * found.low:z.1f}, {100 * found.high:z.1f}]"


def plain(found: Estimate) -> str:
    return f"{found.value:z.1f} [{found.low:z.1f}, {found.high:z.1f}]"


def where_of(row: Row, labels: Sequence[str]) -> str:
    """Such as " in expert", or nothing."""
    mode = f" in {row['mode']}" if "mode" in labels else ""
    return mode + (f" with {counted(row['players'], 'player')}" if "players" in labels else "")
