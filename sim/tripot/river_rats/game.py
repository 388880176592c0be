"""River Rats as a game."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tripot.bots.kits import Kit
from tripot.config.rulebook import Changes, Variant
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.cases.lineup import Lineup
from tripot.game.interface import Game, Setup
from tripot.game.results.table_specs import TableSpec
from tripot.game.words.form import Section
from tripot.game.words.wording import ABSENT
from tripot.river_rats import crews, form, losses, tables
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.fight_rules import rules_along, schedule
from tripot.river_rats.engine.state import NONE
from tripot.river_rats.engine.view import rules_at
from tripot.river_rats.fights import ANY, Order, fights_of
from tripot.river_rats.kinds import KINDS
from tripot.river_rats.listing import fight_lines
from tripot.river_rats.mistakes import slip
from tripot.river_rats.records import replaying
from tripot.river_rats.records.description import describe
from tripot.river_rats.records.match import RatsMatch, reopen
from tripot.river_rats.rules import KNOBS, MAX_PLAYERS, NAME, RULEBOOK, ablations, even_order_knobs
from tripot.river_rats.wording import WORDING
from tripot_evaluators.cards import SUIT_NAMES

AUDIENCES = {
    file.stem: file for file in sorted(Path(__file__).with_name("audiences").glob("*.toml"))
}
PARTS = {"rats": ("orders", tables.USUAL_RATS), "aces": ("aces", ("ace",))}


def _order_of(case: Case) -> Order:
    return tuple(case.setup["order"].split("-"))


def _places(cases: Sequence[Case]) -> tuple[str, ...]:
    return tables.RATS[: max(len(tables.USUAL_RATS), *(c.rules.rats_to_beat for c in cases))]


class RiverRats(Game):
    name, wording = NAME, WORDING
    summary = "Co-operative poker against two Rats"
    rulebook = RULEBOOK
    options = ("order", "crew")
    players = range(1, MAX_PLAYERS + 1)
    loop = LOOP
    kinds = KINDS
    counts, later_counts, in_detail = tables.COUNTS, losses.LATER_COUNTS, frozenset({"losses"})
    measures = tables.MEASURES
    tables = tables.tables_of(tables.USUAL_RATS)
    knobs: Any = KNOBS | {"aces": crews.KNOBS}
    parts: Any = PARTS
    audiences: Any = AUDIENCES
    default_strategy = "heuristic"
    weak_and_strong = ("graded@skill=30", "learned")
    starter = Path(__file__).with_name("starter.py")
    slip = staticmethod(slip)

    @property
    def kit(self) -> Kit:
        from tripot.river_rats.adapter import KIT

        return KIT

    def usual_players(self, options: Any) -> int:
        return crews.size_of_crew(options) or super().usual_players(options)

    def setups(self, rules: Any, players: int, picks: Mapping[str, Any]) -> list[Setup]:
        rules.check_deck(players)
        fights = fights_of(rules)
        picked = [order for text in picks.get("order", ()) for order in fights.read_orders(text)]
        return [
            Setup(
                dict(zip(tables.RATS, order, strict=False)) | labels,
                {"order": "-".join(order), "crew": crew},
                "-".join(SUIT_NAMES[rat.suit] for rat in fights.by_order[order].rats),
            )
            for order in dict.fromkeys(picked or fights.orders)
            for labels, crew in crews.crews_of(players, picks)
        ]

    def cases(self, variant: Variant, lineup: Lineup, picks: Mapping[str, Any]) -> list[Case]:
        """All have the same labels: a place in the order that a case never reaches is `none`."""
        cases = super().cases(variant, lineup, picks)
        places = dict.fromkeys(_places(cases), ABSENT)
        first = {"mode": "", "players": 0, **places}
        return [replace(case, labels={**first, **case.labels}) for case in cases]

    def read_lot(self, rules: Any, text: str) -> Order:
        return fights_of(rules).read_start(text)

    def openings(self, rules: Any) -> dict[str, str]:
        fights = fights_of(rules)
        return {rat.name: "-".join([rat.name, *[ANY] * (fights.length - 1)]) for rat in fights.box}

    def logged(self, record: Row) -> Row:
        return {
            "players": len(record["crew"]),
            "order": "-".join(record.get("rat_names") or record["rats"]),
            "result": record["result"],
            "rounds": len(record["rounds"]),
        }

    def tables_for(self, cases: Sequence[Case]) -> Mapping[str, TableSpec]:
        return tables.tables_of(_places(cases))

    def knobs_for(self, aim: str, rules: Any) -> Mapping[str, Sequence[Any]]:
        return even_order_knobs(rules) if aim == "orders" else self.knobs[aim]

    def consequences(self, rules: Any) -> list[str]:
        return fight_lines(fights_of(rules))

    def sections(self, rules: Any) -> list[Section]:
        return form.sections(rules)

    def allowed(self, name: str) -> list[Any]:
        return form.allowed(name)

    def arrange(self, table: Any, case: Case) -> None:
        setup = table.setup
        setup.fights[:] = schedule(case.rules, _order_of(case))
        setup.aces[:] = NONE
        for seat, suit in enumerate(filter(None, case.setup["crew"].split(","))):
            setup.aces[seat] = SUIT_NAMES.index(suit)

    def situation(self, table: Any) -> tuple[int, str]:
        suits = [SUIT_NAMES[rules_at(fight).suit] for fight in table.setup.fights if fight]
        return int(table.game.seat), describe(table.game, suits)

    def histogram(self, case: Case, counts: Any) -> Any:
        fights = rules_along(case.rules, _order_of(case))
        return tables.histogram(counts, fights, in_detail=case.in_detail)

    def tallies(self, players: int) -> dict[str, str]:
        return tables.TALLIES

    def results(self, counts: Any) -> tuple[list[str], Any]:
        return ["lost", "won"], counts[:, self.counts.index("wins")]

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        return ablations(rules)

    def begin(self, case: Case, seed: int, number: int) -> RatsMatch:
        return RatsMatch(case, seed, number)

    def reopen(self, record: Row) -> tuple[RatsMatch, list[int]]:
        return reopen(self, record)

    def replay(self, record: Row) -> None:
        replaying.Replay(record).check()


GAME = RiverRats()
