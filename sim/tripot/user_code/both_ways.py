"""A user's function as compiled code calls it: compiled where it can be, and else plain Python.

Plain Python is the truth. It makes each move that compiled code fails on, and as a last guard a
sample of the moves is made both ways.
"""

import ctypes
import time
import weakref
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from tripot.config.errors import log
from tripot.user_code.faults import FAILED
from tripot.user_code.source import Code
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import attempt
from tripot_evaluators.jit.structs import Struct, address_of, new

SLOWER = "plain Python, which is many times slower"
_CALLBACK = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)
_MOST_FAILURES = 10_000
"""Each one loses the memory of the lists that compiled code was holding."""
_SHARE_OF_TIME, _MOST_SECONDS, _SHARE_A_SAMPLE = 0.01, 0.2, 1 / 8
_FEWEST_MOVES = 32


class Line(Struct):
    """`compiled` and `plain` are functions of three whole numbers, which give one or FAILED."""

    compiled: int  # an address, or 0 whenever plain Python is to be asked
    plain: int
    variables: int  # the address of a strategy's, which start with its arguments
    has_constants: bool  # among them


@kernel
def _attempt(address: int, first: int, second: int, third: int) -> int:
    return attempt(address, first, second, third)


class BothWays:
    """`changed` takes the same three numbers as `plain`, and gives the memory that it may write."""

    def __init__(
        self, source: Code, name: str, plain: Callable[..., int], changed: Callable[..., Any]
    ) -> None:
        self.source, self.name, self._plain, self._changed = source, name, plain, changed
        self.line, self._callback = new(Line), _CALLBACK(self._answer)
        self.line.plain = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        self.address = address_of(self.line)
        self.compiled = self._failures = self._moves_to_check = 0
        self._deadline, self._kernels = 0.0, list[Any]()
        _all.add(self)

    def use(self, compiled: int, kernel: Any = None) -> None:
        """The address of the compiled twin, or 0 for none. Its kernel is held, to keep it there."""
        self.line.compiled = self.compiled = 0 if self.source.observed.differs else compiled
        self._kernels.append(kernel)

    def sample(self, seconds: float, moves: int) -> None:
        """Make moves both ways for so long, and at least so many."""
        self._deadline, self._moves_to_check = time.perf_counter() + seconds, moves
        self.line.compiled = 0

    def _answer(self, *numbers: int) -> int:
        if not (compiled := self.compiled):
            return self._plain(*numbers)
        self._moves_to_check -= 1
        if self._moves_to_check <= 0 and time.perf_counter() > self._deadline:
            self.line.compiled = self.compiled
        memory = self._changed(*numbers)
        before = bytes(memory)
        guess = _attempt(compiled, *numbers), bytes(memory)
        memory[:] = before
        truth = self._plain(*numbers), bytes(memory)
        if guess[0] == FAILED != truth[0]:
            self._note_failure()
        elif guess[0] != FAILED and guess != truth:
            distrust([self.source])
        return truth[0]

    def _note_failure(self) -> None:
        self._failures += 1
        self.source.observed.outgrew_compiling = True
        if self._failures == 1:
            log.warning(
                f"Note: {self.name} goes on as {SLOWER}, wherever compiled code cannot make a "
                "move: as with a negative power, or a whole number of over 64 bits."
            )
        elif self._failures >= _MOST_FAILURES:
            self.use(0)


_all: weakref.WeakSet[BothWays] = weakref.WeakSet()


def _of(sources: Iterable[Code]) -> list[BothWays]:
    wanted = set(sources)
    return [each for each in list(_all) if each.source in wanted]


def distrust(sources: list[Code]) -> None:
    """From now on, this process plays these files as plain Python."""
    for source in sources:
        source.observed.differs = True
    for each in _of(sources):
        each.use(0)


def differs_note(source: Code) -> str:
    return (
        f"{Path(source.path).name} makes other moves compiled than as it is written, which is a "
        f"fault of Tripot's; so it is played as {SLOWER}"
    )


class _Allowance:
    """The time that samples may take: a little at the start, then a share of all that passes."""

    def __init__(self) -> None:
        self._seconds, self._when = _MOST_SECONDS, time.perf_counter()

    def take(self) -> float:
        now = time.perf_counter()
        saved = min(_MOST_SECONDS, self._seconds + _SHARE_OF_TIME * (now - self._when))
        self._seconds, self._when = saved * (1 - _SHARE_A_SAMPLE), now
        return saved * _SHARE_A_SAMPLE


_allowance = _Allowance()


def check_next(sources: list[Code]) -> None:
    """A game that is played a move at a time can afford to make each one both ways."""
    for each in _of(sources):
        each.sample(0, 1)


def sample(sources: list[Code], *, is_new_row: bool) -> None:
    """Make the next moves of this code both ways. A row's first are, whatever time is left."""
    compiled = [each for each in _of(sources) if each.compiled]
    seconds = _allowance.take() if compiled else 0
    for each in compiled:
        each.sample(seconds, _FEWEST_MOVES * is_new_row)
