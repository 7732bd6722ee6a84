"""Numba's compiler, less the work that the engine's kernels do not need: a third of its time.

Numba optimises every function and makes machine code of it, and then does both again within each of its callers.
Here a kernel that another one calls stays as simplified LLVM code, and only those that Python calls are finished.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, ClassVar

from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder

_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
)
"""For `with`, closures, comprehensions, literal types and array expressions, none of which they use."""


def _with_a_deep_stack(call: Callable[[Any], Any], argument: Any) -> Any:
    """CPython keeps frames in chunks of 16 KB, and asks the system for one whenever a call crosses into the next.

    Numba recurses across them a million times. This function's frame is so large that its chunk has room for them all.
    """
    return call(argument)


_with_a_deep_stack.__code__ = _with_a_deep_stack.__code__.replace(co_stacksize=1 << 17)


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that Python calls, with all that it calls in turn."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """In one round. Numba's other one is for removing reference counts, which kernels do not keep."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that only others call. It is never run as it stands."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class WholeCompiler(CompilerBase):  # type: ignore[misc]
    library: ClassVar[type] = _Whole

    def compile_extra(self, function: Any) -> Any:
        return _with_a_deep_stack(super().compile_extra, function)

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        pipeline = DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


class PartCompiler(WholeCompiler):
    library = _Part
