import numpy as np
import pytest

from engine.atmosphere.water import Water
from tests.graphics import needs_gl
from tests.render.effects.pictures import center, picture, rays, scene, slab, wall

pytestmark = needs_gl

ABSORPTION = np.array([0.5, 0.2, 0.05])
DARK = {"sky": dict.fromkeys(("zenith", "horizon", "ground"), "#000000"), "sun": {"intensity": 0}}
DOWN = {"position": [0, 3, 0], "rotation": [-90, 0, 0]}


def lake(transform=None, **keys):
    still = {"wave_height": 0, "ripples": 0, "color": "#000000", "absorption": ABSORPTION.tolist()}
    return {"transform": transform or {}, "water": still | keys}


def level(y, color="#ffffff"):
    return slab([0, y, 0], [900, 0.001, 900], color)


def schlick(cosine):
    return 0.02 + 0.98 * (1 - cosine) ** 5


@pytest.mark.parametrize("mode", ["none", "msaa4", "ssaa4"])
@pytest.mark.parametrize("pitch", [90, 30])
def test_each_channel_is_absorbed_along_the_path_under_water(mode, pitch):
    camera, sine = DOWN | {"rotation": [-pitch, 0, 0]}, np.sin(np.radians(pitch))
    sim = scene({"lake": lake(), "bed": level(-2)}, camera, {"antialias": mode}, **DARK)
    assert center(sim) == pytest.approx((1 - schlick(sine)) * np.exp(-ABSORPTION * 2 / sine), abs=0.008)


@pytest.mark.parametrize("pitch", [60, 20, 6])
def test_the_sky_is_reflected_by_fresnel(pitch):
    sky = {"sky": dict.fromkeys(("zenith", "horizon", "ground"), "#ffffff"), "sun": {"intensity": 0}}
    sim = scene({"lake": lake(), "bed": level(-2, "#000000")}, DOWN | {"rotation": [-pitch, 0, 0]}, **sky)
    assert center(sim) == pytest.approx(schlick(np.sin(np.radians(pitch))), abs=0.006)


def test_reflection_fades_out_toward_the_shore():
    sky = {"sky": dict.fromkeys(("zenith", "horizon", "ground"), "#ffffff"), "sun": {"intensity": 0}}
    camera = DOWN | {"rotation": [-10, 0, 0]}
    seen = [
        center(scene({"lake": lake(shore=1), "bed": level(-d, "#000000")}, camera, **sky))[0] for d in (0.01, 0.5, 1)
    ]
    assert seen == pytest.approx(np.array([0, 0.5, 1]) * schlick(np.sin(np.radians(10))), abs=0.006)


def test_from_below_the_world_shows_only_through_snells_window():
    def looking(pitch):
        return center(
            scene({"lake": lake(), "roof": level(5)}, {"position": [0, -2, 0], "rotation": [pitch, 0, 0]}, **DARK)
        )

    assert looking(90) == pytest.approx(0.98 * np.exp(-ABSORPTION * 2), abs=0.006)
    assert looking(45)[2] > 0.5
    assert looking(40).max() == 0


def test_under_water_there_is_no_fog():
    sim = scene({"lake": lake(), "wall": wall(4, "#ffffff")}, {"position": [0, -9, 0]}, fog={"density": 1}, **DARK)
    assert center(sim) == pytest.approx(np.exp(-ABSORPTION * 4), abs=0.006)


def test_a_particle_is_seen_through_the_water_above_it():
    def puff(y, color):
        return {"transform": {"position": [0, y, 0]}, "particles": {"burst": 1, "size": 1, "color": color}}

    sim = scene({"lake": lake(), "bubble": puff(-3, "#ffffff"), "smoke": puff(1, [0, 0, 0, 0.5])}, DOWN, **DARK)
    assert center(sim) == pytest.approx(0.5 * 0.98 * np.exp(-ABSORPTION * 3), abs=0.006)


def test_the_drawn_waterline_is_the_one_that_game_code_is_told():
    """Ink over a white shelf at the still level: only the troughs leave it dry."""
    placed = {"position": [0.5, 0, 0], "rotation": [0, 30, 0], "scale": [1, 1, 0.5]}
    ink = lake(placed, size=[20, 20], wave_height=0.05, wave_length=3, wave_direction=25, absorption=[1000] * 3)
    camera = DOWN | {"position": [1, 20, 2]}
    sim = scene({"lake": ink, "pond": lake({"position": [0, -1, 0]}), "shelf": level(-0.0005)}, camera, **DARK)
    sim.step(17)
    depths = sim["lake"][Water].depth_at(camera["position"] + 20 * rays(camera, (48, 48)))
    seen = picture(sim, (48, 48))[..., 0]
    assert 0.1 < (depths > 0.005).mean() < 0.4
    assert seen[depths > 0.005].max() < 0.05
    assert (seen[depths == 0] > 0.95).mean() > 0.995
