"""From a user's options to the cases that they pick."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Bot
from tripot.bots.syllabus import Syllabus
from tripot.config.errors import InputError, log
from tripot.config.rulebook import Variant
from tripot.config.values import counted, fold, several, split_settings, whole
from tripot.game.audience_file import read_audience
from tripot.game.cases.audience import Audience
from tripot.game.cases.case import Case
from tripot.game.cases.lineup import Lineup
from tripot.game.interface import Game, StudiedGame
from tripot.game.options import OWN_OPTIONS, CaseOptions
from tripot.game.registry import find_game
from tripot.game.results.table_specs import APART
from tripot.stats.grouping import grouped

MAX_CASES = 50_000


def pick_seed() -> int:
    seed = secrets.randbelow(10**9)
    log.info(f"Seed {seed} (repeat this run with --seed {seed}).")
    return seed


def check_size(cases: int) -> None:
    if cases > MAX_CASES:
        raise InputError(f"this needs {cases:,} rows before pooling; the limit is {MAX_CASES:,}")


def cautions(game: StudiedGame, cases: Iterable[Case]) -> list[str]:
    """What the game and the strategies say about the rules that they are to play."""
    cases = list(cases)
    asked = {(b, id(c.rules), len(c.bots)): c for c in cases for b in c.every_bot}
    found = (
        bot.strategy.caution(case.rules, players, bot.settings)
        for (bot, _, players), case in asked.items()
        if bot.strategy.caution
    )
    return [text for text in dict.fromkeys([*game.cautions(cases), *found]) if text]


def players_text(sizes: range) -> str:
    return f"{sizes[0]} to {sizes[-1]} players" if len(sizes) > 1 else counted(sizes[0], "player")


def check_players(game: StudiedGame, players: int) -> int:
    if players not in game.players:
        raise InputError(f"{game.name} is for {players_text(game.players)}, not {players}")
    return players


def check_seat(seat: int, cases: Iterable[Case]) -> None:
    if (fewest := min(len(case.bots) for case in cases)) < seat:
        raise InputError(f"there is no seat {seat} among {fewest} players")


def _neighbours(given: Any) -> frozenset[str]:
    """Every file and function that some options may name: labels must tell them apart."""
    if isinstance(given, dict | list):
        parts = given.values() if isinstance(given, dict) else given
        return frozenset().union(*map(_neighbours, parts))
    name, *settings = split_settings(str(given))
    words = [name, *(setting.partition("=")[2] for setting in settings)]
    files = [word for word in words if word.lower().endswith((".py", ".npz"))]
    paths = {str(Path(file).expanduser().resolve()) for file in files}
    return frozenset(paths | {word for word in words if "#" in word})


def _told_apart(given: Iterable[Bot]) -> tuple[Bot, ...]:
    """Rows that have one label are added together."""
    bots = tuple(given)
    for label, own in grouped(bots, lambda bot: bot.label).items():
        if any(bot.title for bot in own) and len({bot.option for bot in own}) > 1:
            raise InputError(f'two different bots have the label "{label}"')
    return bots


def audiences_in(given: Any) -> list[str]:
    """A file may have a comma in its name."""
    is_one = not isinstance(given, list) and Path(str(given)).expanduser().is_file()
    return [str(given)] if is_one else list(map(str, several(given)))


def _lineups(game: StudiedGame, options: CaseOptions, neighbours: frozenset[str]) -> list[Lineup]:
    parse = partial(Bot.parse, game, neighbours=neighbours)
    audience = getattr(options, "audience", None)
    if audience and (options.strategy or options.seats):
        raise InputError("audience takes the place of both strategy and seats; leave those out")
    if options.seats:
        if options.strategy or options.players not in (None, [len(options.seats)]):
            raise InputError("seats takes the place of both strategy and players; leave those out")
        check_players(game, len(options.seats))
        return [Lineup(_told_apart(map(parse, options.seats)))]
    sizes = options.players or [game.usual_players(options)]
    if audience:
        audiences = [read_audience(game, each) for each in audiences_in(audience)]
        if len({each.name for each in audiences}) < len(set(audiences)):
            raise InputError("two audiences have the same name; rename one of the files")
        alone = [Lineup.of_audience(game, each, 1, neighbours) for each in audiences]
    else:
        bots = _told_apart(map(parse, options.strategy or [game.default_strategy]))
        alone = [Lineup((bot,)) for bot in bots]
    sizes = [check_players(game, size) for size in dict.fromkeys(sizes)]
    return [lineup.resized(size) for size in sizes for lineup in dict.fromkeys(alone)]


@dataclass(frozen=True)
class Selection:
    game: Game
    options: CaseOptions
    variant: Variant
    lineups: list[Lineup]
    picks: Mapping[str, list[str]]
    neighbours: frozenset[str]
    syllabus: Syllabus | None = None
    in_detail: bool = False

    @classmethod
    def of(cls, name: str, options: CaseOptions, *, every_mode: bool = True) -> "Selection":
        game = find_game(name)
        picks = {key: getattr(options, key) for key in ("mode", *OWN_OPTIONS)}
        picks = {key: value for key, value in picks.items() if value is not None}
        own = [*game.options, *(["mode"] if game.rulebook.modes else [])]
        if foreign := [key for key in picks if key not in own]:
            raise InputError(f'{game.name} has no option "{foreign[0]}"')
        if not every_mode and game.rulebook.modes:
            picks.setdefault("mode", [game.rulebook.plain_mode])
        picks = {key: value for key, value in picks.items() if list(map(fold, value)) != ["all"]}
        neighbours = _neighbours(options.model_dump(exclude_defaults=True))
        lineups = _lineups(game, options, neighbours)
        return cls(game, options, options.variant(game.rulebook), lineups, picks, neighbours)

    @property
    def audience(self) -> Audience | None:
        return self.lineups[0].audience

    @property
    def audiences(self) -> list[Audience]:
        return list(dict.fromkeys(filter(None, (each.audience for each in self.lineups))))

    def telling_apart(self, labels: Iterable[str]) -> "Selection":
        return replace(self, picks={**self.picks, APART: list(map(fold, labels))})

    def by_lineup(self) -> list[list[Case]]:
        return [replace(self, lineups=[lineup]).cases() for lineup in self.lineups]

    def cases(self) -> list[Case]:
        cases: list[Case] = []
        for lineup in self.lineups:
            seated = lineup.practising(self.syllabus) if self.syllabus else lineup
            cases += self.game.cases(self.variant, seated, self.picks)
            check_size(len(cases))
        cases = [replace(case, in_detail=True) for case in cases] if self.in_detail else cases
        modes = list(dict.fromkeys(case.labels.get("mode") for case in cases))
        return sorted(cases, key=lambda case: modes.index(case.labels.get("mode")))

    def changed(self, changes: Mapping[str, Any], seat: int | None = None) -> "Selection":
        """With other settings, `strategy`, `strategy.SETTING`, `seats`, `players`, `mode`,
        `edition`, `rules` or options of the game's own. Given a seat, counted from 1, strategies
        change in that seat alone.
        """
        own = {fold(name): value for name, value in changes.items()}
        settings = {k: v for k, v in changes.items() if not self.is_condition(k)}
        variant, lineups, picks = self.variant, self.lineups, dict(self.picks)
        if files := {name: str(own[name]) for name in own if name in ("edition", "rules")}:
            variant = self.options.model_copy(update=files).variant(self.game.rulebook)
        if "mode" in own:
            picks["mode"] = [str(own["mode"])]
        for name in own.keys() & set(self.game.options):
            picks[name] = [str(own[name])]
            if fold(own[name]) == "all":
                del picks[name]
        if "seats" in own:
            seated = CaseOptions.of({"seats": own["seats"]})
            lineups = _lineups(self.game, seated, self.neighbours) * len(lineups)
        if "players" in own:
            size = check_players(self.game, whole(own["players"]))
            lineups = [lineup.resized(size) for lineup in lineups]
        lineups = [self._reseat(lineup, own, seat) for lineup in lineups]
        variant = variant.changed(settings, Path())
        return replace(self, variant=variant, lineups=lineups, picks=picks)

    def is_condition(self, name: str) -> bool:
        """Whether a name in `changed` is something other than a setting of the rules."""
        names = ["strategy", "seats", "players", "edition", "rules"]
        names += self.game.options
        names += ["mode"] if self.game.rulebook.modes else []
        return fold(name) in names or fold(name).startswith("strategy.")

    def is_list(self, name: str) -> bool:
        """Whether one value of a name in `changed` has commas in it."""
        if self.is_condition(name):
            return fold(name) == "seats"
        return isinstance(self.game.rulebook.defaults.get(self.variant.locate(name)[1]), list)

    def _reseat(self, lineup: Lineup, changes: Mapping[str, Any], seat: int | None) -> Lineup:
        prefix = "strategy."
        settings = {k.removeprefix(prefix): v for k, v in changes.items() if k.startswith(prefix)}
        text = changes.get("strategy")
        other = Bot.parse(self.game, text, self.neighbours) if text else None
        seats = {seat - 1} if seat else set(range(len(lineup.bots)))
        return lineup.changed(seats, other, settings) if other or settings else lineup
