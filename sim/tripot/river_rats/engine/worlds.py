"""Drawing a whole game that agrees with a view: what a search plays on in."""

from tripot.river_rats.engine.state import NONE, PILES, State, View
from tripot.river_rats.engine.view import possible_second_rats, unseen
from tripot_evaluators.cards import Card, Cards
from tripot_evaluators.jit import compiled
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.structs import Struct, clear, copy_into, scratch
from tripot_evaluators.masks import lay_out, only, pick, suit_of
from tripot_evaluators.rng import below


class _Pool(Struct):
    """The unseen cards that have no place yet."""

    luck: int
    cards: Cards
    old: Cards  # those that were not seen to go into the present deck


@compiled
def _draw(pool: _Pool, old: bool) -> Card:
    """A card, from an earlier deck if `old` and one is left over."""
    stale = pool.cards & pool.old
    card = pick(pool, stale if old and stale else pool.cards)
    pool.cards ^= only(card)
    return card


@compiled
def _fill_hand(world: State, pool: _Pool, seat: int) -> None:
    """A partner holds the known cards and some others, and played any face-down card from them."""
    face_down = world.face_down_counts[seat]
    cards = world.known[seat]
    if count(world.known_face_down) > world.face_down_counts[world.seat]:
        face_down = 0  # With open hands they are all known.
    for _ in range(world.hand_sizes[seat] + face_down - count(cards)):
        cards |= only(_draw(pool, True))
    for _ in range(face_down):
        world.face_down[seat] |= only(pick(pool, cards & ~world.face_down[seat]))
    world.hands[seat] = cards & ~world.face_down[seat]


@compiled
def _fill_debt(world: State, pool: _Pool) -> None:
    for pile in range(PILES):
        for place in range(world.debt_counts[pile]):
            face = world.debt_faces[pile, place]
            world.debt_cards[pile, place] = _draw(pool, True) if face == NONE else face


@compiled
def imagine(view: View, luck: int, world: State) -> None:
    """Deal the cards that the view does not show, at random.

    Cards that missed the last shuffle go first to the places that were filled before it.
    """
    clear(world)
    copy_into(view, world)
    pool = scratch(_Pool)
    pool.luck, pool.cards = luck, unseen(view)
    pool.old = ~view.shuffled
    world.second_rat = view.rat
    if view.beaten_rat == NONE:
        king = pick(pool, possible_second_rats(view, pool.cards))
        pool.cards ^= only(king)
        world.second_rat = suit_of(king)
    for place in range(view.hidden_before_shuffle):
        world.hidden[place] = _draw(pool, True)
    world.hands[view.seat], world.face_down[view.seat] = view.hand, view.known_face_down
    _fill_debt(world, pool)
    start = below(pool, view.players)
    for offset in range(view.players):
        seat = (start + offset) % view.players
        if seat != view.seat:
            _fill_hand(world, pool, seat)
    for place in range(view.hidden_before_shuffle, view.hidden_count):
        world.hidden[place] = _draw(pool, False)
    for _ in range(view.unseen_discard_count):
        world.unseen_discards |= only(_draw(pool, True))
    lay_out(pool.cards, world.deck)
    world.luck = pool.luck
