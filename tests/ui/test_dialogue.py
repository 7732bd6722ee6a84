from engine import Transform
from engine.ui.dialogue import Dialogue
from engine.ui.prompt import Prompt
from tests.ui.screens import PLAYER, listen, load, tap

LINES = ["Twelve signs", {"text": "Bye", "speaker": "Fox", "expression": "smile", "event": "parted"}]


def talker(**keys):
    keeper = {"prompt": "Talk", "dialogue": {"lines": LINES, "speaker": "Keeper", "speed": 30, **keys}}
    sim = load(PLAYER | {"keeper": keeper, "m": {"menu": {"items": ["a"], "action": "pause", "pause": True}}})
    return sim, sim["keeper"][Dialogue]


def test_a_prompt_starts_it_and_each_press_does_one_thing():
    sim, dialogue = talker()
    heard = listen(sim, "dialogue_started", "dialogue_line", "dialogue_typed", "parted", "dialogue_ended")
    tap(sim, "interact", "interact", "menu_confirm", "click", "interact")
    second = (1, "Fox", "Bye", "smile", 30)
    assert heard == [
        ("dialogue_started",),
        ("dialogue_line", 0, "Keeper", "Twelve signs", None, 30),
        ("dialogue_typed", 0),
        ("dialogue_line", *second),
        ("parted", *second),
        ("dialogue_typed", 1),
        ("dialogue_ended", True),
    ]
    assert not dialogue.visible and sim.events.counts["interact"] == 1


def test_it_types_at_its_speed_holds_the_player_and_waits_out_a_pause():
    sim, dialogue = talker(visible=True)
    sim.input.hold(move=(0, 1))
    sim.step(10)
    assert dialogue.typed == 5 and not sim["keeper"][Prompt].offered
    tap(sim, "pause", "menu_confirm", "interact")
    assert dialogue.typed == 5
    tap(sim, "pause")
    sim.step(300)
    assert (dialogue.index, dialogue.typed) == (0, 12) and sim["hero"][Transform].position[2] == 0
    sim.world.delete(sim["keeper"])
    sim.step(30)
    assert sim["hero"][Transform].position[2] > 0.1 and sim.events.counts["dialogue_ended"] == 1


def test_a_subtitle_goes_by_itself_and_leaves_the_player_free():
    sim, dialogue = talker(visible=True, wait=1)
    sim.input.hold(move=(0, 1))
    sim.step(24 + 60 - 1)
    assert dialogue.index == 0 and sim["hero"][Transform].position[2] > 0.5
    sim.step(1 + 6 + 60)
    assert not dialogue.visible


def test_lines_from_code_are_taken_literally_and_one_dialogue_ends_another():
    sim = load({"a": {"dialogue": {"lines": ["a"], "visible": True}}, "b": {"dialogue": ["b"]}})
    heard = listen(sim, "dialogue_ended")
    sim["b"][Dialogue].start(["{text: <b>%s</b>}.yaml"])
    sim.step()
    assert heard == [("dialogue_ended", False)] and sim["b"][Dialogue].text == "{text: <b>%s</b>}.yaml"
    sim["b"][Dialogue].start()
    assert sim["b"][Dialogue].text == "b"


def test_only_the_nearest_visible_prompt_in_range_is_offered():
    def sign(x, **keys):
        return {"transform": {"position": [x, 0, 0], **keys}, "prompt": {"event": f"used{x}"}}

    sim = load(PLAYER | {"a": sign(2), "b": sign(-1), "c": sign(3), "d": sign(0, parent="c")})
    heard = listen(sim, "used2", "used-1", "used3", "used0")
    tap(sim, "interact")
    sim["b"][Prompt].visible = False
    tap(sim, "interact")
    sim.world.delete(sim["a"])
    sim.step()
    tap(sim, "interact")
    assert heard == [("used-1",), ("used2",)]
