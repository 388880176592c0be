"""Plays a few rows of both games from this checkout's wheel on each platform, and compares them."""

import argparse
import difflib
import platform
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from platformdirs import user_cache_path

from emulators import PIP_INSTALL, Python, arm, call, wine
from environment import ROOT

PLATFORMS = {"wine": wine, "arm": arm}
TOOLS = {
    "wine": {"wine": "wine and wine64", "ld": "binutils", "micromamba": "micromamba"},
    "arm": {"qemu-aarch64-static": "qemu-user-static", "apt-get": "apt", "dpkg": "dpkg"},
}
"""The programs that each platform needs, and the packages that hold them."""
STUDIES = [
    "ruskof --seats solver,greedy,once --games 2000",
    "ruskof --strategy solver --table tallies --games 2000",
    "river-rats --strategy heuristic --players 1,3 --by mode,players --games 20",
    "river-rats --strategy learned --mode normal,expert --table tallies --games 10",
    "river-rats --strategy graded@skill=40 --mode normal --table tallies --games 10",
]


def require(names: list[str]) -> None:
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("Error: this check runs on x86-64 Linux only.")
    for name in names:
        for tool, package in TOOLS[name].items():
            if not shutil.which(tool):
                sys.exit(f'Error: "{name}" needs the program {tool}; install {package}.')


def rows(python: Python, study: str) -> list[str]:
    """To ten decimals, since each system's maths library rounds an interval its own way."""
    command = ["-P", "-m", "tripot", "simulate", *study.split(), "--seed=1", "--format=csv"]
    table = call(*python.command, *command, **python.environment).decode()
    return re.sub(r"\d\.\d{11,}", lambda long: f"{float(long[0]):.10f}", table).splitlines()


def agrees(name: str, python: Python, study: str, expected: list[str]) -> bool:
    started = time.monotonic()
    found = rows(python, study)
    verdict = f"the same {len(found) - 1} rows" if found == expected else "OTHER ROWS"
    print(f"{name}: {study}: {verdict} ({time.monotonic() - started:.0f} s)", flush=True)
    for line in difflib.unified_diff(expected, found, "x86-64 Linux", name, n=0, lineterm=""):
        print(line)
    return found == expected


def check(names: list[str], folder: Path) -> bool:
    with tempfile.TemporaryDirectory() as tripot:
        call(*PIP_INSTALL, "--no-deps", "--target", tripot, ROOT)
        pythons = {name: PLATFORMS[name](folder / name, Path(tripot)) for name in names}
        here = Python([sys.executable], {"PYTHONPATH": tripot})
        expected = {study: rows(here, study) for study in STUDIES}
        verdicts = [agrees(n, pythons[n], s, expected[s]) for n in names for s in STUDIES]
    return all(verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/platforms", description=__doc__)
    parser.add_argument("--only", choices=PLATFORMS, help="try one platform")
    parser.add_argument(
        "--folder",
        type=Path,
        default=user_cache_path("tripot-platforms"),
        help="where the set-ups are kept for next time (default: %(default)s)",
    )
    options = parser.parse_args()
    names = [options.only] if options.only else list(PLATFORMS)
    require(names)
    try:
        sys.exit(0 if check(names, options.folder.resolve()) else 1)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
