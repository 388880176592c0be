"""A designer's game in progress."""

import inspect
from functools import cached_property

from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.play.match import ONLOOKER, Event, Match, Told
from tripot.game.play.move_odds import MoveOdds
from tripot.own_game.checks.leaks import Leak
from tripot.own_game.checks.search_fairness import leaks_among
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.play import records
from tripot.own_game.play.card_form import card_texts
from tripot.own_game.play.move_visibility import veiled_name
from tripot.own_game.play.scenes import Scene, changes, spelt


class OwnMatch(Match):
    """With `luck`, its dice and shuffles start there."""

    def __init__(self, case: Case, seed: int, number: int, luck: int | None = None) -> None:
        self.stepper = stepper = Stepper(case, seed, number, luck)
        super().__init__(stepper.driver)
        self.definition, self.board = stepper.game.definition, stepper.board
        self.has_secrets = bool(self.rules.has_secrets or self.definition.secret_kinds)
        self.rows: list[Row] = []
        self._rolled: list[int] = []
        self._chosen: list[Event] = []
        """The moves that are to be revealed together."""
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
        definition, how = self.definition, self.stepper.ending
        told = records.result_told(self.stepper.result, definition.is_cooperative)
        told = "The game is over." if definition.is_for_score_alone else told
        told = f"{told[:-1]}: {how}." if how else told
        if name := definition.layout.score:
            told += f" Score: {self.stepper.parts[name.replace('_', ' ')]}."
        return told

    def legal(self) -> list[int]:
        return list(dict.fromkeys(self.board._legal))

    def name_of(self, move: int) -> str:
        return self.stepper.name_of(move)

    def odds(self, guide: str = "") -> MoveOdds:
        if self.definition.is_for_score_alone:
            raise InputError(
                "hints and reviews judge the chance of winning, and this game has none"
            )
        if leak := leaks_among([self.case]).get(Leak.CHOICE):
            raise InputError(f"{leak}. Hints and reviews search, so this game has none")
        return super().odds(guide)

    def _announced(self, move: int) -> Event:
        who, veiled = f"Player {self.seat + 1}: ", None
        if self.has_secrets and self.humans:
            veiled = who + veiled_name(self.stepper, move)
        return Event(who + self.name_of(move), "move", veiled, (self.seat,))

    def _seen(self) -> dict[int, dict[str, str]]:
        """By viewer. Only where cards are tracked may a person learn more than their own hand."""
        viewers = [ONLOOKER, *self.humans * self.definition.layout.is_tracked]
        return {viewer: Scene(self.stepper, viewer).lines for viewer in viewers}

    def _noticed(self, before: dict[int, dict[str, str]]) -> list[Event]:
        found = {viewer: changes(before[viewer], after) for viewer, after in self._seen().items()}
        told = found.pop(ONLOOKER)
        own = {seat: [line for line in lines if line not in told] for seat, lines in found.items()}
        return [
            Event("; ".join(told)),
            *(
                Event(f"For player {seat + 1} alone: {'; '.join(lines)}", "note", "", (seat,))
                for seat, lines in own.items()
                if lines
            ),
        ]

    def _in_the_open(self, made: Event, is_together: bool) -> list[Event]:
        """Moves that are chosen together are told once all are."""
        if not is_together:
            return [made]
        self._chosen.append(made)
        if self.stepper.board.moves_made < len(self.rows):
            return [Event(f"Player {made.knowers[0] + 1} has chosen", "move")]
        revealed, self._chosen = self._chosen, []
        return revealed

    def _make(self, move: int) -> list[Event]:
        seat, name, parts = self.seat, self.name_of(move), self.stepper.parts
        made, before, is_together = (
            self._announced(move),
            self._seen(),
            self.stepper.is_choosing_together,
        )
        self._rolled = [] if self.has_secrets or is_together else self.stepper.rolls_of(move)
        self.stepper.make(move)
        self.rows.append({"number": len(self.rows) + 1, "seat": seat + 1, "move": name})
        changed = "; ".join(self.stepper.changes(parts))
        self._story.append(f"{len(self.rows)}. {made.text}" + (changed and f"  ({changed})"))
        rolled = [Event(f"Rolled: {', '.join(map(str, self._rolled))}")] * bool(self._rolled)
        return [*self._in_the_open(made, is_together), *rolled, *self._noticed(before)]

    @cached_property
    def _card_texts(self) -> dict[str, str]:
        deck = self.definition.deck
        return card_texts(deck, self.case.rules) if deck else {}

    def scene(self, viewer: int) -> Row:
        about = inspect.cleandoc(self.definition.names.get("__doc__") or "")
        rules = self.definition.settings.items()
        settings = [[rule.meaning, getattr(self.case.rules, name)] for name, rule in rules]
        return {
            **{"parts": Scene(self.stepper, viewer).parts, "about": about, "settings": settings},
            **{"rolled": self._rolled, "cards": self._card_texts},
            "together": self.stepper.is_choosing_together,
        }

    def position(self, viewer: int) -> list[str]:
        return [f"{name}: {text}" for name, text in Scene(self.stepper, viewer).lines.items()]

    def how_to_play(self) -> list[str]:
        scene = self.scene(ONLOOKER)
        settings = (f"{meaning}: {spelt(value)}" for meaning, value in scene["settings"])
        return [*scene["about"].splitlines(), *settings]

    def told(self) -> Told:
        labels = (str(self.case.labels[n]) for n in ("mode", "strategy") if n in self.case.labels)
        played = {"players": len(self.seats), "luck": f"0x{int(self.stepper.luck) % 2**64:016x}"}
        record = self.heading | played | {"moves": self.made} | self.stepper.result
        record |= {"roles": roles} if (roles := self.case.setup.get("roles")) else {}
        heading = ", ".join([self.case.game.name, *labels]) + "."
        return Told([heading, *self._story, "", self.ending], record, self.rows)


def reopen(game: RefereedGame, fields: Row) -> tuple[OwnMatch, list[int]]:
    moves = records.replay(game, fields)
    record, rules, luck = records.open_record(game, fields)
    return OwnMatch(game.random_case(rules, record.players, record.roles), 0, 0, luck), moves
