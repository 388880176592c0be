"""Is a card too strong, or useless? It is judged by what a player loses who must do without it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tripot.config.errors import InputError, RunError
from tripot.config.values import Row, listed
from tripot.game.kernel.move_kinds import Card
from tripot.running.jobs import Job, PairTotals
from tripot.stats.differences import paired
from tripot.stats.intervals import ALPHA, Estimate, estimate
from tripot.stats.measures import Moments
from tripot.studies.checkup.examiner import Examiner, plain, share
from tripot.studies.checkup.probe import Look, NotJudged, Probe
from tripot.studies.checkup.result import Table
from tripot.studies.pooling.series import copies

MAX_CARDS = 120
STRONG, USELESS = "too strong", "useless"
_FENCE = 2
"""Too strong is this many times the worth that a quarter of the other cards exceed, or more."""
_SELDOM = 1 / 5
"""Of how often the other cards are taken."""
_WEIGHT_OF_NO_USE = 0.1
_FEWEST_CHANCES, _MOST_NAMED = 1 / 100, 6
_AT_RANDOM = "A card's worth may come out too high, since this bot moves at random when denied one."


class Worth(NamedTuple):
    card: Card
    move: str
    """The kind of move that was denied. Empty if the card was taken out of the game."""
    games: int
    lost: Estimate
    taken: Estimate


def _by_denial(examiner: Examiner, cards: Sequence[Card], seed: int) -> tuple[list[Worth], bool]:
    """And whether any denied move was replaced at random.

    Of the kinds of move that name a card, the one that is denied is that which matters most.
    """
    habits, kinds = examiner.habits(), examiner.game.kinds
    cases, games, runner = habits.cases, habits.options.games, examiner.runner
    order, shared = list(kinds.naming_cards), copies(cases)
    with suppress(RunError):  # A game may never end without some kind of move.
        if order[1:]:
            pairs = habits.totals(
                runner, cases, [("never", kind) for kind in order], seed, games
            ).pairs
            costs = [habits.cost(pair, shared).value for pair in pairs]
            order = [
                kind for _, kind in sorted(zip(costs, order, strict=True), key=lambda p: -p[0])
            ]
    picks = [(kind, card) for kind in order[::-1] for card in cards]
    watched = tuple(kinds.pick_of(kind, card) for kind, card in picks)
    seen = habits.totals(runner, cases, [], seed, games, watched).choices[len(kinds.listed) :]
    used: dict[str, tuple[str, Card, Moments]] = {
        card.key: (kind, card, own)
        for (kind, card), own in zip(picks, seen, strict=True)
        if own.y > _FEWEST_CHANCES * own.games
    }
    chosen = [used[card.key] for card in cards if card.key in used][:MAX_CARDS]
    bounds = [("never", f"{kind}.{card.key}") for kind, card, _ in chosen]
    totals = habits.totals(runner, cases, bounds, seed, games)
    worths = [
        Worth(card, kind, pair.games, habits.cost(pair, shared), estimate(own, copies=shared))
        for (kind, card, own), pair in zip(chosen, totals.pairs, strict=True)
    ]
    return worths, any(totals.random_games)


def _by_removal(examiner: Examiner, card: Card, seed: int) -> Worth | None:
    """Rivals would all lose it alike, so for them it is worth what it adds to a seat's score."""
    game, cases = examiner.game, examiner.selection.cases()
    measure = game.measures.get("mean_score" if not game.wins_together else examiner.measure_name)
    if not (measure and card.removal):
        return None
    try:
        others = examiner.selection.changed({card.removal: 0}).cases()
        games, measure = range(examiner.games_each(cases)), measure.at(1)
        jobs = [Job(a, seed, games, b, measure) for a, b in zip(cases, others, strict=True)]
        pair = PairTotals(measure.kind, np.sum(examiner.runner.run(jobs), axis=0))
    except (InputError, RunError):  # The game may not be playable without it.
        return None
    change = paired(pair.a, pair.b, pair.products, ALPHA, copies(cases))
    lost = change.shifted(0, 1 if measure.low_is_good else -1)
    return Worth(card, "", pair.games, lost, Estimate(math.nan, math.nan, math.nan))


