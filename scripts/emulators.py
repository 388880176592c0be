"""Sets up a Python for Windows and one for ARM Linux, with Tripot's dependencies, on x86-64 Linux.

Each step fills a folder of its own, and is skipped once it has finished.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from environment import ROOT

PIP_INSTALL = [sys.executable, "-m", "pip", "install", "--quiet"]
_WINDOWS_PYTHON = "3.11"
_WINE = {
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
    "LC_ALL": "C.UTF-8",
}
_MISSING_DLL = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"
"""pydantic needs this function, and Wine 8 has it under an older name alone."""


class Python(NamedTuple):
    command: list[str | Path]
    environment: dict[str, str]


def call(*command: str | Path, **environment: str) -> bytes:
    """A command's output. Its streams are pipes, since Python under Wine cannot use files."""
    done = subprocess.run(
        command, input=b"", capture_output=True, env=os.environ | environment, check=False
    )
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace")
        sys.exit(f"{said}\nError: this failed: {' '.join(map(str, command))}")
    return done.stdout


def _once(folder: Path, fill: Callable[[Path], object]) -> Path:
    finished = folder.with_name(f"{folder.name}.finished")
    if not (finished.exists() and folder.exists()):
        print(f"Setting up {folder}", file=sys.stderr, flush=True)
        finished.unlink(missing_ok=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        fill(folder)
        finished.touch()
    return folder


def _dependencies(home: Path, python: str, tags: Sequence[str], *more: str) -> Path:
    """pip picks conditional dependencies for this machine, so `more` names the other one's."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [*project["dependencies"], *more, "--only-binary=:all:", f"--python-version={python}"]
    wanted += [f"--platform={tag}" for tag in tags]
    folder = home / f"packages-{hashlib.sha256(repr(wanted).encode()).hexdigest()[:8]}"
    return _once(folder, lambda target: call(*PIP_INSTALL, "--target", target, *wanted))


def _windows_python(folder: Path) -> None:
    source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
    create = ["micromamba", "create", "--yes", f"--prefix={folder}", *source]
    call(*create, f"python={_WINDOWS_PYTHON}", CONDA_OVERRIDE_WIN="10")


def _wine_prefix(folder: Path) -> None:
    # Wine's background programs would keep a pipe open.
    silent = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    environment = os.environ | _WINE | {"WINEPREFIX": str(folder)}
    if subprocess.call(["wine", "wineboot", "--init"], env=environment, **silent):
        sys.exit(f"Error: Wine could not set up {folder}.")
    library = folder / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        (exports := folder / "exports.def").write_text(_MISSING_DLL)
        call("ld", "-m", "i386pep", "--shared", "-e", "0", exports, "-o", library)


def wine(home: Path, tripot: Path) -> Python:
    python = _once(home / "python", _windows_python)
    prefix = _once(home / "prefix", _wine_prefix)
    packages = _dependencies(home, _WINDOWS_PYTHON, ["win_amd64"], "colorama", "tzdata")
    paths = {"PYTHONPATH": f"Z:{tripot};Z:{packages}", "TRIPOT_CACHE": f"Z:{home / 'compiled'}"}
    return Python(["wine", python / "python.exe"], _WINE | paths | {"WINEPREFIX": str(prefix)})


def _arm_system(folder: Path) -> None:
    """Unpack this distribution's own packages for ARM. Nothing is installed on this machine."""
    lists, archives, status = folder / "lists", folder / "cache" / "archives", folder / "status"
    for each in (lists, archives):
        (each / "partial").mkdir(parents=True)
    status.touch()
    settings = [f"Dir::State::Lists={lists}", f"Dir::State::status={status}"]
    settings += [f"Dir::Cache={archives.parent}", f"Dir::Cache::Archives={archives}"]
    settings += ["APT::Architecture=arm64", "APT::Architectures::=arm64"]
    apt = ["apt-get", "--yes", *(f"--option={setting}" for setting in settings)]
    call(*apt, "update")
    wanted = ["python3", "libstdc++6", "libgomp1"]
    call(*apt, "install", "--download-only", "--no-install-recommends", *wanted)
    for package in archives.glob("*.deb"):
        call("dpkg", "--extract", package, folder / "root")


def arm(home: Path, tripot: Path) -> Python:
    root = _once(home / "system", _arm_system) / "root"
    python = (root / "usr" / "bin" / "python3").resolve()
    tags = [f"manylinux{glibc}_aarch64" for glibc in ("_2_28", "_2_27", "2014")]
    packages = _dependencies(home, python.name.removeprefix("python"), tags)
    paths = {"PYTHONPATH": f"{tripot}:{packages}", "TRIPOT_CACHE": str(home / "compiled")}
    return Python(["qemu-aarch64-static", "-cpu", "neoverse-n1", "-L", root, python], paths)
