"""Running the command line, and turning how it ends into a message and an exit status."""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import NoReturn

from tripot.cli.interrupts import INTERRUPTED, ending_on_interrupt, stop_now
from tripot.config.errors import InputError, RunError, log
from tripot_evaluators.notices import CannotCompile

BAD_INPUT, FAILED = 2, 1
_OBJECTS_A_COLLECTION = 50_000


class _Messages(logging.Handler):
    """Looks up standard error anew each time, since a progress bar takes it over."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)


def _leave(status: int, message: str = "") -> NoReturn:
    for stream, text in ((sys.stdout, ""), (sys.stderr, message and f"{message}\n")):
        with suppress(OSError):
            stream.write(text)
            stream.flush()
    if status == INTERRUPTED:
        stop_now()
    sys.exit(status)


def _use_utf8() -> None:
    if sys.getfilesystemencoding() == "ascii" and "utf8" not in sys._xoptions:
        # No file with an accent in its name could be opened, and only a new start can change that.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@cache
def _commands() -> Callable[..., object]:
    """Imports and compiling make many lasting objects, which are slow to search for garbage."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    from tripot.cli.commands import app

    gc.freeze()
    return app


def _run() -> None:
    _use_utf8()
    log.addHandler(_Messages())
    log.setLevel(logging.INFO)
    log.propagate = False
    _commands()(prog_name="tripot")


def launch() -> None:
    try:
        with ending_on_interrupt():
            _run()
    except InputError as error:
        _leave(BAD_INPUT, f"Error: {error}")
    except (RunError, CannotCompile) as error:
        _leave(FAILED, f"Error: {error}")
    except OSError as error:
        where = f" {error.filename}" if error.filename else ""
        _leave(FAILED, f"Error: cannot write{where}: {error.strerror or error}")
    except SystemExit as stop:
        if stop.code == INTERRUPTED:
            _leave(INTERRUPTED)
        raise
