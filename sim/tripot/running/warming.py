"""Compiling a built-in game's engine in a second process, while this one compiles its strategies.

They meet only in the disk cache. If the helper fails, the engine is compiled here as usual.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np

from tripot.game.interface import Game
from tripot.game.registry import BUILT_IN, find_game
from tripot_evaluators.jit.structs import new
from tripot_evaluators.notices import on_compile

_helpers: dict[str, "subprocess.Popen[bytes]"] = {}


def _start_helper(name: str) -> None:
    command = [sys.executable, "-P", "-m", __name__, name]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    quiet = subprocess.DEVNULL
    with suppress(OSError):
        _helpers[name] = subprocess.Popen(
            command, env=os.environ | paths, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
        )


@contextmanager
def engine_compiled_beside(game: Game) -> Iterator[None]:
    """The helper starts only if something has to be compiled within."""

    def notice(_: str) -> None:
        is_needed = game.name in BUILT_IN and not game.loop.play_games.overloads
        if is_needed and game.name not in _helpers and (os.cpu_count() or 1) > 1:
            _start_helper(game.name)

    on_compile.append(notice)
    try:
        yield
    finally:
        on_compile.remove(notice)
    if (helper := _helpers.get(game.name)) and helper.stdin:
        helper.wait()
        helper.stdin.close()


def _leave_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    loop = find_game(sys.argv[1]).loop
    loop.play_games(new(loop.Table), 0, np.zeros((0, 1), np.int64))
