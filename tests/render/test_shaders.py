"""A game's own surface shaders."""

import os

import numpy as np
import pytest
from pytest import approx

from engine import DataError, DataWarning, Material, Simulation
from engine.app.notices import Notices
from engine.app.offscreen import studio
from engine.app.reloader import Reloader
from engine.render.objects import live_objects
from engine.testing import screenshot
from tests.graphics import light, middle, needs_gl, png, scene, wall
from tests.support import DATA

pytestmark = needs_gl

SHADERS = DATA / "examples" / "shaders"
DARK = {"sun": {"intensity": 0}, "ambient": 0}
GLOW = "uniform float amount = 0.25;\nvoid surface(inout Surface s) {\n    s.emissive = vec3(amount, 0.0, 0.0);\n}\n"


def write(folder, text, name="own.glsl"):
    path = folder / name
    before = path.stat().st_mtime_ns if path.exists() else 0
    path.write_text(text)
    os.utime(path, ns=(before + 10**9,) * 2)
    return str(path)


def glowing(folder, text=GLOW, **uniforms):
    return scene({"it": wall({"shader": write(folder, text), "uniforms": uniforms})}, environment=DARK, folder=folder)


def on_disk(folder, uniforms="{}"):
    text = f"""
    render: {{quality: low, tonemap: none}}
    environment: {{sun: {{intensity: 0}}, ambient: 0}}
    entities:
      camera: {{camera: {{}}, transform: {{position: [0, 0, 2]}}}}
      it: {{shape: {{box: [1, 1, 1]}}, material: {{shader: own.glsl, uniforms: {uniforms}}}}}
    """
    return write(folder, text, "a.scene.yaml")


@pytest.mark.parametrize("quality", ["low", "high"])
def test_a_shader_that_changes_nothing_keeps_skinning_light_shadows_and_fog(tmp_path, quality):
    def picture(material):
        entities = {
            "camera": {"camera": {}, "transform": {"position": [0, 2, 3], "look_at": [0, 0.6, 0]}},
            "figure": {"model": str(DATA / "models/hero.glb"), "animator": {"graph": {"root": "run"}}},
            "land": {"terrain": {"size": [20, 20]}},
            "posts": {"scatter": {"shape": {"box": [0.2, 2, 0.2]}, "count": 5, "area": [4, 2]}},
            "glass": {"shape": {"sphere": 0.4}, "transform": {"position": [1, 0.5, 0]}},
        }
        entities = {
            name: each if name == "camera" else each | {"material": material} for name, each in entities.items()
        }
        entities["glass"]["material"] = material | {"color": "#80c0ff80"}
        entities["lamp"] = {"transform": {"position": [-1, 1, 1]}, "light": {"shadows": True, "intensity": 1}}
        sim = scene(entities, {"quality": quality, "shadow_cascades": 2}, {"fog": {"density": 0.05}})
        sim.step(9)
        return screenshot(sim, (96, 54)).astype(int)

    difference = np.abs(picture({"shader": write(tmp_path, "void surface(inout Surface s) {}")}) - picture({}))
    assert difference.mean() < 0.3


def test_each_entity_has_its_own_values_in_one_draw(tmp_path):
    shader, amounts = write(tmp_path, GLOW), [0.1, 0.4, 0.7, 1.0]
    strips = {
        f"strip{i}": wall({"shader": shader, "uniforms": {"amount": a}}, size=(0.5, 2)) for i, a in enumerate(amounts)
    }
    for i, strip in enumerate(strips.values()):
        strip["transform"]["position"][0] = i / 2 - 0.75
    sim = scene(strips, environment=DARK)
    assert light(screenshot(sim, (4, 4)))[2, :, 0] == approx(amounts, abs=0.01)
    sim["strip2"][Material].uniforms["amount"] = 0.2
    sim.world.delete(sim["strip0"])
    sim.step()
    assert light(screenshot(sim, (4, 4)))[2, :, 0] == approx([0, 0.4, 0.2, 1], abs=0.01)
    assert studio().renderer.gpu.draw_calls["opaque"] == 1


