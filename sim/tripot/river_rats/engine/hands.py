"""Who wins a showdown, and whether the prediction is met."""

from tripot.river_rats.engine.state import NO_PATTERN, Rules
from tripot_evaluators.cards import DECK, JOKER, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.masks import rest, top
from tripot_evaluators.ranking import FLUSH, Value, category_of, makes, top_card_only, value_of

_WINS, _MEETS_PREDICTION = 1 << 33, 1 << 32  # above any hand's value


@inlined
def strength(cards: Cards, rules: Rules) -> Value:
    value = value_of(cards)
    if rules.flush_top_card_only and category_of(value) == FLUSH:
        return top_card_only(value)
    return value


@inlined
def beats(crew: Value, rat: Value, rules: Rules) -> bool:
    return crew + (not rules.rat_wins_ties) > rat


@inlined
def meets(cards: Cards, value: Value, prediction: int, rules: Rules) -> bool:
    if prediction == NO_PATTERN or category_of(value) < prediction:
        return False
    return rules.prediction_or_better or makes(cards, prediction)


@compiled
def judge_wild(cards: Cards, rat: Value, prediction: int, rules: Rules) -> tuple[Value, bool]:
    """The Joker becomes a card that wins, then one that meets the prediction, then the highest."""
    best = highest = 0
    any_meets = False
    choices = DECK & ~cards
    while choices:
        hand = cards ^ JOKER | top(choices)
        value = strength(hand, rules)
        met = meets(hand, value, prediction, rules)
        best = max(best, beats(value, rat, rules) * _WINS + met * _MEETS_PREDICTION + value)
        highest = max(highest, value)
        any_meets |= met
        choices = rest(choices)
    if rules.wild_chosen_twice:
        return highest, any_meets
    return best % _MEETS_PREDICTION, best & _MEETS_PREDICTION != 0


@inlined
def judge(cards: Cards, rat: Value, prediction: int, rules: Rules) -> tuple[Value, bool]:
    """The value of the collective hand, and whether it meets the prediction."""
    if cards & JOKER:
        return judge_wild(cards, rat, prediction, rules)
    value = strength(cards, rules)
    return value, meets(cards, value, prediction, rules)
