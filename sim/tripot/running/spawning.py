"""Starting worker processes that do not run the user's script again."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import spawn
from typing import Any

_describe_parent = spawn.get_preparation_data
_lock = threading.Lock()
_users = 0


def _without_main(name: str) -> dict[str, Any]:
    parent = _describe_parent(name)
    return {key: value for key, value in parent.items() if not key.startswith("init_main_from")}


def _count_users(change: int) -> None:
    global _users
    with _lock:
        _users += change
        spawn.get_preparation_data = _without_main if _users else _describe_parent


@contextmanager
def main_hidden() -> Iterator[None]:
    """A spawned process first imports its parent's `__main__`, which in a script with no guard
    starts the study again. Those spawned in here do not, so send them its functions by value.

    Hold it for as long as a pool lives, since a worker may start late or be replaced.
    """
    _count_users(+1)
    try:
        yield
    finally:
        _count_users(-1)
