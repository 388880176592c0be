"""A disk cache for compiled code that cannot go stale, and heals when it is damaged.

numba's own cache watches only the file that defines a function. Ours names each file after the
function's fingerprint, and starts it with a checksum.
"""

import hashlib
import os
import pickle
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
from numba.core import caching, compiler, serialize
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from tripot_evaluators.jit.fingerprint import fingerprint
from tripot_evaluators.notices import on_compile

_UNUSED_SECONDS = 30 * 24 * 3600
_OUR_NAMES = re.compile(r"\.?tripot[\w.]*-[0-9a-f]{20,24}(\.\w+)*")
_CHECKSUM_BYTES = 32


@cache
def _toolkit() -> list[Any]:
    """What all compiled code depends on."""
    sources = [file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py"))]
    versions = [numba.__version__, np.__version__, sys.version]
    return [hashlib.sha256(b"".join(sources)).digest(), *versions, numba.config.BOUNDSCHECK]


def _forget_unused(root: Path) -> None:
    for path in root.iterdir():
        with suppress(OSError):
            if _OUR_NAMES.fullmatch(path.name) and (
                time.time() - path.stat().st_mtime > _UNUSED_SECONDS
            ):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


@cache
def cache_folder() -> Path | None:
    """The cache's folder, or None if it cannot be written."""
    try:
        root = Path(os.environ.get("TRIPOT_CACHE") or user_cache_path("tripot"))
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
        _forget_unused(root)
    except (OSError, RuntimeError):
        return None
    return root


class _Cache(caching.NullCache):
    """A damaged file or a full disk costs a compilation, never the run."""

    def __init__(self, function: Any) -> None:
        self._function = function

    def _file(self, root: Path, signature: Any, context: Any) -> Path:
        processor = context.codegen().magic_tuple()
        digest = fingerprint(self._function, str(signature), processor, _toolkit())
        return root / f"tripot-{digest}.code"

    def load_overload(self, signature: Any, context: Any) -> Any:
        if root := cache_folder():
            with suppress(Exception):
                file = self._file(root, signature, context)
                data = file.read_bytes()
                checksum, code = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
                if hashlib.sha256(code).digest() == checksum:
                    # numba's own cache first imports all that compiling needs: half a second.
                    rtsys.initialize(context)
                    result = compiler.CompileResult._rebuild(context, *pickle.loads(code))
                    with suppress(OSError):
                        os.utime(file)
                    return result
        for listener in list(on_compile):
            listener(self._function.__module__ or "")
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if (root := cache_folder()) and not result.library.has_dynamic_globals:
            with suppress(Exception):
                file = self._file(root, signature, result.target_context)
                code = serialize.dumps(result._reduce())
                draft = file.with_suffix(f".{os.getpid()}")
                draft.write_bytes(hashlib.sha256(code).digest() + code)
                draft.replace(file)


def attach_cache(dispatcher: Any) -> None:
    dispatcher._cache = _Cache(dispatcher.py_func)
