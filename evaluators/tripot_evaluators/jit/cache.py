"""A disk cache for compiled code that cannot go stale.

numba's own cache watches only the file that defines a function. Ours keeps each module's code in
a folder named after a digest of that module and of every Tripot module that it imports.
"""

import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from tripot_evaluators.notices import on_compile

_UNUSED_SECONDS = 30 * 24 * 3600
_IMPORT = re.compile(r"^from (tripot[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_FOLDER_NAME = re.compile(r"tripot[\w.]*-[0-9a-f]{20}")


@cache
def _source(module: str) -> str:
    path = getattr(sys.modules.get(module), "__file__", None)
    return Path(path).read_text(encoding="utf-8") if path else ""


def _imported(module: str, found: set[str]) -> set[str]:
    """The module and all that it imports from Tripot, directly or not."""
    if module not in found and module in sys.modules:
        found.add(module)
        for package, names in _IMPORT.findall(_source(module)):
            _imported(package, found)
            for name in re.findall(r"\w+", names):
                _imported(f"{package}.{name}", found)
    return found


def _digest(module: str) -> str:
    settings = (numba.__version__, np.__version__, sys.version, numba.config.BOUNDSCHECK)
    sources = [_source(name) for name in sorted(_imported(module, set()))]
    return hashlib.sha256(repr((settings, sources)).encode()).hexdigest()[:20]


def _forget_unused(root: Path) -> None:
    for folder in root.iterdir():
        with suppress(OSError):
            unused = time.time() - folder.stat().st_mtime > _UNUSED_SECONDS
            if unused and _FOLDER_NAME.fullmatch(folder.name):
                shutil.rmtree(folder)


@cache
def _root() -> Path | None:
    """The cache's folder, or None if it cannot be written."""
    try:
        root = Path(os.environ.get("TRIPOT_CACHE") or user_cache_path("tripot"))
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
        _forget_unused(root)
    except (OSError, RuntimeError):
        return None
    return root


@cache
def _folder(module: str) -> str:
    return f"{_root()}{os.sep}{module}-{_digest(module)}"


class _Locator(caching._CacheLocator):
    def __init__(self, function: Any, path: str) -> None:
        self._function = function
        self._py_file = path

    @classmethod
    def from_function(cls, function: Any, path: str) -> "_Locator":
        return cls(function, path)

    def get_cache_path(self) -> str:
        return _folder(self._function.__module__)

    def get_source_stamp(self) -> int:
        return 0  # The folder's name is the stamp.

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Files(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    """A damaged file or a full disk costs a compilation, never the run."""

    _impl_class = _Files

    def load_overload(self, signature: Any, context: Any) -> Any:
        found = None
        if _root():
            with suppress(Exception):
                # numba's own method first imports all that compiling needs: half a second.
                rtsys.initialize(context)
                found = self._load_overload(signature, context)
                os.utime(self.cache_path)
        if found is None:
            for listener in list(on_compile):
                listener()
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        if _root():
            with suppress(Exception):
                super().save_overload(signature, result)


def attach_cache(dispatcher: Any) -> None:
    dispatcher._cache = _Cache(dispatcher.py_func)
