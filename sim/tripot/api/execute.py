"""Running studies: on threads or a cluster, with a result folder or without."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from tripot.config.errors import InputError, RunError, log
from tripot.config.values import Row, counted
from tripot.console.progress import duration
from tripot.game.results.findings import Findings
from tripot.game.selection import pick_seed
from tripot.reporting.storage.folder import Folder
from tripot.running.former_keys import former_marks
from tripot.running.pools import Pool, Threads, every_core
from tripot.running.runner import Runner, workload_of
from tripot.running.store import Store
from tripot.stats.grouping import grouped
from tripot.studies.common.options import RunOptions
from tripot.studies.common.results import StudyResult, Unfinished
from tripot.studies.common.study import Study
from tripot.studies.pooling.blending import member_jobs
from tripot.user_code.printing import output_set_aside

_TRIAL_SECONDS = 0.1


def _pool(options: RunOptions) -> Pool:
    if options.dashboard and (options.scheduler or "").lower() != "local":
        raise InputError("a dashboard needs --scheduler local")
    if options.scheduler is None:
        return Threads(options.workers)
    from tripot.running.cluster import Cluster

    return Cluster(options.scheduler, options.workers, options.dashboard)


def _former_marks(study: Study) -> dict[str, str]:
    return former_marks(study.jobs(0))


def _seeds(studies: Mapping[str, Study], folder: Folder | None, overwrite: bool) -> dict[str, int]:
    """Each study's own, or the one it has in the folder, or one that is picked for all."""
    seeds, picked = {}, None
    for name, study in studies.items():
        seed = study.options.seed
        if seed is None and folder:
            seed = folder.seed_of(name)
        if seed is None:
            seed = picked = pick_seed() if picked is None else picked
        if folder and not overwrite:
            folder.check(name, study.kind, seed, study.marks(), partial(_former_marks, study))
        seeds[name] = seed
    return seeds


@contextmanager
def _runner(pool: Pool, store: Path | None, options: RunOptions) -> Iterator[Runner]:
    with ExitStack() as stack:
        stack.enter_context(output_set_aside())
        stack.enter_context(closing(pool))
        scratch = getattr(options, "dry_run", False)
        opened = stack.enter_context(closing(Store(store, scratch=scratch))) if store else None
        runner = Runner(pool, opened, overwrite=options.overwrite)
        stack.enter_context(closing(runner.progress))
        yield runner


def on_threads(workers: int | None) -> AbstractContextManager[Runner]:
    """A runner that keeps no games."""
    return _runner(Threads(workers), None, RunOptions())


def running(options: RunOptions) -> AbstractContextManager[Runner]:
    """Likewise, on the workers that these options ask for."""
    return _runner(_pool(options), None, options)


def execute(studies: Mapping[str, Study], options: RunOptions) -> dict[str, StudyResult]:
    results, failures = {}, []
    with ExitStack() as stack:
        folder = stack.enter_context(Folder(options.out)) if options.out else None
        seeds = _seeds(studies, folder, options.overwrite)
        runner = stack.enter_context(
            _runner(_pool(options), folder.store_path if folder else None, options)
        )
        if folder:
            folder.begin(seeds)
        for number, (name, study) in enumerate(studies.items(), 1):
            if len(studies) > 1:
                log.info(f"Study {number} of {len(studies)}: {name}")
            try:
                results[name] = study.run(runner, seeds[name])
            except Unfinished as stop:
                if folder:
                    folder.keep_unfinished(name, stop.result, semicolons=options.semicolons)
                raise
            if folder and runner.store:
                runner.store.save()
                marks = study.marks()
                failures.append(
                    folder.keep(name, results[name], marks, semicolons=options.semicolons)
                )
    if any(failures):
        raise RunError("\n".join(map(str, filter(None, failures))))
    return results


def dry_run(studies: Mapping[str, Study], options: RunOptions) -> Findings:
    """List the work, and time a few games of each kind on this machine."""
    folder = Folder(options.out) if options.out else None
    seeds = _seeds(studies, folder, options.overwrite)
    stored = folder.store_path if folder and folder.store_path.exists() else None
    workers = options.workers or every_core()
    rows: list[Row] = []
    with (
        _runner(Threads(1), stored, options) as reader,
        _runner(Threads(1), None, options) as trial,
    ):
        for name, study in studies.items():
            shared, seconds, to_play = list(map(member_jobs, study.jobs(seeds[name]))), 0.0, 0
            jobs, size = list(chain(*shared)), len(shared)
            for alike in grouped(jobs, workload_of).values():
                games = sum(len(gap) for job in alike for gap in reader.split(job)[1])
                sample, until = 1, trial.seconds + _TRIAL_SECONDS
                while games and trial.seconds < until:
                    job = replace(alike[sample % len(alike)], games=range(sample))
                    trial.guarded(partial(trial.run, [job]))
                    sample = 2 * sample + 1
                seconds += games * trial.seconds_a_game(alike[0]) / workers
                to_play += games
            games = sum(len(job.games) for job in jobs)
            rows.append(
                {"name": name, "kind": study.kind, "game": study.game.name, "rows": size}
                | {"games": games, "to_play": to_play, "seconds": round(seconds)}
            )
    notes = [
        f"About {duration(sum(row['seconds'] for row in rows))} on {counted(workers, 'worker')} "
        "here, once compiled. The games of a study that stops by itself are a guess."
    ]
    return Findings.of(
        "dry-run", rows, title="The work, with rows counted before pooling", notes=notes
    )
