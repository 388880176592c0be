"""How promising an unfinished collective hand is.

Each target (a flush, a straight, a set of equal ranks) scores the chance that the crew finishes
it, times the chance that it then beats the Rat.
"""

from tripot.river_rats.engine.state import WILD_JOKER, Rules, View
from tripot.river_rats.engine.threat import Threat, chance_against
from tripot.river_rats.engine.view import likely_deck, partners_cards, unknown_face_down, unseen
from tripot_evaluators.cards import JOKER, SUITS, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.jit.structs import Struct, struct_at
from tripot_evaluators.masks import of_ranks, of_suit, ranks_in, rest, top
from tripot_evaluators.ranking import (
    FLUSH,
    FULL_HOUSE,
    HAND_CARDS,
    PAIR,
    QUADS,
    STRAIGHT,
    TRIPS,
    TWO_PAIR,
    pack,
)
from tripot_strategies.river_rats.heuristic.knowledge import SHARES, Knowledge
from tripot_strategies.river_rats.targets import (
    TYPICAL_FLUSH,
    likeliest_ranks,
    run_from,
    runs_within,
)

_LOW_DECK = 4
_LATE = 2  # turns left, from which the poorest hands are worth weighing
_MOST_MISSING = 2  # a straight with more cards out of sight is not worth weighing


class Outlook(Struct):
    """What the crew has to work with, and the best target found so far."""

    knowledge: int
    threat: int
    deck: Cards
    share_a_card: float
    runs: int  # the top ranks of the straights that need no removed rank
    partners: Cards
    prediction: int  # if a Joker can still be earned
    face_down: int
    spare_joker: bool
    slots: int  # to fill after this turn
    my_turns: int

    collective: Cards
    hand: Cards
    open_cards: Cards
    wild: int
    reach: int  # the most cards that a target may lack
    best: float
    others: float
    wanted: Cards


@compiled
def survey(outlook: Outlook, view: View, rules: Rules, slots: int) -> None:
    """Take in all that stays the same from one candidate move to the next."""
    deck = likely_deck(view, unseen(view))
    outlook.deck = deck | view.discards if view.deck_size < _LOW_DECK else deck
    outlook.share_a_card = SHARES / max(1, count(outlook.deck))
    outlook.runs = runs_within(ranks_in(rules.deck), 0)
    outlook.partners = partners_cards(view)
    outlook.prediction = view.prediction if view.locked_jokers else -1
    outlook.face_down = min(1, unknown_face_down(view))
    outlook.spare_joker = view.jokers > 0 and rules.joker_kind == WILD_JOKER and slots > 0
    outlook.slots, outlook.my_turns = slots, slots // view.players


@inlined
def _turn_up(outlook: Outlook, cards: Cards, number: int) -> float:
    share = int(count(cards & outlook.deck) * outlook.share_a_card)
    return struct_at(outlook.knowledge, Knowledge).turn_up[at(outlook.slots), at(share), at(number)]


@inlined
def _gather(outlook: Outlook, cards: Cards, lacking: int) -> tuple[float, float]:
    """The chance of getting `lacking` of these cards in, and of getting all but one."""
    open_cards = struct_at(outlook.knowledge, Knowledge).open_cards
    mine = min(lacking, count(outlook.hand & cards), outlook.my_turns)
    in_view = min(lacking - mine, count(outlook.open_cards & cards))
    missing = lacking - mine - in_view
    played = open_cards[at(in_view)]
    chance = _turn_up(outlook, cards, missing) * played
    return chance, _turn_up(outlook, cards, max(0, missing - 1)) * played


@inlined
def _score(
    outlook: Outlook,
    category: int,
    ranks: int,
    cards: Cards,
    lacking: int,
    odds: tuple[float, float],
) -> None:
    """Count a target that is `lacking` some of these cards, and would be made of these ranks."""
    weights = struct_at(outlook.knowledge, Knowledge).weights
    chance, eased = odds
    lacking -= outlook.wild
    if outlook.wild:
        chance = eased
    elif outlook.spare_joker:
        chance += weights.spare_joker * (eased - chance)
    chance = where(lacking > outlook.slots, 0.0, chance)
    if outlook.face_down:
        fits = weights.face_down_flush if category == FLUSH else weights.face_down_other
        chance += fits * (eased - chance)
    if outlook.slots == 0 and chance * (1 + weights.prediction) <= outlook.best:
        return
    wins = chance_against(struct_at(outlook.threat, Threat), pack(category, ranks, 0))
    score = chance * (wins + weights.prediction * (category == outlook.prediction))
    outlook.others += min(score, outlook.best)
    outlook.wanted = where(score > outlook.best, cards, outlook.wanted)
    outlook.best = max(outlook.best, score)


