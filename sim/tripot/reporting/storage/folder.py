"""A result folder: a CSV file a study, a manifest, and under `data/` what Tripot reads back."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tripot.config.errors import InputError, RunError, log
from tripot.config.files import for_excel, located, write_file
from tripot.console.shell import shell_line
from tripot.reporting.storage.formats import columns_of, to_csv
from tripot.reporting.storage.stored import Damaged, Stored, read_json, read_study
from tripot.studies.common.names import study_name
from tripot.studies.common.results import StudyResult

FOLDER_VERSION = 1
MANIFEST = "manifest.json"
_PROVENANCE = (
    *("tripot", "kind", "game", "engine", "seed", "command", "options", "edition"),
    *("strategies", "rules"),
)


def _provenance(result: StudyResult) -> dict[str, Any]:
    meta = result.meta
    return {key: meta[key] for key in _PROVENANCE}


def _listed(path: Path) -> dict[str, dict[str, Any]]:
    studies = read_json(path, FOLDER_VERSION).get("studies")
    if studies is None:
        raise Damaged(f'{path} is damaged: "studies" is missing')
    if not isinstance(studies, dict) or not all(isinstance(s, dict) for s in studies.values()):
        raise Damaged(f"{path} is damaged: each study must be a table")
    if not all(type(entry.get("seed")) is int for entry in studies.values()):
        raise Damaged(f"{path} is damaged: each study must have a seed")
    with located(path):
        return {study_name(name): entry for name, entry in studies.items()}


def _read_manifest(folder: Path) -> dict[str, dict[str, Any]]:
    """What the manifest lacks, or all of it if it is damaged, comes from the studies' own files."""
    studies = {}
    try:
        studies = _listed(folder / MANIFEST) if (folder / MANIFEST).exists() else {}
    except Damaged as damage:
        log.warning(f"Warning: {damage}. It is made again from the finished studies.")
    for file in sorted(_data_path(folder, "*").parent.glob("*.json")):
        with suppress(InputError):
            if file.stem not in studies:
                studies[study_name(file.stem)] = _provenance(read_study(file).result)
    return studies


def _warn_of_loss(path: Path, new: StudyResult) -> None:
    """The games stay in the store, but the table that is replaced showed more, or other things."""
    with suppress(InputError):
        old = read_study(path).result
        had, has = (sum(row.get("games") or 0 for row in rows) for rows in (old.rows, new.rows))
        if had > has or not set(columns_of(old.rows)) <= set(columns_of(new.rows)):
            kind = "a larger table" if had > has else "another table"
            log.warning(
                f'Warning: this replaces {kind} called "{path.stem}". Its games are kept, and this '
                f"brings it back:\n  {old.command} "
                + shell_line(["--out", path.parent.parent, "--name", path.stem])
            )


def _write_table(path: Path, result: StudyResult, semicolons: bool) -> None:
    write_file(path, for_excel(to_csv(result, semicolons=semicolons)))


def _data_path(folder: Path, name: str) -> Path:
    return folder / "data" / f"{name}.json"


def read_folder(path: str | Path) -> dict[str, StudyResult]:
    """The finished studies, by name."""
    folder = Path(path).expanduser()
    files = {name: _data_path(folder, name) for name in _read_manifest(folder)}
    if not (files or (folder / MANIFEST).is_file()):
        raise InputError(f"{path} is not a result folder: it has no {MANIFEST}")
    data = {name: read_study(file).result for name, file in files.items() if file.exists()}
    if not data:
        raise InputError(f"no study in {path} has finished; run it again to carry on")
    return data


class Folder:
    """Open it with `with` to write: that locks it against any other run."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self.store_path = self.path / "data" / "games.sqlite"

    @cached_property
    def _studies(self) -> dict[str, dict[str, Any]]:
        return _read_manifest(self.path)

    def __enter__(self) -> Self:
        from filelock import FileLock, Timeout

        try:
            self.store_path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = FileLock(self.path / "data" / ".lock", timeout=0)
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"another run is using {self.path}; wait for it, or use another folder"
            ) from None
        except OSError as error:
            raise InputError(
                f"cannot use {self.path} as a result folder: {error.strerror}"
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def seed_of(self, name: str) -> int | None:
        """The seed that this study was started with here."""
        with suppress(InputError):
            return read_study(_data_path(self.path, name)).result.seed
        return self._studies.get(name, {}).get("seed")

    def check(
        self,
        name: str,
        kind: str,
        seed: int,
        marks: list[str],
        former: Callable[[], dict[str, str]],
    ) -> None:
        """Refuse to replace results unless the new ones are of all the same games, or more.

        `former` gives the present form of the marks of format 1.
        """
        data, cause = _data_path(self.path, name), None
        if name not in self._studies and (self.path / f"{name}.csv").exists():
            cause = f"a file {name}.csv that is not this study's"
        elif data.exists():
            old, old_marks = read_study(data)
            rest = set(old_marks) - set(marks)
            if (old.kind, old.seed) != (kind, seed):
                cause = f'"{name}" as {old.kind} with the seed {old.seed}'
            elif rest and set(map(former().get, rest)) - set(marks):
                cause = f'"{name}" with other rules, rows, strategies or another engine'
        if cause:
            raise InputError(
                f"{self.path} holds {cause}; use another name or folder, or --overwrite"
            )

    def _write_manifest(self) -> None:
        manifest = {"version": FOLDER_VERSION, "studies": self._studies}
        text = json.dumps(manifest, indent=1, ensure_ascii=False) + "\n"
        try:
            write_file(self.path / MANIFEST, text)
        except PermissionError:
            log.warning(
                f"Warning: {self.path / MANIFEST} cannot be written, being open elsewhere perhaps. "
                "The results are kept, and the next run brings it up to date."
            )

    def begin(self, seeds: dict[str, int]) -> None:
        """Note the seeds before any game, so that a stopped run carries on with the same."""
        for name, seed in seeds.items():
            entry = self._studies.setdefault(name, {})
            if not _data_path(self.path, name).exists():
                entry["seed"] = seed
        self._write_manifest()

    def _unfinished(self, name: str) -> Path:
        return self.path / f"{name}.unfinished.csv"

    def keep_unfinished(self, name: str, findings: StudyResult, *, semicolons: bool) -> None:
        """Beside any finished table of that name, which stays as it is."""
        _write_table(self._unfinished(name), findings, semicolons)
        log.info(f"The rows so far are in {self._unfinished(name)}.")

    def keep(
        self, name: str, findings: StudyResult, marks: list[str], *, semicolons: bool
    ) -> RunError | None:
        """Store a finished study. If its CSV file alone cannot be written, give that error."""
        _warn_of_loss(_data_path(self.path, name), findings)
        write_file(_data_path(self.path, name), Stored(findings, marks).to_json())
        self._studies[name] = _provenance(findings)
        self._write_manifest()
        table = self.path / f"{name}.csv"
        try:
            _write_table(table, findings, semicolons)
            self._unfinished(name).unlink(missing_ok=True)
        except OSError as error:
            return RunError(
                f"cannot write {table}: {error.strerror}. Its results are kept: close it if it is "
                "open, and run again"
            )
        return None
