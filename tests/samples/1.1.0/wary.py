"""A River Rats strategy that asks a built-in one, and reads the rules of the fight."""

from tripot.river_rats.kit import PAIR, RAISE, built_in

coach = built_in("heuristic@never=peek")


def choose(view):
    move = coach(view)
    is_risky = view.rat_has_wild or view.lost_round_debt > 0 or view.least_winning_hand > PAIR
    if move.kind == RAISE and (is_risky or view.flush_beats_full_house or view.rats_to_come > 1):
        return view.moves[0]
    return move
