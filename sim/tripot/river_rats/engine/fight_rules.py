"""Settings as compiled code reads them: a `Rules` record for each fight, linked by address."""

import weakref
from functools import lru_cache
from typing import Any

from tripot.river_rats.engine.hands import order_hands
from tripot.river_rats.engine.state import NONE, Rules
from tripot.river_rats.fights import Fights, Order, fights_of
from tripot.river_rats.rats import SUIT_WORDS, Rat
from tripot.river_rats.rules import RiverRatsSettings
from tripot_evaluators.cards import DECK, KING, RANK_LETTERS, SUITS
from tripot_evaluators.jit.structs import address_of, dtype_of, new_array
from tripot_evaluators.masks import card_of, of_rank, only

_in_use: dict[int, dict[Order, Rules]] = {}


def _number(name: str, value: Any) -> int:
    """A name stands for its place among the setting's choices."""
    return RiverRatsSettings.allowed(name).index(value) if isinstance(value, str) else value


def _write(rules: Rules, fights: Fights, beaten: tuple[Rat, ...], rat: Rat | None) -> None:
    values, met = fights.values(beaten, rat), (*beaten, rat) if rat else beaten
    for name in values.keys() & set(dtype_of(Rules).names or ()):
        setattr(rules, name, _number(name, values[name]))
    rules.predictions[:] = [
        _number("predictions", values[f"predictions.{r}"]) for r in RANK_LETTERS
    ]
    rules.action[:] = [values[f"{suit}_action"] for suit in SUIT_WORDS]
    rules.power[:] = [values[f"{suit}_power"] for suit in SUIT_WORDS]
    rules.deck = DECK - sum(of_rank(RANK_LETTERS.index(r)) for r in values["removed_ranks"])
    order_hands(rules)
    rules.suit = rat.suit if rat else NONE
    rules.rats_beaten, rules.rats_to_come = len(beaten), fights.length - len(beaten) - 1
    rules.kings = sum(only(card_of(KING, each.suit)) for each in met)
    rules.box_kings = sum({only(card_of(KING, each.suit)) for each in fights.box})
    for suit in range(SUITS):
        rules.box_abilities[suit] = any(each.ability for each in fights.box if each.suit == suit)
        rules.box_rewards[suit] = any(each.reward for each in fights.box if each.suit == suit)
    sizes = ("face_up_cards", "hidden_cards", "extra_hidden_cards")
    rules.usual_rat_cards = sum(fights.usual[name] for name in sizes)


def _link(rules: Rules, before: Rules) -> None:
    rules.before = address_of(before)
    before.next_fights = before.next_fights or address_of(rules)
    before.next_count += 1


@lru_cache(maxsize=64)
def _compile(settings: RiverRatsSettings) -> dict[Order, Rules]:
    """By the Rats met. The record of none has the rules with no Rat, and leads to the others."""
    fights = fights_of(settings)
    orders = [(), *fights.by_order]
    block = new_array(Rules, 2 * len(orders) - len(fights.orders) - 1)
    records, spare = dict(zip(orders, block, strict=False)), iter(block[len(orders) :])
    _write(records[()], fights, (), None)
    records[()].rewarded = address_of(records[()])
    for order, (rats, _) in fights.by_order.items():
        rules, before = records[order], records[order[:-1]]
        _write(rules, fights, rats[:-1], rats[-1])
        _link(rules, before)
        rewarded = len(rats) > 1 and rats[-2].reward.get("market_size", 0) > 0
        rules.market_grows = len(rats) == 1 or rewarded or rules.market_size > before.market_size
        if rules.rats_to_come:
            _write(after := next(spare), fights, rats, None)
            rules.rewarded = address_of(after)
    for order in fights.orders:
        for place in range(len(order)):
            start = records[order[:place]]
            start.last_fights = start.last_fights or address_of(records[order])
            start.last_count += 1
    return records


def compile_rules(settings: RiverRatsSettings, order: Order = ()) -> Rules:
    """The rules against the last of these Rats. All the records live as long as `settings`."""
    if id(settings) not in _in_use:
        records = _compile(settings)
        if _in_use.setdefault(id(settings), records) is records:
            weakref.finalize(settings, _in_use.pop, id(settings), None)
    return _in_use[id(settings)][order]


def rules_along(settings: RiverRatsSettings, order: Order) -> list[Rules]:
    return [compile_rules(settings, order[: place + 1]) for place in range(len(order))]


def schedule(settings: RiverRatsSettings, order: Order) -> list[int]:
    """The address of each fight's rules, as a game's `fights` holds them."""
    return [*map(address_of, rules_along(settings, order)), *[0] * (SUITS - len(order))]
