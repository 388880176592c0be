"""Sets up the project's `.venv` with the standard library alone, and runs Python in it."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
OLDEST_PYTHON = (3, 11)


def _call(*command: object) -> None:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\nError: could not set up {VENV}; see above.")


def prepare(extras: str) -> None:
    """Install again only if the project has moved or its `pyproject.toml` has changed."""
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Error: Tripot needs Python 3.11 or newer.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{extra}" for extra in {"tripot", *extras.split(",")} if extra]
    if PYTHON.exists() and all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps):
        return
    print(f"Setting up {VENV}. This is done once, and takes a minute.", file=sys.stderr, flush=True)
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        _call(sys.executable, "-m", "venv", VENV)
    _call(PYTHON, "-m", "pip", "install", "--editable", f"{ROOT}[{extras}]" if extras else ROOT)
    for stamp in stamps:
        stamp.write_text(wanted)


def run(extras: str, *arguments: str) -> NoReturn:
    """Become the environment's Python, with these arguments and then the user's."""
    try:
        prepare(extras)
    except KeyboardInterrupt:
        sys.exit(130)
    command = [str(PYTHON), *arguments, *sys.argv[1:]]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Windows hands Ctrl-C to the child too.
    sys.exit(subprocess.call(command))
