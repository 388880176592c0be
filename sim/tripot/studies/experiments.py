"""Experiment files: several studies, all checked before any game is played."""

from contextlib import chdir
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError, unknown
from tripot.config.files import located, read_toml, take, take_header
from tripot.config.values import fold, one_of
from tripot.studies.balance.study import Balance
from tripot.studies.checkup.mending import Mending
from tripot.studies.checkup.study import Checkup
from tripot.studies.common.names import study_name
from tripot.studies.common.options import KINDS, BalanceOptions, SingleRunOptions, StudyOptions
from tripot.studies.common.study import Study
from tripot.studies.compare.study import Comparison
from tripot.studies.demands.study import JointBalance
from tripot.studies.expectation import Expectation
from tripot.studies.simulate import Simulation
from tripot.studies.sweep import Sweep

EXPERIMENT_VERSION = 1
MAX_STUDIES = 200
_STUDIES: dict[str, Any] = {s.kind: s for s in (Simulation, Comparison, Sweep, Balance, Checkup)}


def make_study(kind: str, game: str, options: dict[str, Any]) -> Study:
    kind = one_of("kind", kind, KINDS)
    given = KINDS[kind].of(options)
    maker = _STUDIES[kind]
    if isinstance(given, BalanceOptions):
        maker = Mending if given.brings_in_line else JointBalance if given.ties_modes else maker
    study: Study = (Expectation if getattr(given, "expect", None) is not None else maker)(
        game, given
    )
    return study


def _needed(table: dict[str, Any], key: str) -> Any:
    if (value := take(table, key)) is None:
        known = [*StudyOptions.model_fields, *(n for k in KINDS.values() for n in k.model_fields)]
        for name in table:
            one_of("key", name, ["name", "kind", "game", *known])
        raise InputError(f'"{key}" is missing')
    return value


def _read_study(table: dict[str, Any], seed: Any) -> tuple[str, Study]:
    name = study_name(_needed(table, "name"))
    with located(f'"{name}"'):
        kind, game = take(table, "kind", "simulate"), _needed(table, "game")
        if misplaced := [k for k in table if fold(k) in map(fold, SingleRunOptions.model_fields)]:
            raise InputError(f'"{misplaced[0]}" is an option of tripot run, and not of a study')
        return name, make_study(kind, game, {"seed": take(table, "seed", seed), **table})


def read_experiment(path: str | Path) -> dict[str, Study]:
    """The studies by name. The files that they name are found from the experiment's folder."""
    table = read_toml(path)
    with located(path), chdir(Path(path).expanduser().absolute().parent):
        take_header(table, EXPERIMENT_VERSION)
        seed, tables = take(table, "seed"), take(table, "study")
        for key in table:
            raise unknown("key", key, ["version", "seed", "study"])
        StudyOptions.of({"seed": seed})
        if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
            raise InputError("start each study with a line [[study]]")
        if len(tables) > MAX_STUDIES:
            raise InputError(f"there are {len(tables)} studies; the limit is {MAX_STUDIES}")
        studies: dict[str, Study] = {}
        for number, fields in enumerate(tables, 1):
            with located(f"study {number}"):
                name, study = _read_study(fields, seed)
                if name.casefold() in map(str.casefold, studies):
                    raise InputError(f'two studies are called "{name}"')
            study.folder = Path(path).parent
            studies[name] = study
    return studies
