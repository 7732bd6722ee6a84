"""The editor in this process, on events that the test posts."""

import time

import numpy as np
import pytest

from engine import Animator, DataError, Light, Model, Replay, Simulation, Terrain, Transform
from engine.platform.sdl import pygame
from tests.editor.level import GRAPH, SCENE
from tests.editor.users import changed_lines
from tests.graphics import needs_gl
from tests.inspector.support import needs_imgui

pytestmark = [needs_gl, needs_imgui]

CRATE = (-3, 0.5, 0)
WALKER = SCENE + "  walker: {transform: {position: [0, ground, 3]}, character: {}, player: {}}\n"


def added(user, name="yard.scene.yaml"):
    path = user.editor.path.with_name(name)
    return [
        line[1:].strip() for line in changed_lines(path.read_text(), user.editor.files.text(path)) if line[0] == "+"
    ]


def test_the_gizmo_moves_turns_and_scales_and_ground_stays_ground_on_a_slope(start):
    user = start(SCENE.replace("{size: [40, 40]}", "{size: [40, 40], heights: [[-2, 2], [-2, 2]]}"))
    user.click((-3, 0.2, 0))
    user.pull_arrow((-3, 0.2, 0), (1, 0, 0), 2, release=False)
    assert user.seen()["places"]["crate"] == pytest.approx([-1, 0.4, 0]) and not user.editor.unsaved
    user.key("Escape")
    user.press(1, False)
    assert user.seen()["places"]["crate"] == pytest.approx([-3, 0.2, 0]) and not user.editor.unsaved
    user.pull_arrow((-3, 0.2, 0), (1, 0, 0), 3)
    assert added(user) == ["transform: {position: [0, ground+0.5, 0]}  # by the gate"]
    origin = np.array([0, 0.5, 0])
    user.key("r")
    user.pull_arrow(origin, (0, 1, 0), 1)
    x, y, z = user.editor.get("entities.crate.transform.scale")
    assert (x, z) == (1, 1) and y > 1.2 and round(y, 1) == y
    user.key("e")
    radius = 90 / np.hypot(*np.subtract(user.at((1, 0.5, 0)), user.at(origin)))
    ring = [origin + 1.2 * radius * np.array([np.sin(turn), 0, np.cos(turn)]) for turn in np.radians([-45, 45])]
    user.drag(*ring)
    assert user.editor.get("entities.crate.transform.rotation") == [0, 90, 0]
    for _ in range(3):
        user.key("ctrl+z")
    assert not user.editor.unsaved and user.seen()["places"]["crate"] == pytest.approx([-3, 0.2, 0])


@pytest.mark.slow
def test_several_are_selected_moved_duplicated_and_deleted_as_one(start):
    user = start()
    user.drag(np.add(user.at(CRATE), (-60, 60)), np.add(user.at((2, 0, -3)), (60, -60)))
    assert user.session.selected == ["crate", "hero"]
    user.pull_arrow((-0.5, 0.25, -1.5), (1, 0, 0), 1)
    assert [user.seen()["places"][name][0] for name in ("crate", "hero")] == [-2, 3]
    user.key("ctrl+d")
    assert user.session.selected == ["crate_2", "hero_2"]
    user.key("Delete")
    user.click((-2, 0.5, 0))
    user.hold("shift", True)
    user.click((3, 1.1, -3))
    assert user.session.selected == ["crate", "hero"] and len(user.editor.files.done) == 3


@pytest.mark.slow
def test_what_is_dragged_in_rests_on_what_is_there_and_is_renamed_reparented_and_dropped(start):
    user = start()
    user.drag("project/sphere", (-3, 1, 0))
    assert user.seen()["places"]["sphere"] == [-3, 1.5, 0]
    user.drag("project/hero.glb", (0, 0, 2))
    assert "hero_2: {transform: {position: [0, ground, 2]}, model: hero.glb}" in added(user)
    user.key("F2")
    user.answer("crate")
    assert "is taken" in user.seen()["message"] and user.workspace.prompt.is_open
    user.answer("a: {b} ## c")
    assert user.session.selected == ["a: {b} ## c"] and not user.workspace.prompt.is_open
    user.drag("entities/sphere", "entities/crate")
    assert user.editor.get("entities.sphere.transform") == {"position": [0, 1, 0], "parent": "crate"}
    user.fill("position0", "2")
    user.key("End")
    assert user.seen()["places"]["sphere"] == [-1, 0.5, 0]


