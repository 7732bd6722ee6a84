import numpy as np
import pytest

from engine.particles.pool import Particles
from engine.render.view import View
from tests.particles.emitters import load

PLANES = View(np.eye(4), fov=90, aspect=1, near=0.1, far=100).planes
AHEAD = "{position: [0, 0, -10]}"


def seen(sim, blend=1.0):
    return sim.world.resource(Particles).sprites(PLANES, blend)


def test_sprites_run_from_far_to_near_across_emitters():
    other = f"b: {{transform: {AHEAD}, particles: {{burst: 200, sphere: 3, blend: additive}}}}"
    sprites = seen(load("{burst: 200, sphere: 3}", AHEAD, other)[0])
    assert len(sprites) == 400
    assert (np.diff(sprites["position"][:, 2]) >= 0).all()
    assert np.abs(np.diff(sprites["additive"])).sum() > 100


@pytest.mark.parametrize(("position", "count"), [([0, 0, 10], 0), ([20, 0, -10], 0), ([11, 0, -10], 1)])
def test_only_what_cannot_show_is_culled(position, count):
    assert len(seen(load("{burst: 1, size: 3}", f"{{position: {position}}}")[0])) == count


def test_size_colour_and_spin_follow_their_keys():
    keys = """{burst: 1, life: 2, size: {between: [2, 2], over_life: [1, 3, 0]}, brightness: 2, angle: 10,
        color: {over_life: ["#ff0000ff", "#0000ff00"]}, spin: {over_life: [0, 40, 40]}}"""
    sim, _ = load(keys, AHEAD)
    sim.step(90)
    (sprite,) = seen(sim)
    assert sprite.width == pytest.approx(2 * 1.5, abs=1e-3)
    assert sprite.color == pytest.approx([0.5, 0, 1.5, 0.25], abs=1e-4)
    assert np.degrees(sprite.angle) == pytest.approx(10 + 20 + 20, abs=0.01)


def test_a_drawn_value_stays_with_its_particle():
    sim, _ = load("{burst: 500, life: {between: [0.2, 2]}, size: {between: [1, 2]}, sphere: 1}", AHEAD)
    before = {sprite.position.tobytes(): sprite.width for sprite in seen(sim)}
    assert np.mean(list(before.values())) == pytest.approx(1.5, abs=0.04)
    sim.step(60)
    assert 100 < len(seen(sim)) < 400
    assert all(before[sprite.position.tobytes()] == sprite.width for sprite in seen(sim))


def test_sprites_are_drawn_between_ticks():
    sim, _ = load("{burst: 1, velocity: [6, 0, 0]}", AHEAD)
    sim.step(2)
    assert [seen(sim, blend)[0].position[0] for blend in (0, 0.5, 1)] == pytest.approx([0.1, 0.15, 0.2])
