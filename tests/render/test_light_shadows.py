"""Spot lights, and the shadows of point and spot lights."""

import numpy as np
import pytest
from pytest import approx

from engine import Light, Material, Transform
from engine.app.offscreen import studio
from engine.testing import screenshot
from tests.graphics import light, middle, needs_gl, scene, wall
from tests.support import DATA

pytestmark = needs_gl

DARK = {"sun": {"intensity": 0}, "ambient": 0}
MATTE = {"quality": "low", "antialias": "none"}
ABOVE = {"camera": {"fov": 90}, "transform": {"position": [0, 8, 0], "rotation": [-90, 0, 0]}}
"""Of the ground, a picture of 64 x 64 shows 4 pixels to the metre."""


def at(position, **components):
    return {"transform": {"position": list(position)}} | components


def yard(lamp, render=MATTE, **entities):
    lamp = {"transform": {"position": [-2, 1, 0], "rotation": [0, -90, 0]}, "light": {"intensity": 3} | lamp}
    return scene({"camera": ABOVE, "ground": {"shape": {"plane": [30, 30]}}, "lamp": lamp} | entities, render, DARK)


def ground_light(sim):
    return light(screenshot(sim, (64, 64)))[..., 1]


def redrawn(sim):
    screenshot(sim, (16, 16))
    return studio().renderer.gpu.draw_calls["light_shadows"]


def test_a_spot_light_is_a_point_light_within_its_cone_and_dark_outside():
    def picture(**keys):
        return light(
            screenshot(scene({"it": wall({}), "lamp": {"light": {"intensity": 1} | keys}}, MATTE, DARK), (65, 65))
        )

    across = (np.arange(65) - 32) / 32.5
    angles = np.degrees(np.arctan(np.hypot(*np.meshgrid(across, across))))
    spot, point = picture(spot=60, spot_blend=0.5)[..., 0], picture()[..., 0]
    assert spot[angles < 15] == approx(point[angles < 15], abs=0.01) and not spot[angles > 30].any()
    cosines = np.cos(np.radians([30, angles[32, 45], 15]))
    assert spot[32, 45] / point[32, 45] == approx(
        ((cosines[1] - cosines[0]) / (cosines[2] - cosines[0])) ** 2, abs=0.02
    )


def test_look_at_aims_a_spot_light():
    lamp = {"transform": {"position": [3, 0, 0], "look_at": [0, 0, -1]}, "light": {"spot": 10, "intensity": 30}}
    assert middle(scene({"it": wall({}), "lamp": lamp}, MATTE, DARK)) == approx(30 / 10**1.5, abs=0.02)


@pytest.mark.parametrize("quality", ["low", "high"])
@pytest.mark.parametrize("spot", [360, 150, 80])
@pytest.mark.parametrize(
    "between",
    [
        at((0, 1.5, 0), shape={"box": [0.1, 3, 30]}),
        {"transform": {"position": [0, 1.5, 0], "rotation": [0, 0, -90]}, "shape": {"plane": [3, 30]}},
        at((-1.96, 1.5, 0), shape={"box": [0.04, 3, 30]}),
    ],
)
def test_the_ground_behind_a_wall_gets_under_2_percent_of_the_light(between, spot, quality):
    render = {"quality": quality}
    unshadowed = ground_light(yard({"spot": spot, "intensity": 10}, render, wall=between))[24:40, 33:48]
    shadowed = ground_light(yard({"spot": spot, "intensity": 10, "shadows": True}, render, wall=between))[24:40, 33:48]
    assert unshadowed.mean() > 0.05 and (shadowed <= 0.02 * unshadowed).all()


@pytest.mark.parametrize("spot", [360, 100])
def test_with_nothing_between_a_shadowed_light_shines_as_any_other(spot):
    lantern = at((-2, 1, 0), shape={"sphere": 0.2})
    plain, shadowed = (ground_light(yard({"spot": spot, "shadows": on}, lantern=lantern)) for on in (False, True))
    assert shadowed == approx(plain, abs=0.01)


