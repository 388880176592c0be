"""`tripot train river-rats`: a run that shows its progress and carries on after a stop."""

import math
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError, log
from tripot.config.files import check_writable, write_file
from tripot.config.settings import Attachment
from tripot.console.progress import Progress
from tripot.console.shell import shell_line
from tripot.game.cases.case import Case
from tripot.game.options import CaseOptions
from tripot.game.results.findings import Findings
from tripot.game.selection import Selection
from tripot.river_rats.commands import TrainOptions
from tripot.river_rats.rules import NAME
from tripot.running.pools import every_core
from tripot.stats.intervals import estimate
from tripot.stats.measures import Moments
from tripot_strategies.river_rats.learned.layers import new_layers
from tripot_strategies.river_rats.learned.shipped import shipped_for
from tripot_strategies.river_rats.learned.train_step import (
    GAMES_A_STEP,
    Method,
    Trainer,
)
from tripot_strategies.river_rats.learned.weights import Weights, read_weights, rules_mark

_FINE_TUNING_RATE, _HURRIED_RATE, _SHORT_RUN = 2e-4, 3e-3, 200_000
_SAVE_SECONDS = 10
_STAGES = 10
_GAMES_FOR_AN_EXTENT = 500_000
"""With fewer varied games than this, the weights do not claim to know other rules."""


def _cases(options: TrainOptions) -> list[Case]:
    shared = options.model_dump(include={"edition", "rules", "set", "mode", "players"})
    return Selection.of(NAME, CaseOptions.of(shared | {"strategy": "naive"})).cases()


def _start(name: str, cases: list[Case]) -> Attachment:
    if name.lower() == "shipped":
        return shipped_for(*(case.rules for case in cases))
    return Attachment.read(name)


def _command(options: TrainOptions) -> str:
    words = ["tripot", "train", NAME, "--out", Path(options.out).name]
    given = options.model_dump(exclude_defaults=True, exclude={"out", "workers", "set"})
    for name, value in given.items():
        words += [f"--{name}", ",".join(map(str, value)) if isinstance(value, list) else str(value)]
    for name, value in options.set.items():
        words += ["--set", f"{name}={value}"]
    return shell_line(words)


def _rate(games: int, *, from_nothing: bool) -> float:
    """A short run is gentle with weights that play well, and hurries with those that cannot yet."""
    length = math.sqrt(max(1, games / _SHORT_RUN))
    if from_nothing:
        return max(Method.rate, _HURRIED_RATE / length)
    return min(Method.rate, _FINE_TUNING_RATE * length)


class _Run:
    def __init__(self, options: TrainOptions) -> None:
        self.out = Path(options.out).expanduser()
        self.checkpoint = self.out.with_name(f"{self.out.name}.unfinished")
        self.steps = math.ceil(options.games / GAMES_A_STEP)
        check_writable(self.out)
        cases = _cases(options)
        start = _start(options.start, cases) if options.start else None
        self.weights = read_weights(start) if start else Weights(new_layers(1, options.seed), 1, {})
        marks = sorted({rules_mark(case.rules, len(case.bots)) for case in cases})
        self.plan = [marks, start and start.digest(), self.steps, options.seed, options.variety]
        commands = [*self.weights.about.get("commands", ()), _command(options)]
        self.weights.about = {"trained_on": marks, "commands": commands, "plan": self.plan}
        self.weights.about |= {"step": 0, "stages": [[0, 0] for _ in range(_STAGES)]}
        self._resume()
        method = Method(rate=_rate(options.games, from_nothing=start is None))
        layers, parts = self.weights.layers, self.weights.parts
        self.trainer = Trainer(layers, parts, cases, options.seed, options.variety, method)
        if self.weights.averages:
            self.trainer.mean, self.trainer.square = self.weights.averages

    def _resume(self) -> None:
        if earlier := next((path for path in (self.out, self.checkpoint) if path.exists()), None):
            weights = read_weights(Attachment.read(earlier))
            if weights.about.get("plan") != self.plan:
                raise InputError(
                    f"{earlier} is of another training; delete it, or use another --out"
                )
            self.weights = weights
            log.info(f"Carrying on from step {weights.about['step']:,} of {self.steps:,}.")

    def _save_checkpoint(self) -> None:
        self.weights.averages = [self.trainer.mean, self.trainer.square]
        write_file(self.checkpoint, self.weights.to_bytes(exact=True))

    def finish(self, workers: int) -> None:
        about, saved = self.weights.about, time.monotonic()
        progress = Progress("To shorten it, ask for fewer --games. A stopped run carries on.")
        first, started = about["step"], 0.0
        with ThreadPoolExecutor(workers) as pool, closing(progress):
            for step in range(first, self.steps):
                wins, games = self.trainer.step(step, self.steps, pool)
                stage = about["stages"][step * _STAGES // self.steps]
                stage[:] = stage[0] + wins, stage[1] + games
                about["step"], now = step + 1, time.monotonic()
                if step == first or now - saved > _SAVE_SECONDS:
                    self._save_checkpoint()
                    saved = now
                started = started or now  # The first step may have compiled.
                left = (now - started) / max(1, step - first) * (self.steps - step)
                progress.show(f"winning {stage[0] / max(1, stage[1]):.1%}", step / self.steps, left)
        self.weights.averages = []
        if self.steps * GAMES_A_STEP * self.trainer.variety >= _GAMES_FOR_AN_EXTENT:
            about["extent"] = self.trainer.extent(self.steps)
        write_file(self.out, self.weights.to_bytes())
        self.checkpoint.unlink(missing_ok=True)


def _stage_row(number: int, wins: int, games: int) -> dict[str, Any]:
    rate = estimate(Moments.of_rate(wins, games))
    return {"stage": number, "games": games, **rate.columns("win_rate")}


def train(options: TrainOptions) -> Findings:
    run = _Run(options)
    run.finish(options.workers or every_core())
    stages = [stage for stage in run.weights.about["stages"] if stage[1]]
    return Findings.of(
        "train",
        [_stage_row(number, *stage) for number, stage in enumerate(stages, 1)],
        game=NAME,
        title="Games won while learning, over all the rules trained on and with moves on trial",
        value="win_rate",
        percent=["win_rate", "ci_low", "ci_high"],
        notes=[f"Wrote {options.out}. Play it with --strategy learned@weights={options.out}"],
    )
