from itertools import pairwise

import numpy as np
import pytest

from engine import Simulation, Transform
from engine.app.offscreen import studio
from engine.render.hud.overlay import HudOverlay
from engine.testing import screenshot
from engine.ui.dialogue import Dialogue
from engine.ui.element import Hud
from engine.ui.widgets import Text
from tests.graphics import needs_gl, png, scene
from tests.support import DATA
from tests.ui.screens import tap

pytestmark = needs_gl

SIZE = (320, 180)
RED = "#ff0000"


def hud(entities, **render):
    return scene(entities, {"quality": "low", "scale": 1} | render)


def extent(mask):
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def red(picture):
    return (picture[..., 0] > 128) & (picture[..., 1] < 80)


def brush():
    return next(overlay for overlay in studio().renderer.overlays if isinstance(overlay, HudOverlay)).brush


@pytest.mark.parametrize(
    ("size", "anchor", "expected"),
    [
        ((320, 180), "top_left", (7, 7, 57, 17)),
        ((640, 360), "top_left", (14, 14, 114, 34)),
        ((640, 180), "bottom_right", (583, 163, 633, 173)),
        ((320, 400), "center", (135, 195, 185, 205)),
    ],
)
def test_a_widget_keeps_to_its_anchor_at_full_resolution(size, anchor, expected):
    sim = hud({"e": {"bar": {"size": [200, 40], "anchor": anchor, "color": RED}}}, scale=0.25)
    assert extent(red(screenshot(sim, size))) == expected


def test_bars_fill_panels_blend_and_layers_stack():
    veil = {"panel": {"color": "#0000ff", "opacity": 0.5, "layer": 1}}
    sim = hud({"veil": veil, "e": {"bar": {"size": [400, 40], "value": 0.25, "color": RED}}})
    picture = screenshot(sim, SIZE)
    assert extent(picture[..., 0] > 64) == (7, 7, 32, 17)
    assert picture[12, 20] == pytest.approx((128, 0, 128), abs=1) and picture[-1, -1] == pytest.approx(
        (0, 0, 128), abs=1
    )
    sim.world.resource(Hud).visible = False
    assert not screenshot(sim, SIZE).any()


def test_an_image_is_upright_and_its_hidden_colours_do_not_bleed(tmp_path):
    pixels = np.tile([0, 255, 0, 0], (8, 8, 1))
    pixels[:4, :4] = 255, 0, 0, 255
    picture = screenshot(hud({"e": {"image": {"file": png(tmp_path, pixels), "size": [160, 160]}}}), SIZE)
    assert extent(red(picture)) == (7, 7, 27, 27) and not picture[..., 1].any()


def test_text_wraps_within_its_width_and_is_never_markup():
    sim = hud({"e": {"text": {"text": "word " * 12, "size": 40, "width": 400, "color": RED}}})
    left, top, right, bottom = extent(red(screenshot(sim, SIZE)))
    assert left >= 7 and 70 < right <= 107 and bottom - top > 30
    widths = []
    for text in ("a", "<b>a</b>", "**a**", "{0}%sa"):
        sim["e"][Text].text = text
        widths.append(extent(red(screenshot(sim, SIZE)))[2])
    assert min(widths[1:]) > widths[0] + 10


@pytest.mark.parametrize(
    "text", ["", "\n\n", "\u200b", "\u0301", "\0\ud800😀漢", "\u202eשבת a", "W" * 20_000, " " * 500], ids=len
)
def test_any_text_can_be_drawn_at_any_size(text):
    sim = hud({"e": {"text": {"size": 200, "backdrop": True}, "dialogue": ["a"]}})
    sim["e"][Text].text = text
    sim["e"][Dialogue].start([text[:300]])
    sim.step(20)
    assert screenshot(sim, (64, 36)).any() and screenshot(sim, (1, 1)).shape == (1, 1, 3)


def test_typing_uncovers_letters_where_they_will_stay():
    sim = hud({"e": {"dialogue": {"lines": ["Mist on the fell " * 6], "visible": True, "wait": 9}}})
    shots = []
    for ticks in (20, 60, 120):
        sim.step(ticks)
        shots.append(screenshot(sim, (640, 360))[..., 0] > 150)
    for before, after in pairwise(shots):
        assert not (before & ~after).any() and after.sum() > 1.5 * before.sum() > 0


def test_a_marker_lies_over_its_entity_and_an_objective_waits_at_the_edge():
    sim = hud({"e": {"marker": {"objective": True, "offset": [0, 0, 0], "color": RED}}})

    def seen(place):
        sim["e"][Transform].teleport(place)
        left, top, right, bottom = extent(red(screenshot(sim, (640, 360))))
        return (left + right) / 2, (top + bottom) / 2

    assert seen((5, 2.5, -10)) == pytest.approx((320 + 90, 180 - 45), abs=1)
    assert seen((90, 0, -10)) == pytest.approx((617, 180), abs=3)
    assert seen((-90, 0, 10))[0] == pytest.approx(23, abs=3)
    for height in (0, 3):
        assert seen((0, height, 10)) == pytest.approx((320, 337), abs=3)


def test_a_name_is_not_drawn_behind_the_camera_or_past_its_range():
    sim = hud({"e": {"marker": {"text": "Fox", "offset": [0, 0, 0], "far": 20}}})
    for z, shown in ((-10, True), (10, False), (-21, False)):
        sim["e"][Transform].teleport((0, 0, z))
        assert screenshot(sim, SIZE).any() == shown


def test_a_full_atlas_is_refilled_with_no_change_to_the_picture():
    sim = hud({f"e{n}": {"text": {"text": f"Line {n}", "offset": [0, 40 * n]}} for n in range(6)})
    before = screenshot(sim, SIZE)
    brush().atlas.clear()
    brush().atlas._store(np.zeros((brush().atlas.side, brush().atlas.side - 70), np.uint8))
    assert np.array_equal(screenshot(sim, SIZE), before) and studio().renderer.gpu.draw_calls["overlay"] == 2


def test_the_example_is_one_draw_and_uploads_nothing_while_it_stays_the_same():
    sim = Simulation.load(DATA / "examples" / "hud.scene.yaml", overrides={"render.quality": "low"})
    tap(sim, "interact", "pause", "menu_down", "menu_confirm")
    sim.step(20)
    brush().atlas.clear()
    screenshot(sim, SIZE)
    uploads = brush().atlas.uploads
    screenshot(sim, SIZE)
    assert brush().atlas.uploads == uploads and studio().renderer.gpu.draw_calls["overlay"] == 1
