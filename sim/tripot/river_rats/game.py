"""River Rats as a game."""

import itertools
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from tripot.bots.kits import Kit
from tripot.config.errors import InputError
from tripot.config.rulebook import Changes
from tripot.config.values import counted
from tripot.game.case import Case, Row
from tripot.game.interface import Game, Setup, Told
from tripot.river_rats import tables
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.state import NONE, compile_rules
from tripot.river_rats.mistakes import slip
from tripot.river_rats.names import suits_named
from tripot.river_rats.records import recording, replaying
from tripot.river_rats.records.story import describe
from tripot.river_rats.rules import ABLATIONS, KNOBS, MAX_PLAYERS, NAME, RULEBOOK
from tripot.river_rats.wording import WORDING
from tripot_evaluators.cards import SUIT_NAMES

ORDERS = tuple("-".join(order) for order in itertools.permutations(SUIT_NAMES, 2))


def _order(text: str) -> str:
    order = "-".join(suits_named(text, "k"))
    if order not in ORDERS:
        raise InputError(f'the order "{text}" must be two different suits, as in hearts-spades')
    return order


def _crew(aces: list[str], players: int) -> str:
    suits = [suit for ace in aces for suit in suits_named(ace, "a")]
    if suits and (len(set(suits)) < len(suits) or len(suits) != players):
        raise InputError(f"crew needs a different Ace for each player: {counted(players, 'Ace')}")
    return ",".join(suits)


class RiverRats(Game):
    name, wording = NAME, WORDING
    summary = "Co-operative poker against two Rats"
    rulebook = RULEBOOK
    players = range(1, MAX_PLAYERS + 1)
    loop = LOOP
    counts = tables.COUNTS
    measures = tables.MEASURES
    tables = tables.TABLES
    knobs: Any = KNOBS
    default_strategy = "heuristic"
    starter = Path(__file__).with_name("starter.py")
    slip = staticmethod(slip)

    @cached_property
    def kit(self) -> Kit:  # type: ignore[override]
        from tripot.river_rats.adapter import KIT

        return KIT

    def usual_players(self, options: Any) -> int:
        return len(options.crew or ()) or super().usual_players(options)

    def setups(self, rules: Any, players: int, picks: Mapping[str, Any]) -> list[Setup]:
        rules.check_deck(players)
        crew = _crew(picks.get("crew", []), players)
        return [
            Setup(
                dict(zip(tables.RATS, order.split("-"), strict=True)),
                {"order": order, "crew": crew},
                order,
            )
            for order in dict.fromkeys(map(_order, picks.get("order", ORDERS)))
        ]

    def arrange(self, table: Any, case: Case) -> None:
        setup, table.rules = table.setup, compile_rules(case.rules)
        setup.first_rat, setup.second_rat = map(SUIT_NAMES.index, case.setup["order"].split("-"))
        setup.aces[:] = NONE
        for seat, suit in enumerate(filter(None, case.setup["crew"].split(","))):
            setup.aces[seat] = SUIT_NAMES.index(suit)

    def situation(self, table: Any) -> tuple[int, str]:
        return int(table.game.seat), describe(table.game)

    def histogram(self, case: Case, counts: Any) -> Any:
        return tables.histogram(counts)

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        return ABLATIONS

    def tell(self, case: Case, seed: int, number: int) -> Told:
        return recording.tell(case, seed, number)

    def replay(self, record: Row) -> None:
        replaying.Replay(record).check()


GAME = RiverRats()
