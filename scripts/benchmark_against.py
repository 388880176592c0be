"""Measures this tree and an earlier commit in turns, so that a slow spell of the machine hits both.

Each side is a process that runs `workloads.py`, with its own Tripot first on the path.
"""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from environment import ROOT
from workloads import AVX2_ALONE, WORKLOADS

TURNS = 6


def installed(commit: str) -> Path:
    """That commit's Tripot, in a folder of its own that is kept for next time."""
    git = ["git", "-C", str(ROOT)]
    found = subprocess.run(
        [*git, "rev-parse", "--verify", "--quiet", f"{commit}^{{commit}}"],
        capture_output=True,
        text=True,
        check=False,
    )
    if found.returncode:
        sys.exit(f'Error: git knows no commit "{commit}".')
    site = user_cache_path("tripot-benchmark") / found.stdout.strip()
    if not site.exists():
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "tripot.zip")
            subprocess.check_call([*git, "archive", "--output", archive, found.stdout.strip()])
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            subprocess.check_call([*pip, "--target", site, archive])
    return site


@contextmanager
def side(environment: dict[str, str]) -> Iterator["subprocess.Popen[str]"]:
    command = [sys.executable, Path(__file__).with_name("workloads.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | environment, text=True, **pipes) as process:
        yield process


def rate(process: "subprocess.Popen[str]", name: str) -> float:
    print(name, file=process.stdin, flush=True)
    return float(process.stdout.readline())


def compare(commit: str, only: str) -> None:
    """Print each speed of this tree over the commit's: the best of several turns each."""
    theirs = {"PYTHONPATH": str(installed(commit))}
    for root in ("evaluators", "sim", "strategies"):  # as pip has done for the commit
        compileall.compile_dir(ROOT / root, quiet=1)
    print(f"{'':<44}{commit:>16}{'this tree':>16}{'times':>8}")
    for name, workload in WORKLOADS.items():
        if only.lower() not in name.lower():
            continue
        shared = AVX2_ALONE if workload.avx2_alone else {}
        with ExitStack() as stack:
            sides = [stack.enter_context(side(shared | own)) for own in (theirs, {})]
            turns = [[rate(each, name) for each in sides] for _ in range(workload.turns or TURNS)]
        old, new = map(max, zip(*turns, strict=True))
        figures = (f"{1 / r:.2f} s" if workload.is_wait else f"{r:,.4g}/s" for r in (old, new))
        print(f"{name:<44}{''.join(f'{f:>16}' for f in figures)}{new / old:>8.2f}", flush=True)
