"""What the manual promises of the props."""

import re

import numpy as np
import pytest

from engine.assets.loading import load_model
from tests.support import DATA, ROOT
from tools.art.catalog import FILES

ROWS = re.findall(
    r"^\| `(\w+)` \| ([\d,]+) \| ([\d.]+) x ([\d.]+) x ([\d.]+) \|", (ROOT / "docs/art.md").read_text(), re.MULTILINE
)


def points(name):
    return load_model(DATA / f"models/{name}.glb").pose().all_vertices()


@pytest.mark.parametrize(("name", "triangles", "width", "height", "depth"), ROWS)
def test_a_prop_is_as_listed(name, triangles, width, height, depth):
    parts, (x, y, z) = load_model(DATA / f"models/{name}.glb").parts, points(name).T
    assert sum(len(part.primitives[0].indices) for part in parts) == int(triangles.replace(",", ""))
    size = np.ptp(x), np.ptp(y) if name == "hold" else y.max(), np.ptp(z)
    assert size == pytest.approx((float(width), float(height), float(depth)), abs=0.051)
    assert y.min() < -0.05


def test_every_model_is_in_the_manual():
    manual = (ROOT / "docs/art.md").read_text()
    names = {
        name.removeprefix("models/").removesuffix(".glb").removesuffix("_far")
        for name in FILES
        if name.startswith("models/")
    }
    assert {name for name in names if not re.search(rf"[`/]{name}[`.]", manual)} == set()
    assert len(ROWS) == 17


def test_the_wick_and_the_fire_are_where_the_manual_says():
    beacon = points("beacon")
    assert np.linalg.norm(beacon - (0, 1.3, 0.72), axis=1).min() < 0.01
    basket = beacon[beacon[:, 1] > 2.3]
    assert basket[:, 1].min() < 2.6 < basket[:, 1].max()
    assert np.abs(basket[:, ::2].mean(axis=0)).max() < 0.03
