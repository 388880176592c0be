"""Drawing a whole game that agrees with a view: what a search plays on in."""

from tripot.river_rats.engine.state import NONE, PILES, Rules, State, View
from tripot.river_rats.engine.view import possible_rats, rules_at, rules_of, unseen
from tripot_evaluators.cards import Card, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.structs import Struct, address_of, clear, copy_into, scratch
from tripot_evaluators.masks import lay_out, only, pick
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


@inlined
def _draw_rats(world: State, pool: _Pool, rules: Rules, kings: Cards) -> None:
    """One of the orders that go on from this fight with these Kings alone."""
    orders = 0
    for place in range(rules.last_count):
        orders += rules_at(rules.last_fights, place).kings & ~kings == 0
    place, skips = -1, below(pool, orders)
    while skips >= 0:
        place += 1
        skips -= rules_at(rules.last_fights, place).kings & ~kings == 0
    fight = rules_at(rules.last_fights, place)
    pool.cards &= ~fight.kings
    for _ in range(rules.rats_to_come):
        world.fights[fight.rats_beaten] = address_of(fight)
        fight = rules_at(fight.before)


@compiled
def imagine(view: View, luck: int, world: State) -> None:
    """Deal the cards that the view does not show, and the Rats to come, at random.

    Cards that missed the last shuffle go first to the places that were filled before it.
    """
    clear(world)
    copy_into(view, world)
    pool = scratch(_Pool)
    pool.luck, pool.cards = luck, unseen(view)
    pool.old = ~view.shuffled
    rules = rules_of(view)
    world.fights[rules.rats_beaten] = view.fight
    if rules.rats_to_come:
        _draw_rats(world, pool, rules, rules.kings | possible_rats(view, pool.cards))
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
