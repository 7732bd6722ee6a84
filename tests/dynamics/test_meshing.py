"""Surfaces into tetrahedra, and back on to them."""

import numpy as np
import pytest

from engine import DataError, Simulation, SoftBody
from engine.core import rotations
from engine.core.groups import connected
from engine.dynamics.soft.forms import solid_form
from engine.dynamics.soft.meshing import fill
from engine.dynamics.soft.surface import check_closed, corners_of, primitives_of
from engine.dynamics.soft.tetrahedra import neighbours_of, volumes_of
from engine.visuals.shape import ShapeConfig


def triangles(**shape):
    return corners_of(primitives_of(ShapeConfig.model_validate(shape)))


def pieces(tetrahedra):
    neighbours = neighbours_of(tetrahedra)
    links = np.column_stack([np.nonzero(neighbours >= 0)[0], neighbours[neighbours >= 0]])
    return len(np.unique(connected(*links.T, len(tetrahedra))))


def mushroom(stem=0.3):
    """Two shells that overlap."""
    cap = triangles(sphere=1) * (1.2, 0.45, 1.2) + (0, 1.6, 0)
    return np.concatenate([cap, triangles(cylinder={"radius": stem, "height": 1.5}) + np.array((0, 0.75, 0))])


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        ({"box": [1, 2, 0.5]}, 1),
        ({"sphere": 0.5}, np.pi / 6),
        ({"cylinder": {}}, np.pi / 4),
        ({"cone": {}}, np.pi / 12),
    ],
)
@pytest.mark.parametrize("is_inside_out", [False, True])
def test_tetrahedra_fill_a_shape(shape, volume, is_inside_out):
    nodes, tetrahedra = fill(triangles(**shape)[:, :: -1 if is_inside_out else 1], 0.125)
    volumes = volumes_of(nodes, tetrahedra)
    assert volumes.sum() == pytest.approx(volume, rel=0.06)
    assert volumes.min() > 0.03 * 0.125**3
    assert pieces(tetrahedra) == 1


def test_the_skin_of_a_ball_lies_on_the_ball():
    form = solid_form(ShapeConfig(sphere=0.5), (1, 1, 1), 0.17, False)
    errors = np.abs(np.linalg.norm(form.nodes[np.unique(form.triangles)], axis=1) - 0.5)
    assert errors.mean() < 0.01 and errors.max() < 0.04


@pytest.mark.parametrize("stem", [0.3, 0.03])
def test_a_part_that_is_thinner_than_a_cell_still_holds(stem):
    nodes, tetrahedra = fill(mushroom(stem), 0.45)
    assert pieces(tetrahedra) == 1
    assert (nodes[:, 1].min(), nodes[:, 1].max()) == pytest.approx((0, 2.05), abs=0.1)


def test_a_hollow_stays_empty():
    nodes, tetrahedra = fill(np.concatenate([triangles(box=1), triangles(box=0.5)[:, ::-1]]), 0.25)
    assert volumes_of(nodes, tetrahedra).sum() == pytest.approx(1 - 0.5**3, rel=0.02)


@pytest.mark.parametrize("shape", [{"box": [2, 1, 1]}, {"sphere": 0.5}])
def test_the_surface_rides_any_affine_motion_exactly_and_stays_closed(shape):
    form = solid_form(ShapeConfig.model_validate(shape), (1, 1, 1), 0.3, False)
    (surface,), linear = form.primitives, rotations.to_matrix(rotations.from_euler((10, 50, 20))) * (1, 0.5, 2)
    moved = form.vertices(form.nodes @ linear.T + (1, 2, 3))
    assert moved[:, 0] == pytest.approx(surface.positions @ linear.T + (1, 2, 3), abs=1e-6)
    assert moved[:, 1] == pytest.approx(rotations.unit(surface.normals @ np.linalg.inv(linear)), abs=1e-5)
    corners = corners_of([surface])
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max() <= 0.3
    check_closed(corners)


def as_model(folder, corners):
    lines = [f"v {x} {y} {z}" for x, y, z in corners.reshape(-1, 3).tolist()]
    lines += [f"f {i} {i + 1} {i + 2}" for i in range(1, 3 * len(corners), 3)]
    (folder / "thing.obj").write_text("\n".join(lines))
    keys = "cell: 0.45, young: 2e5, density: 40, damping: 4, pin: bottom"
    return Simulation.from_yaml(f"entities:\n  it: {{model: thing.obj, soft_body: {{{keys}}}}}", folder=folder)


@pytest.mark.slow
def test_a_mushroom_stands_and_springs_back_from_a_blow(tmp_path):
    sim = as_model(tmp_path, mushroom(0.4))
    it = sim["it"][SoftBody]
    rest = it.positions
    it.apply_impulse((0, -150, 0), at=(1.1, 1.7, 0))
    sim.step(8)
    assert np.abs(it.positions - rest).max() > 0.1
    sim.step(240)
    assert np.abs(it.positions - rest).max() < 0.1


def test_a_model_that_encloses_nothing_is_refused(tmp_path):
    box = triangles(box=1)
    fold = np.concatenate([box[:6], box[:6, ::-1]])
    for corners, words in (box[2:], "is open along 4 edges"), ([*box[1:], box[0, ::-1]], "opposite"), (fold, "nothing"):
        with pytest.raises(DataError, match=rf"<scene>:2:\d+: .*{words}"):
            (folder := tmp_path / words).mkdir()
            as_model(folder, np.array(corners))
