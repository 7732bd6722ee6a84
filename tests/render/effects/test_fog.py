import numpy as np
import pytest

from engine.atmosphere.air import Air
from engine.atmosphere.fog_volume import FogVolume
from engine.ecs.transform import Transform
from engine.scene.simulation import Simulation
from tests.graphics import needs_gl
from tests.render.effects.pictures import MODES, center, marched, picture, scene, slab, turn, wall
from tests.support import EXAMPLES, needs_corpus

pytestmark = needs_gl

SIZE = (16, 12)
BEHIND = [0.2, 0.5, 0.3]
WHITE_AIR = {"color": "#ffffff", "density": 0.03}


def volume(position, **keys):
    return {"transform": {"position": position}, "fog_volume": keys}


def random_scene(seed, count, one_color=False, **keys):
    """Volumes strewn before and around a camera that stands anywhere, in global fog."""
    rng = np.random.default_rng(seed)
    camera = {"position": rng.uniform(-20, 20, 3).tolist(), "rotation": rng.uniform(-80, 80, 3).tolist()}
    fog = {"color": rng.random(3).tolist(), "density": 0.01, "height": camera["position"][1], "height_density": 0.02}
    volumes = {}
    for number in range(count):
        shape = rng.choice(["box", "sphere", "ellipsoid"])
        place = camera["position"] + turn(camera).apply(rng.uniform([-4, -3, -22], [4, 3, 1]))
        volumes[f"v{number}"] = {
            "transform": {
                "position": place.tolist(),
                "rotation": rng.uniform(-180, 180, 3).tolist(),
                "scale": (rng.uniform(0.6, 1.5, 3) * rng.choice([1, -1], 3)).tolist(),
            },
            "fog_volume": {
                str(shape): rng.uniform(2, 5) if shape == "sphere" else rng.uniform(3, 11, 3).tolist(),
                "color": fog["color"] if one_color else rng.random(3).tolist(),
                "density": rng.uniform(0.1, 0.6) / count**0.8,
                **keys,
            },
        }
    return volumes, fog, camera


def errors(volumes, fog, camera, quality="high", steps=1500):
    entities = volumes | {"wall": wall(20, BEHIND, parent="camera")}
    sim = scene(entities, camera, {"quality": quality}, fog=fog)
    return np.abs(picture(sim, SIZE) - marched(volumes, fog, camera, SIZE, 20, BEHIND, steps))


@pytest.mark.parametrize("mode", MODES)
def test_a_box_of_fog_has_its_stated_value_in_every_mode(mode):
    sim = scene({"wall": wall(20), "mist": volume([0, 0, -10], box=[6, 6, 4], density=0.2)}, render={"antialias": mode})
    assert center(sim) == pytest.approx(1 - np.exp(-0.8), abs=0.005)


@needs_corpus
@pytest.mark.parametrize("mode", MODES)
def test_the_shared_example(mode):
    sim = Simulation.load(EXAMPLES / "fog.scene.yaml", overrides={"render.antialias": mode})
    assert center(sim, (64, 36)) == pytest.approx(1 - np.exp(-0.8), abs=0.01)


@pytest.mark.parametrize(("seed", "count"), [*enumerate([0, 1, 1, 1, 3, 3, 4, 9, 9, 64])])
def test_pixels_agree_with_numerical_integration(seed, count):
    assert errors(*random_scene(seed, count)).max() < 0.008


@pytest.mark.parametrize("soft_edge", [0.1, 0.5, 1])
def test_soft_edges_agree_with_numerical_integration(soft_edge):
    for seed in range(3):
        assert errors(*random_scene(seed, 4, one_color=True, soft_edge=soft_edge)).max() < 0.02


def test_the_coarse_grid_of_low_quality_stays_close():
    for seed in range(3):
        found = errors(*random_scene(seed, 4, soft_edge=0.8), quality="low")
        assert found.mean() < 0.01
        assert found.max() < 0.06


@pytest.mark.parametrize("eye", [-300, 0, 2, 3000])
def test_height_fog_holds_far_above_and_below_its_base(eye):
    fog = {"color": [1, 1, 1], "height_density": 0.05, "height_falloff": 2}
    assert errors({}, fog, {"position": [0, eye, 0], "rotation": [-2, 0, 0]}).max() < 0.008


@pytest.mark.parametrize("shape", [{"box": [6, 6, 6]}, {"sphere": 3}, {"box": [6, 6, 6], "soft_edge": 0.5}])
def test_walking_through_a_face_changes_the_picture_continuously(shape):
    sim = scene({"wall": wall(20), "mist": volume([0, 0, -3], density=0.2, **shape)})
    pictures = []
    for z in [*np.linspace(0.2, -0.2, 21), *np.linspace(-5.8, -6.2, 21)]:
        sim["camera"][Transform].position = (0, 0, z)
        pictures.append(picture(sim, SIZE))
    steps = np.abs(np.diff(pictures, axis=0)).max(axis=(1, 2, 3))
    assert np.delete(steps, 20).max() < 0.02
    assert pictures[10].min() > 0.3
    assert pictures[-1].max() == 0


