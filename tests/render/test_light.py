"""Materials, lights and shadows, against values worked out by hand."""

import numpy as np
import pytest
from pytest import approx

from engine import Transform
from engine.app.offscreen import studio
from engine.core import rotations
from engine.render.light.cascades import fit_cascades, sun_space
from engine.render.light.static_casters import SETTLING_FRAMES
from engine.render.view import View
from engine.testing import screenshot
from engine.visuals.light import Light
from engine.visuals.material import Material
from tests.graphics import light, middle, needs_gl, png, scene, wall

pytestmark = needs_gl

GREY_SKY = {"sky": dict.fromkeys(("zenith", "horizon", "ground"), "#bcbcbc"), "sun": {"intensity": 0}}
DARK = {"ambient": 0, "sun": {"intensity": 0}}
MATTE = {"highlights": False}


def sun(direction, intensity=1.0):
    return {"ambient": 0, "sun": {"direction": direction, "color": "#ffffff", "intensity": intensity}}


@pytest.mark.parametrize(
    ("direction", "cosine"), [([0, 0, -1], 1), ([0, -4, -3], 0.6), ([12, 0, -5], 5 / 13), ([0, 0, 1], 0)]
)
def test_a_matte_surface_follows_the_cosine(direction, cosine):
    sim = scene({"wall": wall({"color": [1, 0.5, 0]})}, MATTE, sun(direction, 0.8))
    assert middle(sim) == approx(np.array([1, 0.214, 0]) * 0.8 * cosine, abs=0.006)


@pytest.mark.parametrize(("metallic", "roughness"), [(0, 1), (0, 0.5), (1, 0.6), (1, 1)])
def test_the_highlight_seen_head_on(metallic, roughness):
    """With light, eye and normal in line, GGX is F0 / (4 roughness^4), and Lambert gets what Fresnel leaves."""
    facing = 0.5 if metallic else 0.04
    expected = facing / (4 * roughness**4) + (1 - metallic) * 0.96 * 0.5
    material = {"color": [0.7354] * 3, "metallic": metallic, "roughness": roughness}
    assert middle(scene({"wall": wall(material)}, None, sun([0, 0, -1], 0.5))) == approx([expected / 2] * 3, abs=0.006)


@pytest.mark.parametrize("material", [{}, {"roughness": 0.1}, {"metallic": 1, "roughness": 0.3}])
def test_white_things_vanish_under_an_even_sky(material):
    ball = {"transform": {"position": [0, 0, -2]}, "shape": {"sphere": 1.7}, "material": material}
    assert light(screenshot(scene({"ball": ball}, None, GREY_SKY), (16, 16))) == approx(0.503, abs=0.006)


def test_the_sky_lights_from_above_and_the_ground_from_below():
    sky = {"sky": {"zenith": "#ffffff", "horizon": "#000000", "ground": "#000000"}, "sun": {"intensity": 0}}
    ball = {"transform": {"position": [0, 0, -3]}, "shape": {"sphere": 1.7}}
    column = light(screenshot(scene({"ball": ball}, MATTE, sky), (33, 33)))[7:26, 16, 0]
    assert (np.diff(column) <= 0).all()
    assert column[9] == approx(0.4, abs=0.01)  # the mean of 1 - (1 - y)^4 over the upper half of the sphere


def test_the_sun_is_drawn_where_it_is_and_the_sky_follows_its_height():
    def sky(direction):
        return screenshot(
            scene({}, None, {"background": None, "sun": {"direction": direction}, "sky": {"clouds": 0}}), (200, 200)
        )

    noon, dusk, night = sky([-0.5, -0.75, 1]), sky([0, -0.03, -1]), sky([0, 1, 0])
    assert (noon[25, 150] == 255).all() and noon[25, 50, 0] < 160
    assert dusk[98, 100, 0] > dusk[98, 100, 2] and noon[98, 100, 0] < noon[98, 100, 2]
    assert night.mean() < 50


def test_maps_scale_their_factors(tmp_path):
    half = png(tmp_path, [[(128, 128, 0)]])
    assert middle(scene({"wall": wall({"occlusion_map": half})}, None, GREY_SKY)) == approx([0.252] * 3, abs=0.005)
    glowing = {"emissive_map": half, "glow": 2}
    assert middle(scene({"wall": wall(glowing)}, None, DARK)) == approx([0.432, 0.432, 0], abs=0.005)
    mapped, plain = ({"wall": wall(m)} for m in ({"metallic_roughness_map": half}, {"roughness": 128 / 255}))
    lit = sun([0.2, 0, -1], 0.5)
    assert middle(scene(mapped, None, lit)) == approx(middle(scene(plain, None, lit)), abs=0.005)


