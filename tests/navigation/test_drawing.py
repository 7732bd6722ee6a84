import numpy as np
from pytest import approx

from engine import Transform
from engine.inspector.layers import navigation
from tests.inspector.test_layers import points
from tests.navigation.mazes import block, walker
from tests.terrain.grounds import simulate


def test_each_floor_is_drawn_and_drawing_changes_nothing():
    parts = {"deck": block(-2, -2, 2, 2, 2.8, 3), "eye": "camera: {}", "up": "nav_link: {ladder: [0, 3, 1]}"}
    sim, unseen = (simulate("{size: [10, 10]}", a=walker(4, 4, "{go_to: [-4, 4]}"), **parts) for _ in range(2))
    nodes = points(navigation.surface, sim, navigation.WALKABLE)
    assert set(nodes[:, 1].round(2)) == {0, 3}
    assert (abs(nodes).max(), abs(nodes[nodes[:, 1] > 1, ::2]).max()) == (approx(5), approx(1.75, abs=0.25))
    np.testing.assert_allclose(points(navigation.surface, sim, navigation.LINK), [(0, 0, 0), (0, 3, 1)])
    sim.step(10)
    unseen.step(10)
    assert sim.state_hash() == unseen.state_hash()
    np.testing.assert_allclose(
        points(navigation.paths, sim, navigation.PATH), [sim["a"][Transform].position, (-4, 0, 4)]
    )


def test_a_cone_has_its_range_and_angle():
    guard = "transform: {rotation: [0, 90, 0]}, sight: {of: gem, range: 4, angle: 60}"
    sim = simulate(None, eye="camera: {}", guard=guard, gem="transform: {position: [3, 0, 1]}")
    sim.step()
    assert points(navigation.sight, sim, navigation.CONE).max(axis=0) == approx([4, 2, 2], abs=1e-5)
    np.testing.assert_allclose(points(navigation.sight, sim, navigation.SEEN), [(0, 0, 0), (3, 0, 1)])


def test_the_rim_is_drawn_where_the_surface_ends_and_the_grid_thins_with_distance():
    eye = "transform: {position: [0, 5, 20]}, camera: {}"
    sim = simulate("{size: [40, 40]}", a=walker(8, 8, "{}"), hut=block(-2, -2, 2, 2, 0, 4), eye=eye)
    rim = points(navigation.surface, sim, navigation.RIM)
    reach = np.abs(rim[rim[:, 1] < 1]).max(axis=1)
    assert (reach < 2.7).any() and ((reach > 19) | ((reach > 2) & (reach < 2.7))).all()
    z = points(navigation.surface, sim, navigation.WALKABLE)[:, 2]
    assert (z < -10).sum() < (z > 10).sum() / 2
