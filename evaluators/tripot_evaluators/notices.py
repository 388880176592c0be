"""A way to hear of compiling that does not import numba. Private to Tripot."""

from collections.abc import Callable

on_compile: list[Callable[[str], None]] = []
"""Called with a kernel's module, whenever it is not in the cache and is about to be compiled."""


class CannotCompile(RuntimeError):
    """numba is switched off."""
