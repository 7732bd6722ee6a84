"""Meshes whose vertices move."""

import numpy as np
import pytest

from engine import Model, SoftBody
from engine.render.meshes.buffers import GpuMesh
from engine.render.meshes.entities import EntityTable
from engine.testing import screenshot
from tests.graphics import needs_gl, scene
from tests.support import DATA

pytestmark = needs_gl
WHITE = {"color": "#ffffff", "unlit": True}


def covered(sim):
    return screenshot(sim, (100, 100))[..., 0] > 128


def counted(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: (calls.append(1), real(*arguments))[1])
    return calls


def test_a_soft_body_is_drawn_as_it_is_bent_and_uploads_only_while_it_moves(monkeypatch):
    bar = {
        "shape": {"box": [0.4, 1, 0.02]},
        "soft_body": {"cell": 0.2, "young": 1e4, "poisson": 0.45, "damping": 6, "pin": "top"},
    }
    sim = scene({"it": {"transform": {"position": [0, 0.3, -1]}, "material": WHITE, **bar}})
    assert covered(sim).sum() == pytest.approx(20 * 50, rel=0.05)
    rebuilds, uploads = counted(monkeypatch, EntityTable, "_rebuild"), counted(monkeypatch, GpuMesh, "stream")
    sim.step(200)
    lowest, seen = sim["it"][SoftBody].positions[:, 1].min(), covered(sim)
    assert lowest < -0.35 and sim["it"][SoftBody].sleeping
    assert np.flatnonzero(seen.any(axis=1)).max() == pytest.approx(50 - 50 * lowest, abs=2)
    assert seen[12:55].sum(axis=1).min() < 19  # it has narrowed, and the shape is not drawn as well
    sim.step(5)
    covered(sim)
    assert (len(rebuilds), len(uploads)) == (0, 1)
    sim["it"].remove(SoftBody)
    assert covered(sim).sum() == pytest.approx(20 * 50, rel=0.05)


@pytest.mark.parametrize("yaw", [0, 180])
def test_cloth_is_seen_from_both_sides(yaw):
    placed = {"position": [0, 0, -1], "rotation": [0, yaw, 0]}
    sim = scene({"it": {"transform": placed, "material": WHITE, "cloth": {"size": [1, 0.4]}}})
    assert covered(sim).sum() == pytest.approx(50 * 20, rel=0.02)


def test_a_soft_model_looks_as_it_did_and_can_be_hidden():
    rock = {"transform": {"position": [0, 0, -2]}, "model": str(DATA / "models" / "rock.glb")}
    plain, sim = screenshot(scene({"it": rock}), (100, 100)), scene({"it": rock | {"soft_body": {}}})
    assert plain.any() and np.abs(screenshot(sim, (100, 100)).astype(int) - plain).mean() < 0.3
    sim["it"][Model].visible = False
    assert not screenshot(sim, (100, 100))[..., :3].any()
