from argparse import ArgumentParser

import numpy as np
import pytest
from PIL import Image

from engine import DataError, Transform, load_model
from engine.testing import screenshot
from engine.ui.element import Hud
from engine.ui.menus.menu import Menu
from engine.viewer import filmstrip
from engine.viewer.scene import load_viewer
from engine.viewer.viewer import Viewer
from engine.visuals.model import Model
from tests.graphics import needs_gl
from tests.support import CORPUS, DATA, needs_corpus
from tests.ui.screens import click, tap
from tools.cli.commands import view
from tools.cli.view_arguments import add_view_arguments

HERO = DATA / "models" / "hero.glb"
PENDULUM = """HIERARCHY
ROOT pivot {{ OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT bob {{ OFFSET 0 -{0} 0 CHANNELS 3 Zrotation Xrotation Yrotation End Site {{ OFFSET 0 -{0} 0 }} }} }}
MOTION
Frames: 2
Frame Time: 1
0 0 0 0 0 0 0 0 0
0 0 {1} 90 0 0 0 0 0
"""


def pendulum(folder, length=1.0, travel=0.0):
    (folder / "swing.bvh").write_text(PENDULUM.format(length, travel))
    return folder / "swing.bvh"


def posed(sim):
    instance = sim["subject"][Model]
    return instance.rows.matrices[instance.row], instance.rows.morphs[instance.row]


def test_a_clip_is_chosen_from_the_list_and_scrubbed_to_its_exact_keys():
    sim, model = load_viewer(HERO), load_model(HERO)
    click(sim, sim["clips"][Menu].geometry.row(8).center)
    track, viewer = sim["timeline"][Menu].geometry.track(0), sim["subject"][Viewer]
    assert viewer.name == model.clips[8].name and viewer.time > 0
    click(sim, (track.x + 0.25 * track.width, track.center[1]))
    sim.step(10)
    expected = model.pose(8, 0.25 * model.clips[8].duration).matrices[:, :3]
    assert posed(sim)[0] == pytest.approx(expected, abs=1e-5) and not sim["options"][Menu]["play"].value


def test_the_last_morph_is_reached_by_keys_alone():
    sim = load_viewer(HERO)
    tap(sim, "menu_switch", "menu_switch", "menu_up", *["menu_right"] * 6)
    assert sim["morphs"][Menu].top > 0 and posed(sim)[1][-1] == pytest.approx(0.3)


def test_dragging_and_the_wheel_move_the_camera_but_not_over_a_panel():
    sim = load_viewer(HERO)
    turntable = sim["subject"][Viewer].turntable
    for x, pitch, zooms in ((100, 10, False), (640, 50, True)):
        zoom = turntable.zoom
        for y in (40, 140):
            sim.input.hold(pointer=(x, y), click=True, menu_scroll=1)
            sim.step()
        sim.input.release()
        sim.step()
        assert turntable.pitch == pytest.approx(pitch) and (turntable.zoom > zoom) == zooms


def test_clips_from_another_skeleton_are_retargeted():
    donor = HERO.with_stem("dances")
    sim = load_viewer(HERO, clips_from=donor, clip="0")
    viewer = sim["subject"][Viewer]
    assert viewer.subject.clip_names == [clip.name for clip in load_model(donor).clips]
    sim.step(30)
    rig, places = viewer.subject.rig, posed(sim)[0][:, :, 3]
    knee, foot = rig.roles["left_lower_leg"], rig.roles["left_foot"]
    at_rest = rig.rest_matrices[:, :3, 3]
    assert np.linalg.norm(places[knee] - places[foot]) == pytest.approx(np.linalg.norm(at_rest[knee] - at_rest[foot]))
    assert np.abs(places - at_rest).max() > 0.05


def test_bad_requests_name_the_users_file():
    for options, message in (
        ({"clip": "wlak"}, "did you mean `walk`"),
        ({"clips_from": HERO.with_stem("pine")}, "no clips"),
    ):
        with pytest.raises(DataError, match=message) as caught:
            load_viewer(HERO, **options)
        assert "viewer.scene" not in str(caught.value)


@needs_gl
def test_a_skeleton_is_framed_alike_whatever_its_size_and_travel(tmp_path):
    pictures = []
    for length, travel in ((1, 0), (0.001, 0), (5000, 0), (1, 300)):
        sim = load_viewer(pendulum(tmp_path, length, travel), entities={})
        sim.step(30)
        pictures.append(screenshot(sim, (240, 135))[..., 0] > 170)
    assert pictures[0].sum() > 30 and all((picture != pictures[0]).sum() < 5 for picture in pictures)


@needs_gl
def test_the_model_fills_the_frame_and_stays_inside_it():
    sim = load_viewer(HERO, clip="walk")
    sim.world.resource(Hud).visible, sim["floor"][Transform].position = False, (0, -999, 0)
    picture = screenshot(sim, (160, 90))
    rows = np.flatnonzero((picture != picture[0, 0]).any(axis=(1, 2)))
    assert rows[0] > 0 and rows[-1] < 89 and len(rows) > 45


@needs_gl
@pytest.mark.parametrize("out", [["--out", "strip.png"], []])
def test_the_command_writes_a_filmstrip_when_asked_or_with_no_display(tmp_path, monkeypatch, capsys, out):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(view, "has_display", lambda: bool(out))
    monkeypatch.setattr(filmstrip, "FRAME_SIZE", (64, 72))
    add_view_arguments(parser := ArgumentParser())
    assert view.run(parser.parse_args([pendulum(tmp_path).name, *out])) == 0
    strip = np.asarray(Image.open(capsys.readouterr().out.strip()))
    assert strip.shape == (2 * 72, 6 * 64, 3) and (strip[15:60, :64] != strip[87:132, -64:]).any()


@needs_corpus
def test_models_of_the_corpus_go_on_the_turntable():
    files = [path for path in CORPUS.rglob("*") if path.suffix in (".glb", ".gltf", ".vrm")]
    for path in sorted(files)[::3] + sorted(CORPUS.rglob("*.bvh"))[:3]:
        with load_viewer(path) as sim:
            sim.step(2)
            assert np.isfinite(sim["camera"][Transform].position).all(), path