@pytest.mark.parametrize("mode", ["msaa4", "rgss4"])
def test_each_sample_of_a_silhouette_is_fogged_at_its_own_depth(mode):
    """White in clear air before black in white fog is white all over; one depth for the pixel would leave a seam."""
    post = slab([0, 0, -2], [0.5, 9, 0.1], "#ffffff", rotation=[0, 0, 20])
    entities = {"post": post, "wall": wall(20), "mist": volume([0, 0, -12], box=[90, 90, 10], density=5)}
    assert picture(scene(entities, render={"antialias": mode})).min() > 0.98
    post["material"]["color"] = "#000000"
    seen = picture(scene(entities, render={"antialias": mode}))
    assert ((seen > 0.1) & (seen < 0.9)).any(axis=(1, 2)).mean() > 0.5


@pytest.mark.parametrize("mode", ["none", "msaa4", "rgss4"])
def test_there_is_no_seam_around_the_rectangle_that_holds_the_volumes(mode):
    entities, render = {"wall": wall(20)}, {"antialias": mode}
    faint = {"mist": volume([1, 0.5, -10], box=[3, 3, 3], density=1e-6)}
    expected = picture(scene(entities, render=render, fog=WHITE_AIR))
    assert picture(scene(entities | faint, render=render, fog=WHITE_AIR)) == pytest.approx(expected, abs=0.008)


def test_a_transparent_surface_is_fogged_at_its_own_depth():
    glass = slab([0, 0, -5], [9, 9, 0.001], "#00000080")
    sim = scene({"wall": wall(20), "glass": glass, "mist": volume([0, 0, -10], box=[9, 9, 12], density=0.2)})
    alpha = 128 / 255
    assert center(sim) == pytest.approx(alpha * (1 - np.exp(-0.2)) + (1 - alpha) * (1 - np.exp(-2.4)), abs=0.006)


def test_game_code_thins_global_fog_and_drawing_changes_no_state():
    sim = scene({"wall": wall(20), "mist": volume([0, 0, 50], sphere=1)}, fog=WHITE_AIR)
    before = sim.state_hash()
    assert center(sim) == pytest.approx(1 - np.exp(-0.6), abs=0.006)
    assert sim.state_hash() == before
    sim.world.resource(Air).set(density=0.01)
    assert center(sim) == pytest.approx(1 - np.exp(-0.2), abs=0.006)
    assert sim.state_hash() != before


def test_aerial_perspective_takes_blue_first():
    sim = scene({"wall": wall(100, "#ffffff")}, fog={"aerial": 0.005, "aerial_color": "#000000"})
    assert center(sim) == pytest.approx(np.exp(-0.5 * (550 / np.array([650, 550, 450])) ** 4), abs=0.006)


@pytest.mark.parametrize(("pitch", "metres"), [(90, 20), (30, 40), (0, 1e9)])
def test_the_sky_shows_through_its_depth_of_fog(pitch, metres):
    sim = scene({}, {"rotation": [pitch, 0, 0]}, fog=WHITE_AIR | {"sky_depth": 20})
    assert center(sim) == pytest.approx(1 - np.exp(-0.03 * metres), abs=0.006)


def test_scattering_brightens_fog_toward_the_sun_by_the_phase_function():
    mist = volume([0, 0, 0], sphere=5, density=9, color="#000000", sun_scatter=0.5)
    for yaw in (0, 40, 180):
        sim = scene({"mist": mist}, {"rotation": [0, yaw, 0]}, sun={"direction": [0, 0, 1], "color": "#ffffff"})
        phase = (1.36 - 1.2 * np.cos(np.radians([yaw, 0]))) ** -1.5
        assert center(sim) == pytest.approx(0.5 * phase[0] / phase[1], abs=0.006)


@pytest.mark.parametrize("quality", ["low", "high"])
def test_noise_keeps_the_mean_density_and_drifts_with_its_velocity(quality):
    keys = {"box": [900, 900, 4], "density": 0.2, "noise": 0.8, "noise_size": 3, "drift": [6, 0, 0], "soft_edge": 0.5}
    sim = scene({"mist": volume([0, 0, -12], **keys)}, render={"quality": quality})
    before = picture(sim)
    assert -np.log(1 - before).mean() == pytest.approx(0.2 * 3 * 1.07, rel=0.1)
    sim.step(10)
    assert np.abs(picture(sim) - before).mean() > 0.02
    sim["camera"][Transform].position = (1, 0, 0)
    assert picture(sim) == pytest.approx(before, abs=0.01)


@pytest.mark.parametrize("shape", [{"box": [6, 6, 6]}, {"sphere": 3, "soft_edge": 0.1}, {"sphere": 3, "soft_edge": 1}])
def test_a_volume_burns_off_to_the_clear_picture(shape):
    sim = scene({"wall": wall(20, BEHIND), "mist": volume([0, 0, -9], **shape)})
    clear = picture(scene({"wall": wall(20, BEHIND)}))
    assert np.abs(picture(sim) - clear).max() > 0.2
    sim["mist"][FogVolume].density = 0
    assert picture(sim) == pytest.approx(clear, abs=0.003)
