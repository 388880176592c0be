"""The opening, and how a round starts and is settled."""

from tripot.ruskof.engine.state import (
    CHARGE,
    DECHARGE,
    FAMILY,
    NONE,
    OVER,
    Rules,
    Seats,
    State,
    View,
)
from tripot.ruskof.engine.throws import BEST, OPENING_DIE, WORST, play_off, throw_all
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import first
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.masks import only, rest


@inlined
def next_waiting(view: View) -> int:
    """Play goes round in seat order."""
    later = view.waiting >> view.seat << view.seat
    return first(where(later, later, view.waiting))


@inlined
def start_round(view: View, rules: Rules, leader: int) -> None:
    view.leader = view.seat = leader
    view.waiting = view.playing
    view.throws = 0
    view.allowed = rules.charge_throws if view.phase == CHARGE else rules.max_throws
    view.best_seats = view.worst_seats = 0


@inlined
def note_result(view: View, rules: Rules, dice: int) -> None:
    """End the turn of the player to move on this combination."""
    seat, rank, opens = only(view.seat), rules.rank[at(dice)], view.best_seats == 0
    best = opens | (rank > rules.rank[at(view.best)])
    worst = opens | (rank < rules.rank[at(view.worst)])
    view.best, view.worst = where(best, dice, view.best), where(worst, dice, view.worst)
    view.best_seats = where(best, 0, view.best_seats) | where(dice == view.best, seat, 0)
    view.worst_seats = where(worst, 0, view.worst_seats) | where(dice == view.worst, seat, 0)
    view.results[at(view.seat)] = dice
    view.waiting ^= seat


@compiled
def open_session(game: State, rules: Rules) -> None:
    game.pot, game.playing = rules.pot, only(game.players) - 1
    game.counts.games = 1
    game.counts.starter = play_off(game, rules, game.playing, OPENING_DIE)
    game.phase = CHARGE
    start_round(game, rules, game.counts.starter)


@inlined
def _single_out(game: State, rules: Rules, seats: Seats, contest: int) -> int:
    if not rest(seats):
        return first(seats)
    game.counts.playoffs += 1
    return play_off(game, rules, seats, contest)


@inlined
def _everyone_ties(game: State, rules: Rules) -> bool:
    """If so, nothing moves and the same player leads again."""
    game.counts.rounds += 1
    game.giver = game.taker = NONE
    if game.best != game.worst:
        return False
    game.counts.tied_rounds += 1
    start_round(game, rules, game.leader)
    return True


@compiled
def _end_session(game: State) -> None:
    counts, loser = game.counts, first(game.playing)
    counts.ended_in_charge = counts.rounds == counts.charge_rounds
    counts.loser, counts.lost[loser] = loser, 1
    counts.close_endings = game.nearly_safe >> loser & 1
    for seat in range(game.players):
        counts.comebacks |= counts.charged[seat] > counts.charged[loser]
    game.phase = OVER


@compiled
def _end_charge(game: State) -> None:
    """Whoever holds no token is safe."""
    game.phase = DECHARGE
    for seat in range(game.players):
        game.counts.charged[seat] = game.tokens[seat]
        game.playing ^= (game.tokens[seat] == 0) << seat
        game.nearly_safe |= (game.tokens[seat] == 1) << seat
    if not rest(game.playing):
        _end_session(game)


@inlined
def throw_once_each(game: State, rules: Rules) -> None:
    while game.waiting:
        game.seat = next_waiting(game)
        note_result(game, rules, throw_all(game))


@inlined
def settle_charge_round(game: State, rules: Rules) -> None:
    """The worst takes from the pot what the best is worth."""
    game.counts.charge_rounds += 1
    if _everyone_ties(game, rules):
        return
    game.taker = _single_out(game, rules, game.worst_seats, WORST)
    tokens = min(rules.value[at(game.best)], game.pot)
    game.pot -= tokens
    game.tokens[at(game.taker)] += tokens
    if game.pot == 0:
        _end_charge(game)
    start_round(game, rules, game.taker)


@inlined
def settle_decharge_round(game: State, rules: Rules) -> None:
    """The best gives the worst what it is worth. A player left with no token is safe."""
    if _everyone_ties(game, rules):
        return
    giver = game.giver = _single_out(game, rules, game.best_seats, BEST)
    taker = game.taker = _single_out(game, rules, game.worst_seats, WORST)
    tokens = min(rules.value[at(game.best)], game.tokens[at(giver)])
    game.tokens[at(giver)] -= tokens
    game.tokens[at(taker)] += tokens
    game.counts.decided_rounds += 1
    game.counts.won_with[FAMILY[at(game.best)]] += 1
    game.counts.lost_with[FAMILY[at(game.worst)]] += 1
    game.nearly_safe |= (game.tokens[at(giver)] == 1) << giver
    game.playing ^= (game.tokens[at(giver)] == 0) << giver
    if not rest(game.playing):
        _end_session(game)
    start_round(game, rules, giver if rules.giver_leads and game.tokens[at(giver)] else taker)
