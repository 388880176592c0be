"""A designer's game in progress."""

import inspect
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.play.match import ALL_SHOWN, ONLOOKER, Event, Match, Told
from tripot.game.play.move_odds import MoveOdds
from tripot.own_game.checks.leaks import Leak
from tripot.own_game.checks.search_fairness import leaks_among
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.declarations import EVERYONE, OWNER, Cards, Numbers
from tripot.own_game.language.descriptions import naming
from tripot.own_game.play import records
from tripot.own_game.play.move_visibility import veiled_name


def _spelt(value: Any) -> str:
    if not isinstance(value, list):
        return str(value).lower()
    return f"{len(value)} hidden" if None in value else ", ".join(value) or "none"


def _lines(scene: Row) -> dict[str, str]:
    """Each part in words. One that every seat has is given seat by seat."""
    lines = {}
    for part in scene["parts"]:
        if "by_seat" in part:
            for seat, value in enumerate(part["by_seat"], 1):
                lines[f"{part['name']} of player {seat}"] = _spelt(value)
        else:
            lines[part["name"]] = _spelt(part["value"])
    return lines


def _changes(before: dict[str, str], after: dict[str, str]) -> str:
    """Of a pile that has grown, only the new cards."""
    told = (
        f"{name} gains {text.removeprefix(old)}" if text.startswith(old) else f"{name}: {text}"
        for name, text in after.items()
        if (old := f"{before[name]}, ") != f"{text}, "
    )
    return "; ".join(told)


class OwnMatch(Match):
    """With `luck`, its dice and shuffles start there."""

    def __init__(self, case: Case, seed: int, number: int, luck: int | None = None) -> None:
        self.stepper = stepper = Stepper(case, seed, number, luck)
        super().__init__(stepper.driver)
        self.definition, self.board = stepper.game.definition, stepper.board
        self.has_secrets = bool(self.rules.secret_count)
        self.rows: list[Row] = []
        self._story = [*(f"  {line}" for line in stepper.changes({})), ""]
        self.events.append([])

    @property
    def is_over(self) -> bool:
        return bool(self.stepper.is_over)

    @property
    def seat(self) -> int:
        return int(self.board.seat)

    @property
    def ending(self) -> str:
        return records.result_told(self.stepper.result, self.definition.is_cooperative)

    def legal(self) -> list[int]:
        return list(dict.fromkeys(self.board._legal))

    def name_of(self, move: int) -> str:
        return self.stepper.name_of(move)

    def odds(self, guide: str = "") -> MoveOdds:
        if leak := leaks_among([self.case]).get(Leak.CHOICE):
            raise InputError(f"{leak}. Hints and reviews search, so this game has none")
        return super().odds(guide)

    def _make(self, move: int) -> list[Event]:
        seat, name, parts = self.seat, self.name_of(move), self.stepper.parts
        before, veiled = _lines(self.scene(ONLOOKER)), None
        if self.has_secrets and self.humans:
            with naming(self.definition):
                veiled = f"Player {seat + 1}: {veiled_name(self.stepper, move)}"
        self.stepper.make(move)
        self.rows.append({"number": len(self.rows) + 1, "seat": seat + 1, "move": name})
        told, changes = f"Player {seat + 1}: {name}", "; ".join(self.stepper.changes(parts))
        self._story.append(f"{len(self.rows)}. {told}" + (changes and f"  ({changes})"))
        in_the_open = _changes(before, _lines(self.scene(ONLOOKER)))
        return [Event(told, "move", veiled, (seat,)), Event(in_the_open)]

    def _part(self, name: str, part: Any, viewer: int) -> Row:
        """A pile is a list of its cards' names, with None for the back of one."""
        value, shown = getattr(self.board, name), {"name": name.replace("_", " ")}

        def cards(pile: Any, seat: int | None = None) -> list[str | None]:
            is_own = part.seen_by == OWNER and viewer == seat
            is_seen = part.seen_by == EVERYONE or viewer == ALL_SHOWN or is_own
            return [name if is_seen else None for name in self.definition.card_names(pile)]

        if isinstance(part, Cards) and part.each_seat:
            return shown | {"by_seat": [cards(pile, seat) for seat, pile in enumerate(value)]}
        if isinstance(part, Numbers):
            return shown | {"by_seat": list(value)}
        return shown | {"value": cards(value) if isinstance(part, Cards) else value}

    def scene(self, viewer: int) -> Row:
        parts = (self._part(n, part, viewer) for n, part in self.definition.layout.parts.items())
        with naming(self.definition):
            shown = list(parts)
        about = inspect.cleandoc(self.definition.names.get("__doc__") or "")
        meaning, values = self.definition.rulebook.meaning_of, self.case.rules.flat()
        settings = [[meaning(name), value] for name, value in values.items()]
        return {"parts": shown, "about": about, "settings": settings}

    def position(self, viewer: int) -> list[str]:
        return [f"{name}: {text}" for name, text in _lines(self.scene(viewer)).items()]

    def how_to_play(self) -> list[str]:
        scene = self.scene(ONLOOKER)
        settings = (f"{meaning}: {_spelt(value)}" for meaning, value in scene["settings"])
        return [*scene["about"].splitlines(), *settings]

    def told(self) -> Told:
        labels = (str(self.case.labels[n]) for n in ("mode", "strategy") if n in self.case.labels)
        played = {"players": len(self.seats), "luck": f"0x{int(self.stepper.luck) % 2**64:016x}"}
        record = self.heading | played | {"moves": self.made} | self.stepper.result
        heading = ", ".join([self.case.game.name, *labels]) + "."
        return Told([heading, *self._story, "", self.ending], record, self.rows)


def reopen(game: RefereedGame, fields: Row) -> tuple[OwnMatch, list[int]]:
    moves = records.replay(game, fields)
    record, rules, luck = records.open_record(game, fields)
    return OwnMatch(game.random_case(rules, record.players), 0, 0, luck), moves
