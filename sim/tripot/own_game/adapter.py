"""Strategies that users write for a designer's game: in its file, or apart from it."""

import inspect
from typing import Any

from tripot.bots.kits import Kit
from tripot.bots.script import KINDS, Script, ScriptSettings, settings_like, summary_of
from tripot.bots.seat import Player
from tripot.config.errors import InputError
from tripot.own_game.engine.entries import Rules, copy_for
from tripot.own_game.engine.referee import Referee
from tripot.own_game.language.definition import Definition
from tripot.own_game.language.descriptions import Names
from tripot.own_game.language.layout import Position
from tripot.own_game.language.moves import Kind, Move, code_of
from tripot.own_game.language.piles import FIRST_CARD, LENGTH
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import compiled
from tripot_evaluators.jit.structs import words_of


@compiled
def _encode(view: Position, rules: Rules, move: Move) -> int:
    words, code, first = words_of(view), code_of(move), view.legal + FIRST_CARD
    for place in range(first, first + words[view.legal + LENGTH]):
        if words[place] == code:
            return code
    return FAILED


def kit_of(referee: Referee) -> Kit:
    compiled_at = referee.compiled_at

    @compiled
    def read(view: Position, rules: Rules, player: Player) -> Any:
        return compiled_at(copy_for(view, player))

    def read_plain(view: Position, rules: Rules, player: Player) -> Any:
        return referee.board_at(copy_for(view, player))

    def show(move: Any) -> str:
        if isinstance(move, Kind):
            return f'"{move.pattern}" is only a kind of move, so put it inside Move(...)'
        return Names(referee.definition).of_move(move) if isinstance(move, Move) else repr(move)

    return Kit(Position, Rules, read, _encode, show, read_plain)


def script_in(definition: Definition, name: str, may_compile: bool) -> Script:
    """A function that the game's file marks as a strategy. Its arguments are its settings."""
    function = definition.strategies[name]
    _, *arguments = inspect.signature(function).parameters.values() or [None]
    defaults = {argument.name: argument.default for argument in arguments}  # type: ignore[union-attr]
    for setting, default in defaults.items():
        if type(default) not in KINDS or hasattr(ScriptSettings(), setting):
            raise InputError(
                f"{definition.name}: the argument {setting} of the strategy {name} needs a name of "
                "its own and a default, which is a number, True or False"
            )

    summary, label = summary_of(inspect.getdoc(function)), f"{name} in {definition.name}"
    settings = settings_like(defaults | ({} if may_compile else {"compiled": False}))
    return Script(label, summary, definition.source, settings, lambda _: function, tuple(defaults))
