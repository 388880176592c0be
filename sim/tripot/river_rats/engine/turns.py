"""A turn: what each move does."""

from tripot.river_rats.engine.deck import (
    deal,
    deal_debt,
    deal_hidden,
    discard_unseen,
    take_hidden,
    top_up_market,
)
from tripot.river_rats.engine.moves import (
    DISCARD,
    DRAW,
    OFFER,
    PASS,
    PEEK,
    PLAY,
    PUSH,
    RAISE,
    REMOVE,
    STOCK,
    SWAP,
    TAKE,
    WILD,
    Move,
    card_in,
    incoming,
    kind_of,
)
from tripot.river_rats.engine.rounds import charge_crew, end_game, hold_showdown
from tripot.river_rats.engine.state import (
    ACTING,
    FILLING,
    OVER,
    PLAYING,
    PUSHING,
    PUSHING_JOKER,
    STAKE_PILE,
    Rules,
    State,
)
from tripot.river_rats.engine.view import can_deal, has_power, next_seat, plays_face_down, rules_of
from tripot_evaluators.cards import JOKER, Card, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.masks import of_suit, only

GOES_ON, ENDS = False, True
"""What a move does to the turn."""


@inlined
def begin_turn(game: State, rules: Rules, seat: int) -> None:
    game.seat = seat
    game.hand = game.hands[at(seat)]
    game.known_face_down = game.face_down[at(seat)]
    if rules.open_hands:
        for other in range(game.players):
            game.known_face_down |= game.face_down[other]
    game.filled = False
    _fill_or_play(game, rules)


@inlined
def _fill_or_play(game: State, rules: Rules) -> None:
    short = count(game.hand) < rules.hand_size and (can_deal(game) or game.market != 0)
    game.phase = FILLING if short else PLAYING


@inlined
def _fill(game: State, rules: Rules, card: Cards) -> bool:
    game.hand |= card
    game.filled = True
    _fill_or_play(game, rules)
    return GOES_ON


@inlined
def _leave_market(game: State, rules: Rules, card: Cards) -> None:
    game.market ^= card
    if rules.instant_top_up:
        top_up_market(game, rules)


@inlined
def _leave_hand(game: State, card: Cards) -> None:
    game.hand ^= card
    game.known[at(game.seat)] &= ~card


@inlined
def _take(game: State, rules: Rules, card: Cards) -> bool:
    _leave_market(game, rules, card)
    game.known[at(game.seat)] |= card
    return _fill(game, rules, card)


@inlined
def _play(game: State, rules: Rules, card: Card) -> bool:
    face_down = plays_face_down(game, rules)
    game.collective_count += 1
    if face_down:
        game.hand ^= only(card)
        game.face_down[at(game.seat)] |= only(card)
        game.face_down_counts[at(game.seat)] += 1
        return ENDS
    _leave_hand(game, only(card))
    game.collective |= only(card)
    game.phase, game.played, game.steps = ACTING, card, 0
    game.discardable = game.hand | game.market
    return GOES_ON


@inlined
def _add_to_market(game: State, rules: Rules, card: Cards) -> bool:
    game.market |= card
    game.steps += 1
    return not has_power(game, rules) or game.steps == rules.club_power_cards


@inlined
def _swap(game: State, out: Cards, into: Cards) -> bool:
    game.collective ^= out | into
    if game.market & into:
        game.market ^= out | into
    else:
        _leave_hand(game, into)
        game.hand |= out
        game.known[at(game.seat)] |= out
    return ENDS


@inlined
def _raise(game: State, rules: Rules) -> bool:
    game.stake += rules.raise_size
    deal_debt(game, rules, STAKE_PILE, rules.raise_size)
    return ENDS


@inlined
def _peek(game: State) -> bool:
    game.rat_cards |= only(take_hidden(game))
    game.steps += 1
    return GOES_ON


