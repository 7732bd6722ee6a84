"""The jobs of spare cores run with their output hidden, so a broken one would only slow a first start."""

import pytest

from engine.core.kernel import _Kernel
from tests.graphics import needs_gl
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
    run_job(job)
    assert called >= PURPOSES[job]
