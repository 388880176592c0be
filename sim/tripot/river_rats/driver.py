"""A River Rats case at a compiled table."""

from tripot.game.driver import Driver
from tripot.river_rats.engine import entries as engine
from tripot.river_rats.engine.state import NONE, compile_rules
from tripot.river_rats.records.story import describe
from tripot_evaluators.cards import SUIT_NAMES


class RiverRatsDriver(Driver):
    engine = engine

    def arrange(self) -> None:
        table, setup = self.table, self.case.setup
        table.rules = compile_rules(self.case.rules)
        table.first_rat, table.second_rat = map(SUIT_NAMES.index, setup["order"].split("-"))
        table.aces[:] = NONE
        for seat, suit in enumerate(filter(None, setup["crew"].split(","))):
            table.aces[seat] = SUIT_NAMES.index(suit)

    def position(self) -> str:
        return describe(self.table.game)
