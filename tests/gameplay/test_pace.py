import pytest

from engine import DataError, DataWarning, Player, Simulation, Transform
from tests.scene.samples import PREFABS, scene_of
from tests.scene.snapshots import differences, hashed
from tests.support import DATA

WALKER = """
entities:
  land: {terrain: {size: [90, 90]}}
  hero: {character: {walk_speed: 2}, player: {}}
  lift: {wiring: {on: start, do: {tween: self.transform.position, by: [0, 100, 0], seconds: 100, curve: linear}}}
"""


def walking(wiring=""):
    sim = Simulation.from_yaml(WALKER + wiring)
    sim.input.hold(move=(0, 1))
    sim.step(60)
    return sim


def progress(sim, ticks):
    """Seconds of play, metres walked and metres lifted."""

    def now():
        return sim.world.time, abs(sim["hero"][Transform].position[2]), sim["lift"][Transform].position[1]

    before = now()
    sim.step(ticks)
    return [end - start for start, end in zip(before, now(), strict=True)]


@pytest.mark.parametrize("scale", [0, 0.1, 1, 3])
def test_time_passes_at_its_scale(scale):
    sim = walking()
    sim.world.time_scale = scale
    assert progress(sim, 60) == pytest.approx([scale, 2 * scale, scale], abs=1e-3)


def test_nothing_of_any_feature_moves_while_time_stands_still():
    sim = Simulation.from_yaml(scene_of([(name, 2, 3) for name in PREFABS]), folder=DATA)
    sim.step(10)
    sim.world.time_scale = 0
    sim.step(3)
    before = hashed(sim)["entities"]
    sim.step(30)
    assert differences(before, hashed(sim)["entities"]) == []


@pytest.mark.parametrize("bad", [-1, 11, float("nan"), "slow"])
def test_a_bad_time_scale_is_refused(bad):
    with pytest.raises(DataError, match=r"time_scale|limit"):
        walking().world.time_scale = bad


def test_hit_stop_lasts_its_real_seconds():
    sim = walking("wiring: {on: hit, do: {time_scale: 0, seconds: 0.25}}")
    sim.events.emit("hit")
    assert progress(sim, 60)[0] == pytest.approx(0.75)
    assert sim.world.time_scale == 1


def test_wiring_locks_the_player():
    sim = walking("wiring: [{on: cut, do: {lock: true}}, {on: action, do: {lock: false}}]")
    for event, walked in ("cut", 0), ("action", 2):
        sim.events.emit(event)
        sim.step(40)
        assert sim["hero"][Player].enabled == bool(walked)
        assert progress(sim, 60)[1] == pytest.approx(walked, abs=1e-3)


def test_an_event_name_that_nearly_matches_a_known_one_gets_a_warning():
    with pytest.warns(DataWarning, match="did you mean `trigger_entered`"):
        walking("wiring: {on: triger_entered, do: {emit: opened}}")
    with pytest.warns(DataWarning, match="did you mean `opened`"):
        walking("wiring: [{on: start, do: {emit: opened}}, {on: opend, do: {pause: true}}]")
    walking("wiring: {on: a_name_that_only_code_knows, do: {pause: true}}")