def test_every_type_of_uniform_arrives_whatever_it_is_called(tmp_path):
    write(tmp_path, "float fresnel(float x) { return x / 10.0; }", "shared.glsl")
    text = """
    #include "shared.glsl"
    /* uniform float hidden; */
    uniform bool on; uniform int view = 2;
    uniform vec2 position = vec2(0.5f); uniform vec3 color; uniform vec4 normal = vec4(0, 0, 0, 1);
    uniform sampler2D paint;  // sRGB
    uniform sampler2D noise;
    void surface(inout Surface s) {
        s.color = vec3(0.0);
        s.emissive.r = on ? fresnel(float(view)) + position.y * normal.w : 0.0;
        s.emissive.gb = vec2(color.g * texture(noise, s.uv).r, texture(paint, s.uv).b);
    }
    """
    grey = png(tmp_path, np.full((2, 2, 3), 128))
    sim = glowing(tmp_path, text, on=True, view=3, color="#00bc00", paint=grey, noise=grey)
    assert middle(sim) == approx((0.8, 0.503 * 0.502, 0.216), abs=0.01)


def test_uniforms_are_hashed_saved_and_checked(tmp_path):
    sim = glowing(tmp_path, amount=0.5)
    uniforms, first = sim["it"][Material].uniforms, sim.state_hash()
    for name, value in (("amount", "much"), ("amount", [1, 2]), ("amount", np.nan), ("amuont", 1)):
        with pytest.raises(DataError):
            uniforms[name] = value
    assert sim.state_hash() == first
    del uniforms["amount"]
    changed = sim.state_hash()
    sim.restore(sim.save(tmp_path / "a.save.json"))
    assert sim.state_hash() == changed != first and middle(sim)[0] == approx(0.25, abs=0.01)
    sim["it"][Material].shader = write(tmp_path, GLOW.replace("amount", "heat").replace("0.25", "0.75"), "other.glsl")
    sim.restore(sim.save(tmp_path / "a.save.json"))
    assert sim["it"][Material].uniforms == {"heat": 0.75} and middle(sim)[0] == approx(0.75, abs=0.01)
    sim["it"][Material].shader = None
    assert not middle(sim).any()


def test_wiring_tweens_a_uniform(tmp_path):
    wire = {"on": "start", "do": {"tween": "self.material.amount", "to": 1.25, "seconds": 1, "curve": [[0, 0], [1, 1]]}}
    sim = scene({"it": wall({"shader": write(tmp_path, GLOW)}) | {"wiring": wire}}, environment=DARK)
    sim.step(31)
    assert middle(sim)[0] == approx(0.75, abs=0.03)


@pytest.mark.parametrize(
    ("text", "uniforms", "message"),
    [
        (GLOW, {"amuont": 1}, "did you mean `amount`"),
        (GLOW, {"amount": "#ff0000"}, "expected a number"),
        ("\nuniform mat4 turn;" + GLOW, {}, "own.glsl:2: a uniform cannot be a `mat4`"),
        ("uniform float a, b;" + GLOW, {}, "own.glsl:1: this uniform cannot be read"),
        ("uniform float a = sin(1.0);" + GLOW, {}, "cannot be read as the default"),
        ("uniform sampler2D noise;" + GLOW, {}, "needs a texture for `noise`"),
        ('#include "gone.glsl"\n' + GLOW, {}, "own.glsl:1: there is no `gone.glsl`"),
        ("".join(f"uniform float a{i};" for i in range(32)) + GLOW, {}, "past the limit"),
        ("void main() {}", {}, "no function that a material can use"),
    ],
)
def test_what_can_be_told_without_a_driver_is_refused_at_load(tmp_path, text, uniforms, message):
    with pytest.raises(DataError, match=message):
        glowing(tmp_path, text, **uniforms)


def test_a_shader_that_has_never_compiled_fails_a_picture_with_its_line(tmp_path):
    with pytest.raises(DataError, match=r"own.glsl:3: this shader does not compile: .*`amuont'"):
        middle(glowing(tmp_path, GLOW.replace("(amount", "(amuont")))


