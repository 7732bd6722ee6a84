import numpy as np
import PIL.Image
import pytest

from engine.ecs.transform import Transform
from engine.scene.simulation import Simulation
from tests.graphics import needs_gl
from tests.render.effects.pictures import MODES, center, picture, scene, slab, wall
from tests.support import EXAMPLES, needs_corpus

pytestmark = needs_gl


def puff(distance, **keys):
    return {"transform": {"position": [0, 0, -distance]}, "particles": {"burst": 1, "life": 100, "size": 4} | keys}


@pytest.mark.parametrize("mode", MODES)
def test_the_soft_fade_is_the_same_in_every_mode_and_after_a_resize(mode):
    for soft, expected in ((2, 0.25), (0, 1)):
        sim = scene({"wall": wall(10), "puff": puff(9.5, soft=soft)}, render={"antialias": mode})
        for size in ((33, 33), (81, 45)):
            assert center(sim, size) == pytest.approx(expected, abs=0.006)


@needs_corpus
@pytest.mark.parametrize("mode", MODES)
def test_the_shared_example(mode):
    sim = Simulation.load(EXAMPLES / "soft.scene.yaml", overrides={"render.antialias": mode})
    assert center(sim, (64, 36)) == pytest.approx(0.25, abs=0.01)


def test_a_soft_particle_has_no_halo_around_what_stands_before_it():
    post = slab([0, 0, -2], [0.5, 9, 0.1], "#ffffff", rotation=[0, 0, 20])
    entities = {"post": post, "wall": wall(20), "puff": puff(10, size=400, soft=1)}
    assert picture(scene(entities, render={"antialias": "msaa4"})).min() > 0.98


def test_walking_through_a_particle_does_not_flash():
    sim, seen = scene({"puff": puff(0)}), []
    for z in np.linspace(1.5, -0.2, 35):
        sim["camera"][Transform].position = (0, 0, z)
        seen.append(center(sim)[0])
    assert (seen[0], seen[-1]) == (1, 0)
    assert np.abs(np.diff(seen)).max() < 0.11


@pytest.mark.parametrize(("red", "blue", "expected"), [(5, 8, [0.6, 0, 0.4]), (8, 5, [0.6, 0, 1])])
def test_alpha_and_additive_particles_are_sorted_together(red, blue, expected):
    entities = {"red": puff(red, color=[1, 0, 0, 0.6]), "blue": puff(blue, color=[0, 0, 1], blend="additive")}
    assert center(scene(entities)) == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("blend", ["alpha", "additive"])
def test_particles_are_fogged_at_their_own_depth(blend):
    mist = {
        "transform": {"position": [0, 0, -10]},
        "fog_volume": {"box": [9, 9, 12], "density": 0.2, "color": "#ff0000"},
    }
    sim = scene({"wall": wall(20), "mist": mist, "puff": puff(7, color="#00ff00", blend=blend)})
    red = 1 - np.exp(-0.2 * (3 if blend == "alpha" else 12))
    assert center(sim) == pytest.approx([red, np.exp(-0.2 * 3), 0], abs=0.006)


def test_a_flip_book_is_read_like_text_upright_and_blends_its_frames(tmp_path):
    cells = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 255, 255, 0]]], np.uint8)
    PIL.Image.fromarray(cells.repeat(32, 0).repeat(48, 1)).save(path := tmp_path / "book.png")
    whole = picture(scene({"puff": puff(5, texture=str(path))}))
    assert whole[[10, 10, 22, 22], [10, 22, 10, 22]] == pytest.approx(np.eye(4, 3), abs=0.01)
    sim = scene({"puff": puff(5, texture=str(path), frames=[2, 2], frame_rate=2), "plain": puff(-5)})
    for expected in (
        [1, 0, 0],
        [0.5, 0.5, 0],
        [0, 1, 0],
        [0, 0.5, 0.5],
        [0, 0, 1],
        [0, 0, 0.5],
        [0, 0, 0],
        [0.5, 0, 0],
    ):
        assert center(sim) == pytest.approx(expected, abs=0.01)
        sim.step(15)


def test_a_particle_stretches_along_its_velocity():
    seen = picture(scene({"puff": puff(10, size=1, velocity=[6, 0, 0], stretch=0.5)}), (65, 65))[..., 0]
    assert seen[32].sum() / seen[:, 32].sum() == pytest.approx(4, rel=0.03)


def test_a_lit_particle_is_brighter_toward_the_sun_and_an_unlit_one_is_even():
    sun = {"direction": [-1, -0.1, 0], "color": "#ffffff"}
    lit, unlit = (picture(scene({"puff": puff(6, lit=on, color="#cccccc")}, sun=sun))[16, :, 0] for on in (True, False))
    assert lit[21] > 1.2 * lit[11]
    assert unlit[21] == unlit[11] > 0


def test_a_particle_smaller_than_a_pixel_keeps_its_light_as_it_moves():
    sim, light = scene({"puff": puff(10, size=0.1, brightness=4, blend="additive", velocity=[2, 1, 0])}), []
    for _ in range(8):
        light.append(picture(sim).sum())
        sim.step()
    assert min(light) > 0.7 * max(light) > 0


def test_light_piled_past_the_range_of_the_image_is_white():
    assert center(scene({"puff": puff(5, burst=200, brightness=1000, blend="additive")})).min() == 1
