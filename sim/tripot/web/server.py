"""Starting the server."""

import errno
import logging
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tripot.api.signatures import takes
from tripot.config.errors import RunError, log
from tripot.web.options import ServeOptions

_POLL_SECONDS = 0.1
_CLOSING_SECONDS = 1


class Running(NamedTuple):
    address: str
    thread: threading.Thread


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RunError(
                f"port {port} is in use. If tripot serve is running already, open "
                f"http://{host}:{port}/; or else choose another with --port"
            ) from None
        raise RunError(
            f"cannot listen on port {port}: {error.strerror}; try another --port"
        ) from None


@contextmanager
def running(game: str, options: ServeOptions) -> Iterator[Running]:
    """The server works on a thread of its own for as long as the block lasts."""
    import uvicorn

    from tripot.web.app import Site, make_app
    from tripot.web.guards import LOOPBACK

    site = Site(game, options)
    with _listen(LOOPBACK, options.port) as listener:
        port = listener.getsockname()[1]
        quiet: dict[str, Any] = {"log_config": None, "log_level": "error", "access_log": False}
        server = uvicorn.Server(
            uvicorn.Config(make_app(site, port), lifespan="off", ws="none", **quiet)
        )
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield Running(f"http://{LOOPBACK}:{port}/", thread)
        finally:
            site.close()
            server.should_exit = True
            thread.join(_CLOSING_SECONDS)


@takes(ServeOptions)
def serve(game: str | Path = "river-rats", **options: Any) -> None:
    """Open a local page to change rules and play them. It runs until Ctrl-C."""
    asked, level = ServeOptions.of(options), log.level
    with running(str(game), asked) as server:
        print(server.address, flush=True)
        log.info(f"Finished games are added to {asked.record}. Press Ctrl-C to stop.")
        log.setLevel(logging.ERROR)  # The page shows its own progress and warnings.
        try:
            if not asked.no_browser:
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            while server.thread.is_alive():
                server.thread.join(_POLL_SECONDS)
        finally:
            log.setLevel(level)
    raise RunError("the server has stopped")
