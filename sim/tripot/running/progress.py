"""Showing long work: a bar on a terminal, and a line now and then elsewhere."""

import logging
import sys
import time
from typing import Any

from tripot.config.errors import log

_QUIET_SECONDS = 1
_LINE_SECONDS = 15
_LONG_SECONDS = 600
_SETTLED_SECONDS = 3


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


class Progress:
    """`advice` says how to shorten the work, and is given once if it will take over ten minutes."""

    def __init__(self, advice: str) -> None:
        self._advice = advice
        self._started = self._said = time.monotonic()
        self._bar: Any = None

    def restart(self) -> None:
        """The time so far was not spent on the work."""
        self._started = self._said = time.monotonic()

    def show(self, text: str, share: float, seconds_left: float) -> None:
        now = time.monotonic()
        if self._advice and seconds_left > _LONG_SECONDS and now - self._started > _SETTLED_SECONDS:
            log.warning(f"This will take about {duration(seconds_left)}. {self._advice}")
            self._advice = ""
        if now - self._started < _QUIET_SECONDS or not log.isEnabledFor(logging.WARNING):
            return
        text = f"{text}, about {duration(seconds_left)} left"
        if sys.stderr.isatty():
            self._bar = self._bar or _start_bar()
            self._bar.update(self._bar.task_ids[0], completed=share, description=text)
        elif now - self._said > _LINE_SECONDS:
            log.info(f"{share:.0%}: {text}")
            self._said = now

    def close(self) -> None:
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
