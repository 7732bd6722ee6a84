"""Soft bodies, against beam theory, Archimedes and the conservation laws."""

import numpy as np
import pytest

from engine import Character, DataError, Simulation, SoftBody, Solids, Transform
from tests.dynamics.yard import G, ball, body, crate, heard, place
from tests.physics.props import numbers, placed, track
from tests.terrain.grounds import FLAT, simulate

BLOCK = "cell: 0.5, young: 5e4, density: 100"


def soft(at, keys=BLOCK, size=(1, 1, 1), turn=(0, 0, 0), scale=(1, 1, 1)):
    return f"{placed(at, turn, scale)}, shape: {{box: {numbers(size)}}}, soft_body: {{{keys}}}"


def settle(sim, name="it", ticks=600):
    for _ in range(ticks):
        sim.step()
        if sim[name][SoftBody].sleeping:
            return sim[name][SoftBody].positions
    pytest.fail("it never slept")


@pytest.mark.parametrize("quality", ["fast", "accurate"])
def test_a_hanging_bar_stretches_and_is_stressed_as_theory_says(quality):
    keys = f"young: 2e5, poisson: 0, density: 1000, cell: 0.2, damping: 8, pin: top, quality: {quality}"
    sim = simulate(FLAT, it=soft((0, 3, 0), keys, (0.2, 1, 0.2)))
    bar = sim["it"][SoftBody]
    rest = bar.positions
    stretch = (rest - settle(sim))[rest[:, 1] < 2.501, 1].mean()
    assert stretch == pytest.approx(1000 * G / (2 * 2e5), rel=0.05)
    below = rest[bar.tetrahedra].mean(axis=1)[:, 1] - 2.5
    assert np.polyfit(below, bar.stress, 1)[0] == pytest.approx(1000 * G, rel=0.15)
    assert bar.stress.mean() == pytest.approx(1000 * G / 2, rel=0.05)


@pytest.mark.parametrize(("size", "scale"), [(0.015, 1), (1, 0.01)])
def test_a_tiny_body_holds_together_as_it_lands(size, scale):
    sim = simulate(FLAT, it=soft((0, 0.3, 0), f"cell: {size / 2}", (size,) * 3))
    sim["it"][Transform].scale = scale
    sim.step(40)
    assert np.ptp(sim["it"][SoftBody].positions, axis=0) == pytest.approx(size * scale, rel=0.2)


@pytest.mark.slow
def test_an_accurate_cantilever_bends_as_theory_says():
    keys = "young: 5e6, poisson: 0, density: 1000, cell: 0.1, damping: 8, pin: left, quality: accurate"
    sim = simulate(FLAT, it=soft((0, 3, 0), keys, (1, 0.2, 0.2)))
    rest = sim["it"][SoftBody].positions
    sag = (rest - settle(sim))[rest[:, 0] > 0.499, 1].mean()
    assert sag == pytest.approx(1.5 * 1000 * G / (5e6 * 0.2**2), rel=0.15)


@pytest.mark.slow
def test_poisson_s_ratio_narrows_what_is_stretched():
    keys = "young: 2e5, poisson: 0.4, density: 1000, cell: 0.1, damping: 8, pin: top"
    sim = simulate(FLAT, it=soft((0, 3, 0), keys, (0.2, 1, 0.2)))
    middle = np.abs(sim["it"][SoftBody].positions[:, 1] - 3) < 0.01
    assert 1 - np.ptp(settle(sim)[middle, 0]) / 0.2 == pytest.approx(0.4 * 1000 * G * 0.5 / 2e5, rel=0.2)


def test_it_falls_freely_however_it_is_damped_and_its_entity_goes_with_it():
    sim = simulate(FLAT, it=soft((0, 20, 0), BLOCK + ", damping: 50", turn=(20, 30, 40)))
    sim["it"][SoftBody].apply_impulse((200, 0, 0))
    sim.step(60)
    assert place(sim, "it") == pytest.approx((2, 20 - G / 2, 0), abs=0.03)
    assert sim["it"][Transform].rotation == pytest.approx((20, 30, 40), abs=0.1)
    assert sim["it"][SoftBody].stress.max() < 5


@pytest.mark.parametrize(("height", "scale"), [(1.5, (1, 1, 1)), (0, (-1, 1, 1)), (-5, (2, 1, 1))])
def test_it_comes_to_rest_on_the_ground_from_above_or_below(height, scale):
    sim = simulate(FLAT, it=soft((0, height, 0), scale=scale))
    heights = settle(sim)[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 1), abs=0.015)
    assert sim["it"][SoftBody].mass == pytest.approx(100 * abs(scale[0]))