@pytest.mark.slow
def test_components_are_added_and_edited_by_their_declarations(start):
    user = start()
    user.click("entities/crate")
    user.click("More keys")
    user.click("roughness")
    user.fill("roughness0", "7")
    assert user.editor.get("entities.crate.material.roughness") == 1
    user.click("material")
    user.click("More keys")
    user.click("sphere")
    assert user.editor.get("entities.crate.shape") == {"sphere": 1}
    user.click("Add a component")
    user.answer("light")
    steps, (x, y) = len(user.editor.files.done), user.at("range0")
    user.drag((x, y), (x + 60, y))
    assert user.session.shown["crate"][Light].range > 16 and len(user.editor.files.done) == steps + 1
    user.click("Add a component")
    user.answer("model")
    user.answer("gone.glb")
    assert "gone.glb" in user.seen()["message"]
    user.answer("hero.glb")
    assert Model in user.session.shown["crate"]


def test_a_joint_takes_another_kind_by_typing_or_from_a_list(start):
    user = start(SCENE + "  it: {collider: {box: 1}, rigid_body: {}}\n")
    user.click("entities/it")
    user.click("Add a component")
    user.answer("joint")
    user.click("ball")
    user.answer("crate")
    assert user.editor.get("entities.it.joint") == {"ball": "crate"}
    user.click("...")
    user.click("prompt/hero")
    assert user.editor.get("entities.it.joint") == {"spring": "hero"}


def test_a_burst_of_typing_is_taken_in_at_once_however_slow_the_frames(start):
    user = start()
    user.click("entities/crate")
    user.key("F2")
    for letter in "strongbox":
        key = {"key": ord(letter), "scancode": pygame.KSCAN_A + ord(letter) - ord("a"), "mod": 0}
        user.post(0, pygame.KEYDOWN, **key)
        user.post(0, pygame.TEXTINPUT, text=letter)
        user.post(0, pygame.KEYUP, **key)
    user.wait(2)
    assert user.workspace.prompt.text == "strongbox"


def test_the_graph_panel_leaves_its_character_in_sight(start):
    user = start(SCENE.replace("[2, ground, -3]", "[0, ground, 5]"))
    user.click("entities/hero")
    user.key("g")
    assert 36 < user.at((0, 1.8, 5))[1] < user.at((0, 0, 5))[1] < 440
    user.key("F5")
    user.key("F2")
    assert user.session.game and 36 < user.at((0, 1.8, 5))[1] < user.at((0, 0, 5))[1] < 404


def test_a_model_in_other_units_is_remarked_on_however_long_it_took_to_load(start, tmp_path):
    (tmp_path / "tower.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 300 0\nf 1 2 3\n")
    user = start()
    user.drag("project/tower.obj", (2, 0, 3))
    user.wait(1, 60)
    assert "tower is 300 m across" in user.seen()["message"]


def test_handles_size_a_prefabs_light_for_this_entity_alone_and_pull_one_side_of_a_box(start):
    user = start(SCENE + "  post: {prefab: lamp, transform: {position: [0, 1, 2]}}\n")
    user.click("entities/post")
    user.key("t")
    user.drag((3, 1, 2), (4.5, 1, 2))
    assert added(user) == ["post: {prefab: lamp, transform: {position: [0, 1, 2]}, light: {range: 4.5}}"]
    user.click("entities/crate")
    user.drag((-3, 1, 0), (-3, 2, 0))  # the bottom stays on the ground
    assert added(user)[:2] == ["transform: {position: [-3, ground+1, 0]}  # by the gate", "shape: {box: [1, 2, 1]}"]


def test_the_camera_orbits_looks_pans_and_frames_the_selection(start):
    user = start()
    camera = user.workspace.viewport.camera
    eye, pivot = camera.eye, camera.pivot
    user.drag((600, 300), (700, 300), button=3)
    assert camera.eye == pytest.approx(eye) and camera.yaw == pytest.approx(-25)
    pivot, seen_at = camera.pivot, user.at(camera.pivot)
    user.drag((600, 300), (650, 330), button=2)
    assert np.subtract(user.at(pivot), seen_at) == pytest.approx((50, 30), abs=1)
    user.click("entities/crate")
    user.key("f")
    middle = user.workspace.viewport.middle
    assert user.at(CRATE) == pytest.approx((middle.real, middle.imag), abs=1.5) and not user.editor.unsaved


