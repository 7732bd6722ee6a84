import numpy as np
import pytest

from engine import Character, DataError, Transform
from engine.ui.actions import DEFAULTS
from engine.ui.layout import to_stage
from engine.ui.menus.menu import Menu, Menus
from tests.support import refusal
from tests.ui.screens import PLAYER, click, listen, load, tap

PAUSE = [
    {"button": "Resume", "close": True},
    {"button": "Load", "enabled": False},
    {"button": "Settings", "open": "settings"},
    {"button": "Give up", "event": "surrender"},
]
SETTINGS = [
    {"heading": "Sound"},
    {"slider": "Volume", "name": "volume", "value": 0.5, "step": 0.1},
    {"choice": "Quality", "options": ["low", "mid", "high"]},
    {"toggle": "Invert"},
]


def game():
    pause = {"items": PAUSE, "action": "pause", "pause": True}
    return load(PLAYER | {"pause": {"menu": pause}, "settings": {"menu": SETTINGS}})


def opened(items, **keys):
    sim = load({"m": {"menu": {"items": items, "visible": True, **keys}}})
    return sim, sim["m"][Menu]


def test_keys_skip_what_is_disabled_and_wrap_round():
    sim = game()
    heard = listen(sim, "menu_moved", "menu_pressed", "surrender")
    tap(sim, "pause", "menu_down", "menu_up", "menu_up", "menu_confirm")
    moves = [("menu_moved", item) for item in ("Settings", "Resume", "Give up")]
    assert heard == [*moves, ("menu_pressed", "Give up"), ("surrender", "Give up")]


def test_a_pause_menu_stops_the_world_through_its_submenu_and_escape_goes_back_one_step():
    sim = game()
    sim.input.hold(move=(0, 1))
    sim.step(20)
    tap(sim, "pause", "menu_down", "menu_confirm")
    place, menus = sim["hero"][Transform].position, sim.world.resource(Menus)
    for showing in (["settings"], ["pause"]):
        assert [menu.entity.name for menu in menus.showing] == showing
        assert sim.world.paused and np.array_equal(sim["hero"][Transform].position, place)
        sim.input.press("pause")  # one key drives both
        tap(sim, "menu_back")
    sim.step(10)
    assert not menus.open and sim["hero"][Transform].position[2] > place[2] + 0.1


def test_the_press_that_closes_a_menu_is_no_jump():
    sim = load(PLAYER | {"m": {"menu": {"items": PAUSE[:1], "visible": True}}})
    sim.step(10)
    sim.input.hold(jump=True, menu_confirm=True)
    sim.step(5)
    assert not sim["m"][Menu].visible and sim["hero"][Character].grounded
    sim.input.release()
    tap(sim, "menu_up", "jump")
    assert not sim["hero"][Character].grounded


def test_values_step_clamp_and_cycle_and_only_changes_are_announced():
    sim, menu = opened(SETTINGS)
    heard = listen(sim, "menu_changed")
    tap(sim, *["menu_right"] * 7, "menu_down", "menu_left", "menu_confirm", "menu_down", "menu_confirm")
    assert [value for *_, value in heard] == [0.6, 0.7, 0.8, 0.9, 1.0, "high", "low", True]
    menu["volume"].value = -4
    sim.step()
    assert menu.values == {"volume": 0, "Quality": "low", "Invert": True} and len(heard) == 8
    with pytest.raises(DataError, match="did you mean `high`"):
        menu["Quality"].value = "hgih"


def test_a_held_direction_repeats_unless_it_is_slight_or_was_held_before_the_menu_opened():
    sim = load({"m": {"menu": {"items": [str(n) for n in range(50)], "action": "pause"}}})
    sim.input.hold(menu_down=True)
    tap(sim, "pause")
    sim.step(60)
    sim.input.hold(menu_down=0.3)
    sim.step(60)
    assert sim["m"][Menu].focus == 0
    sim.input.hold(menu_down=0.9)
    sim.step(1 + 24 + 5 * 3)
    assert sim["m"][Menu].focus == 1 + 1 + 3


