"""The types that Python calls each kernel with, so that it can be compiled before any scene needs it.

`engine/signatures.txt` has a call on each line, in the order of need, with a blank line after those that a first frame
needs. Names are from `engine`. An array is `float32[:, ::1]`, as in Numba, and `const(...)` if it is read-only.
"""

import ast
import pkgutil
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

FILE = Path(__file__).parent.parent / "signatures.txt"


class Signature(NamedTuple):
    line: str
    is_for_first_frame: bool = False

    @property
    def name(self) -> str:
        return self.line.partition("(")[0]

    @property
    def module(self) -> str:
        return f"engine.{self.name.rpartition('.')[0]}"

    @property
    def dispatcher(self) -> Any:
        return named(self.name)._for_python

    @property
    def has_been_called(self) -> bool:
        """In this process, with any types."""
        kernel = getattr(sys.modules.get(self.module), self.name.rpartition(".")[2], None)
        return "_direct" in getattr(kernel, "__dict__", ())

    def arguments(self) -> tuple[Any, ...]:
        call = ast.parse(self.line, mode="eval").body
        assert isinstance(call, ast.Call)
        return tuple(map(_type, call.args))

    def compile(self) -> None:
        """Or load it, if it is in the cache."""
        self.dispatcher.compile(self.arguments())


def declared() -> list[Signature]:
    first, _, later = FILE.read_text("utf-8").partition("\n\n")
    parts = ((first, True), (later, False))
    return [Signature(line, is_first) for part, is_first in parts for line in part.splitlines() if line[0] != "#"]


def named(name: str) -> Any:
    return pkgutil.resolve_name(f"engine.{name}")


def _type(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=None):
            return types.none
        case ast.Name(id=name):
            return numba.from_dtype(np.dtype(name))
        case ast.Tuple(elts=items):
            return types.BaseTuple.from_types([_type(item) for item in items])
        case ast.Subscript(value=element, slice=axes):
            steps = [axis.step is not None for axis in getattr(axes, "elts", [axes])]
            return types.Array(_type(element), len(steps), "C" if steps[-1] else "F" if steps[0] else "A")
        case ast.Call(func=ast.Name(id="const"), args=[array]):
            return _type(array).copy(readonly=True)
        case ast.Call(func=kind, args=items):
            return types.BaseTuple.from_types([_type(item) for item in items], named(ast.unparse(kind)))
    return numba.from_dtype(named(ast.unparse(node)))