@pytest.mark.parametrize(
    ("options", "normal"),
    [({}, (0.48, 0.6, 0.64)), ({"tiling": [-1, 1]}, (-0.48, 0.6, 0.64)), ({"normal_strength": 0}, (0, 0, 1))],
)
def test_a_normal_map_has_red_to_the_right_and_green_up(tmp_path, options, normal):
    material = {"normal_map": png(tmp_path, [[(189, 204, 209)]])} | options
    assert middle(scene({"wall": wall(material)}, {"debug": "normals"})) * 2 - 1 == approx(normal, abs=0.02)


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 1, 1], [-1, -1, 1], [-1, -1, -1], [1, 3, 0.5]])
def test_mirrored_and_stretched_solids_keep_their_outsides(scale):
    ball = {"transform": {"position": [0, 0, -3], "scale": scale}, "shape": {"sphere": 1}}
    assert middle(scene({"ball": ball}, MATTE, sun([0, 0, -1], 0.5))) == approx([0.5] * 3, abs=0.01)


@pytest.mark.parametrize("render", [MATTE, {}])
def test_only_a_two_sided_surface_shows_its_back(render):
    def back(two_sided):
        turned = wall({"two_sided": two_sided}) | {"transform": {"position": [0, 0, -1], "rotation": [-90, 0, 0]}}
        return middle(scene({"wall": turned}, render, sun([0, 0, -1], 0.5)))[0]

    assert (back(False), back(True)) == approx((0, 0.5), abs=0.02)


def test_blended_surfaces_are_laid_far_to_near():
    colors = {"near": ([1, 0, 0, 0.5], -1), "far": ([0, 0, 1, 0.5], -3), "between": ([0, 1, 0, 0.5], -2)}
    entities = {name: wall({"color": color, "unlit": True}, z) for name, (color, z) in colors.items()}
    entities["between"]["material"]["two_sided"] = True  # so that it cannot share a draw with the others
    assert middle(scene(entities)) == approx([0.5, 0.25, 0.125], abs=0.005)


def test_blended_surfaces_are_fogged_at_their_own_distance():
    glass = wall({"color": [1, 1, 1, 0.5], "unlit": True}, z=-2)
    sim = scene({"glass": glass}, None, {"fog": {"color": "#000000", "density": 0.5}})
    assert middle(sim) == approx([0.5 / np.e] * 3, abs=0.005)


@pytest.mark.parametrize(
    ("alpha", "shown"),
    [({"alpha": "opaque"}, 1), ({"alpha": "mask"}, 0), ({"alpha": "mask", "alpha_cutoff": 0.3}, 1), ({}, 0.4)],
)
@pytest.mark.filterwarnings("ignore:.*the alpha of `color` does nothing")
def test_alpha_modes(alpha, shown):
    assert middle(scene({"wall": wall({"color": [1, 1, 1, 0.4], "unlit": True} | alpha)}))[0] == approx(
        shown, abs=0.005
    )


def test_colour_glow_and_visibility_change_while_playing():
    sim = scene({"wall": wall({"unlit": True, "emissive": "#0000ff", "glow": 0})})
    assert middle(sim) == approx([1, 1, 1])
    material = sim["wall"][Material]
    material.color, material.glow = "#ff0000", 0.5
    assert middle(sim) == approx([1, 0, 0.5], abs=0.005)
    material.visible = False
    assert not middle(sim).any()


def test_a_point_light_falls_with_the_square_of_distance_and_ends_at_its_range():
    lamp = {"transform": {"position": [0, 0, 1]}, "light": {"intensity": 2, "range": 4, "color": "#ff0000"}}
    sim = scene({"wall": wall({}), "lamp": lamp}, MATTE, DARK)
    assert middle(sim) == approx([2 / 4 * (1 - 0.5**4), 0, 0], abs=0.005)
    sim["lamp"][Light].range = 2
    assert not middle(sim).any()


def test_vertex_lighting_agrees_with_pixel_lighting():
    entities = {
        "ball": {"transform": {"position": [0, 0, -2]}, "shape": {"sphere": 1}},
        "lamp": {"light": {"intensity": 0.4}},
    }
    by_vertex, by_pixel = (light(screenshot(scene(entities, {"highlights": on}), (48, 48))) for on in (False, True))
    assert np.abs(by_vertex - by_pixel).max() < 0.06


@pytest.mark.parametrize("samples", [2, 129])
def test_a_light_shows_on_flat_terrain_however_few_triangles_would_do(samples):
    land = {"terrain": {"heights": np.zeros((samples, samples)).tolist(), "size": [128, 128]}, "material": {}}
    above = {"transform": {"position": [37, 2, 5], "rotation": [-90, 0, 0]}, "camera": {}, "light": {"intensity": 2}}
    assert middle(scene({"land": land, "camera": above}, MATTE, DARK))[0] == approx(0.5, abs=0.01)