def test_edits_reload_and_the_last_good_version_goes_on(tmp_path):
    write(tmp_path, "const float GAIN = 1.0;", "gain.glsl")
    write(tmp_path, text := '#include "gain.glsl"\n' + GLOW.replace("(amount", "(GAIN * amount"))
    sim, gpu = Simulation.load(on_disk(tmp_path)), studio().renderer.gpu
    sim["it"][Material].uniforms["amount"] = 0.1
    counts = []
    for gain in (2, 3, 4):
        write(tmp_path, f"const float GAIN = {gain}.0;", "gain.glsl")
        assert sim.edited_files() == {tmp_path / "gain.glsl"}
        sim.reload()
        assert middle(sim)[0] == approx(gain / 10, abs=0.01)
        counts.append(live_objects["Programs"])
    assert counts[1] == counts[2]

    write(tmp_path, "uniform vec3 added;\n" + text.replace("0.0);", "0.0) +;"))
    sim.reload()
    sim["it"][Material].uniforms["amount"] = 0.2
    with pytest.warns(DataWarning, match="own.glsl:5: this shader does not compile"):
        assert middle(sim)[0] == approx(0.8, abs=0.01)
    reloader = Reloader(gpu, notices := Notices(gpu))
    try:
        reloader.update(sim, 0)
        assert [problem.location.line for notice in notices.shown.values() for problem in notice.problems] == [5]
        write(tmp_path, text)
        sim.reload()
        middle(sim)
        reloader.update(sim, 0)
        assert not notices.shown
    finally:
        reloader.close()


def test_an_edited_uniform_is_patched_in_and_wins_over_play_alone(tmp_path):
    write(tmp_path, "uniform float other;\n" + GLOW)
    sim = Simulation.load(on_disk(tmp_path, "{amount: 0.5}"))
    world, uniforms = sim.world, sim["it"][Material].uniforms
    uniforms.update(amount=0.1, other=7)
    on_disk(tmp_path, "{amount: 0.75}")
    sim.reload()
    assert sim.world is world and uniforms == {"other": 7, "amount": 0.75} and middle(sim)[0] == approx(0.75, abs=0.01)


@pytest.mark.parametrize("lamp", [False, True])
def test_what_dissolves_loses_its_shadow(lamp):
    slab = {"transform": {"position": [0, 2, 0]}, "shape": {"box": [3, 0.1, 1]}}
    entities = {
        "camera": {"camera": {}, "transform": {"position": [0, 1, 0], "rotation": [-90, 0, 0]}},
        "ground": {"shape": {"plane": [9, 9]}},
        "slab": slab | {"material": {"shader": str(SHADERS / "dissolve.glsl")}},
        "lamp": {"transform": {"position": [0, 3, 0]}, "light": {"shadows": True, "intensity": 9 * lamp}},
    }
    sun = {"sun": {"direction": [0, -1, 0], "intensity": 1 - lamp}, "ambient": 0}
    sim, lit = scene(entities, {"quality": "low", "shadow_cascades": 2}, sun), []
    for amount in (0, 0.5, 1):
        sim["slab"][Material].uniforms["amount"] = amount
        lit.append(light(screenshot(sim, (32, 32)))[8:24, :, 0].mean())
    assert lit[0] < 0.01 and 0.1 < lit[1] < lit[2] - 0.1 and lit[2] > 0.8


def test_a_light_function_bands_the_light():
    material = {"shader": str(SHADERS / "toon.glsl"), "uniforms": {"bands": 3, "highlight": 0, "ink": 0}}
    ball = {"transform": {"position": [0, 0, -1.5]}, "shape": {"sphere": 1}, "material": material}
    sim = scene({"it": ball}, environment={"sun": {"direction": [1, 0, -1], "color": "#ffffff"}, "ambient": 0})
    assert np.unique(light(screenshot(sim, (64, 64)))) == approx([0, 1 / 3, 2 / 3, 1], abs=0.01)


def test_time_in_a_shader_is_that_of_play(tmp_path):
    sim = glowing(tmp_path, "void surface(inout Surface s) { s.emissive.r = time; }")
    sim.world.time_scale = 0.5
    sim.step(60)
    assert middle(sim)[0] == approx(0.5, abs=0.01)
