"""The record of a designer's game, and checking one against its rules."""

import re
from typing import Any

from tripot.config.errors import InputError, unknown
from tripot.config.rulebook import Rulebook
from tripot.config.settings import Switch, Whole
from tripot.config.values import Row, fold
from tripot.game.play.records import Mismatch, Record, settings_played
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.engine.stepper import Stepper


class OwnRecord(Record):
    mode: str | None = None
    rules: dict[str, Any] | None = None
    """Every setting, since the file's defaults and modes may change. Before version 3, none."""
    code: str | None = None
    """The digest of the file, with its modules and data."""
    roles: str = ""
    """Those that were given to the seats, and not dealt."""
    players: Whole
    luck: str
    """The start of the stream that the game's dice and shuffles come from."""
    moves: list[str]
    winners: list[Whole]
    draw: Switch = False

    def played_under(self, book: Rulebook) -> tuple[str | None, Row]:
        is_needed = self.rules is None or self.mode in book.modes
        return self.mode if is_needed else None, settings_played(book, self.rules, self.settings)


def result_told(result: Row, is_cooperative: bool) -> str:
    winners = " and ".join(map(str, result["winners"]))
    if result["draw"] or is_cooperative:
        return f"The game is {'drawn' if result['draw'] else 'won' if winners else 'lost'}."
    if not winners:
        return "Nobody wins."
    return f"Players {winners} win." if result["winners"][1:] else f"Player {winners} wins."


def open_record(game: RefereedGame, fields: Row) -> tuple[OwnRecord, Any, int]:
    """The record, its rules and its luck."""
    record, rules = OwnRecord.open(
        {k: v for k, v in fields.items() if fold(k) != "game"}, game.rulebook
    )
    if not re.fullmatch(r"0x[0-9a-f]{16}", fold(record.luck)) or record.players not in game.players:
        raise InputError("luck is 0x and 16 hexadecimal digits, and players a number that can play")
    record.check_seats(record.players)
    layout = game.definition.layout
    known = ["", "any", *getattr(layout.parts.get(layout.roles), "names", ())]
    if strange := [role for role in record.roles.split(",") if role not in known]:
        raise unknown("role", strange[0], known[2:])
    return record, rules, int.from_bytes(bytes.fromhex(fold(record.luck)[2:]), signed=True)


def replay(game: RefereedGame, fields: Row) -> list[int]:
    """Gives its moves. A file may be renamed, so a record of another name is tried all the same."""
    try:
        return _replay(game, fields)
    except (Mismatch, InputError) as error:
        if (name := fields.get("game", game.name)) != game.name:
            raise type(error)(f"{error} (the record is of {name}, not {game.name})") from None
        if (code := fields.get("code")) != game.version:
            changed = "has changed" if code else "may have changed"
            raise type(error)(f"{error} ({game.name} {changed} since it was played)") from None
        raise


def _replay(game: RefereedGame, fields: Row) -> list[int]:
    record, rules, luck = open_record(game, fields)
    stepper, moves = Stepper(game.random_case(rules, record.players, record.roles), 0, 0, luck), []
    for turn, text in enumerate(record.moves, 1):
        if stepper.is_over:
            raise Mismatch(f'turn {turn}: "{text}" comes after the end of the game')
        legal = {stepper.name_of(move): move for move in stepper.board._legal}
        named = [name for name in legal if name == text] or [
            n for n in legal if fold(n) == fold(text)
        ]
        if not named:
            raise Mismatch(f'turn {turn}: "{text}" is not legal; the moves are: {", ".join(legal)}')
        moves.append(legal[named[0]])
        stepper.make(moves[-1])
    place = f"turn {len(record.moves)}"
    if not stepper.is_over:
        raise Mismatch(f"{place}: the record ends, but the game is not over")
    if stepper.result != {"winners": sorted(record.winners), "draw": record.draw}:
        raise Mismatch(
            f"{place}: the record has another result. {result_told(stepper.result, False)}"
        )
    return moves
