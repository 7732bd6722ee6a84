"""All our use of Numba's private interfaces: its compiler's passes, its cache and its events.

`pyproject.toml` caps Numba at the newest version that this is tested with. Read this module before raising the cap.

Numba optimises every function and makes machine code of it, and then does both again within each of its callers.
Here a kernel that another one calls stays as simplified LLVM code, and only those that Python calls are finished.
That, and leaving out passes that the engine's kernels do not need, saves a third of the compile time.
"""

import gc
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import llvmlite.binding
import numba
from numba.core import event, typed_passes, untyped_passes
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder

from engine.core.kernel_cache import cache_folder, read_checked, source_digest, write_checked

# `nnan` and `ninf` would delete the checks that keep a NaN out of a pose, and `arcp` would make 9 / 60 exceed 0.15.
_FAST_MATH = {"contract", "nsz"}
_OPTIONS = {"error_model": "numpy", "fastmath": _FAST_MATH, "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}


def entry_point(function: Callable[..., Any]) -> Any:
    """A dispatcher for Python to call, whose machine code is cached."""
    dispatcher = numba.njit(**_options(function, _WholeCompiler))(function)
    dispatcher._cache = _Cache(function)
    return dispatcher


def callee(function: Callable[..., Any], forceinline: bool) -> Any:
    """A dispatcher for other kernels to call."""
    options = _options(function, _PartCompiler)
    dispatcher = numba.njit(forceinline=forceinline, no_cpython_wrapper=True, **options)(function)
    # Numba would compile a copy for each constant that it is called with, even a loop counter's first value.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda arguments, keywords: resolve(tuple(map(_plain, arguments)), keywords)
    return dispatcher


def code_chosen_for(dispatcher: Any, arguments: tuple[Any, ...]) -> Any:
    """The machine code that it has just run for those arguments. That checks no types."""
    overloads = dispatcher.overloads
    return overloads[next(iter(overloads)) if len(overloads) == 1 else tuple(map(numba.typeof, arguments))].entry_point


def keep_gil(dispatcher: Any) -> None:
    """Before it compiles."""
    dispatcher.targetoptions["nogil"] = False


def _options(function: Callable[..., Any], compiler: type) -> dict[str, Any]:
    """A game's own kernel may use more of Numba than the engine's do, so it gets the whole compiler."""
    return _OPTIONS | ({"pipeline_class": compiler} if function.__module__.startswith("engine.") else {})


def _plain(numba_type: Any) -> Any:
    if isinstance(numba_type, numba.types.BaseAnonymousTuple):
        return numba.types.Tuple([_plain(item) for item in numba_type])
    return numba.types.unliteral(numba_type)


# The compiler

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


class _WholeCompiler(CompilerBase):  # type: ignore[misc]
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


class _PartCompiler(_WholeCompiler):
    library = _Part


# The cache


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        # Numba reads this as it makes a cache; other users of Numba in this process keep their own.
        theirs, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}._Locator"
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = theirs
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, source_stamp=None)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without first importing all that Numba could compile, which takes longer than loading every kernel.

        Nor is its LLVM code parsed, which would double the time. That is for linking into callers, and it has none.
        """
        codegen = context.codegen()
        if (stored := self._cache_file.load(self._index_key(signature, codegen))) is None:
            return None
        (name, kind, (machine_code, _)), description, *rest = stored
        codegen._engine._defined_symbols.add(description.llvm_cpython_wrapper_name)
        library = name, kind, (machine_code, llvmlite.binding.parse_assembly("").as_bitcode())
        return self._impl.rebuild(context, (library, description, *rest))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # on a full disk, the kernel is only compiled again next time
            self._save_overload(signature, compiled)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """A kernel's index and machine code. What is damaged counts as missing, and is compiled and written again."""

    def save(self, key: Any, data: Any) -> None:
        super().save(key, (key, data))

    def load(self, key: Any) -> Any:
        # Two processes, or one whose index was lost, can give one file's name to two signatures.
        stored_key, data = super().load(key) or (None, None)
        return data if stored_key == key else None

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, overloads: Any) -> None:
        self._save_data(self._index_name, overloads)

    def _load_data(self, name: str) -> Any:
        data = read_checked(Path(self._data_path(name)))
        try:
            return pickle.loads(data) if data else None
        except (ImportError, AttributeError):  # a signature names a class that has since moved
            return None

    def _save_data(self, name: str, data: Any) -> None:
        write_checked(Path(self._data_path(name)), self._dump(data))


class _Locator:
    """Answers Numba's questions about one kernel's cache."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.digest = source_digest(function.__module__)
        self.line = function.__code__.co_firstlineno
        self._py_file = function.__code__.co_filename  # for its warning about a kernel that cannot be cached

    @classmethod
    def from_function(cls, function: Callable[..., Any], _: str) -> Self:
        return cls(function)

    def get_cache_path(self) -> str:
        build = f"numba-{numba.__version__}{'-checked' if numba.config.BOUNDSCHECK else ''}"
        return str(cache_folder() / build / self.digest)

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return self.digest

    def get_disambiguator(self) -> str:
        return str(self.line)


# Events


@contextmanager
def on_compile(report: Callable[[str], None]) -> Iterator[None]:
    """Within the block, tell `report` the name of each kernel that is not in the cache, as it starts to compile."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            function = started.data["dispatcher"].py_func
            if not function.__module__.startswith("numba"):
                report(function.__name__)

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


class _CollectorPause(event.Listener):  # type: ignore[misc]
    """Compiling makes millions of objects that live until it ends. Searching them for garbage only slows it."""

    depth = 0
    was_enabled = False

    def on_start(self, _: Any) -> None:
        if not self.depth:
            self.was_enabled = gc.isenabled()
            gc.disable()
        self.depth += 1

    def on_end(self, _: Any) -> None:
        self.depth -= 1
        if not self.depth and self.was_enabled:
            gc.enable()


event.register("numba:compile", _CollectorPause())
