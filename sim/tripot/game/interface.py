"""What the layers above know of a game, parted by who asks. `PlayedGame` is the first part."""

from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tripot.bots.kits import Kit
from tripot.bots.strategy import Strategy
from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.rulebook import EVERY_MODE, Changes, Variant
from tripot.config.values import Row
from tripot.game.cases.case import Case, PlayedGame
from tripot.game.cases.lineup import Lineup
from tripot.game.installed import built_in
from tripot.game.play.match import Match
from tripot.game.results.common_tables import SCORE, tallies_of
from tripot.game.results.table_specs import TableSpec
from tripot.game.strategies import installed_strategies, load_strategy
from tripot.game.words.form import Section, plain
from tripot.game.words.wording import Wording
from tripot.stats.measures import Measure

_USUAL_PLAYERS = 2


class Setup(NamedTuple):
    """One way to set the table, among those that a game's own options pick."""

    labels: Row
    options: Mapping[str, str]
    deals: str
    """Setups with the same `deals` share their luck."""


class StudiedGame(PlayedGame):
    """A game as a study sees it."""

    wording: Wording
    options: Collection[str] = ()
    """Those that pick its setups."""
    players: range
    tables: Mapping[str, TableSpec]
    """The first is the default."""
    in_detail: frozenset[str] = frozenset()
    """The tables and the measures that need its `later_counts`."""
    knobs: Mapping[str, Mapping[str, Sequence[Any]]]
    """What `balance` varies by default: to reach a `target`, and for each thing it can even out."""
    parts: Mapping[str, tuple[str, tuple[str, ...]]] = {}
    """For `checkup`, by topic: some things that should fare alike, as `--even` and as labels."""
    endings: Collection[str] = ()
    """The measures of how a game ends."""
    audiences: Mapping[str, Path] = {}
    """Those that come with it, by name."""
    weak_and_strong: tuple[str, str] | None = None
    """Quick bots, for whom `balance` checks that the modes stay in order."""

    @property
    def is_for_score_alone(self) -> bool:
        """Nobody ever wins it."""
        return self.main.kind == "score"

    @abstractmethod
    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        """For each part of the rules, the changes that switch it off."""

    @property
    def logged_score(self) -> Measure | None:
        """A whole table's score, which a log of playtests may give."""
        found = self.measures.get(SCORE) or self.measures.get("score")
        return found if found and self.wins_together and found.at(1) == found else None

    def tallies(self, players: int) -> dict[str, str]:
        """For a table of games: its counts, by the names of their columns."""
        return tallies_of(self.measures, players)

    @abstractmethod
    def results(self, counts: Any) -> tuple[list[str], Any]:
        """Some results in words, and for each game's counts, the place of its own among them."""

    def sheet_with(self, rules: Any) -> list[list[str]]:
        """Its sheet of cards as the designer keeps it, with the cells that these rules change."""
        raise InputError(f"{self.name} has no sheet of cards")

    def basis_of_skill(self, highest: float) -> str:
        """A digest of what `graded` is made from up to this skill, if a designer can edit that."""
        return ""

    def setups(self, rules: Any, players: int, picks: Mapping[str, Any]) -> list[Setup]:
        """Raises InputError for rules or picks that so many cannot play."""
        return [Setup({}, {}, "")]

    def read_lot(self, rules: Any, text: str) -> tuple[str, ...]:
        """The first of the labels that are drawn by lot, from their names with hyphens between."""
        return ()

    def logged(self, record: Row) -> Row:
        """A record's `players` and `result`, and what else a log of playtests would say of it."""
        result = "won" if record.get("winners") else "lost"
        return {"players": record["players"], "result": result, "moves": len(record["moves"])}

    def tables_for(self, cases: Sequence[Case]) -> Mapping[str, TableSpec]:
        """`tables`, with any more labels that the rules of these cases bring."""
        return self.tables

    def knobs_for(self, aim: str, rules: Any) -> Mapping[str, Sequence[Any]]:
        """The `knobs` of one aim, as they suit these rules."""
        return self.knobs[aim]

    def usual_players(self, options: Any) -> int:
        return _USUAL_PLAYERS if _USUAL_PLAYERS in self.players else self.players[0]

    def cautions(self, cases: Sequence[Case]) -> Iterator[str]:
        """Warnings about the rules that are to be played."""
        return iter(())

    def cases(self, variant: Variant, lineup: Lineup, picks: Mapping[str, Any]) -> list[Case]:
        """One for each picked mode and setup."""
        modes = dict.fromkeys(map(variant.mode_named, picks.get("mode", variant.modes)))
        cases, players = [], len(lineup.bots)
        for mode in modes or [EVERY_MODE]:
            rules = variant.rules(mode)
            with located(mode and f"mode {mode}"):
                setups = self.setups(rules, players, picks)
            for setup in setups:
                labels: Row = {"mode": mode} if mode else {}
                labels |= {"players": players, **setup.labels, "strategy": lineup.label}
                deals = f"{players} {setup.deals}".strip()
                cases.append(
                    Case(self, variant.edition, rules, lineup, labels, setup.options, deals)
                )
        return cases


class ShownGame(PlayedGame):
    """A game as the terminal and the page see it."""

    summary: str
    starter: Path
    """A short working strategy for users to start from."""
    roles: Sequence[str] = ()

    @abstractmethod
    def begin(self, case: Case, seed: int, number: int, /) -> Match:
        """Deal game `number`, to be played a move at a time."""

    @abstractmethod
    def reopen(self, record: Row, /) -> tuple[Match, list[int]]:
        """A record's game as it was dealt, and its moves. It raises as `replay` does."""

    @abstractmethod
    def replay(self, record: Row, /) -> None:
        """Raises Mismatch, or InputError if this is no record."""

    def openings(self, rules: Any) -> dict[str, str]:
        """For each thing that a lot may start with, the option's value that picks those lots."""
        return {}

    def consequences(self, rules: Any) -> list[str]:
        """For `tripot rules`: what the settings come to, where that is not plain to see."""
        return []

    def sections(self, rules: Any) -> list[Section]:
        """For `tripot serve`: the settings as a form."""
        return [Section("Settings", plain(list(rules.flat())))]

    def allowed(self, name: str) -> list[Any]:
        """The two ends of a setting's range, or its choices."""
        return self.rulebook.model.allowed(name)


class Game(StudiedGame, ShownGame):
    """A designer's file is made into one of these. The built-in games are written as one."""

    @property
    @abstractmethod
    def kit(self) -> Kit:
        """How a user's strategy sees the game."""

    @property
    def strategies(self) -> Mapping[str, Any]:
        return installed_strategies(self.name)

    def strategy(self, name: str, source: Any) -> Strategy:
        return load_strategy(self, name, source)

    def __reduce__(self) -> tuple[Any, ...]:
        return built_in, (self.name, "game")
