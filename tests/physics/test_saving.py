import numpy as np
import pytest

from engine import Camera, Character, Follow, Phase, Simulation, Transform, Voxels
from engine.physics.collider import Collider
from engine.physics.trigger import Trigger
from tests.physics.props import box, placed
from tests.terrain.grounds import rough, scene

SCENE = scene(
    rough(1, 0.3),
    hero=f"{placed((0, 3.1, 0))}, character: {{}}, player: {{}}, align_to_ground: 0.2",
    digger=f"{placed((10, 3, 0))}, character: {{}}",
    table=box((0.5, 3, 0), (5, 0.2, 5)),
    door=box((-6, 1, 6), (1, 2, 1)),
    rock=f"{placed((10, 0, 0))}, voxels: {{cell: 0.5, smooth: true, steps: [{{box: 6}}]}}",
    zone=f"{placed((0, 3, 0))}, trigger: {{sphere: 6}}",
    eye="camera: {}, follow: hero",
    spare="camera: {}, follow: hero",
    **{f"c{i}": f"{placed((i % 4 - 2, 1, i // 4 + 3))}, character: {{}}" for i in range(12)},
)


def turning(registry):
    def turn(world):
        world.find("table")[Transform].rotation = (0, world.tick, 0)

    registry.system(Phase.LOGIC, turn)


def play(sim):
    for i in range(12):
        sim[f"c{i}"][Character].move((np.sin(i), -1))
    sim.step(20)
    sim["rock"][Voxels].carve((10, 3, 0), sphere=2)
    sim["rock"][Voxels].fill((10, 9, 0), sphere=1, share=0.5)
    sim["door"][Collider].enabled = sim["c5"][Character].enabled = False
    sim["c6"][Character].height = 1
    sim["spare"][Camera].active, sim["spare"][Camera].fov = True, 70
    sim["spare"][Follow].target, sim["eye"][Follow].invert_y = sim["digger"], True
    sim.step(10)
    sim.world.delete(sim["c1"])
    sim.step()


def go_on(sim):
    sim["rock"][Voxels].carve((10, 0, 0), sphere=2, share=0.5)
    sim["hero"][Character].jump()
    return [(sim.step(10), sim.state_hash(), dict(sim.events.counts))[1:] for _ in range(25)]


def test_saving_loading_and_stepping_on_is_the_same_as_not_stopping(tmp_path):
    sim, other = (Simulation.from_yaml(SCENE, plugins=[turning]) for _ in range(2))
    play(sim)
    other.restore(sim.save(tmp_path / "game.save"))
    assert other.state_hash() == sim.state_hash()
    assert other["hero"][Character].platform.name == "table"
    assert other["rock"][Voxels].count() == sim["rock"][Voxels].count() != 12**3
    assert len(other["zone"][Trigger].inside) == len(sim["zone"][Trigger].inside) > 3
    assert go_on(other) == go_on(sim)


@pytest.mark.parametrize(
    ("name", "kind", "saved"),
    [
        ("hero", Character, {"radius": 0}),
        ("eye", Camera, {"fov": 400}),
        ("eye", Follow, {"sensitivity": "fast"}),
        ("rock", Voxels, {"corners": [[1, 0, 0]], "cells": np.zeros((1, 16, 16, 16, 5)), "materials": []}),
        ("rock", Voxels, {"corners": [[0, 0, 0]], "cells": np.zeros((1, 4)), "materials": []}),
    ],
)
def test_a_damaged_part_of_a_save_is_refused_and_changes_nothing(name, kind, saved):
    sim = Simulation.from_yaml(SCENE)
    before = sim.state_hash()
    with pytest.raises(ValueError, match=r"\w"):
        sim[name][kind].restore(saved)
    assert sim.state_hash() == before
