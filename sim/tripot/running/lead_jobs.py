"""A job that counts how often a game's result can be told at each stage."""

from dataclasses import dataclass, replace
from typing import Any

from tripot.game.cases.driver import Driver
from tripot.game.cases.leads import Follower
from tripot.running.jobs import Job
from tripot_evaluators.jit.structs import Array


@dataclass(frozen=True)
class LeadJob(Job):
    plays_on: bool = False

    @property
    def purpose(self) -> list[Any]:
        return ["leads", self.plays_on]

    def drivers(self, stop: int) -> list[Any]:
        again = replace(self.case, deals=f"{self.case.deals} played on")
        second = Driver(again, self.seed, stop) if self.plays_on else None
        return [Follower(Driver(self.case, self.seed, stop), second)]

    def totals(self, drivers: list[Any], sides: list[Array]) -> Array:
        return drivers[0].rows.sum(axis=0).ravel()
