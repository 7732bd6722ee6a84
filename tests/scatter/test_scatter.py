import numpy as np
import pytest
from PIL import Image
from pytest import approx
from scipy.spatial.distance import pdist

from engine import Simulation, Terrain
from engine.core.errors import DataWarning
from engine.scatter.scatter import Scatter
from engine.visuals.mesh import Instances
from tests.support import DATA, refusal

# Level at y = 0 for x < 0, and then rising at 45 degrees.
LAND = {"terrain": {"heights": [[0, 0, 50]] * 2, "size": [100, 60]}}


def planted(seed=0, land=LAND, transform=None, **options):
    forest = {"transform": transform, "scatter": {"shape": {"cone": {}}, "count": 600} | options}
    entities = {"forest": forest} | ({"land": land} if land else {})
    return Simulation.from_yaml("entities:", seed, {"entities": entities})


def positions(**options):
    return planted(**options)["forest"][Scatter].positions


def test_the_same_seeds_plant_the_same_forest():
    assert np.array_equal(positions(), positions())
    assert not np.array_equal(positions(), positions(seed=1))


def test_copies_stand_on_the_ground_all_over_the_terrain():
    sim = planted(land=LAND | {"transform": {"position": [500, 3, 0], "rotation": [0, 90, 0]}})
    x, y, z = sim["forest"][Scatter].positions.T
    assert len(x) == 600 and y == approx(sim["land"][Terrain].height_at(x, z))
    assert (x.min(), x.max(), z.min(), z.max()) == approx((470, 530, -50, 50), abs=1.5)


def test_an_area_is_centred_on_the_entity_and_ends_with_the_terrain():
    x, _, z = positions(area=[20, 4], transform={"position": [45, 0, 10]}).T
    assert (x.min(), x.max(), z.min(), z.max()) == approx((35, 50, 8, 12), abs=0.3)


def test_with_no_terrain_the_ground_is_level():
    assert positions(land=None, area=[9, 9], transform={"position": [0, 7, 0]})[:, 1] == approx(7)


@pytest.mark.parametrize(
    ("rule", "span"), [({"slope": [0, 10]}, (-50, 0)), ({"slope": [40, 50]}, (0, 50)), ({"height": [10, 20]}, (10, 20))]
)
def test_slope_and_height_limit_where_they_grow(rule, span):
    x = positions(**rule)[:, 0]
    assert len(x) == 600 and (x.min(), x.max()) == approx(span, abs=0.7)


def test_a_mask_sets_the_density(tmp_path):
    Image.fromarray(np.uint8([[255, 85], [0, 0]])).save(tmp_path / "mask.png")
    x, _, z = positions(mask=str(tmp_path / "mask.png"), count=4000).T
    assert z.max() < 0 and np.mean(x < 0) == approx(0.75, abs=0.03)


def test_spacing_keeps_them_apart():
    points = positions(spacing=2)[:, ::2]
    assert len(points) == 600 and 2 <= pdist(points).min() < 2.05


@pytest.mark.parametrize("rule", [{"spacing": 30}, {"height": [900, 901]}])
def test_a_forest_that_cannot_fit_warns_and_ends(rule):
    with pytest.warns(DataWarning, match="room for only"):
        assert len(positions(**rule)) < 20


def test_copies_are_scaled_sunk_and_leant():
    forest = planted(slope=[40, 50], align=1, sink=0.5, scale=[2, 3])["forest"]
    matrices, scatter = forest[Instances].matrices, forest[Scatter]
    up = np.outer(scatter.scales, (-1, 1, 0)) / np.sqrt(2)
    assert matrices[..., 1] == approx(up, abs=1e-5) and matrices[..., 3] == approx(scatter.positions - up / 2, abs=1e-4)
    assert np.linalg.det(matrices[..., :3]) == approx(scatter.scales**3, rel=1e-4)
    assert (scatter.scales.min(), scatter.scales.max()) == approx((2, 3), abs=0.02)


def test_only_what_has_a_distance_and_no_trunk_may_be_thinned():
    options = ({"distance": 30}, {}, {"distance": 30, "trunk_radius": 0.3})
    assert [planted(**each)["forest"][Instances].is_decoration for each in options] == [True, False, False]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("count: 5, area: [1, 1]", "`model` or a `shape`"),
        ("model: models/pine.glb, count: 5", "needs an `area`"),
        ("model: models/pine.glb, count: 1e9", "2000000"),
        ("model: models/pine.glb, count: 5, terrain: nowhere", "unknown entity"),
        ("model: models/pine.glb, count: 5, scale: [0, 1]", "greater than 0"),
        ("model: models/pine.glb, count: 5, distance: 5, levels: [{model: models/pine.glb, beyond: 9}]", "less than"),
    ],
)
def test_bad_scatters_are_refused(written, said):
    assert said in str(refusal(f"entities: {{a: {{scatter: {{{written}}}}}}}", folder=DATA))


def test_what_is_kept_on_disk_is_what_is_planted_afresh_whatever_changes(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.core.disk_cache.derived_folder", lambda: tmp_path / "derived")
    Image.fromarray(np.array([[[255, 0, 9], [0, 255, 9]]], np.uint8)).save(mask := tmp_path / "mask.png")
    lands = [LAND | {"transform": change} for change in ({"position": [0, 1, 0]}, {"scale": [1, 2, 1]})]
    lands.append({"terrain": LAND["terrain"] | {"heights": [[0, 1, 50]] * 2}})
    changes = [
        {},
        {"seed": 1},
        {"count": 601},
        {"spacing": 1},
        {"slope": [0, 9]},
        {"height": [9, 50]},
        {"area": [9, 9]},
    ]
    changes += [{"mask": mask}, {"mask": mask, "mask_channel": "green"}, *({"land": land} for land in lands)]

    def forests():
        return [planted(**change)["forest"][Instances].matrices.tobytes() for change in changes]

    first, again = forests(), forests()
    assert len(list((tmp_path / "derived").iterdir())) == len(changes)
    monkeypatch.setattr("engine.scatter.planting.FEWEST_KEPT", np.inf)
    assert first == again == forests()