@pytest.mark.parametrize("height", [0.5, 0.3])
def test_pinned_into_the_ground_and_into_each_other_they_keep_their_shapes(height):
    keys = "young: 5e4, density: 100, pin: bottom"
    sim = simulate(
        FLAT, it=soft((0, height, 0), keys, (2, 1, 2)), other=soft((1.3, height, 0.2), BLOCK + ", pin: bottom")
    )
    rest = sim["it"][SoftBody].positions
    sim.step(45)
    assert np.abs(sim["it"][SoftBody].positions - rest).max() < 0.25


@pytest.mark.slow
def test_it_bears_a_rigid_body_and_another_soft_one_and_is_squashed_by_them():
    keys = "cell: 0.5, young: 5e4, poisson: 0, density: 100"
    sim = simulate(
        FLAT, it=soft((0, 0.5, 0), keys), lid=crate((0, 1.12, 0), "mass: 200", (1.4, 0.2, 1.4)), top=soft((0, 1.8, 0))
    )
    assert settle(sim)[:, 1].max() == pytest.approx(1 - (200 + 100 + 50) * G / 5e4, abs=0.015)
    sim = simulate(FLAT, it=soft((0, 0.5, 0), size=(2, 1, 2)), top=soft((0.1, 1.8, 0.1)))
    assert settle(sim, "top")[:, 1].min() == pytest.approx(1, abs=0.07)


def test_a_blow_from_a_rigid_body_wakes_it_and_keeps_momentum():
    sim = simulate(
        FLAT,
        it=soft((0, 5, 0), BLOCK + ", gravity_scale: 0, sleeping: true"),
        shot=ball((-2, 5, 0), "mass: 50, gravity_scale: 0, velocity: [6, 0, 0]", 0.3),
    )
    events = heard(sim)
    sim.step(5)
    assert sim["it"][SoftBody].sleeping
    sim.step(40)
    before = place(sim, "it")
    sim.step(10)
    speed = (place(sim, "it") - before)[0] * 6
    assert speed > 1.9
    assert 100 * speed + 50 * body(sim, "shot").velocity[0] == pytest.approx(300, rel=0.03)
    assert {event.entity.name for event in events} == {"it", "shot"}


@pytest.mark.slow
def test_it_floats_as_deep_as_archimedes_says():
    pond = f"{placed((0, 5, 0))}, water: {{size: [10, 10], depth: 5, wave_height: 0}}"
    sim = simulate(FLAT, pond=pond, it=soft((0, 5.1, 0), "cell: 0.5, density: 500", (2, 1, 2)))
    assert track(sim, 150, lambda: place(sim, "it")[1])[-90:].mean() == pytest.approx(5, abs=0.03)


def test_its_entity_drags_its_pins_and_a_teleport_takes_it_whole():
    sim = simulate(FLAT, it=soft((0, 3, 0), "cell: 0.25, young: 2e4, pin: top", (0.25, 1, 0.25)))
    it, rest = sim["it"][SoftBody], settle(sim)
    for tick in range(1, 9):
        sim["it"][Transform].position = (tick * 0.05, 3, 0)
        sim.step()
    moved = (it.positions - rest)[:, 0]
    assert moved[it.pinned] == pytest.approx(0.4, abs=1e-4)
    assert moved.min() < 0.2
    sim.step(3)
    assert (it.positions - rest)[it.pinned, 0] == pytest.approx(0.4, abs=1e-4)
    shape = it.positions - place(sim, "it")
    sim["it"][Transform].teleport((9, 3, 0))
    sim.step()
    assert it.positions - (9, 3, 0) == pytest.approx(shape, abs=0.12)


def test_pins_ride_a_rigid_parent():
    tail = f"children: {{tail: {{{soft((0, -1, 0), BLOCK + ', pin: top')}}}}}"
    sim = simulate(FLAT, cart=f"{ball((0, 5, 0), 'gravity_scale: 0, velocity: [2, 0, 0]', 0.2)}, {tail}")
    sim.step(60)
    assert sim["cart/tail"][SoftBody].positions[:, 0].mean() == pytest.approx(2, abs=0.1)


def test_scaling_it_in_play_gives_it_that_size_at_rest():
    sim = simulate(FLAT, it=soft((0, 5, 0), BLOCK + ", gravity_scale: 0"))
    settle(sim)
    sim["it"][Transform].scale = (2, 1, 1)
    sim.step(20)
    assert np.ptp(sim["it"][SoftBody].positions, axis=0) == pytest.approx((2, 1, 1), abs=0.01)


@pytest.mark.slow
def test_a_softer_material_in_play_sags_further():
    sim = simulate(FLAT, it=soft((0, 3, 0), "cell: 0.5, young: 2e5, poisson: 0, damping: 8, pin: top"))
    first = 2.5 - settle(sim)[:, 1].min()
    sim["it"][SoftBody].young = 1e5
    assert 2.5 - settle(sim)[:, 1].min() == pytest.approx(2 * first, rel=0.07)


