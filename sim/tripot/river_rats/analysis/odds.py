"""`tripot odds river-rats`."""

import math
from typing import Annotated

import numpy as np

from tripot.config.errors import InputError
from tripot.config.values import Row
from tripot.game.results.findings import Findings
from tripot.river_rats.commands import OddsOptions
from tripot.river_rats.engine.fight_rules import compile_rules
from tripot.river_rats.engine.hands import beats, judge, rat_strength
from tripot.river_rats.engine.state import MAX_CARDS, NO_PATTERN, Rules
from tripot.river_rats.fights import fights_of
from tripot.river_rats.names import distinct_cards
from tripot.river_rats.rules import NAME, RULEBOOK
from tripot.stats.intervals import Estimate, estimate
from tripot.stats.measures import Moments
from tripot_evaluators.cards import DECK, HAND_CARDS, HAND_NAMES, Cards, format_cards
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.structs import Array, Struct, new
from tripot_evaluators.masks import lay_out, only
from tripot_evaluators.ranking import CATEGORIES, category_of
from tripot_evaluators.rng import below

MAX_EXACT = 20_000_000
_SAMPLES_AT_ONCE = 1_000_000
_USUAL_HIDDEN = 2


class _Showdowns(Struct):
    luck: int
    shown: Cards
    hidden: int
    pool: Cards
    crew: Cards
    cards: Annotated[Array, int, MAX_CARDS]
    places: Annotated[Array, int, MAX_CARDS]
    wins: int
    kinds: Annotated[Array, int, CATEGORIES]


@inlined
def _hold(table: _Showdowns, rules: Rules, crew: int, hidden: Cards) -> None:
    rat = rat_strength(table.shown | hidden, rules)
    table.wins += beats(crew, rat, rules)
    table.kinds[category_of(rat)] += 1


@inlined
def _next_choice(places: Array, size: int, chosen: int) -> bool:
    """Move on to the next way to choose some of `size` places. False after the last."""
    for index in range(chosen - 1, -1, -1):
        if places[index] < size - chosen + index:
            places[index] += 1
            for later in range(index + 1, chosen):
                places[later] = places[later - 1] + 1
            return True
    return False


@kernel
def _count(table: _Showdowns, rules: Rules, samples: int) -> None:
    """Hold a showdown against some random hidden cards, or with no samples against all."""
    size, cards = lay_out(table.pool, table.cards), table.cards
    crew, _ = judge(table.crew, 0, NO_PATTERN, rules)
    for _ in range(samples):
        hidden = 0
        for index in range(table.hidden):
            other = index + below(table, size - index)
            cards[index], cards[other] = cards[other], cards[index]
            hidden |= only(cards[index])
        _hold(table, rules, crew, hidden)
    while samples == 0:
        hidden = 0
        for index in range(table.hidden):
            hidden |= only(cards[table.places[index]])
        _hold(table, rules, crew, hidden)
        if not _next_choice(table.places, size, table.hidden):
            return


def _row(event: str, hits: int, hands: int, exact: bool) -> Row:
    chance = Estimate(*[hits / hands] * 3) if exact else estimate(Moments.of_rate(hits, hands))
    return {"event": event, "hands": hands, "count": hits, **chance.columns("chance")}


def odds(options: OddsOptions) -> Findings:
    settings = options.variant(RULEBOOK).rules(RULEBOOK.plain_mode)
    given = {name: " ".join(getattr(options, name) or ()) for name in ("rat", "hand", "dead")}
    order = fights_of(settings).read_start(options.against) if options.against else ()
    rules = compile_rules(settings, order)
    usual = int(rules.hidden_cards) if order else _USUAL_HIDDEN
    hidden = usual if options.hidden is None else options.hidden
    given["the removed ranks"] = format_cards(DECK & ~int(rules.deck))
    shown, crew, dead, removed = distinct_cards(given, joker_in="hand").values()
    if lacking := int(rules.kings) & ~shown:
        raise InputError(f"against {options.against}, rat must hold {format_cards(lacking)}")
    pool = DECK & ~(shown | crew | dead | removed)
    if options.hand and crew.bit_count() < HAND_CARDS:
        raise InputError(f"the crew's hand needs at least five cards, and has {crew.bit_count()}")
    if shown.bit_count() + hidden + int(rules.rat_has_wild) < HAND_CARDS:
        raise InputError("the Rat needs at least five cards, visible and hidden together")
    if hidden > pool.bit_count():
        raise InputError(f"the Rat cannot hide {hidden} of the {pool.bit_count()} cards left")

    table = new(_Showdowns)
    table.luck, table.shown, table.hidden = options.seed, shown, hidden
    table.pool, table.crew, table.places[:] = pool, crew, np.arange(MAX_CARDS)
    tries = DECK.bit_count() if rules.rat_has_wild else 1  # for each hand
    exact = math.comb(pool.bit_count(), hidden) <= MAX_EXACT // tries
    for done in range(0, 1 if exact else options.samples, _SAMPLES_AT_ONCE):
        samples = 0 if exact else min(_SAMPLES_AT_ONCE, options.samples - done)
        _count(table, rules, samples)
    kinds = table.kinds.tolist()
    events = {"crew wins": int(table.wins)} if crew else {}
    events |= {f"rat has {name}": hits for name, hits in zip(HAND_NAMES, kinds, strict=True)}
    return Findings.of(
        "odds",
        [_row(event, hits, sum(kinds), exact) for event, hits in events.items()],
        game=NAME,
        title="Exact odds, over every hand that the Rat can hold"
        if exact
        else "Sampled odds, with 95% intervals",
        exact=exact,
        value="chance",
        percent=["chance", "ci_low", "ci_high"],
    )
