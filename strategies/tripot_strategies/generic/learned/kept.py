"""The weights that `learned` plays by when it is given none. They are kept in the cache.

They depend on the game and the practice alone, so an empty cache changes no result.
"""

import hashlib
import json
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tripot.bots.syllabus import Syllabus
from tripot.config.errors import InputError, log
from tripot.config.files import locked
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot_evaluators.jit.cache import cache_folder
from tripot_strategies.generic.learned import verdicts
from tripot_strategies.generic.learned.practice import Practice, usual_syllabus
from tripot_strategies.generic.learned.weights import Weights


@dataclass(frozen=True)
class Course:
    game: RefereedGame
    syllabus: Syllabus | None
    times: float
    """The usual budget."""

    def practice(self) -> Practice:
        return Practice(self.syllabus or usual_syllabus(self.game), times=self.times)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.practice().plan).encode()).hexdigest()[:24]

    def file_in(self, folder: Path) -> Path:
        return folder / f"tripot-{self.digest}.npz"

    @property
    def is_kept(self) -> bool:
        folder = cache_folder()
        return bool(folder and self.file_in(folder).exists())


def _read_or_practise(course: Course, file: Path) -> Weights:
    practice = course.practice()
    with suppress(InputError):  # A damaged file costs the practice again, and not the run.
        if weights := practice.earlier(file):
            file.touch()
            return weights
    rules = "the rules of this study" if course.syllabus else course.game.name
    log.info(f"learned first practises {rules}, to keep for later runs.")
    return practice.finish(file)


@lru_cache(maxsize=8)
def kept_weights(course: Course) -> Weights:
    with tempfile.TemporaryDirectory() as spare:
        file = course.file_in(cache_folder() or Path(spare))
        with locked(file):
            weights = _read_or_practise(course, file)
    log.info(f"{verdicts.figures(course.game, weights)} {verdicts.progress(course.game, weights)}")
    return weights
