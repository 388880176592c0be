"""A strategy that a Python program hands in as a function."""

import re
import sys
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from tripot.config.errors import InputError
from tripot.user_code.source import Code

_TOKEN = re.compile(r"\w+#[0-9a-f]{8}")
_given: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()


@dataclass(frozen=True)
class Function(Code):
    """Its digest covers its code, and all the functions and values that it names."""

    name: str
    choose: Any = field(hash=False)

    @classmethod
    def of(cls, choose: Any) -> "Function":
        from tripot_evaluators.jit.fingerprint import fingerprint

        name = re.sub(r"\W", "", getattr(choose, "__name__", type(choose).__name__))
        path = getattr(getattr(choose, "__code__", None), "co_filename", name)
        return cls(path, fingerprint(choose)[:16], name, choose)

    @property
    def token(self) -> str:
        return f"{self.name}#{self.digest[:8]}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.path, self.digest, self.name, _pack(self.choose))


def _pack(choose: Any) -> bytes:
    """The user's own modules go with it, since a worker cannot import them."""
    import cloudpickle

    from tripot.user_code.call_graph import reachable

    names = {function.__module__ for function in reachable(choose)} & set(sys.modules)
    names -= cloudpickle.list_registry_pickle_by_value()
    try:
        for name in names:
            cloudpickle.register_pickle_by_value(sys.modules[name])
        return bytes(cloudpickle.dumps(choose))
    except Exception as error:
        raise InputError(f"this strategy cannot be sent to a worker: {error}") from None
    finally:
        for name in names:
            cloudpickle.unregister_pickle_by_value(sys.modules[name])


@lru_cache(maxsize=16)
def _unpack(path: str, digest: str, name: str, packed: bytes) -> Function:
    import cloudpickle

    return Function(path, digest, name, cloudpickle.loads(packed))


def token_for(choose: Callable[..., Any]) -> str:
    """A text that stands for the function in options, for as long as its caller holds it."""
    token = Function.of(choose).token
    _given[token] = choose
    return token


def function_named(text: str) -> Function | None:
    if not _TOKEN.fullmatch(text):
        return None
    if text not in _given:
        raise InputError(f'the strategy "{text}" was a Python function; give it from Python again')
    return Function.of(_given[text])