def test_a_character_dents_it_stands_on_it_and_lets_it_sleep():
    mat = soft((0, 0.5, 0), "cell: 0.5, young: 2e4, density: 100, damping: 4, pin: bottom", (2, 1, 2))
    sim = simulate(FLAT, it=mat, hero=f"{placed((0, 1.3, 0))}, character: {{}}")
    sim.step(30)
    settle(sim)
    assert sim["hero"][Character].platform == sim["it"]
    assert 0.85 < place(sim, "hero")[1] < 0.96
    hit = sim.world.resource(Solids).raycast((0, 5, 0), (0, -1, 0))
    assert (hit.entity, hit.point[1]) == (sim["it"].id, pytest.approx(place(sim, "hero")[1], abs=0.02))


@pytest.mark.parametrize(("keys", "rise"), [("bounce: 0.8", 0.8**2 * 2), ("launch: 12", 12**2 / 40)])
def test_a_character_bounces(keys, rise):
    mat = soft((0, 0.5, 0), f"{BLOCK}, pin: bottom, sleeping: true, {keys}", (2, 1, 2))
    sim = simulate(FLAT, it=mat, hero=f"{placed((0, 3, 0))}, character: {{}}")
    events = heard(sim, "bounced")
    heights = track(sim, 68, lambda: (place(sim, "hero")[1], sim["it"][SoftBody].stress.max()))
    assert heights[30:, 0].max() - 1 == pytest.approx(rise, rel=0.08)
    assert heights[:20, 1].max() < 1 and heights[:, 1].max() > 3000
    assert [(event.entity.name, event.data["other"].name) for event in events] == [("it", "hero")]


@pytest.mark.parametrize(("density", "moves"), [(20, True), (500, False)])
@pytest.mark.slow
def test_a_character_pushes_only_a_light_one(density, moves):
    sim = simulate(FLAT, it=soft((1.2, 0.5, 0), f"cell: 0.5, density: {density}"), hero="character: {}")
    sim["hero"][Character].move((1, 0))
    sim.step(90)
    assert place(sim, "it")[0] > 2 if moves else place(sim, "it")[0] < 1.25
    assert place(sim, "it")[0] - place(sim, "hero")[0] > 0.7


def test_points_are_found_in_the_tetrahedra_as_they_are_bent():
    sim = simulate(FLAT, it=soft((0, 3, 0), "cell: 0.25, young: 5e4, pin: left", (1.5, 0.5, 0.5), (0, 30, 0)))
    it, random = sim["it"][SoftBody], np.random.default_rng(0)
    for _ in range(2):
        weights = random.dirichlet(np.full(4, 3), len(it.tetrahedra))
        points = np.einsum("mi,mij->mj", weights, it.positions[it.tetrahedra])
        assert list(map(it.tetrahedron_at, points)) == list(range(len(points)))
        assert it.tetrahedron_at((0, 4, 0)) is None
        sim.step(15)
    for own, others in zip(it.tetrahedra, it.neighbours, strict=True):
        for corner, other in zip(own, others, strict=True):
            assert other == -1 or set(own) - set(it.tetrahedra[other]) == {corner}
    assert (it.neighbours == -1).sum() == 2 * 2 * (6 * 2 + 6 * 2 + 2 * 2)


def scene_file(folder, entity, more=""):
    (path := folder / "soft.scene.yaml").write_text(
        f"entities:\n  land: {{terrain: {{size: [9, 9]}}}}\n  it: {{{entity}}}\n{more}"
    )
    return path


@pytest.mark.parametrize("at_rest", [False, True])
def test_saves_keep_their_promise(tmp_path, at_rest):
    path = scene_file(
        tmp_path, soft((0, 1, 0), turn=(0, 0, 10)), f"  load: {{{crate((0, 2, 0), size=(0.4, 0.2, 0.4))}}}"
    )
    sims = first, second, third = [Simulation.load(path) for _ in range(3)]
    settle(first) if at_rest else first.step(25)
    first.save(tmp_path / "save.json")
    for sim in second, third:
        sim.restore(tmp_path / "save.json")
        assert sim.state_hash() == first.state_hash()
    for sim in sims:
        sim.step(10)
    assert second.state_hash() == third.state_hash()
    assert second["it"][SoftBody].sleeping == body(second, "load").sleeping == at_rest
    assert second["it"][SoftBody].positions == pytest.approx(
        first["it"][SoftBody].positions, abs=1e-5 if at_rest else 0.05
    )


