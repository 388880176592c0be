"""One training on a designer's game. It shows its progress, and carries on after a stop."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.bots.syllabus import Syllabus
from tripot.config.errors import InputError, log
from tripot.config.files import write_file
from tripot.config.rulebook import Variant
from tripot.config.settings import Attachment
from tripot.console.progress import Progress, duration
from tripot.game.cases.case import Case
from tripot.game.cases.lessons import syllabus_of
from tripot.game.cases.lineup import Lineup
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.language.settings import EDITION
from tripot.running.pools import every_core
from tripot_evaluators.jit.structs import copy_into
from tripot_strategies.generic.learned import trials
from tripot_strategies.generic.learned.network import new_network
from tripot_strategies.generic.learned.trainer import Method, Trainer
from tripot_strategies.generic.learned.weights import Weights, read_weights, rows_of

VERSION = 1
"""Changes when the same training gives other weights."""
USUAL_STEPS = 3000
"""Of about 4,000 choices each."""
_STEPS_A_SPELL, _SAVE_SECONDS = 25, 10
"""It can stop and carry on only between spells."""
_STEPS_TO_TIME = 3
_ADAMS = ("average", "square")
_ADVICE = "To shorten it, use learned@practice=0.1, or in train, fewer --games."


@lru_cache(maxsize=16)
def usual_syllabus(game: Any) -> Syllabus:
    """Every mode, with every number of players."""
    lineups = (Lineup((Bot(game, trials.RANDOM),) * players) for players in game.players)
    variant = Variant(game.rulebook, EDITION)
    return syllabus_of(case for each in lineups for case in game.cases(variant, each, {}))


def usual_case(cases: Sequence[Case]) -> Case:
    """The one that is tried: the least changed, in the usual mode, with about two players."""

    def oddness(case: Case) -> tuple[Any, ...]:
        is_usual = case.labels.get("mode", "") == case.game.rulebook.plain_mode
        return not is_usual, len(case.departures()[1]), abs(len(case.bots) - 2), -len(case.bots)

    return min(cases, key=oddness)


def _taught(cases: Sequence[Case]) -> list[Case]:
    """By the file's first strategy, if that is quick."""
    game = RefereedGame.of(cases[0])
    teacher = Bot.parse(game, game.default_strategy)
    teacher = teacher if trials.is_quick(teacher) else Bot(game, trials.RANDOM)
    return [case.played_by([teacher] * len(case.bots)) for case in cases]


def _met(cases: Sequence[Case]) -> dict[str, Any]:
    """The numbers of players, and the values of each setting that is ever changed."""
    names, rules = {name for c in cases for name in c.changes}, [c.rules.flat() for c in cases]
    values = {n: list(dict.fromkeys(each.get(n) for each in rules)) for n in sorted(names)}
    return {"players": sorted({len(case.bots) for case in cases}), "settings": values}


def read_file(path: Path) -> Weights:
    """Of any size, since a stopped training holds three times as much as weights do."""
    return read_weights(Attachment(path=str(path), data=path.read_bytes()))


