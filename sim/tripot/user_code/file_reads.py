"""Noticing which files a user's code reads."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from tripot.config.files import read_bytes
from tripot_evaluators.jit.fingerprint import is_installed

USERS_CODE = "__source__"
"""The global in which a user's module holds the tree that it was run from."""
_MACHINERY = ("importlib", "_frozen_importlib", "numba", "tripot", "linecache")
_SYSTEM_FOLDERS = ("/proc", "/sys", "/dev")

_watcher = threading.local()


def _is_on_behalf_of_user(frame: FrameType | None) -> bool:
    """An import, a compilation or a traceback opens files of its own."""
    while frame and USERS_CODE not in frame.f_globals and frame is not _watcher.frame:
        if str(frame.f_globals.get("__name__")).startswith(_MACHINERY):
            return False
        frame = frame.f_back
    return True


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in ("open", "sqlite3.connect") or not (note := getattr(_watcher, "note", None)):
        return
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_APPEND | os.O_TRUNC)
    if writes or isinstance(arguments[0], int) or not _is_on_behalf_of_user(sys._getframe(1)):
        return
    file = Path(os.fsdecode(arguments[0])).absolute()
    is_data = not (is_installed(str(file)) or any(map(file.is_relative_to, _SYSTEM_FOLDERS)))
    if is_data and file.is_file():
        with watching(None):
            note(file)


@cache
def _start_auditing() -> None:
    sys.addaudithook(_audit)


@contextmanager
def watching(note: Callable[[Path], None] | None) -> Iterator[None]:
    """Tell `note` of each file that this thread opens to read."""
    _start_auditing()
    before = vars(_watcher).copy()
    _watcher.note, _watcher.frame = note, sys._getframe(2)
    try:
        yield
    finally:
        vars(_watcher).update({"note": None} | before)


def read_data(file: Path, limit: int) -> bytes:
    """Read a file for a user's code, as if that code had opened it."""
    data = read_bytes(file, limit)
    if note := getattr(_watcher, "note", None):
        with watching(None):
            note(file.absolute())
    return data