def test_the_pointer_focuses_presses_and_drags():
    sim, menu = opened(SETTINGS)
    geometry = menu.geometry
    track, arrows = geometry.track(1), geometry.control(2)
    click(sim, geometry.row(3).center)
    click(sim, (arrows.x + 5, arrows.center[1]))
    click(sim, (5, 5))
    assert menu.values == {"volume": 0.5, "Quality": "high", "Invert": True}
    sim.input.hold(pointer=track.center, click=True)
    sim.step()
    for share, value in ((0.18, 0.2), (5, 1), (0.71, 0.7)):
        sim.input.hold(pointer=(track.x + share * track.width, 3))  # it keeps hold, far from the row
        sim.step()
        assert menu["volume"].value == value
    sim.input.hold(pointer=geometry.row(2).center, click=False)
    sim.step()
    assert menu.focused.name == "Quality"
    tap(sim, "menu_down")
    assert menu.focused.name == "Invert"  # a pointer at rest does not take the focus back


def test_a_long_list_scrolls_by_keys_wheel_and_bar():
    sim, menu = opened([f"n{n}" for n in range(80)], rows=10)
    heard = listen(sim, "menu_pressed")
    tap(sim, "menu_up")
    assert (menu.focus, menu.top) == (79, 70)
    sim.input.hold(menu_scroll=-6)
    sim.step(3)
    sim.input.release()
    click(sim, menu.geometry.row(1).center)
    assert heard == [("menu_pressed", "n65")]
    click(sim, menu.geometry.scroll_bar.center)
    assert menu.top == 35


def test_deleting_an_open_menu_ends_its_pause_and_its_submenu():
    sim = game()
    tap(sim, "pause", "menu_down", "menu_confirm")
    sim.world.delete(sim["pause"])
    sim.step(2)
    assert not sim.world.paused and not sim["settings"][Menu].visible


@pytest.mark.parametrize("size", [(1280, 720), (2560, 1440), (3440, 1440), (600, 900)])
def test_the_stage_is_centred_and_whole_in_any_window(size):
    assert to_stage((size[0] / 2, size[1] / 2), size) == pytest.approx((640, 360))
    x, y = to_stage((0, 0), size)
    assert max(x, y) == pytest.approx(0)


def test_random_input_is_harmless_and_repeatable():
    def play(seed):
        sim, random = game(), np.random.default_rng(seed)
        for _ in range(1500):
            sim.input.hold(pointer=random.uniform((300, 200), (980, 520)), click=random.random() < 0.3)
            sim.input.press(random.choice(list(DEFAULTS)))
            sim.step()
            assert sim.world.paused == sim["pause"][Menu].visible
        assert sim.events.counts["menu_changed"] > 3
        return sim.state_hash()

    assert play(1) == play(1) != play(2)


@pytest.mark.parametrize(
    ("menu", "message"),
    [
        ("[]", "at least one"),
        ("[a, a]", "two items are called `a`"),
        ("[{buton: a}]", "unknown key `buton`"),
        ("[{button: a, open: nowhere}]", "unknown entity `nowhere`"),
        ("[{choice: a, options: []}]", "at least one"),
        ("[{choice: a, options: [x, x]}]", "listed twice"),
        ("[{choice: a, options: [x], value: y}]", "unknown option `y`"),
        ("[{slider: a, range: [1, 1]}]", "must differ"),
        ("[{slider: a, value: 2}]", "outside the range"),
        ("{items: [a], action: move}", "unknown button action `move`"),
        ("[{button: {a: b}}]", "expected text"),
    ],
)
def test_a_bad_menu_is_refused_at_its_line(menu, message):
    problem = refusal(f"entities:\n  m:\n    menu: {menu}")
    assert message in problem.message and problem.location.line == 3