@pytest.mark.parametrize(
    ("old", "new", "nodes"), [("5e4", "4e4", 27), ("cell: 0.5", "cell: 0.34", 64), ("box: [1.0", "box: [2.0", 45)]
)
def test_a_reload_leaves_it_where_it_lies(tmp_path, old, new, nodes):
    sim = Simulation.load(path := scene_file(tmp_path, soft((0, 2, 0))))
    settle(sim)
    path.write_text(path.read_text().replace(old, new))
    sim.reload()
    assert place(sim, "it")[1] == pytest.approx(0.5, abs=0.02)
    assert len(settle(sim)) == nodes
    assert place(sim, "it")[1] == pytest.approx(0.5, abs=0.02)


def test_what_rests_on_it_falls_when_it_is_deleted():
    sim = simulate(FLAT, it=soft((0, 0.5, 0)), box=crate((0, 1.3, 0), size=(0.5, 0.5, 0.5)))
    settle(sim)
    sim.world.delete(sim["it"])
    sim.step(60)
    assert place(sim, "box")[1] == pytest.approx(0.25, abs=0.01)


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ("soft_body: {}", "needs a `shape` or a `model`"),
        ("shape: {plane: [1, 1]}, soft_body: {}", "flat"),
        ("shape: {box: 1}, soft_body: {cell: 0.001}", "past the limit of 20,000"),
        ("shape: {box: 1}, soft_body: {cell: 0.05}", "40,000 tetrahedra are past the limit"),
        ("shape: {box: 1e6}, soft_body: {}", "past the limit of 1,000 m"),
        ("shape: {box: 1}, soft_body: {density: 0}", "density"),
        ("shape: {box: 1}, soft_body: {young: .nan}", "young"),
        ("shape: {box: 1}, soft_body: {poisson: 0.5}", "poisson"),
        ("shape: {box: 1}, soft_body: {pin: tpo}", "top"),
        ("shape: {box: 1}, soft_body: {pin: {sphere: 0.1, offset: [5, 0, 0]}}", "holds no node"),
        ("shape: {box: 1}, soft_body: {pin: {box: 2}}", "every node is pinned"),
        ("shape: {box: 1}, soft_body: {}, collider: {}", "cannot have a `collider`"),
        ("shape: {box: 1}, soft_body: {}, cloth: {}", "cannot have a `soft_body`"),
        ("cloth: {}", "exactly one of"),
        ("cloth: {size: [10, 10], cell: 0.05}", "limit"),
    ],
)
def test_bad_ones_are_refused_where_they_are_written(components, words):
    with pytest.raises(DataError, match=r"<scene>:2:\d+") as refusal:
        Simulation.from_yaml(f"entities:\n  it: {{{components}}}")
    assert words in str(refusal.value)


def test_bad_numbers_from_code_never_reach_the_solver():
    sim = simulate(FLAT, it=soft((0, 3, 0)))
    it, first = sim["it"][SoftBody], sim.state_hash()
    for bad in (np.nan, 0, 0), (1, 2), (1e9, 0, 0):
        with pytest.raises(DataError):
            it.velocities = bad
    with pytest.raises(ValueError):
        it.apply_impulse((np.inf, 0, 0))
    with pytest.raises(DataError):
        it.restore({"nodes": np.full((27, 3), np.nan)})
    assert sim.state_hash() == first


@pytest.mark.parametrize("sleeper", [soft((0, 5, 0), BLOCK + ", sleeping: true"), crate((0, 5, 0), "sleeping: true")])
def test_one_that_starts_asleep_holds_up_nothing_else(sleeper):
    sim = simulate(FLAT, it=sleeper, hard=crate((3, 9, 0)), jelly=soft((6, 9, 0)))
    sim.step(30)
    heights = [place(sim, name)[1] for name in ("it", "hard", "jelly")]
    assert heights == pytest.approx([5, 9 - G / 8, 9 - G / 8], abs=0.02)


@pytest.mark.slow
def test_a_ball_stops_rocking_and_sleeps():
    settle(simulate(FLAT, it=f"{placed((0, 1.5, 0))}, shape: {{sphere: 0.5}}, soft_body: {{}}"), ticks=240)


@pytest.mark.parametrize(("time_scale", "speed"), [(0.2, 5), (4, 5), (1, 60)])
@pytest.mark.slow
def test_a_hard_landing_leaves_it_whole_and_above_ground(time_scale, speed):
    sim = simulate(FLAT, it=soft((0, 1, 0), turn=(20, 0, 30)))
    sim["it"][SoftBody].velocities, sim.world.time_scale = (0, -speed, 0), time_scale
    sim.step(20)
    sim.world.time_scale = 1
    heights = settle(sim, ticks=900)[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 1), abs=0.015)
