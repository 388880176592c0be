"""`tripot train river-rats`: the work belongs to the strategy that learns."""

from tripot.game.findings import Findings
from tripot.game.registry import find_part
from tripot.river_rats.commands import TrainOptions
from tripot.river_rats.rules import NAME


def train(options: TrainOptions) -> Findings:
    findings: Findings = find_part(NAME, "trainer")(options)
    return findings
