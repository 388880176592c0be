"""`tripot train` for a designer's game: the work belongs to the strategy that learns."""

from tripot.game.cases.lessons import syllabus_of
from tripot.game.installed import installed, load_entry
from tripot.game.options import CaseOptions
from tripot.game.registry import find_game
from tripot.game.results.findings import Findings
from tripot.game.selection import Selection
from tripot.own_game.commands import TrainOptions


def train(name: str, options: TrainOptions) -> Findings:
    game = find_game(name)
    given = options.model_dump(include={"edition", "rules", "set", "mode"})
    given |= {"players": options.players or list(game.players), "strategy": "random"}
    syllabus = syllabus_of(Selection.of(name, CaseOptions.of(given)).cases())
    learned = load_entry(installed("strategies")["own.learned"])(game)
    findings: Findings = learned.train(options, syllabus)
    return findings
