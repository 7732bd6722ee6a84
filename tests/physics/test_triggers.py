import numpy as np
import pytest

from engine.core.errors import DataWarning
from engine.ecs.phases import Phase
from engine.ecs.transform import Transform
from engine.physics.character import Character
from engine.physics.trigger import Trigger
from engine.scene.simulation import Simulation
from tests.physics.props import box, placed, walker
from tests.support import DATA, refusal
from tests.terrain.grounds import scene, simulate

ZONE = f"{placed((0, 1, 5))}, trigger: {{box: [4, 2, 2]}}"
VISIT = [("entered", "zone", "hero"), ("exited", "zone", "hero")]


def listen(sim):
    heard = []
    for name in ("entered", "exited"):
        sim.events.on(f"trigger_{name}", lambda e, name=name: heard.append((name, e.entity.name, e.data["other"].name)))
    return heard


def test_it_tells_of_the_capsule_entering_and_leaving_once_each():
    sim, hero, body = walker(zone=ZONE)
    heard = listen(sim)
    hero.move((0, 1))
    for _ in range(240):
        sim.step()
        z = body.position[2]
        assert heard == VISIT[: int(z > 3.699) + int(z > 6.301)]
        assert sim["zone"][Trigger].inside == [sim["hero"]] * (len(heard) == 1)
    assert heard == VISIT


@pytest.mark.parametrize("speed", [50, 300])
@pytest.mark.parametrize("z", np.linspace(20, 21, 5))
def test_a_fast_pass_through_a_thin_one_counts_once(speed, z):
    sim, hero, _ = walker(zone=f"{placed((0, 1, z), (0, 20, 0))}, trigger: {{box: [4, 2, 0.01]}}")
    heard, hero.run_speed = listen(sim), speed
    hero.move((0, 1), run=True)
    sim.step(60)
    assert heard == VISIT


def test_a_fast_trigger_passes_through_a_bystander_and_a_teleport_through_nothing():
    sim, _, body = walker(zone=ZONE)
    heard = listen(sim)
    sim.world.add_system(Phase.LOGIC, lambda world: world.tick == 2 and body.teleport((0, 0, 10)))
    sim.step(5)
    assert heard == []
    sim.world.add_system(Phase.LOGIC, lambda _: setattr(sim["zone"][Transform], "position", (0, 1, 15)))
    sim.step(5)
    assert heard == VISIT


@pytest.mark.parametrize("doomed", [["hero"], ["zone"], ["hero", "zone"], []])
def test_deleting_either_or_disabling_the_trigger_gives_one_exit(doomed):
    sim, _, _ = walker((0, 0, 5), zone=ZONE)
    heard = listen(sim)
    sim.step(3)
    sim["zone"][Trigger].enabled = bool(doomed)
    for name in doomed:
        sim.world.delete(sim[name])
    sim.step(5)
    assert heard == VISIT


def test_a_pickup_that_deletes_itself_on_entry():
    sim, hero, _ = walker(zone=ZONE)
    heard = listen(sim)
    sim.events.on("trigger_entered", lambda event: sim.world.delete(event.entity))
    hero.move((0, 1), run=True)
    sim.step(90)
    assert heard == VISIT


def test_layers_choose_who_counts():
    sim = simulate(
        anyone="trigger: {sphere: 9}",
        players="trigger: {sphere: 9, layers: player}",
        plate="shape: {box: 9}, trigger: {layers: [crates]}",
        hero="character: {layer: player}",
        sheep=f"{placed((2, 0, 0))}, character: {{}}",
        crate=box((-2, 0, 0), (1, 1, 1), more="layer: crates"),
        wall=box((0, 0, 3), (1, 1, 1)),
    )
    sim.step()
    inside = {name: [other.name for other in sim[name][Trigger].inside] for name in ("anyone", "players", "plate")}
    assert inside == {"anyone": ["hero", "sheep"], "players": ["hero"], "plate": ["crate"]}


@pytest.mark.parametrize("gap", [-0.01, 0.01])
def test_boxes_that_meet_edge_to_edge_are_told_apart_exactly(gap):
    zone = f"{placed((0, 0, 0), (0, 0, 45))}, trigger: {{box: 2, layers: default}}"
    sim = simulate(zone=zone, crate=box((0.3, 2 * 2**0.5 + gap, 0.2), (2, 2, 2), (45, 0, 0)))
    sim.step()
    assert bool(sim["zone"][Trigger].inside) == (gap < 0)


def test_a_crowd_outgrows_the_buffer():
    sim = simulate(
        zone="trigger: {sphere: 500}", **{f"c{i}": f"{placed((i, 0, 0))}, character: {{}}" for i in range(90)}
    )
    sim.step(3)
    assert len(sim["zone"][Trigger].inside) == sim.events.counts["trigger_entered"] == 90


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ("trigger: {}", "no shape"),
        ("trigger: {sphere: 1, layers: terrain}", "not `terrain`"),
        ("collider: {}", "no shape"),
        ("collider: {box: 1, sphere: 1}", "not both"),
        ("collider: {box: [1, 0, 1]}", "greater than 0"),
        ("collider: {capsule: {radius: 2}}", "twice"),
        ("collider: {mesh: nowhere.glb}", "nowhere.glb"),
        ("collider: {box: 1}, character: {}", "capsule already"),
    ],
)
def test_bad_volumes_are_refused(components, words):
    problem = refusal(scene(thing=components))
    assert words in problem.message
    assert problem.location.line == 2


def test_a_misspelt_layer_is_warned_of_and_too_many_are_refused():
    with pytest.warns(DataWarning, match="charactres"):
        simulate(zone="trigger: {sphere: 1, layers: charactres}")
    assert "limit of 63" in refusal(scene(**{f"c{i}": f"collider: {{box: 1, layer: l{i}}}" for i in range(58)})).message


def test_the_examples_door_opens_for_the_player_and_shuts_behind():
    sim = Simulation.load(DATA / "examples/collision.scene.yaml")
    sim["hero"][Transform].position = (0, 0, 7.5)
    sim["hero"][Character].move((0, 1))
    sim.step(360)
    assert sim["hero"][Transform].position[2] > 15
    assert np.allclose(sim["door"][Transform].position, (0, 1.5, 11))
