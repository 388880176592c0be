"""The studies, batch experiments, and what reads their results."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tripot.api.signatures import split, takes
from tripot.config.errors import InputError
from tripot.config.values import fold
from tripot.reporting.result import Result
from tripot.studies.common.names import study_name
from tripot.studies.common.options import (
    GAMES_TABLE,
    KINDS,
    BalanceOptions,
    BatchOptions,
    CheckupOptions,
    CompareOptions,
    SimulateOptions,
    SingleRunOptions,
    SweepOptions,
)

if TYPE_CHECKING:
    from pandas import DataFrame

    from tripot.api.games_table import EveryGame


def every_game(game: str, options: dict[str, Any]) -> "EveryGame | None":
    """If these options of `simulate` ask for the table of games."""
    own, shared = split(options, SimulateOptions, SingleRunOptions)
    if fold(SimulateOptions.of(own).table or "") != GAMES_TABLE:
        return None
    from tripot.api.games_table import EveryGame

    return EveryGame(game, own, shared)


def _study(kind: str, game: str, options: dict[str, Any]) -> Result:
    from tripot.api.execute import execute
    from tripot.studies.experiments import make_study

    own, shared = split(options, KINDS[kind], SingleRunOptions)
    running = SingleRunOptions.of(shared)
    name = study_name(running.name or kind)
    return Result(execute({name: make_study(kind, game, own)}, running)[name])


@takes(SimulateOptions, SingleRunOptions)
def simulate(game: str, **options: Any) -> Result:
    """Have bots play many games, and show how often they win."""
    games = every_game(game, options) if options.get("table") else None
    return games.result() if games else _study("simulate", game, options)


@takes(CompareOptions, SingleRunOptions)
def compare(game: str, **options: Any) -> Result:
    """Show what a change of rules does, or what each rule is worth."""
    return _study("compare", game, options)


@takes(SweepOptions, SingleRunOptions)
def sweep(game: str, **options: Any) -> Result:
    """Try several values of some settings, and show a row for each."""
    return _study("sweep", game, options)


@takes(BalanceOptions, SingleRunOptions)
def balance(game: str, **options: Any) -> Result:
    """Find the smallest change of rules that meets your target."""
    return _study("balance", game, options)


@takes(CheckupOptions, SingleRunOptions)
def checkup(game: str, **options: Any) -> Result:
    """Find what is wrong with a game, without being told where to look."""
    return _study("checkup", game, options)


@takes(BatchOptions)
def run(file: str | Path, **options: Any) -> dict[str, Result]:
    """Run all the studies that an experiment file lists."""
    from tripot.api.execute import dry_run, execute
    from tripot.studies.experiments import read_experiment

    batch = BatchOptions.of(options)
    studies = read_experiment(file)
    if batch.dry_run:
        return {"dry-run": Result(dry_run(studies, batch))}
    if batch.out is None:
        raise InputError("say where the results go, with --out DIR")
    return {name: Result(findings) for name, findings in execute(studies, batch).items()}


def _folder(given: object) -> str | Path:
    if not isinstance(given, str | os.PathLike):
        raise InputError(
            f"expected the path of a result folder, not a {type(given).__name__}; "
            'give the study out="DIR", then pass "DIR" here'
        )
    return os.fspath(given)


def load(folder: str | Path) -> "dict[str, DataFrame]":
    """The studies of a result folder, by name. Each frame's `attrs` say where it came from."""
    from tripot.reporting.storage.folder import read_folder

    studies = read_folder(_folder(folder))
    return {name: Result(findings).to_frame() for name, findings in studies.items()}


def report(
    *folders: str | Path,
    out: str | Path | None = None,
    title: str | None = None,
    brief: bool = False,
    name: str | None = None,
) -> Path:
    """Write result folders as one HTML page, with its figures as files beside it. Give its path.

    A `brief` is one printed page about a balance study, whose `name` picks it among several.
    """
    from tripot.reporting.pages.brief import write_brief
    from tripot.reporting.pages.report import write_report

    paths = [_folder(folder) for folder in folders]
    if name is not None and not brief:
        raise InputError("a name picks the study of a brief, so it needs --brief")
    return write_brief(paths, out, title, name) if brief else write_report(paths, out, title)
