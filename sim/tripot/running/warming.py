"""Compiling a built-in game's engine in a second process, while this one compiles its strategies.

They meet only in the disk cache. If the helper fails, the engine is compiled here as usual.
It ends by itself, and watches no pipe: on Windows, a thread that reads one stalls every import.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from tripot.game.cases.case import PlayedGame
from tripot.game.installed import BUILT_IN, built_in
from tripot_evaluators.jit.structs import new
from tripot_evaluators.notices import on_compile

_PATIENCE_SECONDS = 60
_helpers: dict[str, "subprocess.Popen[bytes]"] = {}


def _start_helper(name: str) -> None:
    command = [sys.executable, "-P", "-m", __name__, name]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    quiet = subprocess.DEVNULL
    with suppress(OSError):
        _helpers[name] = subprocess.Popen(
            command, env=os.environ | paths, stdin=quiet, stdout=quiet, stderr=quiet
        )


@contextmanager
def engine_compiled_beside(game: PlayedGame) -> Iterator[None]:
    """The helper starts only if something has to be compiled within."""

    def notice(_: str) -> None:
        is_needed = game.name in BUILT_IN and not vars(game.loop.play_games)["overloads"]
        if is_needed and game.name not in _helpers and (os.cpu_count() or 1) > 1:
            _start_helper(game.name)

    on_compile.append(notice)
    try:
        yield
    finally:
        on_compile.remove(notice)
    if helper := _helpers.get(game.name):
        try:
            helper.wait(_PATIENCE_SECONDS)
        except subprocess.TimeoutExpired:
            helper.kill()


if __name__ == "__main__":
    loop = built_in(sys.argv[1], "game").loop
    loop.play_games(new(loop.Table), 0, np.zeros((0, 1), np.int64))
