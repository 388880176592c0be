"""Showing long work: a bar on a terminal, one line in a notebook, a line now and then elsewhere.

It shows with no logging set up. A level of WARNING on the `tripot` logger silences it.
"""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

from tripot.config.errors import log
from tripot.console.cancelling import stop_if_cancelled

_QUIET_SECONDS = 1
_LINE_SECONDS = 7
_NOTEBOOK_SECONDS = 0.5
_LONG_SECONDS = 600
_SETTLED_SECONDS = 3
_QUICK = (
    "tripot.running",
    "tripot.bots.seat",
    "tripot.user_code.both_ways",
    "tripot.own_game.language.board",
)
_PARTS = (
    ("tripot.own_game.engine.referee", "your game"),
    ("tripot.bots", "your strategy"),
    ("tripot_evaluators", "an evaluator"),
    ("tripot.", "the game's engine"),
)


@dataclass
class Watcher:
    """Where long work stands, for another thread to read."""

    text: str = "getting the bots ready"
    share: float = 0.0
    best: dict[str, Any] | None = None
    """A search's best changes so far, as `--set` takes them."""
    has_seen_enough: bool = False
    """Set it, and a search settles for that answer."""


_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    earlier = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(earlier)


def is_watched() -> bool:
    return _watcher.get() is not None


def current_watcher() -> Watcher:
    """If nobody watches, one that nobody reads."""
    return _watcher.get() or Watcher()


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def _is_wanted() -> bool:
    return log.isEnabledFor(logging.INFO if log.level else logging.WARNING)


def _say(text: str) -> None:
    if log.isEnabledFor(logging.INFO) and log.hasHandlers():
        log.info(text)
    elif _is_wanted():
        print(text, file=sys.stderr, flush=True)


def say_compiling(module: str) -> None:
    """Name the part that a kernel of this module belongs to."""
    package, *inner = module.split(".")
    if package == "tripot_strategies":
        _say_compiling(f"the strategy {inner[1]}")
    elif not module.startswith(_QUICK):
        _say_compiling(
            next((part for start, part in _PARTS if module.startswith(start)), "your code")
        )


@cache
def _say_compiling(part: str) -> None:
    _say(f"Compiling {part}, to keep for later runs.")


class Progress:
    """`advice` says how to shorten the work, and is given once if it will take over ten minutes."""

    def __init__(self, advice: str) -> None:
        self._advice = advice
        self._started = self._said = time.monotonic()
        self._bar: Any = None
        self._line = ""

    def restart(self) -> None:
        """The time so far was not spent on the work."""
        self._started = self._said = time.monotonic()

    def show(self, text: str, share: float, seconds_left: float | None) -> None:
        """`seconds_left` is None while it is not known."""
        stop_if_cancelled()
        now = time.monotonic()
        if seconds_left is not None:
            text = f"{text}, about {duration(seconds_left)} left"
            if seconds_left > _LONG_SECONDS and now - self._started > _SETTLED_SECONDS:
                self._advise(seconds_left)
        watcher = current_watcher()
        watcher.text, watcher.share = text, share
        if now - self._started < _QUIET_SECONDS or not _is_wanted():
            return
        in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        if sys.stderr.isatty() and not in_notebook:
            self._bar = self._bar or _start_bar()
            self._bar.update(self._bar.task_ids[0], completed=share, description=text)
        elif now - self._said > (_NOTEBOOK_SECONDS if in_notebook else _LINE_SECONDS):
            (self._rewrite_line if in_notebook else _say)(f"{share:.0%}: {text}")
            self._said = now

    def _advise(self, seconds_left: float) -> None:
        if self._advice:
            log.warning(f"This will take about {duration(seconds_left)}. {self._advice}")
            self._advice = ""

    def _rewrite_line(self, line: str) -> None:
        print(line.ljust(len(self._line)), end="\r", file=sys.stderr, flush=True)
        self._line = line

    def close(self) -> None:
        if self._line:
            self._rewrite_line("")
        if self._bar:
            self._bar.stop()
            self._bar = None


def _start_bar() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(24),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=1)
    bar.start()
    return bar
