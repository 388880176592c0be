"""A log of playtests: each finished game, with the cases that it may have been."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.rulebook import EVERY_MODE, Variant
from tripot.config.values import fold, number, tidy, unaccented, whole
from tripot.game.cases.audience import Audience
from tripot.game.cases.case import Case
from tripot.game.cases.lineup import Lineup
from tripot.game.interface import StudiedGame
from tripot.game.options import RulesOptions
from tripot.game.selection import check_players
from tripot.studies.calibrate import words
from tripot.studies.calibrate.entries import MAX_GAMES, TOO_MANY_GAMES, UNFINISHED, Entries
from tripot.studies.calibrate.rows import Entry
from tripot.studies.pooling.labels import main_table

MAX_CASES = 2000
MAX_GROUPS = 100
MAX_LENGTH = 10_000
_MOST_FAULTS = 10
_may_name_files = ContextVar("may_name_files", default=True)


@contextmanager
def naming_no_files() -> Iterator[None]:
    """For a log that was uploaded, and so has no folder of its own."""
    earlier = _may_name_files.set(False)
    try:
        yield
    finally:
        _may_name_files.reset(earlier)


@dataclass(frozen=True, eq=False)
class Variation:
    """One mode, number of players and set of rules, with a case for each way that lots may fall."""

    mode: str
    players: int
    cases: list[Case]

    def cases_for(self, lot: tuple[str, ...]) -> list[Case]:
        places = main_table(self.cases).down[: len(lot)]
        return [case for case in self.cases if tuple(case.labels[p] for p in places) == lot]


class Condition(NamedTuple):
    variation: Variation
    lot: tuple[str, ...]
    """What is known to have been drawn."""


class Playtest(NamedTuple):
    condition: Condition
    won: bool | None
    """None where the players were rivals: a result then says nothing of their skill."""
    length: int | None
    group: str
    score: float | None = None


def empty_log(game: StudiedGame) -> str:
    lot = game.wording.lot
    names = ["date", "group", "players", *["mode"] * bool(game.rulebook.modes)]
    names += [*([lot.name] if lot else []), *["result"] * (not game.is_for_score_alone)]
    names += [*["score"] * bool(game.logged_score), game.wording.length, "rules", "notes"]
    return ",".join(names) + "\n"


class Log:
    """`audience` is seated in the cases. A row that names no rules has those of the options."""

    def __init__(
        self,
        game: StudiedGame,
        path: str | Path,
        options: RulesOptions,
        audience: Audience,
        source: Entries | None = None,
    ) -> None:
        self.game, self._options, self._audience = game, options, audience
        self._folder = Path(path).expanduser().parent
        self._variants = {("", "", "null"): options.variant(game.rulebook)}
        self._variations: dict[tuple[int, str, int], Variation] = {}
        self._alike: dict[tuple[str, ...], Variation] = {}
        self._groups: dict[str, str] = {}
        self.source, self.playtests = source or Entries(game, path), list[Playtest]()
        if faults := list(islice(self._faults(path), _MOST_FAULTS + 1)):
            rest = ["There are more after these."] * (len(faults) > _MOST_FAULTS)
            raise InputError("\n".join([*faults[:_MOST_FAULTS], *rest]))

    def _faults(self, path: str | Path) -> Iterator[str]:
        """Read the entries. A cause that several share is told once, where it is first met."""
        causes = set()
        for entry in self.source.entries:
            try:
                self._add(entry)
            except InputError as error:
                if str(error) not in causes:
                    causes.add(str(error))
                    yield f"{path}, {entry.place}: {error}"
                if self._is_too_large:
                    return

    @property
    def _is_too_large(self) -> bool:
        return sum(len(variation.cases) for variation in self._alike.values()) > MAX_CASES

    @property
    def doubts(self) -> list[str]:
        return [doubt for variant in self._variants.values() for doubt in variant.doubts]

    def _add(self, entry: Entry) -> None:
        cells, games = entry.cells, self._games(entry)
        result, under = cells.get("result", ""), words.heading(entry.headings.get("result", ""))
        with located("score"):
            score = None if words.is_unknown(text := cells.get("score", "")) else number(text)
        if self.game.is_for_score_alone:  # Nobody wins it.
            result, under = "lost" * (score is not None), ""
        if result and words.is_unfinished(result, under):
            self.source.left_out[UNFINISHED] += games
            return
        if empty := [
            n for n in self.source.needed if n not in ("result", "score") and not cells.get(n)
        ]:
            raise InputError(f'"{empty[0]}" is empty')
        variation = self._variation(entry)
        if not result:
            self.source.left_out[UNFINISHED] += games
            return
        is_shared = self.game.wins_together or variation.players == 1
        if is_shared and games > 1 and words.may_count_wins(result, under):
            raise InputError(
                f'"{under}" may be a number of wins; give the games that were won and those '
                "that were lost a row each, with won or lost as the result"
            )
        with located(self.game.wording.length):
            lasted = self._length(entry)
        playtest = Playtest(
            Condition(variation, self._lot(variation, cells)),
            words.is_won(result, under) if is_shared else None,
            lasted,
            self._group(cells.get("group", "")),
            score,
        )
        self.playtests += [playtest] * games

    def _games(self, entry: Entry) -> int:
        """How many the row stands for."""
        with located(entry.headings.get("games")):
            games = whole(entry.cells.get("games", "").strip("x× ") or 1)
            if games < 0:
                raise InputError(f"{games} is no number of games")
        if len(self.playtests) + games > MAX_GAMES:
            raise InputError(TOO_MANY_GAMES)
        return games

    def _variant(self, entry: Entry) -> Variant:
        """A rules file is found from the log's folder."""
        given = (entry.cells.get(name, "") for name in ("edition", "rules"))
        edition, file = ("" if words.is_unknown(text) else tidy(text) for text in given)
        key, book = (edition, file, json.dumps(entry.settings)), self.game.rulebook
        if key in self._variants:
            return self._variants[key]
        if entry.settings is not None:
            variant = book.open(edition or None).changed(entry.settings)
        elif file and fold(file) not in book.editions and not _may_name_files.get():
            raise InputError(
                f'the page opens no rules file, such as "{file[:60]}"; fit this log with '
                "tripot calibrate"
            )
        else:
            path = self._folder / Path(file.replace("\\", "/")).expanduser()
            rules = file if fold(file) in book.editions else str(path)
            own = {"edition": edition or None, "rules": rules if file else self._options.rules}
            variant = self._options.model_copy(update=own).variant(book)
        return self._variants.setdefault(key, variant)

    def _variation(self, entry: Entry) -> Variation:
        game, cells, variant = self.game, entry.cells, self._variant(entry)
        with located("players"):
            given = words.count_in(cells["players"]) if cells.get("players") else game.players[0]
        players = check_players(game, given)
        mode = EVERY_MODE
        if game.rulebook.modes:
            mode = variant.mode_named(words.in_full(cells["mode"], variant.modes))
        if (key := (id(variant), mode, players)) not in self._variations:
            lineup = Lineup.of_audience(game, self._audience, players)
            cases = game.cases(variant, lineup, {"mode": [mode]} if mode else {})
            variation = Variation(mode, players, cases)
            self._variations[key] = self._alike.setdefault(
                (mode, *(c.key for c in cases)), variation
            )
            if self._is_too_large:
                raise InputError(
                    f"the games so far could be set up in more ways than the limit of "
                    f"{MAX_CASES:,}; split the log by its rules"
                )
        return self._variations[key]

    def _lot(self, variation: Variation, cells: dict[str, str]) -> tuple[str, ...]:
        if not (lot := self.game.wording.lot):
            return ()
        places = (cells.get(place, "") for place in next(iter(self.game.tables.values())).down)
        text = words.joined(cells.get(lot.name, "")) or words.joined(*places)
        return self.game.read_lot(variation.cases[0].rules, text) if text else ()

    def _length(self, entry: Entry) -> int | None:
        """A record's needs no check: a game may end before its first round does."""
        if words.is_unknown(text := entry.cells.get(self.game.wording.length, "")):
            return None
        if not entry.headings:
            return int(text)
        if not 0 < (length := words.count_in(words.without_hedge(text))) <= MAX_LENGTH:
            raise InputError(f"{length} is not from 1 to {MAX_LENGTH:,}")
        return length

    def _group(self, text: str) -> str:
        """As it was first spelt."""
        if words.is_unknown(text):
            return ""
        name = self._groups.setdefault(unaccented(text).rstrip("."), " ".join(tidy(text).split()))
        if len(self._groups) > MAX_GROUPS:
            raise InputError(f"there are more groups than the limit of {MAX_GROUPS}")
        return name
