"""The server's own temporary folder. The API reads and writes files there, for the page."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

from tripot.config.files import write_file
from tripot.user_code.source import digest_of


class Scratch:
    def __init__(self) -> None:
        self._root = tempfile.TemporaryDirectory(prefix="tripot-", ignore_cleanup_errors=True)
        self._folders = re.compile(rf"{re.escape(self._root.name + os.sep)}\w+[/\\]")
        self.close = self._root.cleanup

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._root.name))

    def file_with(self, name: str, text: str) -> Path:
        """The same text is always at the same place."""
        data = text.encode(errors="replace")
        (folder := Path(self._root.name, digest_of(data))).mkdir(exist_ok=True)
        if not (path := folder / name).exists():
            write_file(path, data)
        return path

    def veiled(self, data: Any) -> Any:
        """A reply, with the files there called by their names alone."""
        if isinstance(data, dict):
            return {key: self.veiled(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return list(map(self.veiled, data))
        return self._folders.sub("", data) if isinstance(data, str) else data
