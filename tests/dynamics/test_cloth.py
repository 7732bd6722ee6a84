"""Flags."""

import numpy as np
import pytest

from engine import Character, Cloth, Simulation, Transform
from tests.physics.props import track

FLAG = "flag: {transform: {position: [0, 3, 0]}, cloth: {size: [1.5, 1], cell: 0.25, pin: left}}"


def scene(wind, *entities):
    return Simulation.from_yaml(f"environment: {{wind: {wind}}}\nentities:\n  " + "\n  ".join(entities))


def stretch(cloth, rest):
    sides = cloth._form.triangles[:, :2].T
    return (
        np.linalg.norm(np.subtract(*cloth.positions[sides]), axis=1) / np.linalg.norm(np.subtract(*rest[sides]), axis=1)
    ).max()


@pytest.mark.parametrize("speed", [12, 40])
@pytest.mark.slow
def test_a_flag_streams_downwind_flutters_and_keeps_its_size(speed):
    sim = scene([0, speed], FLAG)
    flag = sim["flag"][Cloth]
    rest = flag.positions
    sim.step(90)
    tips = track(sim, 60, lambda: flag.positions[rest[:, 0] > 0.74].mean(axis=0))
    assert tips[:, 2].mean() > 1.1 and tips[:, 1].mean() > 2.4
    assert tips.std(axis=0).max() > 0.02
    assert stretch(flag, rest) < 1.1
    assert flag.positions[flag.pinned] == pytest.approx(rest[flag.pinned], abs=1e-5)
    assert flag.mass == pytest.approx(1.5 * 0.15)


@pytest.mark.slow
def test_a_level_sheet_sinks_at_its_terminal_speed_and_drapes_over_a_table():
    sheet = "sheet: {transform: {position: [0, 3, 0]}, shape: {plane: [2, 2]}, cloth: {cell: 0.2}}"
    sim = scene([0, 0], sheet, "table: {collider: {box: 1}}")
    sim.step(50)
    before = sim["sheet"][Transform].position[1]
    sim.step(12)
    assert (before - sim["sheet"][Transform].position[1]) * 5 == pytest.approx(
        (2 * 0.15 * 9.81 / 1.2**2) ** 0.5, rel=0.05
    )
    sim.step(150)
    heights = sim["sheet"][Cloth].positions[:, 1]
    assert heights.max() == pytest.approx(0.52, abs=0.06) and heights.min() < 0.1


def test_a_flag_far_from_the_camera_holds_still():
    sim = scene([5, 5], FLAG, "eye: {camera: {}}")
    flag = sim["flag"][Cloth]
    for distance, moves in (10, True), (100, False), (10, True):
        sim["eye"][Transform].position = (distance, 0, 0)
        sim.step(16)
        before = flag.positions
        sim.step(5)
        assert (not np.array_equal(flag.positions, before)) == moves


def test_a_character_brushes_through_a_curtain():
    curtain = "curtain: {transform: {position: [0, 1.5, 1]}, cloth: {size: [2, 2], cell: 0.25, pin: top}}"
    sim = scene([0, 0], curtain, "land: {terrain: {size: [20, 20]}}", "hero: {character: {}}")
    sim["hero"][Character].move((0, 1))
    swing = track(sim, 120, lambda: sim["curtain"][Cloth].positions[:, 2].max() - 1)
    assert 0.3 < swing.max() < 2.1
    assert sim["hero"][Transform].position[2] == pytest.approx(2.9, abs=0.1)
