"""A Ruskof case at a compiled table."""

from tripot.game.driver import Driver
from tripot.ruskof.engine import entries as engine
from tripot.ruskof.engine.state import View, compile_rules
from tripot_evaluators.combinations import NAMES


def describe(view: View) -> str:
    finished = [seat for seat in range(view.players) if (view.playing ^ view.waiting) >> seat & 1]
    results = ", ".join(f"player {seat + 1} {NAMES[view.results[seat]]}" for seat in finished)
    dice = NAMES[view.dice] if view.throws else "no dice yet"
    return (
        f"  Player {view.seat + 1} has {dice}, with {view.throws} of {view.allowed} throws used.\n"
        f"  Results so far: {results or 'none'}. Tokens: {view.tokens[: view.players].tolist()}."
    )


class RuskofDriver(Driver):
    engine = engine

    def arrange(self) -> None:
        self.table.rules = compile_rules(self.case.rules)

    def position(self) -> str:
        return describe(self.table.game)
