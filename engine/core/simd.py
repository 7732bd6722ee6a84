"""Vectors of float32 for kernels, with `+`, `-`, `*` and `/`. Each operation is one instruction, or a few.

Over a pose's few dozen lanes, the loops that LLVM vectorises by itself spend most of their time on checks for overlap
and on leftovers. Arrays here are C-contiguous, and indices are flat. Nothing is bounds-checked, even in tests.
Each function's body is what it means, and is what runs with `NUMBA_DISABLE_JIT=1`.
"""

import operator
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from engine.core.arrays import Floats
from engine.core.kernel import inline

Lanes: TypeAlias = Any
Quad: TypeAlias = tuple[Lanes, Lanes, Lanes, Lanes]
Starts: TypeAlias = tuple[int, ...]
"""An index for each lane."""
Function = TypeVar("Function", bound=Callable[..., Any])

WIDTH = 8
_CACHE_LINE = 64
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_CONTRACT = ["contract", "nsz"]


class _Vector(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__(f"float32x{width}")
        self.llvm = ir.VectorType(_FLOAT, width)


@register_model(_Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


_WIDE, _QUAD = _Vector(WIDTH), _Vector(4)


class _Call:
    """What a lowering needs: the builder, and the values of the arguments."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.context, self.builder, self.kinds, self.values = context, builder, signature.args, arguments

    def number(self, at: int, kind: Any = types.int64) -> Any:
        return self.context.cast(self.builder, self.values[at], self.kinds[at], kind)

    def address(self, index: Any, vector: Any) -> Any:
        """In the array that is the first argument."""
        data = self.context.make_array(self.kinds[0])(self.context, self.builder, self.values[0]).data
        return self.builder.bitcast(self.builder.gep(data, [index]), vector.as_pointer())

    def quads(self) -> list[Any]:
        """The address for each lane, from an array, starts and an offset."""
        starts = (self.builder.extract_value(self.values[1], lane) for lane in range(WIDTH))
        return [self.address(self.builder.add(start, self.number(2)), _QUAD.llvm) for start in starts]

    def shuffle(self, a: Any, b: Any, picks: list[int]) -> Any:
        return self.builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(_INDEX, len(picks)), picks))


def _compiled(lower: Callable[[_Call], Any], result: Any = None) -> Callable[[Function], Function]:
    """With no `result`, it is of the first argument's type."""

    def register(function: Function) -> Function:
        count = function.__code__.co_argcount
        type_callable(function)(lambda _: wraps(function)(lambda *kinds: result or kinds[0]))
        lower_builtin(function, *[types.Any] * count)(lambda *call: lower(_Call(*call)))
        return function

    return register


def _load(vector: _Vector) -> Callable[[_Call], Any]:
    return lambda call: call.builder.load(call.address(call.number(1), vector.llvm), align=4)


def _splat(vector: _Vector) -> Callable[[_Call], Any]:
    def lower(call: _Call) -> Any:
        first = call.builder.insert_element(vector.llvm(ir.Undefined), call.number(0, types.float32), _INDEX(0))
        return call.shuffle(first, first, [0] * vector.llvm.count)

    return lower


def _store(call: _Call) -> Any:
    call.builder.store(call.values[2], call.address(call.number(1), call.values[2].type), align=4)
    return call.context.get_dummy_value()


def _sqrt(call: _Call) -> Any:
    kind, name = ir.FunctionType(_WIDE.llvm, [_WIDE.llvm]), f"llvm.sqrt.v{WIDTH}f32"
    module = call.builder.module
    return call.builder.call(module.globals.get(name) or ir.Function(module, kind, name), call.values)


def _signs(call: _Call) -> Any:
    is_negative = call.builder.fcmp_ordered("<", call.values[0], _WIDE.llvm([0.0] * WIDTH))
    return call.builder.select(is_negative, _WIDE.llvm([-1.0] * WIDTH), _WIDE.llvm([1.0] * WIDTH))


def _last_only(call: _Call) -> Any:
    return call.shuffle(_QUAD.llvm([0.0] * 4), call.values[0], [0, 1, 2, 7])


def _transposed(call: _Call, a: Any, b: Any, c: Any, d: Any) -> list[Any]:
    """As two 4 x 4 matrices side by side. These picks are x86's `unpack` and `shufps`, which work within each half."""
    low, high = [0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]
    pairs = [(call.shuffle(a, b, picks), call.shuffle(c, d, picks)) for picks in (low, high)]
    return [
        call.shuffle(*pair, [k, k + 1, k + 8, k + 9, k + 4, k + 5, k + 12, k + 13]) for pair in pairs for k in (0, 2)
    ]


def _gather(call: _Call) -> Any:
    quads = [call.builder.load(address, align=4) for address in call.quads()]
    halves = [call.shuffle(quads[lane], quads[lane + 4], list(range(WIDTH))) for lane in range(4)]
    return call.context.make_tuple(call.builder, types.UniTuple(_WIDE, 4), _transposed(call, *halves))


def _scatter(call: _Call) -> Any:
    halves = _transposed(call, *(call.builder.extract_value(call.values[3], index) for index in range(4)))
    for lane, address in enumerate(call.quads()):
        quad = call.shuffle(halves[lane % 4], halves[lane % 4], [lane // 4 * 4 + k for k in range(4)])
        call.builder.store(quad, address, align=4)
    return call.context.get_dummy_value()


def _prefetch(call: _Call) -> Any:
    builder, byte = call.builder, ir.IntType(8)
    kind, name = ir.FunctionType(ir.VoidType(), [byte.as_pointer(), _INDEX, _INDEX, _INDEX]), "llvm.prefetch.p0"
    function = builder.module.globals.get(name) or ir.Function(builder.module, kind, name)
    address = builder.gep(call.address(_INDEX(0), byte), [call.number(1)])
    builder.call(function, [address, *map(_INDEX, (0, 2, 1))])  # data to be read, into the second level
    return call.context.get_dummy_value()


@_compiled(_load(_WIDE), _WIDE)
def load(array: Floats, index: int) -> Lanes:
    return array.flat[index : index + WIDTH]


@_compiled(_load(_QUAD), _QUAD)
def load4(array: Floats, index: int) -> Lanes:
    return array.flat[index : index + 4]


@_compiled(_splat(_WIDE), _WIDE)
def splat(number: Any) -> Lanes:
    return np.full(WIDTH, number, np.float32)


@_compiled(_splat(_QUAD), _QUAD)
def splat4(number: Any) -> Lanes:
    return np.full(4, number, np.float32)


@_compiled(_store, types.none)
def store(array: Floats, index: int, lanes: Lanes) -> None:
    array.flat[index : index + len(lanes)] = lanes


@_compiled(_sqrt)
def sqrt(lanes: Lanes) -> Lanes:
    return np.sqrt(lanes)


@_compiled(_signs)
def signs(lanes: Lanes) -> Lanes:
    return np.where(lanes < 0, -1, 1).astype(np.float32)


@_compiled(_last_only)
def last_only(quad: Lanes) -> Lanes:
    return np.array([0, 0, 0, quad[3]], np.float32)


@_compiled(_gather, types.UniTuple(_WIDE, 4))
def gather(array: Floats, starts: Starts, offset: int) -> Quad:
    """Each lane reads four numbers, from `offset` past its start."""
    a, b, c, d = (array.flat[np.add(starts, offset + index)] for index in range(4))
    return a, b, c, d


@_compiled(_scatter, types.none)
def scatter(array: Floats, starts: Starts, offset: int, quad: Quad) -> None:
    """The reverse of `gather`."""
    for index, lanes in enumerate(quad):
        array.flat[np.add(starts, offset + index)] = lanes


@_compiled(_prefetch, types.none)
def _prefetch_byte(array: Any, offset: int) -> None:
    pass


@inline
def prefetch(array: Any, row: int) -> None:
    """Starts to bring a row of any array into the processor's cache. It may be past the end."""
    for offset in range(row * array.strides[0], (row + 1) * array.strides[0], _CACHE_LINE):
        _prefetch_byte(array, offset)


def _add_operator(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: a if isinstance(a, _Vector) and a == b else None)
    lower = lower_builtin(operation, _Vector, _Vector)
    lower(lambda _, builder, __, values: getattr(builder, instruction)(*values, flags=_CONTRACT))


for _pair in (operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul"), (operator.truediv, "fdiv"):
    _add_operator(*_pair)
