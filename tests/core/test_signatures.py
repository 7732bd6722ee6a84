"""engine/signatures.txt against the kernels."""

import inspect
import subprocess
import sys

from engine.app import precompile
from engine.core.signatures import Signature, declared, named
from tools.signatures import called_from_python

STALE = "run `python -m tools.signatures TESTS`, with tests that reach these"


def test_every_kernel_that_python_calls_is_declared_and_no_other():
    assert {signature.name for signature in declared()} == called_from_python(), STALE


def test_each_has_a_type_for_each_parameter():
    counts = {
        each.line: (len(each.arguments()), len(inspect.signature(named(each.name)).parameters)) for each in declared()
    }
    assert [line for line, (given, taken) in counts.items() if given != taken] == [], STALE


def test_what_a_worker_has_compiled_is_not_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_CACHE", str(tmp_path))
    lines = [each.line for each in declared() if each.name == "ecs.transform_kernels.world_pose"]
    script = """
from engine import Simulation, Transform
from engine.core.kernel import on_compile
with on_compile(print):
    Simulation.from_yaml("entities: {a: {}}")["a"][Transform].position
"""
    assert Signature(lines[0]).module == "engine.ecs.transform_kernels"
    subprocess.run([sys.executable, "-m", precompile.__name__], input="\n".join(lines), text=True, check=True)
    assert list(tmp_path.rglob("*world_pose*.nbc"))
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == ""
