"""All our use of Numba's private interfaces: its compiler's passes, its cache and its events.

`pyproject.toml` caps Numba at the newest version that this is tested with. Read this module before raising the cap.

Numba optimises every function and makes machine code of it, and then does both again within each of its callers.
Here a kernel that another one calls stays as simplified LLVM code, and only those that Python calls are finished.
The engine's kernels also skip the passes that they do not need, and what Numba would work out again is remembered.
"""

import gc
import hashlib
import operator
import pickle
import pkgutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar, Self

import llvmlite.binding
import llvmlite.ir
import numba
from numba import types
from numba.core import cgutils, event, ir, typed_passes, typing, untyped_passes
from numba.core.analysis import dead_branch_prune
from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.callconv import RETCODE_OK
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, compile_result
from numba.core.environment import Environment
from numba.core.ir_utils import build_definitions, rename_labels
from numba.core.itanium_mangler import mangle
from numba.core.lowering import Lower
from numba.core.ssa import reconstruct_ssa
from numba.core.targetconfig import ConfigStack
from numba.extending import lower_builtin

from engine.core.kernel_cache import cache_folder, read_checked, source_digest, write_checked

# `nnan` and `ninf` would delete the checks that keep a NaN out of a pose, and `arcp` would make 9 / 60 exceed 0.15.
_FAST_MATH = {"contract", "nsz"}
_OPTIONS = {"error_model": "numpy", "fastmath": _FAST_MATH, "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}


def entry_point(function: Callable[..., Any]) -> Any:
    """A dispatcher for Python to call, whose machine code is cached. A game's own kernel may use all of Numba."""
    compiler = {"pipeline_class": _WholeCompiler} if function.__module__.startswith("engine.") else {}
    dispatcher = numba.njit(**_OPTIONS, **compiler)(function)
    dispatcher._cache = _Cache(function)
    return dispatcher


def callee(function: Callable[..., Any], forceinline: bool, is_for_engine: bool) -> Any:
    """A dispatcher for the engine's other kernels to call, or for a game's."""
    is_part = is_for_engine and "." not in function.__qualname__  # another process must find it by name
    compiler = {"pipeline_class": _PartCompiler} if is_part else {}
    dispatcher = numba.njit(forceinline=forceinline, no_cpython_wrapper=True, **_OPTIONS, **compiler)(function)
    if is_part:
        dispatcher._cache = _PartCache(function)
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


def _plain(numba_type: Any) -> Any:
    if isinstance(numba_type, numba.types.BaseAnonymousTuple):
        return numba.types.Tuple([_plain(item) for item in numba_type])
    return numba.types.unliteral(numba_type)


# The compiler


def _with_a_deep_stack(call: Callable[[Any], Any], argument: Any) -> Any:
    """CPython keeps frames in chunks of 16 KB, and asks the system for one whenever a call crosses into the next.

    Numba recurses across them a million times. This function's frame is so large that its chunk has room for them all.
    """
    return call(argument)


_with_a_deep_stack.__code__ = _with_a_deep_stack.__code__.replace(co_stacksize=1 << 17)


_answers: dict[tuple[Any, ...], Any] = {}


def _remembered(ask: Callable[[], Any], *question: Any) -> Any:
    """By the identity of its parts: Numba's types are interned, and slow to hash."""
    if (key := tuple(map(id, question))) not in _answers:
        _answers[key] = ask(), question
    return _answers[key][0]


def _extreme(name: str, beats: Callable[..., Any]) -> Any:
    """The type of `min` or `max` of numbers, or of a tuple of them. Numba compiles a function for each mix of types."""

    def items(kinds: Sequence[Any]) -> list[Any]:
        return [types.unliteral(kind) for kind in (kinds[0] if len(kinds) == 1 else kinds)]

    class Template(typing.templates.AbstractTemplate):  # type: ignore[misc]
        key = name

        def generic(self, kinds: Any, _: Any) -> Any:
            result = self.context.unify_types(*items(kinds))
            return None if result is None else result(*map(types.unliteral, kinds))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        from numba.cpython.builtins import do_minmax

        values = cgutils.unpack_tuple(builder, values[0]) if len(values) == 1 else values
        return do_minmax(context, builder, items(signature.args), values, beats)

    lower_builtin(name, types.VarArg(types.Any))(lower)
    return types.Function(Template)


_EXTREMES = {id(min): _extreme("engine.min", operator.lt), id(max): _extreme("engine.max", operator.gt)}


class _Typing(typing.Context):  # type: ignore[misc]
    """Numba tries every template of an operator each time that it meets one, in each round of inference."""

    def __init__(self, shared: Any) -> None:
        self.__dict__ = shared.__dict__

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        ask = partial(super().resolve_function_type, function, arguments, keywords)
        return ask() if keywords else _remembered(ask, "call", function, *arguments)

    def resolve_value_type(self, value: Any) -> Any:
        ask = partial(super().resolve_value_type, getattr(value, "_for_engine", value))
        return _EXTREMES.get(id(value)) or _remembered(ask, "value", value)

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        return _remembered(partial(super().resolve_getattr, owner, name), "attribute", owner, sys.intern(name))

    def resolve_setitem(self, *kinds: Any) -> Any:
        return _remembered(partial(super().resolve_setitem, *kinds), "setitem", *kinds)


class _Lower(Lower):  # type: ignore[misc]
    """Writes less for LLVM to take out again."""

    def init(self) -> None:
        super().init()
        if isinstance(self.library, _Part):
            self.fndesc.mangled_name = self.library.symbol

    def emit_environment_object(self) -> None:
        """Only the wrapper needs one, and it declares its own."""

    def _find_singly_assigned_variable(self) -> None:
        """These stay out of memory. Numba lets them only within one block, and copies whole tables about."""
        assignments = Counter(
            each.target.name for block in self.blocks.values() for each in block.find_insts(ir.Assign)
        )
        self._singly_assigned_vars = {name for name, count in assignments.items() if count == 1}
        self._blk_local_varmap: dict[str, Any] = {}

    def alloca(self, name: str, kind: Any) -> Any:
        return cgutils.alloca_once(self.builder, self.context.get_value_type(kind))

    def lower_block(self, block: Any) -> None:
        for each in block.body:
            self.loc = each.loc
            if isinstance(each, ir.Assign):
                self._assign(each.target.name, each)
            elif isinstance(each, ir.StaticSetItem) and isinstance(self.typeof(each.target.name), types.Array):
                self.lower_setitem(each.target, each.index_var, each.value, self.fndesc.calltypes[each])
            else:
                self.lower_inst(each)

    def _assign(self, name: str, assignment: Any) -> None:
        kind = self.typeof(name)
        is_kernel = isinstance(kind, types.Dispatcher)
        value = self.context.get_dummy_value() if is_kernel else self.lower_assign(kind, assignment)
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    # A kernel that is always inlined takes its arguments whole, where Numba passes each member of each array.

    def setup_function(self, description: Any) -> None:
        if _is_inlined(description, self.library):
            self.function = self._declare_inlined(description)
            self.builder = llvmlite.ir.IRBuilder(self.function.append_basic_block())
            self.call_helper = None
        else:
            super().setup_function(description)

    def extract_function_arguments(self) -> None:
        if _is_inlined(self.fndesc, self.library):
            self.fnargs = self.function.args[2:]
        else:
            super().extract_function_arguments()

    def _declare_inlined(self, description: Any) -> Any:
        bare = self.call_conv.get_function_type(description.restype, ())
        parameters = [*bare.args, *map(self.context.get_value_type, description.argtypes)]
        kind = llvmlite.ir.FunctionType(bare.return_type, parameters)
        function = cgutils.get_or_insert_function(self.module, kind, description.mangled_name)
        function.attributes.add("alwaysinline")
        return function

    def _lower_call_normal(self, callee: Any, call: Any, signature: Any) -> Any:
        compiled = callee.dispatcher.overloads[signature.args] if isinstance(callee, types.Dispatcher) else None
        if compiled is None or not _is_inlined(compiled.fndesc, compiled.library):
            return super()._lower_call_normal(callee, call, signature)
        self.library.add_linking_library(compiled.library)
        builder, function = self.builder, self._declare_inlined(compiled.fndesc)
        result = cgutils.alloca_once(builder, function.args[0].type.pointee)
        arguments = self.fold_call_args(callee, signature, call.args, call.vararg, call.kws)
        status = builder.call(function, [result, self.function.args[1], *arguments])
        with builder.if_then(builder.icmp_signed("!=", status, RETCODE_OK), likely=False):
            builder.ret(status)
        return self.context.get_returned_value(builder, signature.return_type, builder.load(result))

    # Numba copies an array's description to memory for each use of it.

    def lower_expr(self, result: Any, expression: Any) -> Any:
        owner = self.typeof(expression.value.name) if expression.op in ("static_getitem", "getattr") else None
        if expression.op == "static_getitem" and isinstance(owner, types.Array) and expression.index_var:
            signature = self.fndesc.calltypes[expression]
            return self.lower_getitem(result, expression, expression.value, expression.index_var, signature)
        if expression.op == "getattr" and isinstance(owner, types.Record) and isinstance(result, types.NestedArray):
            return self._nested_array(self.loadvar(expression.value.name), owner.offset(expression.attr), result)
        return super().lower_expr(result, expression)

    def _nested_array(self, record: Any, offset: int, kind: Any) -> Any:
        model, element = self.context.data_model_manager[kind], self.context.get_data_type(kind.dtype)
        members = {"nitems": kind.nitems, "itemsize": kind.size, "shape": kind.shape, "strides": kind.strides}
        empty = model.get_value_type()([members.get(name) for name in model._fields])
        data = cgutils.get_record_member(self.builder, record, offset, element)
        return self.builder.insert_value(empty, data, model.get_field_position("data"))

    def _element(self, array: Any, index: Any) -> Any:
        """Its address, or None unless each axis has an integer."""
        context, builder, kind, given = self.context, self.builder, self.typeof(array.name), self.typeof(index.name)
        kinds = list(given) if (is_tuple := isinstance(given, types.BaseTuple)) else [given]
        if not isinstance(kind, types.Array) or [isinstance(k, types.Integer) for k in kinds] != [True] * kind.ndim:
            return None
        value, at = self.loadvar(array.name), context.data_model_manager[kind].get_field_position
        shape = [builder.extract_value(value, [at("shape"), axis]) for axis in range(kind.ndim)]
        strides = [
            builder.extract_value(value, [at("strides"), axis]) for axis in range(kind.ndim) if kind.layout == "A"
        ]
        indices = cgutils.unpack_tuple(builder, self.loadvar(index.name)) if is_tuple else [self.loadvar(index.name)]
        places = [context.cast(builder, *pair, types.intp) for pair in zip(indices, kinds, strict=True)]
        for axis, each in enumerate(kinds):
            if self._may_count_from_end(each):
                is_negative = builder.icmp_signed("<", places[axis], places[axis].type(0))
                places[axis] = builder.select(is_negative, builder.add(shape[axis], places[axis]), places[axis])
        data = builder.extract_value(value, at("data"))
        return cgutils.get_item_pointer2(
            context, builder, data, shape, strides, kind.layout, places, boundscheck=context.enable_boundscheck
        )

    def _may_count_from_end(self, index: Any) -> bool:
        """In a package that sets `WRAPAROUND = False`, as in Cython, only a negative constant does."""
        if isinstance(index, types.Literal):
            return bool(index.literal_value < 0)
        package = sys.modules[self.fndesc.modname.rpartition(".")[0]]
        return bool(index.signed and getattr(package, "WRAPAROUND", True))

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        return self._apply(operation, self.fndesc.calltypes[expression], result, expression.lhs, expression.rhs)

    def lower_getitem(self, result: Any, _: Any, owner: Any, index: Any, signature: Any) -> Any:
        if (address := self._element(owner, index)) is None:
            held, given = self.typeof(owner.name), self.typeof(index.name)
            if isinstance(held, types.Array) and given == types.intp and not self._may_count_from_end(given):
                signature = signature.replace(args=(held, types.uintp))  # a row
            return self._apply(operator.getitem, signature, result, owner, index)
        kind = self.typeof(owner.name)
        value = self.context.unpack_value(self.builder, kind.dtype, address, None if kind.aligned else 1)
        return self.context.cast(self.builder, value, kind.dtype, result)

    def lower_setitem(self, owner: Any, index: Any, value: Any, signature: Any) -> None:
        if (address := self._element(owner, index)) is None:
            self._apply(operator.setitem, signature, signature.return_type, owner, index, value)
            return
        kind = self.typeof(owner.name)
        stored = self._cast_var(value, kind.dtype)
        self.context.pack_value(self.builder, kind.dtype, stored, address, None if kind.aligned else 1)

    def _apply(self, operation: Any, signature: Any, result: Any, *variables: Any) -> Any:
        """As Numba does, but it searches for the implementation each time."""
        context = self.context

        def find() -> Any:
            function = context.typing_context.resolve_value_type(operation)
            return context.get_function(function, function.get_call_type(context.typing_context, signature.args, {}))

        emit = _remembered(find, "implementation", operation, *signature.args)
        value = emit(self.builder, list(map(self._cast_var, variables, signature.args)))
        return context.cast(self.builder, value, signature.return_type, result)


def _is_inlined(description: Any, library: Any) -> bool:
    """And its status is only about errors: one that may return None says so there."""
    return isinstance(library, _Part) and description.inline and not isinstance(description.restype, types.Optional)


class _Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    lowering_class = _Lower


def _run_passes(state: Any) -> None:
    """Numba's others are for `with`, `raise`, closures, literal types, array expressions and freeing memory.

    Its pass manager would also check the function after each, and work out again how long each variable lives.
    """
    untyped_passes.TranslateByteCode().run_pass(state)
    untyped_passes.FixupArgs().run_pass(state)
    dead_branch_prune(state.func_ir, state.args)
    untyped_passes.GenericRewrites().run_pass(state)
    reconstruct_ssa(state.func_ir)
    state.func_ir._definitions = build_definitions(state.func_ir.blocks)
    typed_passes.NopythonTypeInference().run_pass(state)
    typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
    state.func_ir.blocks = rename_labels(state.func_ir.blocks)  # so that each assignment comes before its uses
    _Lowering().run_pass(state)
    typed_passes.NoPythonBackend().run_pass(state)


class _Part(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that only others call: its own LLVM code, simplified, and the parts that it calls."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def __init__(self, codegen: Any, function: Callable[..., Any], kinds: tuple[Any, ...]) -> None:
        super().__init__(codegen, function.__name__)
        self.origin = f"{function.__module__}:{function.__name__}", kinds
        self.symbol = _symbol(function, kinds, codegen)

    def get_pointer_to_function(self, name: str) -> int:
        self._finalized = True
        return 0

    def add_ir_module(self, module: Any) -> None:
        self._final_module = _simplified(self._codegen, module, self._linking_libraries)


def _symbol(function: Callable[..., Any], kinds: tuple[Any, ...], codegen: Any) -> str:
    """The same in every process, as Numba's is not."""

    def describe(kind: Any) -> object:
        return (getattr(kind, "fields", ()), *map(describe, kind)) if isinstance(kind, types.BaseTuple) else str(kind)

    text = repr((function.__module__, list(map(str, kinds)), list(map(describe, kinds)), codegen.magic_tuple()))
    return str(mangle(f"part.{function.__name__}_{hashlib.sha256(text.encode()).hexdigest()[:24]}", ()))


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    """A kernel that Python calls, with all that it calls in turn."""

    def __init__(self, codegen: Any, function: Callable[..., Any], _: object) -> None:
        super().__init__(codegen, function.__name__)
        self.enable_object_caching()

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:  # inlined into its wrapper, the kernel would be optimised twice
                function.attributes.add("noinline")
        self._final_module.link_in(_simplified(self._codegen, module, self._linking_libraries))

    def finalize(self) -> None:
        """Optimised in one round. Numba's other one is for removing reference counts, which kernels do not keep."""
        module, parts = self._final_module, _parts_under(self, {})
        for part in parts:
            module.link_in(part._final_module, preserve=True)
        # As `internal`, each that has one caller would be inlined, and so optimised again, however large it is.
        _set_linkage(module, symbols := {part.symbol for part in parts}, "linkonce_odr")
        module.verify()
        builder = self._codegen._pass_builder()
        builder.getModulePassManager().run(module, builder)
        _set_linkage(module, symbols & _defined(module), "internal")
        self._finalize_final_module()

    def _get_module_for_linking(self) -> Any:
        """Nothing links to it, so the cache need not keep its LLVM code."""
        return llvmlite.binding.parse_assembly("")


def _simplified(codegen: Any, source: Any, libraries: list[Any]) -> Any:
    """With a copy of its own of each function that Numba compiled for it. Those are taken out of `libraries`."""
    module = llvmlite.binding.parse_assembly(cgutils.normalize_ir_text(str(source)))
    own = _defined(module)
    for library in dict.fromkeys(libraries):
        if not isinstance(library, _Part):
            module.link_in(library._get_module_for_linking(), preserve=True)
    libraries[:] = [library for library in dict.fromkeys(libraries) if isinstance(library, _Part)]
    _set_linkage(module, _defined(module) - own, "internal")
    passes = llvmlite.binding.create_new_module_pass_manager()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.run(module, codegen._pass_builder())
    return module


def _parts_under(library: Any, found: dict[Any, None]) -> dict[Any, None]:
    """All that it calls, directly or not."""
    for part in library._linking_libraries:
        if part not in found:
            found[part] = None
            _parts_under(part, found)
    return found


def _defined(module: Any) -> set[str]:
    return {function.name for function in module.functions if not function.is_declaration}


def _set_linkage(module: Any, names: set[str], linkage: str) -> None:
    for name in names:
        module.get_function(name).linkage = linkage


class _WholeCompiler(CompilerBase):  # type: ignore[misc]
    library: ClassVar[type] = _Whole

    def compile_extra(self, function: Any) -> Any:
        return _with_a_deep_stack(super().compile_extra, function)

    def _compile_bytecode(self) -> Any:
        state = self.state
        state.typingctx = _Typing(state.typingctx)
        state.library = self.library(state.targetctx.codegen(), state.func_id.func, tuple(state.args))
        with ConfigStack().enter(state.flags.copy()):
            _run_passes(state)
        return state.cr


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


class _PartCache(NullCache):  # type: ignore[misc]
    """So that processes which compile side by side share their parts, and an edit costs only those that it reaches."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._folder = function, _build_folder() / "parts" / source_digest(function.__module__)

    def load_overload(self, kinds: Any, context: Any) -> Any:
        part = _Part(context.codegen(), self._function, tuple(kinds))
        if (stored := _unpickled(self._path(part))) is None:
            return None
        description, signature, bitcode, callees = stored
        part._final_module = llvmlite.binding.parse_bitcode(bitcode)
        for name, arguments in callees:
            part.add_linking_library(_compiled_part(name, arguments))
        return compile_result(
            typing_context=context.typing_context,
            target_context=context,
            entry_point=context.get_executable(part, description, Environment.from_fndesc(description)),
            library=part,
            signature=signature,
            objectmode=False,
            fndesc=description,
        )

    def save_overload(self, _: Any, compiled: Any) -> None:
        part, description = compiled.library, compiled.fndesc
        description.typemap = description.calltypes = None
        callees = [each.origin for each in part._linking_libraries]
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            stored = description, compiled.signature, part._final_module.as_bitcode(), callees
            write_checked(self._path(part), pickle.dumps(stored))

    def _path(self, part: _Part) -> Path:
        return self._folder / f"{part.symbol}.{sys.implementation.cache_tag}"


def _compiled_part(name: str, kinds: tuple[Any, ...]) -> Any:
    dispatcher = pkgutil.resolve_name(name)._for_engine
    dispatcher.compile(kinds)
    return dispatcher.overloads[kinds].library


def _unpickled(path: Path) -> Any:
    data = read_checked(path)
    try:
        return pickle.loads(data) if data else None
    except (ImportError, AttributeError):  # a signature names a class that has since moved
        return None


def _build_folder() -> Path:
    return cache_folder() / f"numba-{numba.__version__}{'-checked' if numba.config.BOUNDSCHECK else ''}"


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
        return _unpickled(Path(self._data_path(name)))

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
        return str(_build_folder() / self.digest)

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
