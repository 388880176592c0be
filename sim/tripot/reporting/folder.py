"""A result folder: a CSV file a study, a manifest, and under `data/` what Tripot reads back."""

import json
from pathlib import Path
from typing import Any, Self

from tripot.config.errors import InputError, RunError
from tripot.config.files import located, read_text, take_header, write_file
from tripot.game.findings import RESULT_VERSION, Findings
from tripot.reporting.formats import to_csv, to_json
from tripot.studies.names import study_name

FOLDER_VERSION = 1
MANIFEST = "manifest.json"
_MAX_BYTES = 256 << 20
_PROVENANCE = ("tripot", "kind", "game", "engine", "seed", "command", "options", "edition")


def _read_json(path: Path, *keys: str) -> dict[str, Any]:
    try:
        table = dict(json.loads(read_text(path, _MAX_BYTES)))
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    with located(path):
        take_header({"version": table.get("version", 1)}, FOLDER_VERSION)
        for key in keys:
            if not isinstance(table.get(key), dict | list):
                raise InputError(f'not from Tripot, or damaged: "{key}" is missing')
    return table


def _read_manifest(path: Path) -> dict[str, dict[str, Any]]:
    studies = _read_json(path / MANIFEST, "studies")["studies"]
    with located(path / MANIFEST):
        if not isinstance(studies, dict) or not all(isinstance(s, dict) for s in studies.values()):
            raise InputError("damaged: each study must be a table")
        return {study_name(name): entry for name, entry in studies.items()}


def _read_data(path: Path) -> dict[str, Any]:
    data = _read_json(path, "meta", "rows", "marks")
    with located(path):
        take_header({"version": data["meta"].get("version")}, RESULT_VERSION)
    return data


def _data_path(folder: Path, name: str) -> Path:
    return folder / "data" / f"{name}.json"


def read_folder(path: str | Path) -> dict[str, Findings]:
    """The finished studies, by name."""
    folder = Path(path).expanduser()
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{path} is not a result folder: it has no {MANIFEST}")
    files = {name: _data_path(folder, name) for name in _read_manifest(folder)}
    data = {name: _read_data(file) for name, file in files.items() if file.exists()}
    if not data:
        raise InputError(f"no study in {path} has finished; run it again to carry on")
    return {name: Findings(found["rows"], found["meta"]) for name, found in data.items()}


class Folder:
    """Open it with `with` to write: that locks it against any other run."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser()
        self.store_path = self.path / "data" / "games.sqlite"
        self._studies = self._read()

    def _read(self) -> dict[str, dict[str, Any]]:
        return _read_manifest(self.path) if (self.path / MANIFEST).exists() else {}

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
        self._studies = self._read()
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def seed_of(self, name: str) -> int | None:
        """The seed that this study was started with here."""
        return self._studies.get(name, {}).get("seed")

    def check(self, name: str, kind: str, seed: int, marks: list[str]) -> None:
        """Refuse to replace results unless the new ones are of all the same games, or more."""
        data, cause = _data_path(self.path, name), None
        if name not in self._studies and (self.path / f"{name}.csv").exists():
            cause = f"a file {name}.csv that is not this study's"
        elif data.exists():
            old = _read_data(data)
            if (old["meta"]["kind"], old["meta"]["seed"]) != (kind, seed):
                cause = f'"{name}" as {old["meta"]["kind"]} with the seed {old["meta"]["seed"]}'
            elif not set(old["marks"]) <= set(marks):
                cause = f'"{name}" with other rules, rows, strategies or another engine'
        if cause:
            raise InputError(
                f"{self.path} holds {cause}; use another name or folder, or --overwrite"
            )

    def _write_manifest(self) -> None:
        manifest = {"version": FOLDER_VERSION, "studies": self._studies}
        write_file(self.path / MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")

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
        write_file(_data_path(self.path, name), to_json(findings, marks=marks))
        self._studies[name] = {
            key: findings.meta[key] for key in (*_PROVENANCE, "strategies", "rules")
        }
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
