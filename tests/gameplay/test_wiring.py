import wave
from dataclasses import dataclass

import pytest

from engine import Animator, Config, DataError, Emitter, Face, Light, Simulation, Sounds, Transform
from engine.config.values import Integer
from tests.support import DATA, refusal


def wired(wiring, entities="", **options):
    return Simulation.from_yaml(
        f"wiring: {wiring}\nentities: {{a: {{light: {{}}, tags: red}}, b: {{}}, {entities}}}", **options
    )


def hear(sim, name, entity=None, ticks=1, **data):
    sim.events.emit(name, entity and sim[entity], **data)
    sim.step(ticks)


@pytest.mark.parametrize(
    ("wire", "expected"),
    [
        ("", 4),
        ("from: a,", 2),
        ("tag: red,", 2),
        ("data: {other: b},", 1),
        ("data: {other: {tag: red}},", 1),
        ("data: {size: 2, hot: yes},", 1),
        ("data: {word: 010},", 1),
        ("once: true,", 1),
        ("every: 3,", 1),
        ("every: 2, once: true,", 1),
    ],
)
def test_filters(wire, expected):
    sim = wired(f"{{on: ping, {wire} do: {{emit: pong}}}}")
    hear(sim, "ping", "a", other=sim["b"], size=2.0, hot=False)
    hear(sim, "ping", "a", size=2, hot=True)
    hear(sim, "ping", "b", other=sim["a"])
    hear(sim, "ping", word="010")
    hear(sim, "other", "a")
    assert sim.events.counts["pong"] == expected


DOORS = """
prefabs:
  door:
    children: {leaf: {}, plate: {}}
    wiring:
      - {on: enter, from: plate, do: {tween: leaf.transform.position, by: [0, 3, 0], seconds: 1, then: opened}}
      - {on: leave, from: plate, do: {tween: leaf.transform.position, by: [0, -3, 0], seconds: 1}}
      - {on: smash, do: {delete: self}}
entities: {one: {prefab: door}, two: {prefab: door}}
"""


def test_each_door_answers_only_its_own_plate_and_does_not_drift():
    sim = Simulation.from_yaml(DOORS)
    hear(sim, "enter", "one/plate", 31)
    assert [sim[f"{door}/leaf"][Transform].position[1] for door in ("one", "two")] == [1.5, 0]
    hear(sim, "leave", "one/plate", 61)
    assert sim["one/leaf"][Transform].position[1] == 0
    assert not sim.events.counts["opened"]
    hear(sim, "enter", "two/plate", 61)
    assert sim.events.counts["opened"] == 1


def test_an_entity_hears_its_own_events_and_those_of_none_and_may_go_mid_tween():
    sim = Simulation.from_yaml(DOORS)
    hear(sim, "enter", "one/plate", 5)
    hear(sim, "smash", "one", 2)
    assert list(sim.world.names) == ["two", "two/leaf", "two/plate"]
    hear(sim, "smash")
    assert not sim.world.names


@pytest.mark.parametrize(
    ("options", "shares"),
    [
        ("curve: ease_in", [1 / 16, 1, 1, 1]),
        ("curve: smoothstep", [5 / 32, 1, 1, 1]),
        ("repeat: loop", [1 / 4, 1, 1 / 4, 1]),
        ("repeat: back_and_forth", [1 / 4, 1, 3 / 4, 0]),
    ],
)
def test_tweens_follow_their_curves(options, shares):
    sim = wired(f"{{on: start, do: {{tween: a.light.intensity, to: 14, {options}}}}}")
    for ticks, share in zip((15, 45, 15, 45), shares, strict=True):
        sim.step(ticks)
        assert sim["a"][Light].intensity == pytest.approx(4 + 10 * share, abs=1e-3)


def test_colours_tween_and_set_stops_a_tween():
    sim = wired(
        """[{on: start, do: {tween: a.light.color, to: "#000000"}},
            {on: stop, do: [{set: a.light.color, to: [1, 0, 0]}, {set: $entity.transform.scale, to: 2}]}]"""
    )
    sim.step(30)
    assert sim["a"][Light].color == pytest.approx([0.5] * 3, abs=1e-6)
    hear(sim, "stop", "b", 5)
    assert sim["a"][Light].color == pytest.approx([1, 0, 0])
    assert list(sim["b"][Transform].scale) == [2, 2, 2]


def test_delays_and_tweens_stand_still_in_a_pause():
    sim = wired(
        """[{on: start, do: {tween: a.light.intensity, to: 64}}, {on: go, after: 0.5, do: {delete: b}},
            {on_press: jump, do: {pause: true}}, {on_press: run, do: {pause: false}}]"""
    )
    hear(sim, "go", ticks=9)
    sim.input.press("jump")
    sim.step(100)
    assert sim["a"][Light].intensity == pytest.approx(14)
    sim.input.press("run")
    sim.step(21)
    assert "b" in sim
    sim.step()
    assert "b" not in sim


def test_graph_parameters_triggers_and_faces():
    graph = """{parameters: {speed: 0, alert: false, go: trigger}, root: {start: a, states: {a: idle, b: walk},
                transitions: [{from: a, to: b, when: go and alert and speed > 1}]}}"""
    sim = wired(
        """{on: x, do: [{set: hero.animator.speed, by: 2}, {set: hero.animator.alert, to: true},
                        {trigger: go, entity: hero}, {tween: hero.face.AU12, to: 1, seconds: 0.1}]}""",
        f"hero: {{model: models/hero.glb, face: {{}}, animator: {{graph: {graph}}}}}",
        folder=DATA,
    )
    hear(sim, "x", ticks=8)
    assert sim["hero"][Animator].state == "b"
    assert max(sim["hero"][Face].weights.values()) == pytest.approx(1)


