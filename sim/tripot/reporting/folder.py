"""A result folder: a CSV file a study, a manifest, and under `data/` what Tripot reads back."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tripot.config.errors import InputError, RunError, log
from tripot.config.files import decode, located, read_bytes, take_header, write_file
from tripot.config.shell import shell_line
from tripot.game.findings import RESULT_VERSION, Findings
from tripot.reporting.formats import columns_of, to_csv, to_json
from tripot.studies.names import study_name

FOLDER_VERSION = 1
MANIFEST = "manifest.json"
_MAX_BYTES = 256 << 20
_PROVENANCE = (
    *("tripot", "kind", "game", "engine", "seed", "command", "options", "edition"),
    *("strategies", "rules"),
)


class _Damaged(InputError):
    pass


def _read_json(path: Path, *keys: str) -> dict[str, Any]:
    data = read_bytes(path, _MAX_BYTES)
    try:
        table = dict(json.loads(decode(data, path)))
    except (ValueError, TypeError, RecursionError) as error:
        raise _Damaged(f"{path} is damaged: {error}") from None
    with located(path):
        take_header({"version": table.get("version", 1)}, FOLDER_VERSION)
    for key in keys:
        if not isinstance(table.get(key), dict | list):
            raise _Damaged(f'{path} is damaged: "{key}" is missing')
    return table


def _provenance(meta: dict[str, Any]) -> dict[str, Any]:
    return {key: meta[key] for key in _PROVENANCE}


def _listed(path: Path) -> dict[str, dict[str, Any]]:
    studies = _read_json(path, "studies")["studies"]
    if not isinstance(studies, dict) or not all(isinstance(s, dict) for s in studies.values()):
        raise _Damaged(f"{path} is damaged: each study must be a table")
    if not all(type(entry.get("seed")) is int for entry in studies.values()):
        raise _Damaged(f"{path} is damaged: each study must have a seed")
    with located(path):
        return {study_name(name): entry for name, entry in studies.items()}


def _read_manifest(folder: Path) -> dict[str, dict[str, Any]]:
    """What the manifest lacks, or all of it if it is damaged, comes from the studies' own files."""
    studies = {}
    try:
        studies = _listed(folder / MANIFEST) if (folder / MANIFEST).exists() else {}
    except _Damaged as damage:
        log.warning(f"Warning: {damage}. It is made again from the finished studies.")
    for file in sorted(_data_path(folder, "*").parent.glob("*.json")):
        with suppress(InputError):
            if file.stem not in studies:
                studies[study_name(file.stem)] = _provenance(_read_data(file)["meta"])
    return studies


def _read_data(path: Path) -> dict[str, Any]:
    try:
        data = _read_json(path, "meta", "rows", "marks")
        if missing := [key for key in _PROVENANCE if key not in data["meta"]]:
            raise _Damaged(f'{path} is damaged: "{missing[0]}" is missing')
    except _Damaged as damage:
        raise InputError(f"{damage}. Run that study again with --overwrite") from None
    with located(path):
        take_header({"version": data["meta"].get("version")}, RESULT_VERSION)
    return data


def _warn_of_loss(path: Path, new: Findings) -> None:
    """The games stay in the store, but the table that is replaced showed more, or other things."""
    with suppress(InputError):
        old = _read_data(path)
        had, has = (sum(row.get("games", 0) for row in rows) for rows in (old["rows"], new.rows))
        if had > has or not set(columns_of(old["rows"])) <= set(columns_of(new.rows)):
            kind = "a larger table" if had > has else "another table"
            log.warning(
                f'Warning: this replaces {kind} called "{path.stem}". Its games are kept, and this '
                f"brings it back:\n  {old['meta']['command']} "
                + shell_line(["--out", path.parent.parent, "--name", path.stem])
            )


def _data_path(folder: Path, name: str) -> Path:
    return folder / "data" / f"{name}.json"


def read_folder(path: str | Path) -> dict[str, Findings]:
    """The finished studies, by name."""
    folder = Path(path).expanduser()
    files = {name: _data_path(folder, name) for name in _read_manifest(folder)}
    if not (files or (folder / MANIFEST).is_file()):
        raise InputError(f"{path} is not a result folder: it has no {MANIFEST}")
    data = {name: _read_data(file) for name, file in files.items() if file.exists()}
    if not data:
        raise InputError(f"no study in {path} has finished; run it again to carry on")
    return {name: Findings(found["rows"], found["meta"]) for name, found in data.items()}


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
            return int(_read_data(_data_path(self.path, name))["meta"]["seed"])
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
            old = _read_data(data)
            if (old["meta"]["kind"], old["meta"]["seed"]) != (kind, seed):
                cause = f'"{name}" as {old["meta"]["kind"]} with the seed {old["meta"]["seed"]}'
            elif (rest := set(old["marks"]) - set(marks)) and set(map(former().get, rest)) - set(
                marks
            ):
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

    def keep(
        self, name: str, findings: Findings, marks: list[str], *, semicolons: bool
    ) -> RunError | None:
        """Store a finished study. If its CSV file alone cannot be written, give that error."""
        _warn_of_loss(_data_path(self.path, name), findings)
        write_file(_data_path(self.path, name), to_json(findings, marks=marks))
        self._studies[name] = _provenance(findings.meta)
        self._write_manifest()
        text, table = to_csv(findings, semicolons=semicolons), self.path / f"{name}.csv"
        try:
            # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
            write_file(table, text if text.isascii() else f"\ufeff{text}")
        except OSError as error:
            return RunError(
                f"cannot write {table}: {error.strerror}. Its results are kept: close it if it is "
                "open, and run again"
            )
        return None