def test_a_stroke_of_a_brush_is_one_step_and_is_saved_with_the_scene(start):
    user = start()
    user.key("b")
    user.drag((-3, 0, 0), (-1, 0, 0))
    raised = user.session.shown["land"][Terrain].height_at(-3, 0)
    assert raised > 0 and user.seen()["places"]["crate"][1] == pytest.approx(raised + 0.5)
    assert len(user.editor.files.done) == 1
    user.click("Paint")
    user.click("With this colour")
    user.workspace.brushes.strength = 1
    user.drag((2, 0, 3), (8, 0, 3))
    user.key("ctrl+s")
    with Simulation.load(user.editor.path) as sim:
        land = sim["land"][Terrain]
        assert land.height_at(-3, 0) == raised and land.layer_at([5, 5], [3, -9]).tolist() == ["1", "0"]


@pytest.mark.slow
def test_states_fades_points_and_marks_are_edited_in_the_graphs_own_file(start):
    user = start()
    user.click("entities/hero")
    user.key("g")
    user.click("Add a state")
    user.click("fall")
    user.drag("state any", "state fall")
    user.click("curve")
    user.click(np.add(user.at("curve"), (0, 112)))  # bezier
    user.drag("key 0", np.add(user.at("key 0"), (-200, -300)))
    user.click("move: blend1d")
    user.drag("point 0", np.add(user.at("point 0"), (60, 0)))
    at = user.editor.get("entities.hero.animator.graph.root.states.move.points.0.at")
    assert at > 2
    user.click("graph/cheer")
    user.click(user.at("ruler", 0.5))
    user.click("Add an event")
    user.answer("sigh")
    user.drag("sigh 0 at", user.at("ruler", 0.0))
    user.click("Add a window")
    user.answer("calm")
    user.drag("calm 0 end", user.at("ruler", 1.0))
    assert added(user, "hero.graph.yaml") == [
        f"points: [{{at: {at}, play: run}}, {{at: auto, play: walk}}]",
        "fall: fall",
        "- {from: any, to: fall, curve: {bezier: [0, 1, 0.6, 1]}}",
        "clips:",
        "cheer: {events: {sigh: 0}, windows: {calm: [0, 1.8]}}",
    ]
    assert [file.name for file in user.editor.unsaved] == ["hero.graph.yaml"]


@pytest.mark.slow
def test_the_playhead_poses_the_character_only_while_it_is_drawn(start, monkeypatch):
    user = start()
    user.click("entities/hero")
    user.key("g")
    user.click("graph/cheer")
    model, drawn, draw = user.session.shown["hero"][Model], [], user.loop.renderer.draw
    before = model.rows.matrices[model.row].copy()
    monkeypatch.setattr(
        user.loop.renderer, "draw", lambda *a: (drawn.append(model.rows.matrices[0].copy()), draw(*a))[1]
    )
    user.click(user.at("ruler", 0.3))
    expected = model.rig.root @ model.model.pose("cheer", user.workspace.graphs.timeline.time).matrices
    assert drawn[-1] == pytest.approx(expected[:, :3], abs=1e-5) and not np.allclose(drawn[-1], before, atol=1e-4)
    assert np.array_equal(model.rows.matrices[model.row], before)


def test_play_rewind_change_a_value_run_it_again_write_a_test_and_stop(start, tmp_path):
    user = start(WALKER)
    user.click("entities/walker")
    user.key("F5")
    game, hashes = user.session.game, {}
    user.hold("w", True)
    while game.tick < 90:
        user.wait(1, 1 / 60 + 1e-9)
        hashes[game.tick] = game.state_hash()
    user.hold("w", False)
    walked = game["walker"][Transform].position - (0, 0, 3)
    user.key("F2")
    user.click("Write a test")
    user.answer("walk")
    with Replay.load(tmp_path / "tests" / "walk.replay.yaml").play() as replayed:
        assert replayed.state_hash() == hashes[90]
    user.drag(user.at("tick", 0.9), user.at("tick", 0.1))
    assert 0 < game.tick < 15 and game.state_hash() == hashes[game.tick]
    user.fill("walk_speed0", "0.5")
    user.key("F2")
    while game.tick < 90:
        user.wait(1, 1 / 60 + 1e-9)
    assert 0.5 < np.linalg.norm(game["walker"][Transform].position - (0, 0, 3)) < 0.7 * np.linalg.norm(walked)
    user.key("Escape")
    assert user.session.game is None and not user.loop.window.closing and user.seen()["places"]["walker"] == [0, 0, 3]
    middle = user.workspace.viewport.middle
    user.key("F6")
    place = user.seen()["places"]["walker"]
    user.key("F5")
    assert user.at(place) == pytest.approx((middle.real, middle.imag), abs=12) and place[1] == 0


