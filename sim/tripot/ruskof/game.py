"""Ruskof behind the game protocol."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Strategy, lineup_label
from tripot.config.rulebook import Changes, Variant
from tripot.config.settings import Attachment
from tripot.game.interface import Case, Game, Lineup, Row
from tripot.ruskof import tables
from tripot.ruskof.driver import RuskofDriver
from tripot.ruskof.records import recording, replaying
from tripot.ruskof.rules import KNOBS, MAX_PLAYERS, NAME, RULEBOOK, ablations


class Ruskof:
    name = NAME
    version = 1
    rulebook = RULEBOOK
    players = range(2, MAX_PLAYERS + 1)
    default_strategy = "greedy"
    starter = Path(__file__).with_name("starter.py")
    options: tuple[str, ...] = ()
    counts = tables.COUNTS
    measures: Mapping[str, Any] = tables.MEASURES
    tables: Mapping[str, Any] = tables.TABLES
    knobs: Mapping[str, Any] = KNOBS

    def cases(self, variant: Variant, bots: Lineup, picks: Mapping[str, Any]) -> list[Case]:
        labels = {"players": len(bots), "strategy": lineup_label(bots)}
        return [Case(NAME, variant.edition, variant.rules(), bots, labels, {}, str(len(bots)))]

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        return ablations(rules)

    def player(self, case: Case, seed: int, stop: int) -> Callable[[int, Any], int]:
        return RuskofDriver(case, seed, stop)

    def histogram(self, case: Case, counts: Any) -> Any:
        return tables.histogram(case, counts)

    def tell(self, case: Case, seed: int, number: int) -> tuple[list[str], Row]:
        return recording.tell(case, seed, number)

    def replay(self, record: Row) -> None:
        replaying.Replay(record).check()

    def adapt(self, source: Attachment, package: str | None) -> Strategy:
        from tripot.ruskof.adapter import adapt

        return adapt(source, package)


GAME: Game = Ruskof()
