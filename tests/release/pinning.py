"""What the scripts that make samples share. They run on the release that they pin.

Install that release, put `tests` on PYTHONPATH, and in the samples' folder run, say,
`python -m release.v1_1.pin`. Samples are never made again: they stand for what users hold.
"""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from release.samples import packed
from tripot.cli.commands import app


def answer(line, *, with_rows):
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-P", "-m", "tripot", *shlex.split(line), "--format=json"]
        copy = shutil.copytree(".", Path(scratch, "copy"))
        table = packed(json.loads(subprocess.check_output(command, cwd=copy))["rows"])
    return table if with_rows else {"columns": table["columns"]}


def flags(command=None, path=""):
    command = command or typer.main.get_command(app)
    found = {path.strip(): sorted(o for p in command.params for o in p.opts if o[:2] == "--")}
    for name, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{path} {name}")
    return found


def write(file, table):
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
    Path(file).write_text("{\n" + ",\n".join(lines) + "\n}\n")