def test_sound_burst_and_spawn(tmp_path):
    with wave.open(str(tmp_path / "beep.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    (tmp_path / "gem.prefab.yaml").write_text("light: {}\nwiring: {on: start, after: 1, do: {delete: self}}")
    sim = wired(
        """[{on: x, do: [{sound: beep.wav, at: c}, {burst: 7, entity: c},
                {emit: y, entity: c, data: {n: 2, who: $entity}},
                {spawn: gem.prefab.yaml, name: gem, at: c, position: [0, 1, 0], with: {light: {range: 3}}}]},
            {on: y, from: c, data: {n: 2, who: b}, do: {set: gem.light.intensity, to: 9}}]""",
        "c: {transform: {position: [5, 0, 0]}, particles: {rate: 0, life: 9}}",
        folder=tmp_path,
    )
    hear(sim, "x", "b", 2)
    assert [voice.position for voice in sim.world.resource(Sounds).voices] == [(5, 0, 0)]
    assert sim["c"][Emitter].count == 7
    assert list(sim["gem"][Transform].position) == [5, 1, 0]
    assert (sim["gem"][Light].range, sim["gem"][Light].intensity) == (3, 9)
    sim.step(60)
    assert "gem" not in sim
    hear(sim, "y", "c", n=2, who=sim["b"])  # its target is gone, which is no fault


def test_a_plugin_adds_actions_and_its_components_can_be_set():
    @dataclass
    class Purse:
        coins: int = 0

    class Pay(Config):
        pay: Integer

    def pay(cue, config):
        cue.entity("$entity")[Purse].coins += config.pay

    def plugin(registry):
        registry.component("purse", Config, lambda *_: Purse())
        registry.action("pay", Pay, pay)

    sim = wired("{on: x, do: [{pay: 5}, {set: c.purse.coins, by: 1}]}", "c: {purse: {}}", plugins=[plugin])
    hear(sim, "x", "c")
    assert repr(sim["c"][Purse].coins) == "6"


def test_wiring_that_feeds_itself_is_stopped():
    sim = wired("{on: x, do: [{emit: x}, {emit: x}, {emit: x}, {emit: x}, {emit: x}, {emit: x}, {emit: x}]}")
    with pytest.raises(DataError, match="limit of 100,000"):
        hear(sim, "x", ticks=60)


@pytest.mark.parametrize(
    ("wire", "words"),
    [
        ("on: x, do: {emti: y}", "did you mean `emit`"),
        ("on: x, do: {emit: y, delete: a}", "one kind"),
        ("on: x, do: {}", "expected an action"),
        ("on: x, do: y", "expected a mapping"),
        ("do: {emit: y}", "either `on`"),
        ("on_press: jmup, do: {emit: y}", "did you mean `jump`"),
        ("on: x, from: aa, do: {emit: y}", "unknown entity"),
        ("on: x, data: {other: aa}, do: {emit: y}", "unknown entity"),
        ("on: x, do: {set: a.light, to: 1}", "entity.component.attribute"),
        ("on: x, do: {set: a.lihgt.range, to: 1}", "did you mean `light`"),
        ("on: x, do: {set: a.light.rnge, to: 1}", "did you mean `range`"),
        ("on: x, do: {set: a.light.row, to: 1}", "unknown `light` attribute"),
        ("on: x, do: {set: a.light.__class__, to: 1}", "unknown `light` attribute"),
        ("on: x, do: {set: a.transform.entity, to: 1}", "cannot be set"),
        ("on: x, do: {set: a.transform.forward, to: [0, 0, 1]}", "unknown `transform` attribute"),
        ("on: x, do: {set: a.camera.fov, to: 1}", "needs the `camera`"),
        ("on: x, do: {tween: a.transform.position, to: 1}", "3 numbers"),
        ("on: x, do: {burst: 3, entity: a}", "needs the `particles`"),
        ("on: x, do: {trigger: go, entity: a}", "needs the `animator`"),
        ("on: x, do: {sound: none.wav}", "no such file"),
        ("on: x, do: {scene: none.scene.yaml}", "no such file"),
        ("on: x, do: {spawn: none}", "unknown prefab"),
        ("on: x, do: {spawn: p, with: {light: {rnge: 1}}}", "did you mean `range`"),
        ("on: x, do: {spawn: p, with: {wiring: {on: y, do: {emti: z}}}}", "did you mean `emit`"),
    ],
)
def test_faults_are_found_at_load(wire, words):
    problem = refusal(f"entities: {{a: {{light: {{}}}}}}\nprefabs: {{p: {{}}}}\nwiring:\n- {{{wire}}}")
    assert words in str(problem)
    assert problem.location.line == 4


@pytest.mark.parametrize(
    "fault", ["model: models/hero.glb, animator: {graph: {root: fly}}", "wiring: {on: y, do: {delete: lid}}"]
)
def test_a_rehearsal_finds_what_only_building_a_prefab_would(fault):
    sim = Simulation.from_yaml(f"wiring: {{on: x, do: {{spawn: p}}}}\nprefabs: {{p: {{{fault}}}}}", folder=DATA)
    with pytest.raises(DataError, match=r"<scene>:2:.*(fly|lid)"):
        sim.check_spawns()
    assert not sim.world.names
