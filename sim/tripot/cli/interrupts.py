"""Making sure that Ctrl-C ends the command, whatever the main thread is doing.

Python raises KeyboardInterrupt only between its own instructions, so never in compiled code, and a
callback or a bare `except` can swallow it. The signal itself is written to a socket at once, where
a second thread waits for it.
"""

import os
import signal
import socket
import sys
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

INTERRUPTED = 130
_ANSWER_SECONDS = 0.4
_SAVING_SECONDS = 10
_SHOW_CURSOR = b"\x1b[?25h\n"


class _Stop(KeyboardInterrupt):
    """One is alive for as long as the main thread is winding up its work."""


def stop_now() -> NoReturn:
    """Waits for no thread: one may still be compiling, or never end."""
    with suppress(OSError):
        os.write(2, b"Stopped.\n")
    os._exit(INTERRUPTED)


class _Watchdog:
    def __init__(self) -> None:
        self.interrupted = False
        self._stops = weakref.WeakSet[_Stop]()

    def interrupt(self, *_: object) -> NoReturn:
        self.interrupted = True
        raise self._new_stop()

    def _new_stop(self) -> _Stop:
        self._stops.add(stop := _Stop())
        return stop

    def watch(self, signals: socket.socket) -> None:
        with signals:
            if bytes([signal.SIGINT]) not in iter(lambda: signals.recv(1), b""):
                return
        deadline = time.monotonic() + _SAVING_SECONDS
        time.sleep(_ANSWER_SECONDS)
        while self._stops and time.monotonic() < deadline:
            time.sleep(_ANSWER_SECONDS)
        if os.isatty(2):
            os.write(2, _SHOW_CURSOR)  # A progress bar may have hidden it.
        stop_now()


@contextmanager
def ending_on_interrupt() -> Iterator[None]:
    """After Ctrl-C, the process exits with 130 however the block ends, and even if it does not."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # Ctrl-C is ignored, as in a background job, or is another program's business.
        return
    watchdog, (reader, writer) = _Watchdog(), socket.socketpair()
    writer.setblocking(False)
    threading.Thread(target=watchdog.watch, args=(reader,), daemon=True).start()
    earlier = signal.set_wakeup_fd(writer.fileno())
    try:
        signal.signal(signal.SIGINT, watchdog.interrupt)
        yield
    finally:
        if watchdog.interrupted:
            with suppress(OSError, ValueError):
                sys.stdout.flush()
            stop_now()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.set_wakeup_fd(earlier)
        writer.close()
