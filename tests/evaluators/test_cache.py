import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT, process
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.fingerprint import fingerprint
from tripot_evaluators.ranking import evaluate

PROGRAM = """
from tripot_evaluators import dice, notices
notices.on_compile.append(lambda _: print("compiled"))
print(dice.roll(20, 1).tolist())
"""


@pytest.fixture
def install(tmp_path):
    source = ROOT / "evaluators" / "tripot_evaluators"
    return shutil.copytree(
        source, tmp_path / source.name, ignore=shutil.ignore_patterns("__pycache__")
    )


def run(install, cache):
    environment = os.environ | {"TRIPOT_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-c", PROGRAM]
    lines = subprocess.check_output(command, cwd=install.parent, env=environment, text=True)
    return "compiled" in lines, lines.splitlines()[-1]


def test_an_edit_or_upgrade_of_a_callee_in_another_file_is_noticed(install, tmp_path):
    cache = tmp_path / "cache"
    compiled, before = run(install, cache)
    assert compiled
    assert run(install, cache) == (False, before)

    # The same size and time stamp, as a package manager may leave them.
    callee = install / "rng.py"
    stamp = callee.stat()
    callee.write_text(callee.read_text().replace("np.uint64(31)", "np.uint64(32)"))
    os.utime(callee, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    compiled, after = run(install, cache)
    assert compiled
    assert after != before


def test_an_edit_to_what_a_kernel_does_not_use_costs_no_compilation(install, tmp_path):
    _, before = run(install, tmp_path / "cache")
    callee = install / "rng.py"
    callee.write_text("# A comment.\n" + callee.read_text().replace("2.0**-53", "2.0**-52"))
    assert run(install, tmp_path / "cache") == (False, before)


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:100], lambda data: data[:4096] + bytes(4096) + data[8192:]],
    ids=["cut short", "a block of zeros"],
)
def test_a_damaged_file_costs_one_compilation(install, tmp_path, damage):
    cache = tmp_path / "cache"
    _, before = run(install, cache)
    (file,) = cache.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [run(install, cache), run(install, cache)] == [(True, before), (False, before)]


def test_a_read_only_install_with_no_writable_cache_still_runs(install, tmp_path):
    files = sorted(install.rglob("*"))
    (tmp_path / "file").touch()
    for path in [*files, install]:
        path.chmod(0o555)
    assert run(install, tmp_path / "file" / "cache")[0]
    assert sorted(install.rglob("*")) == files


PARTS = """
import numpy as np
from typing import NamedTuple
from tripot_evaluators.jit.structs import Struct
LIMIT, TABLE = 1, np.array([2])
class Room(Struct):
    width: int
class Pair(NamedTuple):
    low: int
    def method(self):
        return 3
def helper(extra=4):
    return [5 for _ in range(LIMIT)], TABLE, Room, Pair
def closure(held):
    return lambda: (helper(), held)
main = closure(6)
"""


@pytest.mark.parametrize("part", [*"123456", "width", "low"])
def test_a_fingerprint_covers_all_that_a_function_uses(part):
    def digest(code):
        space = {"__name__": "mine"}
        exec(code, space)
        return fingerprint(space["main"])

    edited = PARTS.replace(part, "7" if part.isdigit() else "other")
    assert digest(PARTS) == digest(PARTS + "unused = 1") != digest(edited)


@pytest.mark.parametrize("options", ["ruskof", "river-rats", "pig --strategy hold"])
def test_a_second_run_compiles_nothing(options):
    runs = [process("simulate", *options.split(), "--games=1") for _ in range(2)]
    assert (runs[1].returncode, "Compiling" in runs[1].stderr) == (0, False)


def test_a_kernel_keeps_its_address_when_another_takes_a_copy_of_it():
    @kernel
    def inner(cards):
        return evaluate(cards) + evaluate(cards >> 1) + evaluate(cards >> 2)

    outer = kernel(lambda cards: inner(inner(cards)))
    address = entry_address(inner, int)
    entry_address(outer, int)
    assert entry_address(inner, int) == address
