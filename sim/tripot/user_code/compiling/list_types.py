"""Finding what each list holds, where numba cannot: one that starts empty, or that widens."""

from contextlib import suppress
from typing import Any

from numba import types
from numba.core import ir, typed_passes, typeinfer
from numba.core.compiler_machinery import register_pass
from numba.core.errors import NumbaWarning, TypingError, WarningsFixer  # type: ignore[attr-defined]


def _infer(state: Any, lists: dict[str, Any], *, strict: bool = True) -> None:
    """As numba does, but that these variables start with these types."""
    warnings, context = WarningsFixer(NumbaWarning), state.typingctx
    inferer = typeinfer.TypeInferer(context, state.func_ir, warnings)
    call = state.targetctx.target, inferer, state.func_ir.func_id, state.args
    with context.callstack.register(*call), warnings:
        for place, name in enumerate(state.func_ir.arg_names):
            inferer.seed_argument(name, place, state.args[place])
        for name, kind in lists.items():
            inferer.add_type(name, kind, loc=state.func_ir.loc)
        inferer.build_constraint()
        inferer.propagate(raise_errors=strict)
        state.typemap, state.return_type, state.calltypes = inferer.unify(raise_errors=strict)


def _lists(state: Any) -> dict[str, Any]:
    found = ((name, kind) for name, kind in state.typemap.items() if isinstance(kind, types.List))
    return {name: kind for name, kind in found if kind.is_precise()}


def _empty_lists(state: Any) -> list[str]:
    made = (s for block in state.func_ir.blocks.values() for s in block.find_insts(ir.Assign))
    lists = (s for s in made if isinstance(s.value, ir.Expr) and s.value.op == "build_list")
    return [statement.target.name for statement in lists if not statement.value.items]


def _unknown_lists(state: Any, guesses: dict[str, Any]) -> list[str]:
    _infer(state, guesses, strict=False)
    return [name for name in _empty_lists(state) if name not in _lists(state) | guesses]


def _guess(state: Any) -> bool:
    """Try numbers, and what else the function holds. A wrong guess fails as any wrong type does."""
    unknown = _unknown_lists(state, {})
    items = [kind.dtype for kind in _lists(state).values()]
    items += [kind for kind in state.typemap.values() if isinstance(kind, types.BaseNamedTuple)]
    for item in dict.fromkeys([types.int64, *items, types.float64] if unknown else ()):
        guesses = {unknown[-1]: types.List(item)}  # An earlier one may be what holds it.
        with suppress(TypingError):
            while left := _unknown_lists(state, guesses):
                guesses[left[-1]] = types.List(item)
            _infer(state, guesses)
            return True
    return False


def _has_stale_method(state: Any) -> bool:
    """numba keeps the method of a list of whole numbers when that list comes to hold fractions."""
    calls = (call for call in state.calltypes if getattr(call, "op", "") == "call")
    owners = ((state.calltypes[call].recvr, state.typemap[call.func.name]) for call in calls)
    return any(isinstance(was, types.List) and was != method.this for was, method in owners)


@register_pass(mutates_CFG=True, analysis_only=False)
class ListInference(typed_passes.NopythonTypeInference):
    _name = "tripot_list_inference"

    def run_pass(self, state: Any) -> bool:
        try:
            _infer(state, {})
        except TypingError:
            if not (_empty_lists(state) and _guess(state)):
                raise
        if _has_stale_method(state):
            _infer(state, _lists(state))
        if _has_stale_method(state):
            raise TypingError("Cannot unify the uses of a list", state.func_ir.loc)
        return True
