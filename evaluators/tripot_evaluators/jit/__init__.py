"""The toolkit that compiled code is written with. Private to Tripot."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import config, njit, types
from numba.core.typing import templates
from numba.extending import lower_builtin

from tripot_evaluators.jit.cache import attach_cache
from tripot_evaluators.jit.pipelines import HELPER, KERNEL
from tripot_evaluators.notices import CannotCompile

if config.DISABLE_JIT:
    raise CannotCompile(
        "Tripot's engines only run compiled, so unset NUMBA_DISABLE_JIT; "
        "to debug a strategy as plain Python, add @compiled=no"
    )

F = TypeVar("F", bound=Callable[..., Any])
Emitter = Callable[..., Any]

# Engines and strategies never allocate, so they need no reference counts (`_nrt`).
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def kernel(function: F) -> F:
    """An entry to compiled code: Python calls it, it frees the GIL, and it is cached on disk."""
    dispatcher = njit(nogil=True, no_cfunc_wrapper=True, pipeline_class=KERNEL, **_OPTIONS)(
        function
    )
    attach_cache(dispatcher)
    return cast(F, dispatcher)


def allocating(function: F) -> F:
    """A kernel that may make lists and arrays."""
    dispatcher = njit(no_cfunc_wrapper=True, pipeline_class=KERNEL)(function)
    attach_cache(dispatcher)
    return cast(F, dispatcher)


def _register(function: F, *, merged: bool) -> F:
    """As numba's `register_jitable`, which compiles a function again for each kind of caller."""
    options = {"forceinline": merged, "pipeline_class": HELPER, **_OPTIONS}
    options |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    usual: Any = templates.make_overload_template(
        function, lambda *_, **__: function, options, False, "never"
    )

    class Template(usual):
        def _get_impl(self, arguments: Any, keywords: Any) -> Any:
            key = tuple(arguments), tuple(keywords.items())
            return self._impl_cache.get(key) or self._build_impl(key, arguments, keywords)

    templates.infer_global(function, types.Function(templates.infer(Template)))
    return function


def compiled(function: F) -> F:
    """A function that kernels call. Called from Python, it stays plain Python."""
    return _register(function, merged=False)


def inlined(function: F) -> F:
    """A `compiled` function that is always merged into its caller."""
    vars(function)["inlined"] = True  # for its fingerprint
    return _register(function, merged=True)


def checked(function: F, pipeline: type = HELPER) -> F:
    """For a kernel that runs a user's code to call. It may allocate, and checks each index."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "boundscheck": True}
    return cast(F, njit(pipeline_class=pipeline, **options)(function))


def primitive(plan: Callable[..., tuple[Any, Emitter] | None]) -> Callable[[F], F]:
    """In compiled code, LLVM instructions take the place of the decorated function.

    `plan` takes the arguments' types and gives the result's type and an emitter, or None if it
    does not serve those types. The emitter takes numba's context, its builder and the values.
    """

    def decorate(function: F) -> F:
        class Template(templates.AbstractTemplate):
            key = function

            def generic(self, arguments: Any, _: Any) -> Any:
                planned = plan(*arguments)
                return planned and planned[0](*arguments)

        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            _, emit = cast(tuple[Any, Emitter], plan(*signature.args))
            return emit(context, builder, *values)

        templates.infer_global(function, types.Function(Template))
        lower_builtin(function, types.VarArg(types.Any))(lower)
        return function

    return decorate
