"""Long work, on a thread of its own. The page asks how it stands, so a reload loses nothing."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from tripot.config.errors import InputError, RunError, log
from tripot.config.rulebook import Changes
from tripot.config.values import Row
from tripot.console.cancelling import Cancelled, cancelled_by
from tripot.console.progress import Watcher, watched_by
from tripot.web import requests
from tripot.web.scratch import Scratch
from tripot_evaluators.notices import CannotCompile

MAX_MINUTES = 30


class Outcome(NamedTuple):
    shown: Row
    files: dict[str, Callable[[], str]]
    """What can be downloaded. Each is made when it is asked for."""


class Task(NamedTuple):
    asked: requests.OfRules
    run: Callable[[Path], Outcome]
    """It is given an empty folder."""
    in_words: Callable[[Changes], str] = str


def failure_told(error: Exception) -> str:
    """The terminal gets all of it. The page gets its first line: the rest may show every card."""
    log.error(f"Error: {error}")
    cause, _, rest = str(error).partition("\n")
    return cause + " (the terminal tells more)" * bool(rest)


class Work:
    def __init__(self, task: Task, folder: Path) -> None:
        self.task, self.folder, self.watcher = task, folder, Watcher()
        self.signal, self.outcome, self._error = threading.Event(), Outcome({}, {}), ""
        self._started = time.monotonic()
        self.thread = threading.Thread(target=self._run, daemon=True)

    def _run(self) -> None:
        try:
            with cancelled_by(self.signal, 60 * MAX_MINUTES), watched_by(self.watcher):
                self.outcome = self.task.run(self.folder)
        except Cancelled:
            if time.monotonic() - self._started >= 60 * MAX_MINUTES:
                self._error = f"it reached the page's limit of {MAX_MINUTES} minutes"
        except InputError as error:
            self._error = str(error)
        except (RunError, CannotCompile, OSError) as error:
            self._error = failure_told(error)

    def shown(self) -> Row:
        watcher, asked = self.watcher, {"asked": self.task.asked.model_dump(exclude={"log"})}
        if self.thread.is_alive():
            return asked | {
                **{"state": "running", "text": watcher.text, "share": watcher.share},
                "seconds": round(time.monotonic() - self._started),
                "best": None if watcher.best is None else self.task.in_words(watcher.best),
            }
        if self.outcome.shown:
            return asked | {"state": "done", "files": list(self.outcome.files)} | self.outcome.shown
        if self.signal.is_set() and not self._error:
            return asked | {"state": "cancelled"}
        return asked | {"state": "failed", "cause": self._error or "the terminal tells why"}


class Workshop:
    """One piece of work runs at a time. The latest of each game and kind is kept."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._lock = scratch, threading.Lock()
        self._latest: dict[tuple[str, str], Work] = {}
        self._earlier: dict[tuple[str, str], Work] = {}
        """The last result before those. It stands if they come to nothing."""

    def start(self, kind: str, task: Task) -> Row:
        place = task.asked.game, kind
        with self._lock:
            for (game, other), work in self._latest.items():
                if not work.thread.is_alive():
                    continue
                if work.task.asked == task.asked:
                    return work.shown()
                raise InputError(
                    f"the {requests.SCREENS[other]} screen of {game} is still at work; "
                    "wait for it, or cancel it there"
                )
            if finished := self._finished(place):
                self._earlier[place] = finished
            self._latest[place] = work = Work(task, self._scratch.new_folder())
            work.thread.start()
        return work.shown()

    def _finished(self, place: tuple[str, str]) -> Work | None:
        work = self._latest.get(place)
        return work if work and work.outcome.shown else self._earlier.get(place)

    def shown(self, asked: requests.OfWork) -> Row:
        if not (work := self._latest.get(place := (asked.game, asked.kind))):
            return {"state": "none"}
        shown, earlier = work.shown(), self._earlier.get(place)
        has_fallen = shown["state"] in ("failed", "cancelled")
        return shown | {"earlier": earlier.shown() if earlier and has_fallen else None}

    def stop(self, asked: requests.Stop) -> Row:
        if work := self._latest.get((asked.game, asked.kind)):
            work.watcher.has_seen_enough = True
            if not asked.keep_best:
                work.signal.set()
        return self.shown(asked)

    def download(self, asked: requests.Download) -> Row:
        with self._lock:  # Figures cannot be drawn on two threads at once.
            work = self._finished((asked.game, asked.kind))
            if not work or asked.file not in work.outcome.files:
                raise InputError("that result is no longer here; run the study again")
            return {"text": work.outcome.files[asked.file]()}

    def close(self) -> None:
        for work in self._latest.values():
            work.signal.set()
