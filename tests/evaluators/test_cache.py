import ast
import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT

PROGRAM = """
from tripot_evaluators import dice, notices
notices.on_compile.append(lambda: print("compiled"))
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
    callee = install / "luck.py"
    stamp = callee.stat()
    callee.write_text(callee.read_text().replace("np.uint64(31)", "np.uint64(32)"))
    os.utime(callee, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    compiled, after = run(install, cache)
    assert compiled
    assert after != before

    for file in cache.rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert run(install, cache) == (True, after)


def test_a_read_only_install_with_no_writable_cache_still_runs(install, tmp_path):
    files = sorted(install.rglob("*"))
    (tmp_path / "file").touch()
    for path in [*files, install]:
        path.chmod(0o555)
    assert run(install, tmp_path / "file" / "cache")[0]
    assert sorted(install.rglob("*")) == files


def test_the_source_imports_only_in_the_form_that_the_cache_follows():
    for root in ("evaluators", "sim", "strategies"):
        for file in (ROOT / root).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
                if isinstance(node, ast.ImportFrom):
                    assert node.level == 0, file
                elif isinstance(node, ast.Import) and file.parent.name != "cli":
                    assert not node.names[0].name.startswith("tripot"), file
