"""River Rats behind the game protocol."""

import itertools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Strategy, lineup_label
from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.rulebook import Changes, Variant
from tripot.config.settings import Attachment
from tripot.config.values import counted
from tripot.game.interface import Case, Game, Lineup, Row
from tripot.river_rats import tables
from tripot.river_rats.driver import RiverRatsDriver
from tripot.river_rats.names import suits_named
from tripot.river_rats.records import recording, replaying
from tripot.river_rats.rules import ABLATIONS, KNOBS, MAX_PLAYERS, NAME, RULEBOOK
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


class RiverRats:
    name = NAME
    version = 1
    rulebook = RULEBOOK
    players = range(1, MAX_PLAYERS + 1)
    default_strategy = "heuristic"
    starter = Path(__file__).with_name("starter.py")
    options: tuple[str, ...] = ("mode", "order", "crew")
    counts = tables.COUNTS
    measures: Mapping[str, Any] = tables.MEASURES
    tables: Mapping[str, Any] = tables.TABLES
    knobs: Mapping[str, Any] = KNOBS

    def cases(self, variant: Variant, bots: Lineup, picks: Mapping[str, Any]) -> list[Case]:
        modes = [variant.mode_named(mode) for mode in picks.get("mode", variant.modes)]
        orders = dict.fromkeys(map(_order, picks.get("order", ORDERS)))
        players = len(bots)
        crew = _crew(picks.get("crew", []), players)
        cases = []
        for mode in dict.fromkeys(modes):
            rules = variant.rules(mode)
            with located(f"mode {mode}"):
                rules.check_deck(players)
            for order in orders:
                values = (mode, players, *order.split("-"), lineup_label(bots))
                labels = dict(zip(tables.LABELS, values, strict=True))
                setup, deals = {"order": order, "crew": crew}, f"{players} {order}"
                cases.append(Case(NAME, variant.edition, rules, bots, labels, setup, deals))
        return cases

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        return ABLATIONS

    def player(self, case: Case, seed: int, stop: int) -> Callable[[int, Any], int]:
        return RiverRatsDriver(case, seed, stop)

    def histogram(self, case: Case, counts: Any) -> Any:
        return tables.histogram(counts)

    def tell(self, case: Case, seed: int, number: int) -> tuple[list[str], Row]:
        return recording.tell(case, seed, number)

    def replay(self, record: Row) -> None:
        replaying.Replay(record).check()

    def adapt(self, source: Attachment, package: str | None) -> Strategy:
        from tripot.river_rats.adapter import adapt

        return adapt(source, package)


GAME: Game = RiverRats()