@pytest.mark.parametrize("way", [*np.eye(3), *-np.eye(3)])
def test_each_face_of_the_cube_puts_a_shadow_where_it_belongs(way):
    """The light is at the origin, the ball at 1 m and the screen at 2 m. The camera is between them."""
    aside = np.roll(np.abs(way), 1) * 0.5 + np.roll(np.abs(way), 2) * 0.2
    for place, is_lit in ((aside, False), (-aside, True), (aside * np.where(aside == 0.5, -1, 1), True)):
        entities = {
            "lamp": {"light": {"shadows": True}},
            "ball": at(way + aside, shape={"sphere": 0.1}),
            "screen": at(way * 2.05, shape={"box": list(np.where(way, 0.1, 9))}),
            "camera": {"camera": {}, "transform": {"position": list(way * 1.6), "look_at": list((way + place) * 2)}},
        }
        assert (middle(scene(entities, MATTE, DARK))[0] > 0.2) == is_lit


def test_shadows_are_kept_until_something_near_moves():
    crate, far = at((0, 0.5, 0), shape={"box": [1, 1, 1]}, material={}), at((9, 1, 0), shape={"sphere": 1})
    sim = yard({"shadows": True, "range": 6}, crate=crate, far=far)
    whole = redrawn(sim)
    assert whole and not redrawn(sim)
    sim["far"][Transform].position = (9, 1, 3)
    sim["lamp"][Light].intensity, sim["crate"][Material].color = 5, "#ff0000"
    sim.world.spawn(shape={"box": [1, 1, 1]}, position=(12, 0, 0))
    assert not redrawn(sim)
    sim["crate"][Transform].position = (1, 0.5, 0)
    assert 0 < redrawn(sim) < whole
    for change in (
        lambda: setattr(sim["crate"][Transform], "position", (-2, 0.5, 2)),
        lambda: setattr(sim["crate"][Material], "casts_shadows", False),
        lambda: sim.world.spawn(shape={"box": [1, 1, 1]}, position=(0, 0.5, 0), name="new"),
        lambda: setattr(sim["lamp"][Transform], "position", (-2, 2, 1)),
        lambda: (sim.world.delete(sim["new"]), sim.step()),
    ):
        before = ground_light(sim)
        change()
        kept = ground_light(sim)
        screenshot(scene({}), (4, 4))
        assert np.array_equal(kept, ground_light(sim)) and not np.array_equal(kept, before)


def test_the_shadow_of_a_figure_follows_its_pose():
    figure = {"model": str(DATA / "models" / "hero.glb"), "animator": {"graph": {"root": "walk"}}}
    sim = yard({"shadows": True}, figure=figure)
    sim.step(2)
    assert redrawn(sim) and not redrawn(sim)
    sim.step(10)
    assert redrawn(sim)


@pytest.mark.parametrize("budget", [2, 1, 0])
def test_a_light_past_the_budget_lights_its_own_side_of_a_wall_and_with_no_budget_none_casts(budget):
    second = at((3, 1, 0), light={"shadows": True, "intensity": 1, "range": 4})
    screen = at((4, 1, 0), shape={"box": [0.1, 2, 4]})
    render = MATTE | {"shadowed_lights": budget}
    lit = ground_light(yard({"shadows": True, "range": 2}, render, second=second, screen=screen))
    assert lit[32, 24] > 0.5 and lit[32, 44] > 0.5 and (lit[32, 55] > 0.01) == (budget == 0)


def test_a_figure_does_not_redraw_the_shadows_of_a_light_past_the_budget():
    figure = at((5, 0, 0), model=str(DATA / "models" / "hero.glb"), animator={"graph": {"root": "walk"}})
    second = at((4, 1, 0), light={"shadows": True, "intensity": 1, "range": 3})
    for budget in (1, 2):
        sim = yard({"shadows": True, "range": 2}, MATTE | {"shadowed_lights": budget}, second=second, figure=figure)
        sim.step(2)
        assert redrawn(sim)
        sim.step(10)
        assert bool(redrawn(sim)) == (budget == 2)
