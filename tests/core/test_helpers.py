"""The vector and rotation helpers, against known answers and SciPy."""

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation, Slerp

import engine as e
from engine.core import rotations


def reference(pitch, yaw, roll):
    return Rotation.from_euler("YXZ", [yaw, pitch, roll], degrees=True)


def test_vectors():
    assert e.normalize((3, 0, 4)) == approx((0.6, 0, 0.8)) and not e.normalize((0, 0, 0)).any()
    assert e.horizontal_length((3, 99, -4)) == 5
    assert e.lerp((0, 2), (4, 4), 0.25) == approx((1, 2.5)) and e.lerp(0.1, 0.7, 1) == 0.7
    assert e.move_toward((0, 0, 0), (3, 0, 4), 1) == approx((0.6, 0, 0.8))
    assert [e.move_toward(0.1, goal, 1) for goal in (0.1, 0.3, -5)] == [0.1, 0.3, -0.9]
    assert [e.smoothstep(share) for share in (-1, 0.25, 2)] == [0, 5 / 32, 1]
    assert {type(e.lerp(1, 2, 0)), type(e.move_toward(1, 2, 5)), type(e.wrap_angle(1))} == {float}


def test_angles_are_those_of_a_transform():
    assert [e.wrap_angle(angle) for angle in (190, -190, 720)] == [-170, 170, 0]
    turned = e.Simulation.from_yaml("entities: {a: {transform: {rotation: [0, 130, 0]}}}")["a"][e.Transform]
    assert e.direction_of(130) == approx(turned.forward, abs=1e-6) and e.yaw_of(turned.forward) == approx(130)


def test_rotations_in_either_form():
    a, b, v = (20, 170, -35), (-50, -150, 10), (1, 2, 3)
    for form in (a, reference(*a).as_quat()):
        assert e.rotate(form, v) == approx(reference(*a).apply(v)) and e.to_euler(form) == approx(a)
        between = Slerp([0, 1], Rotation.concatenate([reference(*a), reference(*b)]))(0.3)
        assert abs(e.slerp(form, b, 0.3) @ between.as_quat()) == approx(1)
    looking = Rotation.from_quat(e.look_rotation(v))
    assert looking.apply((0, 0, 1)) == approx(v / np.linalg.norm(v)) and looking.apply((1, 0, 0))[1] == approx(0)
    with pytest.raises(ValueError, match="pitch, yaw, roll"):
        e.rotate(90, v)


def test_one_rotation_converts_as_an_array_of_them_does():
    angles = [*np.random.default_rng(3).uniform(-180, 180, (200, 3)), (90, 30, 0), (-90, 200, 15), (0, 0, 0)]
    for degrees in angles:
        turn = rotations.from_euler(degrees)
        np.testing.assert_allclose(rotations.from_one_euler(degrees), turn, atol=1e-12)
        np.testing.assert_allclose(rotations.to_one_euler(turn), rotations.to_euler(turn), atol=1e-6)


def test_one_value_gives_what_an_array_of_them_does():
    random = np.random.default_rng(5)
    for turn, vector, (a, b, c) in zip(*(random.normal(0, 200, (50, n)) for n in (4, 3, 3)), strict=True):
        for rotation in turn, turn[:3]:
            assert e.rotate(rotation, vector) == approx(e.rotate([rotation], [vector])[0], abs=1e-9)
            assert e.to_euler(rotation) == approx(e.to_euler([rotation])[0], abs=1e-9)
        assert e.normalize(vector) == approx(e.normalize([vector])[0], abs=1e-15)
        assert e.lerp(a, b, c) == e.lerp([a], [b], c)[0]
        assert e.wrap_angle(a) == e.wrap_angle([a])[0]
        assert e.move_toward(a, b, abs(c)) == e.move_toward([a], [b], abs(c))[0]
