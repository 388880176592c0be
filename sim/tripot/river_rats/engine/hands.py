"""Who wins a showdown, and whether the prediction is met."""

from tripot.river_rats.engine.state import NO_PATTERN, Rules
from tripot_evaluators.cards import HAND_CARDS, JOKER, SUITS, Cards
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.masks import of_suit, rest, top
from tripot_evaluators.ranking import (
    CATEGORY_SHIFT,
    FLUSH,
    FULL_HOUSE,
    Value,
    category_of,
    makes,
    top_card_only,
    value_of,
)

_WINS, _MEETS_PREDICTION = 1 << 33, 1 << 32  # above any hand's value


@compiled
def _flush_or(house: Value, cards: Cards) -> Value:
    """The best flush among cards that also make this full house, if there is one."""
    flush = 0
    for suit in range(SUITS):
        if count(cards & of_suit(suit)) >= HAND_CARDS:
            flush = max(flush, value_of(cards & of_suit(suit)))
    return flush or house


@inlined
def strength(cards: Cards, rules: Rules) -> Value:
    """The value of the best five cards. Values compare as hands do once they are `ranked`."""
    value = value_of(cards)
    if rules.flush_beats_full_house and category_of(value) == FULL_HOUSE:
        value = _flush_or(value, cards)
    if rules.flush_top_card_only and category_of(value) == FLUSH:
        return top_card_only(value)
    return value


@inlined
def order_hands(rules: Rules) -> None:
    """Fill in `promotions`: a flush and a full house change places where the rules say so."""
    if rules.flush_beats_full_house:
        rules.promotions[FLUSH] = 1 << CATEGORY_SHIFT
        rules.promotions[FULL_HOUSE] = -1 << CATEGORY_SHIFT


@inlined
def ranked(value: Value, rules: Rules) -> Value:
    """A value that compares as these rules order hands. Done twice, it is undone."""
    return value + rules.promotions[at(category_of(value))]


@inlined
def floor_of(category: int, rules: Rules) -> Value:
    """The ranked value that every hand of this category reaches, and no lesser one."""
    return (category << CATEGORY_SHIFT) + rules.promotions[at(category)]


@inlined
def beats(crew: Value, rat: Value, rules: Rules) -> bool:
    crew, least = ranked(crew, rules), floor_of(rules.least_winning_hand, rules)
    return (crew + (not rules.rat_wins_ties) > ranked(rat, rules)) & (crew >= least)


@inlined
def meets(cards: Cards, value: Value, prediction: int, rules: Rules) -> bool:
    if prediction == NO_PATTERN or ranked(value, rules) < floor_of(prediction, rules):
        return False
    return rules.prediction_or_better or makes(cards, prediction)


@compiled
def judge_wild(cards: Cards, rat: Value, prediction: int, rules: Rules) -> tuple[Value, bool]:
    """The Joker becomes a card that wins, then one that meets the prediction, then the highest."""
    best = highest = 0
    any_meets = False
    choices = rules.deck & ~cards
    while choices:
        hand = cards ^ JOKER | top(choices)
        value = strength(hand, rules)
        met = meets(hand, value, prediction, rules)
        merit = beats(value, rat, rules) * _WINS + met * _MEETS_PREDICTION
        best, highest = max(best, merit + ranked(value, rules)), max(highest, ranked(value, rules))
        any_meets |= met
        choices = rest(choices)
    if rules.wild_chosen_twice:
        return ranked(highest, rules), any_meets
    return ranked(best % _MEETS_PREDICTION, rules), best & _MEETS_PREDICTION != 0


@inlined
def judge(cards: Cards, rat: Value, prediction: int, rules: Rules) -> tuple[Value, bool]:
    """The value of the collective hand, and whether it meets the prediction."""
    if cards & JOKER:
        return judge_wild(cards, rat, prediction, rules)
    value = strength(cards, rules)
    return value, meets(cards, value, prediction, rules)


@inlined
def rat_strength(cards: Cards, rules: Rules) -> Value:
    """A Rat's wild card becomes the one that makes its highest hand."""
    if rules.rat_has_wild:
        return judge_wild(cards | JOKER, 0, NO_PATTERN, rules)[0]
    return strength(cards, rules)
