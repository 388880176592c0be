"""Ruskof as a game."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tripot.bots.kits import Kit
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.interface import Game
from tripot.game.words.form import Section, entries, plain
from tripot.ruskof import records, tables
from tripot.ruskof.engine.entries import LOOP
from tripot.ruskof.engine.state import compile_rules
from tripot.ruskof.kinds import KINDS
from tripot.ruskof.match import RuskofMatch, reopen
from tripot.ruskof.mistakes import slip
from tripot.ruskof.rules import KNOBS, MAX_PLAYERS, NAME, RULEBOOK, ablations
from tripot.ruskof.wording import WORDING

_NOTHING_TO_AIM_AT = (
    "greedy plays for tokens alone, so it stops trying where all combinations are worth the same; "
    "solver adapts"
)


class Ruskof(Game):
    name, wording = NAME, WORDING
    summary = "The French bar dice game 421"
    rulebook, knobs, players, loop = RULEBOOK, KNOBS, range(2, MAX_PLAYERS + 1), LOOP
    counts, measures, histogram = tables.COUNTS, tables.MEASURES, staticmethod(tables.histogram)
    later_counts, in_detail = ("throws",), frozenset({"mean_throws"})
    tables, kinds = tables.TABLES, KINDS
    default_strategy, starter = "greedy", Path(__file__).with_name("starter.py")
    slip, ablations = staticmethod(slip), staticmethod(ablations)
    begin, replay = staticmethod(RuskofMatch), staticmethod(records.replay)

    @property
    def kit(self) -> Kit:
        from tripot.ruskof.adapter import KIT

        return KIT

    def reopen(self, record: Row) -> tuple[RuskofMatch, list[int]]:
        return reopen(self, record)

    def sections(self, rules: Any) -> list[Section]:
        worth = "The tokens that each combination is worth."
        return [
            Section("The pot and the charge", plain("pot opening charge_throws")),
            Section("The décharge", plain("max_throws follower_stop fair_play next_leader")),
            Section("The order of combinations", plain("ranking")),
            Section("Their values", entries(rules.values, "values"), worth, is_grid=True),
        ]

    def cautions(self, cases: Sequence[Case]) -> Iterator[str]:
        greedy = (case for case in cases if any(bot.name == "greedy" for bot in case.bots))
        if any(len(set(case.rules.values.values())) == 1 for case in greedy):
            yield _NOTHING_TO_AIM_AT

    def results(self, counts: Any) -> tuple[list[str], Any]:
        losers = [f"seat {seat} pays" for seat in range(1, MAX_PLAYERS + 1)]
        return losers, counts[:, self.counts.index("loser")]

    def arrange(self, table: Any, case: Case) -> None:
        table.rules = compile_rules(case.rules)

    def situation(self, table: Any) -> tuple[int, str]:
        return int(table.game.seat), records.describe(table.game)


GAME = Ruskof()