@inlined
def _flushes(outlook: Outlook) -> None:
    for suit in range(SUITS):
        cards = of_suit(suit)
        lacking = max(0, HAND_CARDS - count(outlook.collective & cards))
        if lacking <= outlook.reach:
            ranks = ranks_in(outlook.collective & cards) | (TYPICAL_FLUSH if lacking else 0)
            _score(outlook, FLUSH, ranks, cards, lacking, _gather(outlook, cards, lacking))


@inlined
def _fill_run(outlook: Outlook, gaps: int) -> tuple[float, float]:
    knowledge = struct_at(outlook.knowledge, Knowledge)
    in_view = gaps & ranks_in(outlook.open_cards)
    mine = gaps & ranks_in(outlook.hand) & ~in_view
    stuck = max(0, count(mine) - outlook.my_turns)
    chance = eased = knowledge.open_cards[count(in_view)] * knowledge.stuck_cards[stuck]
    gaps &= ~(in_view | mine)
    while gaps:
        found = _turn_up(outlook, of_ranks(top(gaps)), 1)
        chance, eased = chance * found, max(eased * found, chance)
        gaps = rest(gaps)
    return chance, eased


@inlined
def _straights(outlook: Outlook) -> None:
    held = ranks_in(outlook.collective)
    at_hand = held | ranks_in(outlook.hand | outlook.open_cards)
    near = runs_within(at_hand, _MOST_MISSING + outlook.wild)
    runs = runs_within(held, outlook.reach) & near & outlook.runs
    while runs:
        gaps = run_from(first(runs)) & ~held
        _score(outlook, STRAIGHT, top(runs), of_ranks(gaps), count(gaps), _fill_run(outlook, gaps))
        runs = rest(runs)


@inlined
def _sets_of(
    outlook: Outlook, category: int, major: int, minor: int, sizes: tuple[int, int]
) -> None:
    lacking_major = max(0, sizes[0] - count(outlook.collective & of_ranks(major)))
    lacking_minor = max(0, sizes[1] - count(outlook.collective & of_ranks(minor)))
    if lacking_major + lacking_minor <= outlook.reach:
        first, first_eased = _gather(outlook, of_ranks(major), lacking_major)
        second = second_eased = 1.0
        if lacking_minor:
            second, second_eased = _gather(outlook, of_ranks(minor), lacking_minor)
        odds = first * second, max(first_eased * second, first * second_eased)
        ranks = major | minor if category == TWO_PAIR else major
        cards = of_ranks(major | minor)
        _score(outlook, category, ranks, cards, lacking_major + lacking_minor, odds)


@inlined
def _sets(outlook: Outlook) -> None:
    major, minor = likeliest_ranks(outlook.collective, outlook.hand | outlook.open_cards)
    _sets_of(outlook, QUADS, major, 0, (4, 0))
    _sets_of(outlook, FULL_HOUSE, major, minor, (3, 2))
    _sets_of(outlook, FULL_HOUSE, minor, major, (3, 2))
    _sets_of(outlook, TRIPS, major, 0, (3, 0))
    if outlook.slots <= _LATE:
        _sets_of(outlook, TWO_PAIR, major, minor, (2, 2))
        _sets_of(outlook, PAIR, major, 0, (2, 0))


@compiled
def prospects(outlook: Outlook, collective: Cards, hand: Cards, market: Cards) -> float:
    """Roughly the chance of winning the round. It leaves the best target's cards in `wanted`."""
    outlook.collective, outlook.hand = collective & ~JOKER, hand
    outlook.open_cards = market | outlook.partners
    outlook.wild = count(collective & JOKER)
    outlook.reach = outlook.slots + outlook.wild + outlook.face_down
    outlook.best = outlook.others = 0.0
    outlook.wanted = 0
    _flushes(outlook)
    _straights(outlook)
    _sets(outlook)
    if outlook.slots == 0:
        return outlook.best
    weight = struct_at(outlook.knowledge, Knowledge).weights.other_targets
    return outlook.best + min(1.0, weight * outlook.others) * max(0.0, 1 - outlook.best)
