from itertools import permutations, product

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine.assets.loading import load_model
from engine.core.errors import DataError, DataWarning

ORDERS = ["".join(order) for order in permutations("XYZ")]
ARM = """HIERARCHY
ROOT Upper arm
{{
  OFFSET 9 9 9
  CHANNELS 6 Xposition Yposition Zposition {0}rotation {1}rotation {2}rotation
  JOINT Löwer arm
  {{
    OFFSET 1 2 3
    CHANNELS 4 {3}rotation {4}rotation {5}rotation Yposition
    End Site
    {{
      OFFSET 4 5 6e-1
    }}
  }}
}}
MOTION
Frames: 2
Frame Time: .5
0 0 0 0 0 0 0 0 0 2
1 0 2 10 20 30 40 50 60 7
"""
PLAIN = ARM.format(*"ZXYZXY")


def load(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return load_model(path)


def test_every_rotation_order_on_each_joint(tmp_path):
    for upper, lower in product(ORDERS, ORDERS):
        model = load(tmp_path / f"{upper}{lower}.bvh", ARM.format(*upper, *lower))
        first, second = Rotation.from_euler(upper, (10, 20, 30), True), Rotation.from_euler(lower, (40, 50, 60), True)
        elbow = np.add((1, 0, 2), first.apply((1, 7, 3)))
        np.testing.assert_allclose(model.pose(0, 0.5).position("Löwer arm"), elbow)
        np.testing.assert_allclose(model.pose(0, 0.5).position(2), elbow + (first * second).apply((4, 5, 0.6)))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (PLAIN.replace("\n", "\r\n").replace("  ", "\t"), "utf-8-sig"),
        (PLAIN.replace("\n", "\n\n") + "\0", "utf-16"),
        (PLAIN.replace("\n", "\r").rstrip(), "utf-8"),
        (
            PLAIN.replace("arm\n{", "arm {")
            .replace("Site\n    {", "site{")
            .replace("s: ", "s:")
            .replace("e: ", "e : "),
            "utf-8",
        ),
        (PLAIN.replace("OFFSET", "offset").replace("rotation", "ROTATION").replace("MOTION", "Motion"), "utf-8"),
        (PLAIN.replace(" 30 ", " 30\n"), "utf-8"),
    ],
    ids=range(6),
)
def test_dialects_read_alike(tmp_path, text, encoding):
    clean, model = load(tmp_path / "clean.bvh", PLAIN), load(tmp_path / "a.BVH", text, encoding)
    assert model.skeleton.names == clean.skeleton.names
    np.testing.assert_array_equal(model.pose(0, 0.3).matrices, clean.pose(0, 0.3).matrices)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("10 20", "10 2,5", r"a.bvh:20:10: expected a number(.|\n)*decimals take a point"),
        ("10 20", "10 nan", "a.bvh:20:10: `nan` is not a finite number"),
        (" 60 7", "", "need 20 numbers, not 18"),
        ("Frames: 2", "Frames: 999999999999", "cut off"),
        ("Time: .5", "Time: 0", "frame time must be at least"),
        ("Time: .5", "Time: 1e9", "the limit is 3,600"),
        ("Xposition", "Xpositon", "did you mean `Xposition`"),
        ("}\nMOTION", "MOTION", "a.bvh:15:1: expected `OFFSET`"),
        ("End Site\n", "JOINT a {\n" * 100_000, "the limit is 4,096"),
    ],
    ids=range(9),
)
def test_bad_files(tmp_path, old, new, words):
    with pytest.raises(DataError, match=words):
        load(tmp_path / "a.bvh", PLAIN.replace(old, new))


def test_a_frame_count_that_is_off_by_one_only_warns(tmp_path):
    with pytest.warns(DataWarning, match="holds 2 frames, not 3"):
        assert load(tmp_path / "a.bvh", PLAIN.replace("Frames: 2", "Frames: 3")).clips[0].duration == 0.5
