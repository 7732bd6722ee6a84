"""Both forms of the rotation maths, against SciPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from engine.core import color, quat, rotations, vec

turns = st.integers(0, 10_000).map(lambda seed: Rotation.random(rng=seed))
vectors = st.integers(0, 10_000).map(lambda seed: np.random.default_rng(seed).normal(size=3))


def same_turn(quaternion, expected):
    return (Rotation.from_quat(quaternion) * expected.inv()).magnitude() < 1e-7


@given(turns, turns, vectors)
def test_products_and_rotated_vectors(a, b, v):
    p, q = a.as_quat(), b.as_quat()
    assert same_turn(rotations.multiply(p, q), a * b) and same_turn(quat.mul(tuple(p), tuple(q)), a * b)
    assert rotations.rotate(p, v) == pytest.approx(a.apply(v)) == quat.rotate(tuple(p), tuple(v))
    assert quat.to_vector(tuple(p)) == pytest.approx(a.as_rotvec())
    assert same_turn(quat.from_vector(tuple(v)), Rotation.from_rotvec(v))


@given(turns, turns, st.floats(0, 1))
def test_slerp(a, b, t):
    assert same_turn(rotations.slerp(a.as_quat(), b.as_quat(), t), Slerp([0, 1], Rotation.concatenate([a, b]))(t))


@given(turns)
def test_euler_angles_roll_first_and_yaw_last(turn):
    yaw, pitch, roll = turn.as_euler("YXZ", degrees=True)
    assert same_turn(rotations.from_euler([pitch, yaw, roll]), turn)
    assert rotations.to_euler(turn.as_quat()) == pytest.approx([pitch, yaw, roll])


@given(turns, vectors, st.sampled_from([1, -1]))
def test_matrices_come_apart_as_they_were_put_together(turn, shift, mirror):
    matrix = rotations.compose(shift, turn.as_quat(), (2 * mirror, 3, 0.5))
    assert matrix[:3, :3] == pytest.approx(turn.as_matrix() * (2 * mirror, 3, 0.5))
    translation, rotation, scale = rotations.decompose(matrix)
    assert same_turn(rotation, turn) and [*translation, *scale] == pytest.approx([*shift, 2 * mirror, 3, 0.5])


@given(vectors, vectors, st.booleans())
def test_the_turn_between_directions_even_opposite_ones(start, end, opposite):
    end = -3 * start if opposite else end
    for turn in (rotations.between(start, end), quat.between(tuple(start), tuple(end))):
        assert Rotation.from_quat(turn).apply(rotations.unit(start)) == pytest.approx(rotations.unit(end), abs=1e-6)


def test_smoothing_does_not_depend_on_how_time_is_sliced():
    assert 1 - (1 - vec.approach(0.1, 0.4)) ** 5 == pytest.approx(vec.approach(0.5, 0.4))


def test_srgb():
    assert color.to_linear([0, 0.04045, 0.5, 1]) == pytest.approx([0, 0.0031308, 0.2140411, 1], abs=1e-6)
    assert color.to_srgb(0.18) == pytest.approx(0.4613561, abs=1e-6)
