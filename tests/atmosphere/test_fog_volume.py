import pytest

from engine.atmosphere import fog_volume
from engine.atmosphere.fog_volume import FogVolume, FogVolumes
from engine.scene.simulation import Simulation
from tests.support import refusal


def load(keys):
    return Simulation.from_yaml(f"entities: {{mist: {{fog_volume: {keys}}}}}")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("{}", "one of"),
        ("{box: [1, 1, 1], sphere: 1}", "one of"),
        ("{box: [1, 0, 1]}", "0.001"),
        ("{sphere: 1e9}", "100000"),
        ("{sphere: 1, density: -1}", "greater than or equal to 0"),
        ("{sphere: 1, density: 1e9}", "1000"),
    ],
)
def test_bad_volumes_are_refused_at_their_line(keys, words):
    problem = refusal(f"entities:\n  mist:\n    fog_volume: {keys}")
    assert words in problem.message
    assert problem.location.line == 3


def test_too_many_volumes_are_refused(monkeypatch):
    monkeypatch.setattr(fog_volume, "MAX_VOLUMES", 2)
    problem = refusal("entities:\n" + "".join(f"  m{i}: {{fog_volume: {{sphere: 1}}}}\n" for i in range(3)))
    assert "limit" in problem.message
    assert problem.location.line == 4


def test_game_code_animates_a_volume_within_the_ranges_of_its_keys():
    sim = load("{sphere: 2, density: 0.3}")
    volume, before = sim["mist"][FogVolume], sim.state_hash()
    volume.density /= 2
    volume.color = "#ff0000"
    assert (volume.density, list(volume.color), list(volume.size)) == (0.15, [1, 0, 0, 1], [4, 4, 4])
    assert sim.state_hash() != before
    for name, bad in (("density", -1), ("density", float("nan")), ("size", (1, 0, 1)), ("soft_edge", 2)):
        with pytest.raises(ValueError, match=name):
            setattr(volume, name, bad)


def test_a_deleted_volume_frees_its_row():
    sim = load("{sphere: 2}")
    sim.world.delete(sim["mist"])
    sim.step(2)
    assert sim.world.resource(FogVolumes).live == 0