class Practice:
    """Its budget is `games`, or else so many `times` the usual. It goes on from `start`."""

    def __init__(
        self,
        syllabus: Syllabus,
        seed: int = 0,
        games: int | None = None,
        start: Attachment | None = None,
        times: float = 1,
    ) -> None:
        self._game = game = RefereedGame.of(syllabus.cases[0])
        self._syllabus, self._seed, self._games = syllabus, seed, games
        self.start = start and read_weights(start)
        self._steps = math.ceil(times * USUAL_STEPS)
        budget, first = games or [self._steps], start and start.digest()
        self.plan = [VERSION, game.version, syllabus.digest, seed, budget, first]
        """All that its weights depend on."""

    def earlier(self, path: Path) -> Weights | None:
        """What this same training has left there."""
        weights = read_file(path) if path.exists() else None
        if weights and weights.about["plan"] != self.plan:
            raise InputError(f"{path} is of another training; delete it, or use another --out")
        return weights

    def _begin(self, checkpoint: Path) -> None:
        """Weights that play already need no teacher."""
        cases, game = _taught(self._syllabus.cases), self._game
        self._tried, self._checkpoint = usual_case(cases), checkpoint
        self._about: dict[str, Any] = {
            **{"name": game.name, "code": game.version, "plan": self.plan, "met": _met(cases)},
            **{"step": 0, "done": 0, "games": 0, "trials": {}},
            "tried": {**self._tried.labels, "strategy": self._tried.bots[0].name},
        }
        self._trainer = Trainer(cases, self._seed, Method(taught=0) if self.start else Method())
        learner, stopped = self._trainer.learner, self.earlier(checkpoint)
        copy_into(new_network(self._seed), learner.network)
        if known := stopped or self.start:
            known.put("weights", learner.network)
            learner.was_learnt[known.arrays["rows"]] = True
        if stopped:
            for name in _ADAMS:
                stopped.put(name, getattr(learner, name))
            self._about, self._trainer.score_size = stopped.about, stopped.about["score_size"]
            log.info(f"Carrying on from {self._about['done']:.0%}.")
        self._trainer.begin()

    def _weights(self, *others: str, precision: Any = np.float32) -> Weights:
        learner = self._trainer.learner
        rows = np.flatnonzero(learner.was_learnt).astype(np.int32)
        networks = {"weights": learner.network} | {name: getattr(learner, name) for name in others}
        arrays = {name: rows_of(each)[rows].astype(precision) for name, each in networks.items()}
        return Weights(self._about, {"rows": rows, **arrays})

    def _step(self, pool: ThreadPoolExecutor) -> bool:
        """Whether it ends a spell."""
        about, trainer = self._about, self._trainer
        trainer.step(about["step"], about["done"], pool)
        about["step"], about["score_size"] = about["step"] + 1, trainer.score_size
        about["games"] += int(trainer.stints["games"].sum())
        about["done"] = about["games"] / self._games if self._games else about["step"] / self._steps
        if ends_spell := about["step"] % _STEPS_A_SPELL == 0 or about["done"] >= 1:
            trainer.catch_up()
        if about["done"] >= 1 / 2 and not about["trials"]:
            network, games = self._weights().network, trials.games_to_try(2 * about["games"])
            about["trials"] = trials.trial_of(self._tried, network, trials.HALF_WAY, games)
        return bool(ends_spell)

    def _practise(self, pool: ThreadPoolExecutor, progress: Progress) -> None:
        about, saved, times = self._about, -np.inf, []
        while about["done"] < 1:
            if self._step(pool) and time.monotonic() - saved > _SAVE_SECONDS:
                write_file(self._checkpoint, self._weights(*_ADAMS).to_bytes(exact=True))
                saved = time.monotonic()
            times.append((min(1, about["done"]), time.monotonic()))
            left = _seconds_left(times[1:])  # The first two steps may have compiled.
            if len(times) == _STEPS_TO_TIME + 1 and self._game.holds_the_gil and left:
                log.warning(f"Note: as plain Python, this practice takes about {duration(left)}.")
            progress.show(f"learned has practised {about['games']:,} games", times[-1][0], left)

    def finish(self, out: Path, workers: int | None = None) -> Weights:
        self._begin(out.with_name(f"{out.name}.unfinished"))
        with ThreadPoolExecutor(workers or every_core()) as pool, closing(Progress(_ADVICE)) as bar:
            self._practise(pool, bar)
        weights, about = self._weights(precision=np.float16), self._about
        games = trials.games_to_try(about["games"])
        own = trials.trial_of(self._tried, weights.network, trials.LEARNED, games)
        about["trials"] = own | about["trials"] | trials.yardsticks(self._tried, games)
        write_file(out, weights.to_bytes())
        self._checkpoint.unlink(missing_ok=True)
        return weights


def _seconds_left(times: Sequence[tuple[float, float]]) -> float | None:
    """From the share that was done at each of some times."""
    if len(times) < 2:
        return None
    (first, began), (done, now) = times[0], times[-1]
    return (now - began) * (1 - done) / (done - first) if done > first else None
