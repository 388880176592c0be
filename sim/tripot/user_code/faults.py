"""What went wrong in a user's code. Compiled code cannot carry it, so its thread keeps it."""

import threading
from typing import NamedTuple

FAILED = -1
"""In place of a move: some code broke, and the game stops where it is."""


class Fault(NamedTuple):
    cause: str
    is_games: bool = False
    """It lies in the game's own rules, and not in a strategy."""


_last = threading.local()


def note_fault(fault: Fault) -> None:
    _last.fault = fault


def take_fault() -> Fault:
    fault: Fault = vars(_last).pop("fault", Fault("gave no move."))
    return fault