@pytest.mark.slow
def test_a_graph_is_edited_as_it_plays(start):
    user = start()
    user.click("entities/hero")
    user.key("g")
    user.click("Play live")
    user.wait(3, 0.05)
    user.drag("state rest", "state cheer")
    user.click("when")
    user.answer("time > 0.1")
    user.wait(4, 0.05)
    assert (
        user.session.game["hero"][Animator].state == "cheer"
        and (user.editor.path.with_name("hero.graph.yaml")).read_text() == GRAPH
    )


def wait_for(user, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        user.wait(1, 0.2)
    user.wait(2)


def test_an_edit_of_the_file_shows_is_merged_with_unsaved_ones_and_is_never_overwritten(start):
    user, path = (user := start()), user.editor.path
    user.click("entities/crate")
    user.fill("position0", "5")
    path.write_text(SCENE.replace("[2, ground, -3]", "[4, ground, -3]"))
    wait_for(user, lambda: user.seen()["places"]["hero"][0] == 4)
    assert user.seen()["places"]["crate"][0] == 5
    path.write_text(theirs := SCENE.replace("[-3, ground+0.5", "[-7, ground+0.5"))
    wait_for(user, lambda: user.session.conflicts)
    user.key("ctrl+s")
    assert path.read_text() == theirs
    user.click("Give up my edits of it")
    assert user.seen()["places"]["crate"][0] == -7
    path.write_text(SCENE + "  [broken")
    wait_for(user, lambda: user.session.problems)
    for key in ("g", "t", "b", "w", "ctrl+d", "F5", "F6"):
        user.key(key)
        user.click(CRATE)
    path.write_text(SCENE)
    wait_for(user, lambda: not user.session.problems)
    assert user.seen()["places"]["crate"][0] == -3 and not user.editor.unsaved


@pytest.mark.slow
def test_a_plugin_that_is_saved_during_play_reloads_and_its_exception_is_shown(start, tmp_path):
    code = "from engine import Phase\ndef count(world):\n    world.carried['n'] = world.carried.get('n', 0) + {}\n"
    code += "def plugin(registry):\n    registry.system(Phase.LOGIC, count)\n"
    (module := tmp_path / "edited_counter.py").write_text(code.format("1"))
    user = start(SCENE + "plugins: [edited_counter]\n")
    user.key("F7")
    user.wait(2, 0.05)
    module.write_text(code.format("1 / 0"))
    wait_for(user, lambda: "play" in user.loop.notices.shown)
    place = user.loop.notices.shown["play"].problems[0].location
    counted = user.session.game.world.carried["n"]
    user.wait(1, 0.05)
    assert (place.path, place.line) == (str(module), 3) and user.session.game.world.carried["n"] > counted > 4


def test_it_rests_while_nothing_happens_and_asks_before_closing_on_unsaved_edits(start):
    user = start()
    user.click("entities/crate")
    user.key("Delete")
    user.wait(10, 0.3)
    assert not user.loop.turn(0.1)
    user.post(4, pygame.QUIT)
    user.click("Go back")
    assert not user.loop.window.closing
    user.post(4, pygame.QUIT)
    user.click("Save and close")
    assert user.loop.window.closing and "crate" not in user.editor.path.read_text()


def test_the_panels_outlive_a_scene_that_cannot_be_drawn_and_a_form_that_fails(start, monkeypatch):
    def fail(*_, **__):
        raise DataError("no shader")

    user = start()
    monkeypatch.setattr(user.loop.renderer, "draw", fail)
    user.click("entities/crate")
    user.key("Delete")
    assert "crate" not in user.seen()["places"] and user.loop.notices.shown["play"].problems[0].message == "no shader"
    user.key("g")
    monkeypatch.setattr(user.workspace.graphs.machine, "show", fail)
    user.click("entities/hero")
    assert "cannot be shown" in user.seen()["message"]
    user.click("Undo")
    assert "crate" in user.seen()["places"]
