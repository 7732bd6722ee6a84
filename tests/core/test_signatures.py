"""engine/signatures.txt against the kernels."""

import inspect
import subprocess
import sys
import threading

from engine.app import precompile
from engine.config import schema
from engine.core.signatures import declared, named
from engine.navigation.config import AgentConfig
from tools.signatures import called_from_python

STALE = "run `python -m tools.signatures TESTS`, with tests that reach these"


def test_every_kernel_that_python_calls_is_declared_and_no_other():
    assert {signature.name for signature in declared()} == called_from_python(), STALE


def test_each_has_a_type_for_each_parameter():
    counts = {
        each.line: (len(each.arguments()), len(inspect.signature(named(each.name)).parameters)) for each in declared()
    }
    assert [line for line, (given, taken) in counts.items() if given != taken] == [], STALE


def test_a_worker_takes_what_is_wanted_and_that_is_not_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_CACHE", str(tmp_path))
    monkeypatch.setattr(precompile, "spare_cores", lambda: 1)
    wanted = [
        each for each in declared() if each.name in ("ecs.transform_kernels.world_pose", "core.kernel_calls.find_case")
    ]
    script = """
from engine import Simulation, Transform
from engine.core.kernel import on_compile
with on_compile(print):
    Simulation.from_yaml("entities: {a: {}}")["a"][Transform].position
"""
    done = threading.Event()
    with precompile.compiling(wanted, when_done=done.set):
        assert done.wait(300)
    assert list(tmp_path.rglob("*world_pose*.nbc"))
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == ""


def test_spare_cores_are_offered_all_that_a_first_frame_needs():
    assert sorted(precompile._from_far_ends()) == sorted(each for each in declared() if each.is_for_first_frame)


def test_only_the_kernels_of_what_a_scene_names_are_expected(monkeypatch):
    monkeypatch.setattr(schema, "classes_read", read := set())
    monkeypatch.setattr(precompile, "classes_read", read)

    def expected():
        return {each.name.partition(".")[0] for each in declared() if precompile.is_expected(each)}

    assert {"particles", "navigation", "animation"}.isdisjoint(expected())
    AgentConfig.parse({})
    assert {"particles", "navigation", "animation"} & expected() == {"navigation"}
    names = [each.name for each in declared()]
    assert [start for start in precompile._USED_BY if not any(name.startswith(start) for name in names)] == []
