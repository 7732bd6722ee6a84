"""`python -m tools.signatures [PYTEST OPTIONS]`: brings engine/signatures.txt up to date.

It starts the sample game, runs those tests, and notes the types that the engine calls each kernel with. A line that is
there already stays for as long as it compiles.
"""

import ast
import contextlib
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeGuard
from unittest import mock

from tools.bootstrap import ROOT

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")  # as the tests have it, and so with the kernels that they compiled

import numba
import numpy as np
from numba import types

from engine.core import disk_cache
from engine.core.kernel import _Kernel
from engine.core.signatures import FILE, Signature, declared

HEAD = "# What Python calls each kernel with: see core/signatures.py. `python -m tools.signatures` writes this."
FIND_CASE = "core.kernel_calls.find_case(core.kernel_calls.CHECK[::1], int64)"
"""Calls that are recorded go round this one, which all others need."""
_PLAYED_TICKS = 3600
_LOOKS = 20
"""How many calls from each place are looked at, beside those that bring a new signature."""


def called_from_python() -> set[str]:
    """The engine's kernels that its plain Python names, as `Signature.name` has them."""
    trees = {
        ".".join(path.relative_to(ROOT / "engine").with_suffix("").parts): ast.parse(path.read_bytes())
        for path in (ROOT / "engine").rglob("*.py")
    }
    kernels = {f"{module}.{node.name}" for module, tree in trees.items() for node in tree.body if _is_kernel(node)}
    return {name for module, tree in trees.items() for name in _names_in_python(module, tree)} & kernels


def _is_kernel(node: ast.AST) -> TypeGuard[ast.FunctionDef]:
    return isinstance(node, ast.FunctionDef) and bool({"kernel", "inline"} & {*map(ast.unparse, node.decorator_list)})


def _names_in_python(module: str, tree: ast.Module) -> Iterator[str]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    homes = {each.asname or each.name: f"{node.module}.{each.name}" for node in imports for each in node.names}
    for node in (inner for outer in tree.body if not _is_kernel(outer) for inner in ast.walk(outer)):
        if isinstance(node, ast.Name | ast.Attribute):
            first, dot, rest = ast.unparse(node).partition(".")
            yield homes.get(first, f"engine.{module}.{first}").removeprefix("engine.") + dot + rest


@contextlib.contextmanager
def recording(seen: dict[str, None]) -> Iterator[None]:
    """Adds the line of each call that the engine makes, in the order in which they first come."""
    looks: Counter[tuple[object, ...]] = Counter()

    def call(kernel: Any, *arguments: Any) -> Any:
        dispatcher, caller = kernel._for_python, sys._getframe(1)
        result = dispatcher(*arguments)
        looks[place := (kernel, caller.f_code, caller.f_lineno, len(dispatcher.overloads))] += 1
        is_engines = all(name.startswith("engine.") for name in (kernel.__module__, caller.f_globals["__name__"]))
        if is_engines and looks[place] <= _LOOKS:
            with contextlib.suppress(LookupError):  # a record that has no name cannot be declared
                written = ", ".join(_text(numba.typeof(argument)) for argument in arguments)
                seen[f"{_name(kernel)}({written})"] = None
        return result

    with mock.patch.object(_Kernel, "__call__", call):
        yield


@cache
def _text(kind: Any) -> str:
    match kind:
        case types.NoneType():
            return "None"
        case types.Record():
            return _record_name(kind)
        case types.Array() if kind.ndim and kind.aligned:
            axes = [":"] * kind.ndim
            if kind.layout != "A":
                axes[-1 if kind.layout == "C" else 0] = "::1"
            text = f"{_text(kind.dtype)}[{', '.join(axes)}]"
            return text if kind.mutable else f"const({text})"
        case types.BaseNamedTuple():
            return f"{_name(kind.instance_class)}({', '.join(map(_text, kind))})"
        case types.BaseTuple():
            return f"({', '.join(map(_text, kind))}{',' * (len(kind) == 1)})"
        case types.Number() | types.Boolean():
            return str(kind)
    raise LookupError(kind)


def _name(subject: Any) -> str:
    return f"{subject.__module__.removeprefix('engine.')}.{subject.__name__}"


def _record_name(record: Any) -> str:
    """That of the constant, in the module that assigns it, or else of the class that has it for its `dtype`."""
    found = []
    for module in [module for name, module in sys.modules.items() if name.startswith("engine.")]:
        for key, value in vars(module).items():
            is_class = isinstance(value, type) and value.__module__ == module.__name__
            dtype = vars(value).get("dtype") if is_class else value
            if (
                isinstance(dtype, np.dtype)
                and dtype.names == tuple(record.fields)
                and numba.from_dtype(dtype) == record
            ):
                is_home = f"\n{key} = " in module.__loader__.get_source(module.__name__)  # type: ignore[union-attr]
                found.append((not is_home, not is_class, f"{module.__name__[7:]}.{key}{'.dtype' * is_class}"))
    return sorted(found)[0][-1]


def _compiles(line: str) -> bool:
    try:
        Signature(line).compile()
    except Exception:
        return False
    return True


def main(options: list[str]) -> int:
    import pytest

    from engine import Simulation
    from engine.testing import screenshot
    from game.autopilot import Autopilot
    from game.paths import MAIN_SCENE

    seen: dict[str, None] = {FIND_CASE: None}
    # What is kept on disk would hide the kernels that make it.
    with (
        tempfile.TemporaryDirectory() as empty,
        mock.patch.object(disk_cache, "derived_folder", lambda: Path(empty)),
        recording(seen),
    ):
        simulation = Simulation.load(MAIN_SCENE, overrides={"render.quality": "low"})
        simulation.step(2)
        screenshot(simulation, (160, 90))
        first = list(seen)
        for _ in zip(range(_PLAYED_TICKS), Autopilot(simulation).plan(), strict=False):
            simulation.step()
        played = list(seen)
        status = pytest.main(options) if options else 0
    wanted = called_from_python()
    kept = [each.line for each in declared() if each.line in seen or (each.name in wanted and _compiles(each.line))]
    later = [line for line in dict.fromkeys([*played, *kept, *seen]) if line not in first]
    FILE.write_text("\n".join([HEAD, *first, "", *later, ""]), "utf-8", newline="\n")
    for name in sorted(wanted - {Signature(line).name for line in (*first, *later)}):
        print(f"no call of {name} was seen: name a test that reaches it", file=sys.stderr)
    return int(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