@inlined
def _discard(game: State, rules: Rules, card: Cards) -> bool:
    game.discards |= card
    game.discardable ^= card
    game.steps += 1
    if game.hand & card:
        _leave_hand(game, card)
    else:
        _leave_market(game, rules, card)
    return not has_power(game, rules)


@inlined
def _spend_joker(game: State) -> None:
    game.jokers -= 1
    game.counts.jokers_used += 1


@inlined
def _go_wild(game: State) -> bool:
    _spend_joker(game)
    game.collective |= JOKER
    game.collective_count += 1
    return ENDS


@inlined
def _remove(game: State, rules: Rules, move: Move) -> bool:
    _spend_joker(game)
    game.removals += 1
    if kind_of(move) == REMOVE:
        game.rat_cards ^= only(card_in(move))
        game.discards |= only(card_in(move))
    else:
        discard_unseen(game, take_hidden(game))
    deal_hidden(game, rules.removal_cards)
    return ENDS


@inlined
def _push(game: State, rules: Rules) -> bool:
    """Deal one more card. One of the Rat's suit is a bust."""
    if game.pushed == 0:
        _spend_joker(game)
    game.pushed |= deal(game)
    game.collective |= game.pushed
    if not game.pushed & of_suit(game.rat):
        return not can_deal(game)
    game.collective ^= game.pushed
    game.discards |= game.pushed
    game.pushed = 0
    game.counts.busts += 1
    charge_crew(game, rules, rules.bust_debt)
    if game.crew_debt >= rules.crew_debt_limit:
        game.counts.lost_by_bust = 1
        end_game(game, rules, False)
    return ENDS


@inlined
def _act(game: State, rules: Rules, move: Move) -> bool:
    """An action, a power or a Joker."""
    kind, card = kind_of(move), only(card_in(move))
    if kind == OFFER:
        _leave_hand(game, card)
        return _add_to_market(game, rules, card)
    if kind == STOCK:
        return _add_to_market(game, rules, deal(game))
    if kind == SWAP:
        return _swap(game, card, only(incoming(move)))
    if kind == RAISE:
        return _raise(game, rules)
    if kind == PEEK:
        return _peek(game)
    if kind == DISCARD:
        return _discard(game, rules, card)
    if kind == WILD:
        return _go_wild(game)
    if kind == PUSH:
        return _push(game, rules)
    return _remove(game, rules, move)


@inlined
def _end_turn(game: State, rules: Rules) -> None:
    game.turns += 1
    game.discardable = 0  # It would show this hand to the next player.
    game.hands[at(game.seat)] = game.hand
    game.hand_sizes[at(game.seat)] = count(game.hand)
    if rules.open_hands:
        game.known[at(game.seat)] = game.hand
    if not rules.instant_top_up:
        top_up_market(game, rules)


@inlined
def _pass_turn(game: State, rules: Rules) -> None:
    """A complete hand goes to the showdown, once its player has had the chance to push."""
    pushing = game.phase == PUSHING
    if not pushing:
        _end_turn(game, rules)
    seat = next_seat(game, game.seat)
    if game.collective_count == game.collective_size:
        if rules.joker_kind == PUSHING_JOKER and game.jokers and can_deal(game) and not pushing:
            game.phase = PUSHING
            return
        hold_showdown(game, rules)
        if game.phase == OVER:
            return
        rules = rules_of(game)
        seat = 0 if rules.first_seat_leads else seat
    begin_turn(game, rules, seat)


@inlined
def apply(game: State, rules: Rules, move: Move) -> None:
    """Make a legal move, and run the game on to the next choice."""
    kind = kind_of(move)
    game.counts.moves[kind] += 1
    if kind == DRAW:
        ends = _fill(game, rules, deal(game))
    elif kind == PLAY:
        ends = _play(game, rules, card_in(move))
    elif kind == PASS:
        ends = ENDS
    elif kind == TAKE:
        ends = _take(game, rules, only(card_in(move)))
    else:
        ends = _act(game, rules, move)
    if ends and game.phase != OVER:
        _pass_turn(game, rules)
