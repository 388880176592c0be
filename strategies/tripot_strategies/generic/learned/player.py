"""Playing by a trained network."""

from typing import Any

from tripot.bots.seat import Player
from tripot.game.kernel.engine import Moves
from tripot.own_game.engine.entries import Rules
from tripot.own_game.engine.move_kinds import narrow
from tripot.own_game.language.definition import Definition
from tripot.own_game.language.layout import Position
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Struct, address_of, new, scratch, struct_at
from tripot_evaluators.rng import uniform
from tripot_strategies.generic.learned.inputs import Inputs, Reading, note_view, reading_of
from tripot_strategies.generic.learned.network import Network, Thought, drawn_by_chance, think
from tripot_strategies.generic.learned.selfplay import legal_moves


class Knowledge(Struct):
    network: int  # addresses
    reading: int
    bluffs: bool  # it draws its moves by their chances, lest a rival read its secrets


@kernel
def choose(view: Position, rules: Rules, player: Player) -> int:
    knowledge, legal = struct_at(player.knowledge, Knowledge), scratch(Moves)
    legal.length = legal_moves(view, legal.items)
    moves = legal.items[: narrow(view, rules, player, legal)]
    if len(moves) == 1:
        return moves[0]
    network, reading = struct_at(knowledge.network, Network), struct_at(knowledge.reading, Reading)
    inputs, thought, best = scratch(Inputs), scratch(Thought), 0
    note_view(inputs, reading, view)
    think(network, reading, thought, inputs, moves, view.seat, view.players)
    if knowledge.bluffs:
        return moves[drawn_by_chance(thought, len(moves), uniform(player))]
    for place in range(len(moves)):
        best = place if thought.logs[place] > thought.logs[best] else best
    return moves[best]


def needs_bluffing(definition: Definition, players: int) -> bool:
    has_secrets = definition.layout.has_choices or any(definition.layout.secrets(players))
    return has_secrets and players > 1 and not definition.is_cooperative


def knowledge_of(
    definition: Definition, network: Network, rules: Any, players: int
) -> tuple[Any, ...]:
    """With all that it points at."""
    knowledge, reading = new(Knowledge), reading_of(definition, rules, players)
    knowledge.network, knowledge.reading = address_of(network), address_of(reading)
    knowledge.bluffs = needs_bluffing(definition, players)
    return knowledge, network, reading
