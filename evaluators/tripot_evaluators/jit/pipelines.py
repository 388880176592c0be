"""numba's compiler, changed so that only kernels become machine code.

numba optimises every function by itself and makes machine code of it, which is most of the wait.
A helper is only ever linked into a kernel, so here it stays as LLVM's intermediate code.
"""

import secrets
from typing import Any

import llvmlite.binding as llvm
from numba.core import codegen, compiler, typed_passes
from numba.core.compiler_machinery import register_pass


class _HelperLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """A kernel keeps its helpers to itself, so LLVM may merge them in and drop the rest.

        LLVM may also change their arguments. So the copy of another kernel takes a new name, or
        else whoever asks for that kernel's address could get the copy's.
        """
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr and function.name.startswith("_ZN"):
                function.linkage = llvm.Linkage.internal
                function.name += ".own"
        super()._optimize_final_module()


@register_pass(mutates_CFG=True, analysis_only=False)
class LowerHelper(typed_passes.NativeLowering):
    _name = "tripot_lower_helper"

    def run_pass(self, state: Any) -> bool:
        state.library = _HelperLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        super().run_pass(state)
        stand_in = [].clear  # numba knows compiled code by a built-in function of its own.
        state.targetctx.insert_user_function(stand_in, state.cr.fndesc, [state.library])
        state["cr"] = state.cr._replace(cfunc=stand_in)
        return True


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerKernel(typed_passes.NativeLowering):
    _name = "tripot_lower_kernel"

    def run_pass(self, state: Any) -> bool:
        state.library = _KernelLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        # numba numbers its symbols from 1 in each run, so two cached kernels could share a name.
        state.func_ir.func_id.unique_id = secrets.randbits(60)
        return bool(super().run_pass(state))


def pipeline(lowering: type, inference: type = typed_passes.NopythonTypeInference) -> type:
    """numba's usual compiler, with another last step, and perhaps another way to find types."""
    ours = {typed_passes.NativeLowering: lowering, typed_passes.NopythonTypeInference: inference}

    class Pipeline(compiler.Compiler):
        def define_pipelines(self) -> Any:
            (manager,) = super().define_pipelines()
            manager.passes = [(ours.get(step, step), name) for step, name in manager.passes]
            manager.finalize()
            return [manager]

    return Pipeline


HELPER, KERNEL = pipeline(LowerHelper), pipeline(_LowerKernel)
