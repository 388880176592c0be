"""Between the engine's structs and the kit that users write strategies with."""

from tripot.bots.kits import Kit
from tripot.bots.seat import Player, users_memory
from tripot.game.kernel.engine import Moves
from tripot.river_rats import kit
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.state import Rules, View
from tripot.river_rats.engine.threat import possible_hidden
from tripot.river_rats.engine.view import partners_cards, unknown_face_down, unseen
from tripot.river_rats.kit import _listed, _readable
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import allocating
from tripot_evaluators.jit.structs import scratch


@allocating
def _read(view: View, rules: Rules, player: Player) -> kit.View:
    moves = scratch(Moves)
    list_moves(view, rules, moves)
    memory, luck = users_memory(player)
    return kit.View(
        [_readable(view, moves.items[place]) for place in range(moves.length)],
        _listed(view.hand),
        _listed(view.market),
        _listed(view.collective | view.known_face_down),
        unknown_face_down(view),
        view.collective_size - view.collective_count,
        view.rat,
        view.beaten_rat,
        _listed(view.rat_cards),
        view.hidden_count,
        view.prediction,
        view.stake,
        view.crew_debt,
        rules.crew_debt_limit,
        view.rat_debt,
        rules.rat_debt_limit,
        view.jokers,
        view.locked_jokers,
        view.players,
        view.seat,
        list(view.aces[: view.players]),
        _listed(partners_cards(view)),
        view.deck_size,
        memory,
        rules.rats_to_come,
        rules.lost_round_debt,
        rules.rat_has_wild,
        rules.least_winning_hand,
        rules.flush_beats_full_house,
        (unseen(view), view.discards, possible_hidden(view), luck, rules.deck),
    )


@allocating
def _encode(view: View, rules: Rules, move: kit.Move) -> Move:
    moves = scratch(Moves)
    list_moves(view, rules, moves)
    for place in range(moves.length):
        if _readable(view, moves.items[place]) == move:
            return moves.items[place]
    return FAILED


KIT = Kit(View, Rules, _read, _encode)