def test_the_lights_that_matter_most_are_kept():
    far = {f"far{i}": {"transform": {"position": [i, 50, -60]}, "light": {"range": 5}} for i in range(20)}
    sim = scene({"wall": wall({}), **far, "lamp": {"light": {"intensity": 0.5}}}, MATTE | {"point_lights": 2}, DARK)
    assert middle(sim)[0] == approx(0.5, abs=0.005)


def slab_over_ground(render=None, material=None, height=5.0, ground=None):
    """Seen from above. The sun is at 45 degrees, so the slab's shadow lies as far along +x as the slab is high."""
    entities = {
        "ground": ground or {"shape": {"plane": [900, 900]}},
        "slab": {
            "transform": {"position": [-height, height, 0]},
            "shape": {"box": [2, 0.01, 2]},
            "material": material or {},
        },
        "camera": {"transform": {"position": [0, 2, 0], "rotation": [-90, 0, 0]}, "camera": {"fov": 90}},
    }
    return scene(
        entities,
        MATTE | {"shadow_cascades": 2, "shadow_size": 512, "shadow_distance": 16} | (render or {}),
        sun([1, -1, 0]),
    )


@pytest.mark.parametrize("ground", [None, {"terrain": {"size": [50, 50]}, "material": {}}])
@pytest.mark.parametrize("render", [{}, {"highlights": True, "soft_shadows": False}, {"cached_shadows": True}])
@pytest.mark.parametrize("height", [5, 300])
def test_a_shadow_falls_where_geometry_puts_it(render, height, ground):
    picture = light(screenshot(slab_over_ground(render, height=height, ground=ground), (32, 32)))[..., 0]
    assert not picture[9:23, 9:23].any()
    picture[7:25, 7:25] = 0.707
    assert picture == approx(0.707, abs=0.025)  # and nothing shades itself


@pytest.mark.parametrize(
    "material", [{"casts_shadows": False}, {"color": "#ffffff80"}, {"color": "#ffffff20", "alpha": "mask"}]
)
def test_what_casts_no_shadow(material):
    assert middle(slab_over_ground(material=material))[0] == approx(0.707, abs=0.005)


def test_cached_shadows_follow_what_moves_and_what_goes():
    ridge = {"terrain": {"heights": [[0, 9, 0, 0, 0, 0, 0]] * 2, "size": [18, 18]}, "material": {}}
    sim = slab_over_ground({"cached_shadows": True}, ground=ridge)
    sim["slab"][Transform].position = (0, -50, 0)
    assert middle(sim)[0] == 0  # the ridge is 9 m high and 6 m away
    sim["ground"][Transform].position = (-5, 0, 0)
    assert middle(sim)[0] == approx(0.707, abs=0.01)
    sim["slab"][Transform].position = (-5, 5, 0)
    assert middle(sim)[0] == 0


@pytest.mark.parametrize("change", ["moves", "hides", "goes"])
def test_an_entity_that_stands_still_is_not_redrawn_until_it_changes(change):
    sim = slab_over_ground({"cached_shadows": True})
    for _ in range(SETTLING_FRAMES + 2):
        assert middle(sim)[0] == 0
    assert not any(name.startswith("shadow") for name in studio().renderer.gpu.draw_calls)
    if change == "moves":
        sim["slab"][Transform].position = (0, -50, 0)
    elif change == "hides":
        sim["slab"][Material].visible = False
    else:
        sim.world.delete_now(sim["slab"])
    assert middle(sim)[0] == approx(0.707, abs=0.01)


@pytest.mark.parametrize("cached", [False, True])
def test_cascades_hold_the_view_and_move_by_whole_texels(cached):
    random, space, radii = np.random.default_rng(0), sun_space(rotations.unit([1, 2, 3])), set()
    for _ in range(30):
        pose = rotations.compose(random.uniform(-99, 99, 3), rotations.unit(random.normal(size=4)), (1, 1, 1))
        view = View(pose, 55, 16 / 9, 0.1, 1000)
        cascades = fit_cascades(view, space, 3, 160, 1024, cached)
        radii.add(tuple(cascade.radius for cascade in cascades))
        for cascade, ends in zip(cascades, [(0, 10), (10, 40), (40, 160)], strict=True):
            x, y = view.half_extents
            corners = np.array([(i * x * d, j * y * d, -d, 1) for i in (-1, 1) for j in (-1, 1) for d in ends])
            assert np.abs(corners @ (cascade.matrix @ pose).T)[:, :3].max() < 1
            origin = cascade.matrix[:2, 3] * 512
            assert origin == approx(np.round(origin), abs=1e-6)
    assert len(radii) == 1
