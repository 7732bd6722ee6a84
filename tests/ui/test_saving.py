import numpy as np
import pytest

from engine import Simulation
from engine.audio.sounds import Sounds
from engine.ui.actions import DEFAULTS
from engine.ui.dialogue import Dialogue
from engine.ui.menus.menu import Menu
from engine.ui.widgets import Bar, Text
from tests.audio.tones import tone
from tests.ui.screens import PLAYER, load, tap
from tests.ui.test_menus import PAUSE, SETTINGS


def game(folder):
    files = [tone(folder, f"{n}.wav") for n in range(3)]
    sounds = [{"file": files, "on": "menu_moved", "vary": 1}, {"file": files, "on": "menu_opened", "loop": True}]
    entities = {
        "pause": {"menu": {"items": PAUSE, "action": "pause", "pause": True}, "sound": sounds},
        "settings": {"menu": SETTINGS},
        "keeper": {"prompt": "Talk", "dialogue": ["A first line, which takes a while", "A second"]},
        "score": {"text": "0", "bar": 1},
    }
    return load(PLAYER | entities, audio={"music": files[0]})


def fumble(sim, seed, ticks):
    random = np.random.default_rng(seed)
    for _ in range(ticks):
        sim.input.hold(pointer=random.uniform((400, 250), (900, 470)), click=random.random() < 0.5)
        sim.input.press(random.choice(list(DEFAULTS)))
        sim.step()


@pytest.mark.parametrize("seed", range(8))
def test_saving_and_going_on_is_the_same_as_not_stopping(tmp_path, seed):
    sim, other = game(tmp_path), game(tmp_path)
    sim["score"][Text].text, sim["score"][Bar].value, sim["score"][Bar].visible = "five", 0.2, False
    sim["keeper"][Dialogue].start(["Said by code " * 9] * 9)
    sim.world.resource(Sounds).play_music(tmp_path / "1.wav")
    sim.world.resource(Sounds).play(tmp_path / "2.wav", sim["keeper"], loop=True)
    tap(sim, "pause", "menu_down", "menu_confirm")
    fumble(sim, seed, 3 + 9 * seed)
    sim.input.release()
    sim.step()
    other.restore(sim.save(tmp_path / "save.yaml"))
    assert other.state_hash() == sim.state_hash()
    assert other.world.resource(Sounds).music.path.name == "1.wav"
    for each in (sim, other):
        fumble(each, 99, 80)
    assert other.state_hash() == sim.state_hash()


def test_a_save_leaves_a_title_menu_closed_and_takes_up_mended_wording(tmp_path):
    scene = (
        "entities: {title: {menu: {items: [{button: Go, close: true}], visible: true, pause: true}}, sign: {text: %s}}"
    )
    (path := tmp_path / "game.scene.yaml").write_text(scene % "Helo")
    sim = Simulation.load(path)
    tap(sim, "menu_confirm")
    save = sim.save(tmp_path / "save.yaml")
    path.write_text(scene % "Hello")
    sim.restore(save)
    assert sim["sign"][Text].text == "Hello" and sim["title"][Menu].alpha == 0 and not sim.world.paused
