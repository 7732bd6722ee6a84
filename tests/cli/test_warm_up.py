"""The jobs of spare cores run with their output hidden, so a broken one would only slow a first start."""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from engine.core.kernel import _Kernel
from tests.graphics import needs_gl
from tools.cli import warm_up
from tools.cli.project import SAMPLE
from tools.cli.warm_up import JOBS, run_job

PURPOSES = {
    "walkers": {"move_characters", "find_routes", "steer_agents"},
    "picture": {"cull", "pose_palettes"},
    "solvers": {"solve_ccd", "solve_fabrik", "solve_jacobian"},
    "first_steps": {"plant_feet", "pose_faces", "emit_burst"},
}


@pytest.mark.parametrize("job", [pytest.param(job, marks=needs_gl if job == "picture" else ()) for job in JOBS])
def test_each_job_reaches_the_kernels_that_it_is_for(job, monkeypatch):
    called, call = set(), _Kernel.__call__
    monkeypatch.setattr(_Kernel, "__call__", lambda kernel, *given: called.add(kernel.__name__) or call(kernel, *given))
    run_job(job, SAMPLE.scene)
    assert called >= PURPOSES[job]


@pytest.mark.parametrize(("table", "runs"), [("", "typical.scene.yaml"), ("warm_up = true", "own.scene.yaml")])
def test_a_games_own_scene_runs_on_spare_cores_only_if_it_asks(table, runs, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text(f"[tool.fellwalk]\nscene = 'own.scene.yaml'\n{table}")
    monkeypatch.chdir(tmp_path)
    started = []
    monkeypatch.setattr(warm_up, "_cores", lambda: 2)
    monkeypatch.setattr(warm_up, "on_compile", lambda report: nullcontext([report("kernel") for _ in range(9)]))
    monkeypatch.setattr(warm_up, "_start", lambda scene, jobs: started.append(scene) or Mock())
    with warm_up.compiling_in_parallel(None):
        assert [scene.name for scene in started] == [runs]
