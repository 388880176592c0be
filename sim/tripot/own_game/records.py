"""A designer's game in words and as a record, and checking a record against its rules."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tripot.config.errors import InputError, RunError
from tripot.config.settings import Switch, Whole
from tripot.config.values import fold
from tripot.game.case import Case, Row
from tripot.game.engine import FAULT, OVER
from tripot.game.records import Mismatch, Record
from tripot.own_game.declarations import NOBODY, Cards
from tripot.own_game.definition import Definition
from tripot.own_game.engine import LOOP
from tripot.own_game.moves import move_of
from tripot.own_game.piles import IS_HIDDEN, Pile, Piles
from tripot_evaluators.jit.structs import address_of

if TYPE_CHECKING:
    from tripot.own_game.game import OwnGame


class OwnRecord(Record):
    mode: str | None = None
    players: Whole
    luck: str
    """The start of the stream that the game's dice and shuffles come from."""
    moves: list[str]
    winners: list[Whole]
    draw: Switch = False


def part_text(value: Any, name: Any) -> str:
    if isinstance(value, Piles):
        return " | ".join(part_text(pile, name) for pile in value)
    if isinstance(value, Pile):
        hidden = f"{len(value)} hidden" if value._words[IS_HIDDEN] else ""
        return hidden or ", ".join(map(name, value)) or "none"
    return str(value).lower()


def parts_of(definition: Definition, table: Any) -> dict[str, str]:
    """Each part of a state, or of a view, in words."""
    return {
        name.replace("_", " "): part_text(
            getattr(table, name), definition.card_name if isinstance(part, Cards) else str
        )
        for name, part in definition.layout.parts.items()
    }


def naming(game: "OwnGame", find: Any) -> Any:
    """Call something that uses the designer's `card_name` or `move_name`."""
    try:
        return find()
    except Exception as error:
        raise RunError(f"{game.name}: the game {game.definition.source.describe(error)}") from None


class Sitting:
    """One game, played a move at a time."""

    def __init__(self, case: Case, seed: int, number: int, luck: int | None = None) -> None:
        game: Any = case.game
        self.game, self.driver = game, game.driver(case, seed)
        self.state, self.rules = self.driver.table.game, self.driver.table.rules
        self.rules.careful = True
        LOOP.prepare(self.driver.table, number)
        self.luck = self.state.position.luck = self.state.position.luck if luck is None else luck
        self.table = self.game.referee.table_at(address_of(self.state.position))
        self._note(LOOP.start(self.state, self.rules))

    def _note(self, turn: int) -> None:
        self.is_over = turn == OVER
        if turn == FAULT:
            raise self.driver.failure()

    def make(self, move: int) -> None:
        self._note(LOOP.step(self.state, self.rules, move))

    def name_of(self, move: int) -> str:
        return str(naming(self.game, lambda: self.game.definition.move_name(move_of(move))))

    @property
    def parts(self) -> dict[str, str]:
        return dict(naming(self.game, lambda: parts_of(self.game.definition, self.table)))

    @property
    def result(self) -> Row:
        position = self.state.position
        winners = [seat + 1 for seat in range(position.players) if position.winners >> seat & 1]
        return {"winners": winners, "draw": bool(position.drawn)}

    def changes(self, before: dict[str, str]) -> Iterator[str]:
        """Of a pile that has grown, only the new cards. After the deal, no face-down pile."""
        declared = self.game.definition.layout.parts.values()
        for (name, text), part in zip(self.parts.items(), declared, strict=True):
            old = before.get(name)
            if old and text.startswith(f"{old}, ") and "|" not in text:
                yield f"{name} gains {text.removeprefix(f'{old}, ')}"
            elif old != text and not (before and getattr(part, "seen_by", 0) == NOBODY):
                yield f"{name}: {text}"


def result_told(result: Row, is_cooperative: bool) -> str:
    winners = " and ".join(map(str, result["winners"]))
    if result["draw"] or is_cooperative:
        return f"The game is {'drawn' if result['draw'] else 'won' if winners else 'lost'}."
    return (
        f"Players {winners} win."
        if " " in winners
        else f"Player {winners} wins."
        if winners
        else "Nobody wins."
    )


def open_record(game: "OwnGame", fields: Row) -> tuple[OwnRecord, Any, int]:
    """The record, its rules and its luck."""
    record, rules = OwnRecord.open(
        {k: v for k, v in fields.items() if fold(k) != "game"}, game.rulebook
    )
    if not re.fullmatch(r"0x[0-9a-f]{16}", fold(record.luck)) or record.players not in game.players:
        raise InputError("luck is 0x and 16 hexadecimal digits, and players a number that can play")
    record.check_seats(record.players)
    return record, rules, int.from_bytes(bytes.fromhex(fold(record.luck)[2:]), signed=True)


def replay(game: "OwnGame", fields: Row) -> list[int]:
    """Gives its moves. A file may be renamed, so a record of another name is tried all the same."""
    try:
        return _replay(game, fields)
    except (Mismatch, InputError) as error:
        if (name := fields.get("game", game.name)) != game.name:
            raise type(error)(f"{error} (the record is of {name}, not {game.name})") from None
        raise


def _replay(game: "OwnGame", fields: Row) -> list[int]:
    record, rules, luck = open_record(game, fields)
    sitting, moves = Sitting(game.random_case(rules, record.players), 0, 0, luck), []
    for turn, text in enumerate(record.moves, 1):
        if sitting.is_over:
            raise Mismatch(f'turn {turn}: "{text}" comes after the end of the game')
        legal = {sitting.name_of(move): move for move in sitting.table._legal}
        named = [name for name in legal if name == text] or [
            n for n in legal if fold(n) == fold(text)
        ]
        if not named:
            raise Mismatch(f'turn {turn}: "{text}" is not legal; the moves are: {", ".join(legal)}')
        moves.append(legal[named[0]])
        sitting.make(moves[-1])
    place = f"turn {len(record.moves)}"
    if not sitting.is_over:
        raise Mismatch(f"{place}: the record ends, but the game is not over")
    if sitting.result != {"winners": sorted(record.winners), "draw": record.draw}:
        raise Mismatch(
            f"{place}: the record has another result. {result_told(sitting.result, False)}"
        )
    return moves
