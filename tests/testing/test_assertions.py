"""Each assertion passes on sound motion, and fails at the right tick and joint on motion that is broken on purpose."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

from engine import Animator, Character, Transform
from engine.testing import CameraClear, EventsOnce, FeetPlanted, MotionError, NoPops, Script, run_system, scene
from engine.testing.footage import FRAMES, SIZE, Footage
from tests.animation.puppets import playing, staged, write_puppet
from tests.assets.documents import Document
from tests.graphics import needs_gl
from tests.support import CORPUS, DATA, ROOT, needs_corpus

WALK = """
    entities:
      ground: {terrain: {size: [60, 60]}}
      hero:
        model: ../../data/models/hero.glb
        character: {walk_speed: 1.5}
        player: {}
        animator:
          graph:
            parameters: {hurry: false}
            clips: {walk: {events: {step: 0.1}}}
            root:
              states: {walk: walk, cheer: cheer}
              transitions: [{from: walk, to: cheer, when: hurry, fade: 0.3}]
      camera: {camera: {}, follow: {target: hero}}
"""
GRAPH = "entities.hero.animator.graph"
FADE = f"{GRAPH}.root.transitions.0.fade"
HURRY = Script().wait(20).call(lambda sim: sim["hero"][Animator].set(hurry=True)).wait(30)
STROLL = Script().hold(130, move=(0, 1))


@pytest.fixture(autouse=True)
def no_filmstrips(request, monkeypatch):
    if "filmstrip" not in request.node.name:
        monkeypatch.setattr(Footage, "develop", lambda *_: None)


def failure(watch, script):
    with pytest.raises(MotionError) as caught, watch:
        script.play(watch.sim)
    assert str(caught.value).startswith(f"tick {caught.value.tick}: ") and not watch.sim.observers
    return caught.value


def test_a_fade_does_not_pop_and_a_cut_does():
    with NoPops(sim := scene(WALK), "hero"):
        HURRY.play(sim)
    error = failure(NoPops(scene(WALK, overrides={FADE: 0}), "hero"), HURRY)
    assert error.tick == 21 and f"`{error.joint}` of `hero` popped" in str(error)


@pytest.mark.parametrize("clip", ["walk", "run", "jump", "dig", "cheer"])
def test_fast_motion_is_no_pop(clip):
    sim, _ = playing(DATA / "models/hero.glb", {"clip": clip, "loop": clip in ("walk", "run")})
    with NoPops(sim, "hero"):
        sim.step(120)


@pytest.mark.parametrize(("before", "watched"), [(0, 30), (19, 10), (18, 10), (10, 10), (10, 11)])
def test_a_pop_is_found_at_either_end_of_the_block(tmp_path, before, watched):
    sim, _ = playing(write_puppet(tmp_path / "puppet.glb"), "steps")  # a metre at 0.33 s
    sim.step(before)
    error = failure(NoPops(sim, "hero"), Script().wait(watched))
    assert (error.tick, error.joint) == (20, "base") and "1.000 m" in str(error)


def test_top_speed(tmp_path):
    sim, _ = playing(write_puppet(tmp_path / "puppet.glb"), "slide")
    assert "1.000 m/s" in str(failure(NoPops(sim, "hero", top_speed=0.9), Script().wait(9)))


def test_feet_slide_by_what_the_body_outruns_its_clip():
    sim = scene(WALK)
    sim.input.hold(move=(0, 1))
    sim.step(60)
    with FeetPlanted(sim, "hero") as feet:
        sim.step(120)
    assert all(0.4 < share < 0.75 for share in feet.share_down.values())
    sim["hero"][Character].walk_speed = 1.8
    sim.step(60)
    with FeetPlanted(sim, "hero", slide=1) as feet:
        sim.step(216)
    assert sum(feet.slides["left_foot"]) == pytest.approx(0.3 * 3.6 * feet.share_down["left_foot"], rel=0.15)
    error = failure(FeetPlanted(sim, "hero"), STROLL)
    assert error.joint in ("left_foot", "right_foot") and "slid" in str(error) and error.tick < 456 + 15


@pytest.mark.parametrize(("height", "words"), [(-0.05, "0.050 m under the ground"), (0.2, "never touched")])
def test_feet_that_sink_or_hover(height, words):
    hero = {"model": str(DATA / "models/hero.glb"), "transform": {"position": [0, height, 0]}}
    sim = scene(WALK, overrides={"entities.hero": hero})
    assert words in str(failure(FeetPlanted(sim, "hero"), Script().wait(3)))


@pytest.mark.parametrize("names", [("leg.L", "leg.R"), ("Bone.1", "Bone.2")])
def test_a_leg_of_one_bone_is_judged_by_its_far_end(tmp_path, names):
    """The legs lean back as far as a body at 0.6 m/s leaves them behind, so their ends stay still."""
    times = np.linspace(0, 0.5, 31)
    lean = np.arcsin(0.6 * times / 0.8)
    document = Document(nodes=[{"name": "hips", "translation": [0, 0.8, 0], "children": [1, 3]}])
    for node, name, x in zip((1, 3), names, (0.1, -0.1), strict=True):
        document.add("nodes", name=name, translation=[x, 0, 0], children=[node + 1])
        document.add("nodes", name=f"{name}_end", translation=[0, -0.8, 0])
    tracks = {(node, "rotation"): Rotation.from_rotvec(np.outer(lean, (1, 0, 0))).as_quat() for node in (1, 3)}
    document.animate(times, tracks | {(0, "translation"): np.outer(0.8 * np.cos(lean), (0, 1, 0))}, "vault")
    hero = {"model": str(document.save(tmp_path / "stilts.glb")), "animator": {"graph": {"root": "vault"}}}
    for speed in (0.6, 0.9):
        sim = staged({"hero": hero})
        sim.step()
        with FeetPlanted(sim, "hero", slide=1, feet=names) as feet:
            for tick in range(1, 22):
                sim["hero"][Transform].position = (0, 0, speed * tick / 60)
                sim.step()
        assert list(feet.slides.values()) == [[pytest.approx((speed - 0.6) * 20 / 60, abs=0.003)]] * 2


@needs_corpus
def test_a_blocky_figure_stands_on_the_ends_of_its_legs():
    model = str(CORPUS / "gltf/KenneyCharacter/KenneyCharacter.glb")
    sim = staged({"hero": {"model": model, "animator": {"graph": {"root": "walk"}}}})
    with FeetPlanted(sim, "hero", slide=9, sink=9) as feet:
        sim.step(80)
    assert all(sum(slides) > 0.1 for slides in feet.slides.values())  # it walks on the spot, under still hips


@needs_corpus
def test_a_foot_is_judged_by_its_sole_though_the_rest_pose_has_that_under_the_floor():
    graph = {"root": "Idle", "ik": [{"feet": "auto"}]}
    robot = {"model": str(CORPUS / "gltf/RobotExpressive.glb"), "animator": {"graph": graph}}
    sim = staged({"ground": {"terrain": {"size": [20, 20]}}, "hero": robot})
    with FeetPlanted(sim, "hero", sink=0.005) as feet:
        sim.step(10)
    assert min(feet.share_down.values()) == 1


def test_a_foot_that_rides_a_platform_does_not_slide():
    sim = scene("""
        entities:
          raft: {transform: {position: [0, -0.5, 0]}, collider: {box: [4, 1, 4]}}
          hero: {model: ../../data/models/hero.glb, transform: {position: [0, 0.5, 0], parent: raft}}
    """)
    with FeetPlanted(sim, "hero"):
        for tick in range(10):
            sim["raft"][Transform].position = (0.1 * tick, -0.5, 0)
            sim.step()


def test_events_doubled_and_lost():
    with EventsOnce(sim := scene(WALK), "step", entity="hero", every=54) as events:
        sim.step(130)
    assert np.diff(events.ticks["step"]) == pytest.approx([54, 54], abs=1)
    twice = scene(WALK, overrides={f"{GRAPH}.clips.walk.events.step": [0.11, 0.21]})
    error = failure(EventsOnce(twice, "step", every=54), STROLL)
    assert error.tick == 13 and "doubled: it came at tick 7" in str(error)
    assert "lost" in str(failure(EventsOnce(scene(WALK), "step", every=54), HURRY.wait(60)))
    assert "doubled" in str(failure(EventsOnce(scene(WALK), "step"), STROLL))
    assert "did you mean `step`" in str(failure(EventsOnce(scene(WALK), "stpe"), STROLL))
    assert "lost" in str(failure(EventsOnce(scene(WALK), "step", entity="camera"), STROLL))


@pytest.mark.parametrize(
    "solid",
    [
        {"transform": {"position": [0, 0, 0]}, "terrain": {"size": [20, 20]}},
        {"transform": {"position": [0, -2, 0]}, "collider": {"box": [4, 4, 4]}},
        {"transform": {"position": [0, -2, 0]}, "voxels": {"cell": 0.5, "steps": [{"box": [4, 4, 4]}]}},
    ],
    ids=["terrain", "collider", "voxels"],
)
def test_a_camera_that_sinks_fails_as_its_lower_corners_touch(solid):
    sim = scene("entities: {camera: {camera: {fov: 90, near: 0.25}}}", overrides={"entities.rock": solid})

    def sink(sim):
        for tick in range(1, 20):
            sim["camera"][Transform].position = (0, 1 - 0.1 * tick, 0)
            sim.step()

    error = failure(CameraClear(sim), Script().call(sink))
    assert error.tick == 8 and "`rock`" in str(error)
    sim["camera"][Transform].position = (0, -1, 0)
    assert failure(CameraClear(sim), Script().wait(1)).tick == 9


def test_a_following_camera_stays_clear():
    with CameraClear(sim := scene(WALK), aspect=32 / 9):
        Script().hold(40, move=(0, 1), look=(1, 3)).play(sim)


def test_watching_nothing_is_a_failure():
    with pytest.raises(AssertionError, match="saw no tick"), CameraClear(scene(WALK)):
        pass


def test_a_system_runs_alone_with_input_events_and_deletes():
    def vanish(world):
        if world.input.pressed("jump"):
            world.events.emit("gone")
            world.delete(world.find("camera"))

    sim = scene(WALK)
    sim.input.hold(move=(0, 1), jump=True)
    run_system(sim, vanish, 30)
    assert sim.tick == 30 and sim.events.counts["gone"] == 1 and "step" not in sim.events.counts
    assert "camera" not in sim and not sim["hero"][Transform].position.any()


def test_a_script_lets_go_and_gives_up():
    sim = scene(WALK)
    Script().press("jump").hold(5, move=(0, 1), run=True).until(lambda sim: sim["hero"][Character].grounded).play(sim)
    assert 20 < sim.tick < 90 and not sim.input.command
    with pytest.raises(AssertionError, match="5 ticks in vain"):
        Script().until(lambda sim: False, 5).play(sim)


@needs_gl
def test_the_filmstrip_shows_the_pop_and_leaves_the_pose_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_FILMSTRIPS", str(tmp_path))
    sim, twin = (scene(WALK, overrides={FADE: 0, f"{GRAPH}.root.states.cheer": "aim"}) for _ in range(2))
    error = failure(NoPops(sim, "hero"), HURRY)
    assert error.filmstrip.parent == tmp_path and str(error.filmstrip) in str(error)
    frames = np.array(np.hsplit(np.asarray(Image.open(error.filmstrip), float)[30:], FRAMES))
    changes = np.abs(np.diff(frames, axis=0)).mean(axis=(1, 2, 3))
    assert frames.shape[2] == SIZE[0] and changes.argmax() == FRAMES - 3 and changes[0] > 0
    Script(HURRY.steps[:2]).wait(2).play(twin)
    assert (sim["hero"][Animator].joint_matrix("head") == twin["hero"][Animator].joint_matrix("head")).all()
    assert list(sim.world.names) == list(twin.world.names)


def test_with_no_gl_the_kit_still_imports_and_fails_properly():
    program = """if True:
        import sys
        from engine.testing import EventsOnce, scene
        assert "OpenGL" not in sys.modules
        with EventsOnce(sim := scene("entities: {a: }"), "ring"):
            sim.step()
    """
    broken = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_VIDEO_GL_DRIVER": "none", "SDL_VIDEO_EGL_DRIVER": "none"}
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=broken, capture_output=True, text=True)
    assert done.stderr.strip().endswith(
        "MotionError: tick 1: the event `ring` is lost: there has been none since tick 0"
    )
