"""Sets up the project's `.venv` with the standard library alone, and runs Python in it."""

import hashlib
import os
import platform
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SOURCES = [ROOT / name for name in ("evaluators", "sim", "strategies")]
OLDEST_PYTHON = (3, 11)
INTEL_MAC = (
    "Error: Tripot needs numba 0.68, which pip cannot install ready-made on an Intel Mac. "
    "If this Mac has an Apple chip, install a Python for Apple silicon (arm64) and use that."
)


def _call(*command: object) -> None:
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nError: could not set up {VENV}; see above.")


def _link_sources() -> None:
    """Name the sources by relative paths, which are ASCII.

    pip lists them in full in a `.pth` file, in UTF-8, and Python 3.11 reads that file in the
    system's own encoding. So on Windows an accent in a folder's name would lose Tripot.
    """
    for packages in ("Lib/site-packages", "lib/*/site-packages"):
        for file in VENV.glob(f"{packages}/*tripot.pth"):
            paths = [os.path.relpath(source, file.parent) for source in SOURCES]
            file.write_text("".join(f"{path}\n" for path in paths), "ascii")


def prepare(extras: str) -> None:
    """Install again only if the project has moved or its `pyproject.toml` has changed."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Error: Tripot needs Python 3.11 or newer.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{extra}" for extra in {"tripot", *extras.split(",")} if extra]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit(INTEL_MAC)
    print(f"Setting up {VENV}. This is done once, and takes a minute.", file=sys.stderr, flush=True)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        _call(sys.executable, "-m", "venv", VENV)
    _link_sources()  # A file that Python cannot decode would stop pip too.
    # pip would take longer to compile every module than to install. Python compiles those it uses.
    project = f"{ROOT}[{extras}]" if extras else ROOT
    _call(PYTHON, "-m", "pip", "install", "--no-compile", "--editable", project)
    _link_sources()
    for stamp in stamps:
        stamp.write_text(wanted)


def run(extras: str, *arguments: str) -> NoReturn:
    """Become the environment's Python, with these arguments and then the user's."""
    try:
        prepare(extras)
    except KeyboardInterrupt:
        sys.exit(130)
    # Python skips a `.pth` file that is hidden, as iCloud makes those in a `.venv`.
    paths = [os.environ.get("PYTHONPATH"), *map(str, SOURCES)]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Else every start would compile the libraries.
    command = [str(PYTHON), *arguments, *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows hands Ctrl-C to the child too.
    sys.exit(subprocess.call(command))
