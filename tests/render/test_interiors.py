"""Roofs shut out the sky's light, and creases take some of it."""

import numpy as np
import pytest
from pytest import approx

from engine import Transform
from engine.app.offscreen import studio
from engine.testing import screenshot
from tests.graphics import light, middle, needs_gl, scene

pytestmark = needs_gl

NOON = {"sun": {"direction": [0, -1, 0]}}
SKY_ALONE = {"sun": {"direction": [0, -1, 0], "intensity": 0}}
LOW = {"quality": "low", "shadow_cascades": 2}


def box(position, size):
    return {"transform": {"position": list(position)}, "shape": {"box": list(size)}}


def room(turn=0, thickness=0.2, without=()):
    """6 x 3 x 6 m around the origin. Its door is the whole of the side toward +X."""
    parts = {
        "roof": box((0, 3, 0), (6.2, thickness, 6.2)),
        "north": box((0, 1.5, -3), (6.2, 3, thickness)),
        "south": box((0, 1.5, 3), (6.2, 3, thickness)),
        "west": box((-3, 1.5, 0), (thickness, 3, 6.2)),
        "door": box((3, 1.5, 0), (thickness, 3, 6.2)),
    }
    children = {name: part for name, part in parts.items() if name not in without}
    return {"room": {"transform": {"rotation": [0, turn, 0]}, "children": children}}


def looking_down(entities, render=LOW, environment=NOON, ground=None):
    camera = {"camera": {"fov": 90}, "transform": {"position": [0, 2, 0], "rotation": [-90, 0, 0]}}
    return scene(
        {"camera": camera, "ground": ground or {"shape": {"plane": [400, 400]}}} | entities, render, environment
    )


def floor_at(sim, x):
    sim["camera"][Transform].position = (x, 2, 0)
    sim.step(2)
    return middle(sim, 9).mean()


def lighting():
    return studio().renderer.passes[0].zones.defines[-1]


@pytest.mark.parametrize(
    ("render", "turn", "thickness", "ground"),
    [
        (LOW, 0, 0.2, None),
        (LOW, 37, 0.02, {"terrain": {"size": [40, 40]}}),
        ({"quality": "low"}, 45, 0.2, None),
        ({"quality": "high", "shadow_cascades": 2}, 10, 0.2, None),
    ],
)
def test_a_closed_room_at_noon_is_under_a_fifth_as_bright_as_the_yard(render, turn, thickness, ground):
    sim = looking_down(room(turn, thickness), render, ground=ground)
    yard = floor_at(sim, 12)
    for rotation in ((-90, 0, 0), (0, 30, 0), (20, 200, 0)):
        sim["camera"][Transform].position, sim["camera"][Transform].rotation = (0.5, 1.5, 0), rotation
        sim.step(2)
        inside = light(screenshot(sim, (48, 48))).mean(axis=-1)
        assert np.quantile(inside, 0.99) < 0.2 * yard


def test_the_light_changes_smoothly_through_a_door():
    sim = looking_down(room(without=["door"]), environment=SKY_ALONE)
    shares = np.array([floor_at(sim, x) for x in np.arange(-2.5, 6, 0.25)]) / floor_at(sim, 20)
    assert shares[0] < 0.4 and shares[-1] == approx(1, abs=0.02)
    assert np.diff(shares).min() > -0.01 and np.diff(shares).max() < 0.15


def test_the_outside_of_a_room_is_as_bright_as_ever():
    def picture(indoor):
        sim = looking_down(room(20, without=["door"]), environment=SKY_ALONE | {"indoor_ambient": indoor})
        sim["camera"][Transform].position, sim["camera"][Transform].rotation = (-8, 5, 0), (-25, -90, 0)
        sim.step(2)
        return light(screenshot(sim, (64, 64)))

    assert np.quantile(np.abs(picture(0) - picture(1)), 0.99) < 0.03


def test_the_light_follows_a_door_that_opens_and_a_roof_that_goes():
    sim = looking_down(room(), environment=SKY_ALONE)
    yard, shut = floor_at(sim, 20), floor_at(sim, 2)
    sim["room/door"][Transform].position = (3, 1.5, 6.2)
    for _ in range(3):
        ajar = floor_at(sim, 2)
        sim.step(20)
    sim.world.delete(sim["room/roof"])
    assert shut == approx(0.04 * yard, abs=0.005) and 0.4 * yard < ajar < 0.9 * yard
    assert floor_at(sim, 2) == approx(yard, abs=0.01)


@pytest.mark.parametrize(
    "entities", [room(without=["roof"]), {"block": box((0, 2, 6), (6, 4, 6))}, {"slab": box((0, 0.8, 0), (2, 0.1, 2))}]
)
def test_shaders_know_nothing_of_interiors_where_there_is_no_room(entities):
    middle(looking_down(entities))
    assert "INTERIORS" not in lighting() and "AMBIENT_OCCLUSION" not in lighting()


@pytest.mark.parametrize("antialias", ["none", "msaa4"])
def test_ambient_occlusion_darkens_the_sky_light_in_a_crease_and_nothing_else(antialias):
    def floor(strength, environment):
        render = {"quality": "high", "ambient_occlusion": strength, "antialias": antialias}
        sim = looking_down({"wall": box((1.5, 0.75, 0), (1, 1.5, 9))}, render, environment)
        return light(screenshot(sim, (96, 96)))[24:72].mean(axis=(0, 2))

    shares = floor(1, SKY_ALONE) / floor(0, SKY_ALONE)
    assert shares[:48] == approx(1, abs=0.01) and shares[69:72].mean() < 0.9
    sunny = NOON | {"ambient": 0.001}
    assert floor(1, sunny) == approx(floor(0, sunny), abs=0.01)
