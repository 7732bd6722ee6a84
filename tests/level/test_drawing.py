"""A level's still parts are merged into a few draws. The same file as one `model` is the reference."""

import numpy as np
import pytest

from engine import Model, Transform
from engine.app.offscreen import studio
from engine.testing import screenshot
from tests.assets.documents import Document
from tests.graphics import needs_gl, scene

pytestmark = needs_gl

SIDE = 6


def tiles(folder, change=lambda nodes: None, name="tiles.glb"):
    """Each has a mesh of its own, in one of two colours, and every third is mirrored."""
    document = Document()
    for color in ([1, 0, 0, 1], [0, 0, 1, 1]):
        document.add("materials", pbrMetallicRoughness={"baseColorFactor": color, "metallicFactor": 0})
    for n in range(SIDE * SIDE):
        mesh = document.mesh([[0, 0, 0], [0.5 + n / 100, 0, 0], [0, 0.8, 0]], material=n % 2)
        place = {"translation": [n % SIDE - 3, n // SIDE - 3, 0], "scale": [1 if n % 3 else -1, 1, 1]}
        document.add("nodes", name=f"tile{n}", mesh=mesh, **place)
    change(document["nodes"])
    return str(document.save(folder / name))


def assert_alike(sim, file, draws):
    picture = screenshot(sim, (64, 64))
    assert studio().renderer.gpu.draw_calls["opaque"] == draws and picture.any()
    place = {"position": sim["wall"][Transform].position.tolist()}
    reference = screenshot(scene({"wall": {"model": file, "transform": place}}), (64, 64))
    assert np.abs(picture.astype(int) - reference).mean() < 0.1


@pytest.fixture
def sim(tmp_path):
    sim = scene({"wall": {"level": tiles(tmp_path), "transform": {"position": [0, 0, -4]}}})
    screenshot(sim, (64, 64))
    return sim


def test_a_draw_for_each_material_even_while_the_whole_moves(sim, tmp_path):
    sim["wall"][Transform].position = (0.3, 0, -5)
    assert_alike(sim, str(tmp_path / "tiles.glb"), 2)


def test_what_moves_leaves_its_batch(sim, tmp_path):
    sim["wall/tile7"][Transform].local_position = (0.4, 0.4, 1)
    assert_alike(sim, tiles(tmp_path, lambda nodes: nodes[7].update(translation=[0.4, 0.4, 1]), "moved.glb"), 3)


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_is_hidden_or_deleted_leaves_its_batch(sim, tmp_path, is_deleted):
    if is_deleted:
        sim.world.delete(sim["wall/tile8"])
    else:
        sim["wall/tile8"][Model].visible = False
    sim.step()
    assert_alike(sim, tiles(tmp_path, lambda nodes: nodes[8].pop("mesh"), "fewer.glb"), 2)


def test_a_node_can_have_a_material_of_its_own(tmp_path):
    unlit = {"tile15": {"material": {"unlit": True}}}
    sim = scene({"wall": {"level": tiles(tmp_path), "children": unlit, "transform": {"position": [0, 0, -4]}}})
    assert (screenshot(sim, (64, 64))[..., :3] == (0, 0, 255)).all(axis=-1).any()
    assert studio().renderer.gpu.draw_calls["opaque"] == 3