def _command(examiner: Examiner, worth: Worth) -> str:
    card, bot = worth.card, examiner.bot
    if card.price and worth.move:
        saved = f"priced-{card.key}.csv"
        return examiner.command("balance", even="cards", vary=dict([card.price]), save=saved)
    change = {"strategy.never": f"{worth.move}.{card.key}"} if worth.move else {card.removal: 0}
    return examiner.command("compare", strategy=bot, vs=change)


def _probes(examiner: Examiner, worth: Worth, others: Sequence[Worth]) -> Iterator[Probe]:
    name, lost, games, mend = worth.card.name, worth.lost, worth.games, _command(examiner, worth)
    is_score = not (worth.move or examiner.game.wins_together)
    gap, margin = (plain if is_score else examiner.gap), 0.5 if is_score else examiner.margin
    usual, upper = np.quantile([each.lost.value for each in others], [0.5, 0.75])
    bar = float(max(_FENCE * upper, upper + _FENCE * margin, _FENCE * margin))
    who = (
        f"A player who may not {worth.move.replace('-', ' ')} it"
        if worth.move
        else "A game without it"
    )
    finding = (
        f"The card {name} is too strong. {who} loses {gap(lost)} of "
        f"{'score' if is_score else examiner.subject}, against "
        f"{gap(Estimate(usual, usual, usual)).partition(' [')[0]} for a typical card."
    )
    weight = lost.value * examiner.weight(examiner.margin) / margin
    yield Probe(name, "", STRONG, "worth", lost, games, bar, weight, finding, mend)
    # Among cards that are alike, a bot may still pass one over, so it must also be worth less.
    if worth.move and usual > margin / 3 and lost.high < min(margin, usual / 2):
        often = float(np.median([each.taken.value for each in others]))
        finding = (
            f"The card {name} is useless. It is taken {share(worth.taken)} of the times that it "
            f"can be, against {often:.0%} for a typical card. {who} loses {gap(lost)}."
        )
        floor, taken = _SELDOM * often, worth.taken
        weight = _WEIGHT_OF_NO_USE * (1 - taken.value)
        yield Probe(
            name, "", USELESS, "take rate", taken, games, floor, weight, finding, mend, True
        )


def _row(worth: Worth) -> Row:
    return {
        **{"card": worth.card.name, "denied": worth.move or "taken out", "cost": worth.card.cost},
        **{"games": worth.games, **worth.lost.columns("worth")},
        **worth.taken.columns("take_rate", "take_rate"),
    }


def cards(examiner: Examiner, seed: int) -> Look:
    kinds = examiner.game.kinds
    every = kinds.cards(examiner.selection.cases()[0].rules)
    denied, at_random = _by_denial(examiner, every, seed) if kinds.naming_cards else ([], False)
    done = {worth.card.key for worth in denied}
    rest = [card for card in every if card.removal and card.key not in done]
    found = (_by_removal(examiner, card, seed) for card in rest[: MAX_CARDS - len(done)])
    removed = [worth for worth in found if worth]
    groups = [group for group in (denied, removed) if group[1:]]
    if not groups:
        raise NotJudged("Fewer than two cards could be refused, or taken out of the game.")
    probes = [
        probe
        for group in groups
        for worth in group
        for probe in _probes(examiner, worth, [each for each in group if each is not worth])
    ]
    done |= {worth.card.key for worth in removed}
    left = [card.name for card in rest if card.key not in done]
    names = listed(
        [*left[:_MOST_NAMED], *[f"{len(left) - _MOST_NAMED} more"] * bool(left[_MOST_NAMED:])]
    )
    left_out = [f"These cards could not be judged: {names}."] * bool(left) + [
        _AT_RANDOM
    ] * at_random
    best = max(groups[0], key=lambda worth: worth.lost.value)
    in_points = not examiner.is_for_score and (not removed or examiner.game.wins_together)
    percent = ["take_rate", *["worth"] * in_points]
    rows = [_row(worth) for worth in (*denied, *removed)]
    table = Table(title="Cards", labels=["card"], value="worth", percent=percent, rows=rows)
    healthy = f"No card is out of line, of {len(rows)}. The one missed most is {best.card.name}."
    return Look(probes, healthy, {"cards": table}, left_out)
