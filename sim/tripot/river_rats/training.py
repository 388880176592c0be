"""`tripot train river-rats`: the work belongs to the strategy that learns."""

from tripot.game.results.findings import Findings
from tripot.river_rats.commands import TrainOptions
from tripot.river_rats.game import GAME


def train(options: TrainOptions) -> Findings:
    trainer = GAME.strategy("learned", None).train
    assert trainer
    findings: Findings = trainer(options)
    return findings
