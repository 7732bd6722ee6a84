"""The committed files: each is sound, and is what its generator makes today."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from engine.assets.loading import load_model
from tests.support import DATA, documented
from tools.art import terrain
from tools.art.__main__ import main
from tools.art.catalog import FILES


def pixels(source):
    with Image.open(source) as image:
        return np.asarray(image, float)


def triangles(name):
    return np.concatenate([p.positions[p.indices] for part in load_model(DATA / name).parts for p in part.primitives])


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".png")])
def test_a_picture_is_what_its_generator_makes(name):
    committed = pixels(DATA / name)
    assert np.abs(pixels(io.BytesIO(FILES[name]())) - committed).mean() < 1e-3 * committed.max()


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".glb")])
def test_a_model_is_what_its_generator_makes(reloaded, name):
    made, committed = reloaded(FILES[name]()), load_model(DATA / name)
    assert [clip.name for clip in made.clips] == [clip.name for clip in committed.clips]
    for clip in None, *range(len(made.clips)):
        new, old = (model.pose(clip, 0.2, [0.3] * len(model.morph_names)).all_vertices() for model in (made, committed))
        assert_allclose(np.sort(new, axis=0), np.sort(old, axis=0), atol=1e-3)  # ties may order vertices either way


@pytest.mark.parametrize("name", ["pine", "pine_far", "birch", "birch_far", "rock", "rock_far", "lantern"])
def test_a_solid_is_closed_and_faces_outward(name):
    corners = triangles(f"models/{name}.glb")
    ids = np.unique(corners.reshape(-1, 3).round(5) + 0.0, axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = np.stack([ids, np.roll(ids, 1, axis=1)], axis=-1).reshape(-1, 2)
    assert sorted(edges.tolist()) == sorted(edges[:, ::-1].tolist())
    assert np.linalg.det(corners).sum() > 0


def test_the_heros_body_is_closed(hero):
    mesh = hero.parts[0].primitives[0]
    corners = mesh.positions[mesh.indices].astype(float)
    assert_allclose(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).sum(axis=0), 0, atol=1e-6)


@pytest.mark.parametrize("name", ["pine", "birch", "rock"])
def test_a_far_model_is_a_cheap_likeness(name):
    near, far = triangles(f"models/{name}.glb"), triangles(f"models/{name}_far.glb")
    assert len(near) <= 400
    assert len(far) <= 48
    assert far[..., 1].max() == pytest.approx(near[..., 1].max(), rel=0.12)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("name", ["grass", "rock", "path"])
def test_a_texture_has_no_seam(name, axis):
    picture = pixels(DATA / f"textures/{name}.png").swapaxes(0, axis)
    assert np.abs(picture[0] - picture[-1]).mean() < 1.1 * np.abs(np.diff(picture, axis=0)).mean(axis=(1, 2)).max()


def test_the_valley_is_gentle_inside_a_ring_of_fells():
    metres = pixels(DATA / "terrain/fell.png") / 65535 * terrain.HEIGHT
    from_middle = np.hypot(*np.indices(metres.shape) - 128)
    assert np.hypot(*np.gradient(metres))[from_middle < 45].max() < np.tan(np.radians(20))
    assert metres[from_middle > 100].mean() > metres[from_middle < 45].max() + 10


def test_erosion_cuts_deepest_where_most_water_runs():
    hillside = np.outer(np.arange(80.0), np.full(20, 0.5))
    cut = hillside - terrain.eroded(hillside)
    assert cut[20, 10] > cut[45, 10] > cut[70, 10] > 0


def test_the_command_writes_everything_or_what_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tools.art.__main__.__file__", str(tmp_path / "tools/art/__main__.py"))
    monkeypatch.setattr("tools.art.__main__.FILES", {name: name.encode for name in FILES})
    for words in documented("art", "python -m tools.art"):
        main(words)
    assert {name: (tmp_path / "data" / name).read_text() for name in FILES} == {name: name for name in FILES}
    assert sorted(path.name for path in (tmp_path / "preview").rglob("*.*")) == ["hero.glb", "pine.glb"]


def test_the_command_explains_a_wrong_name_and_a_wrong_folder(tmp_path, capsys):
    (tmp_path / "file").touch()
    for arguments, status, words in (["oak"], 2, "no art named 'oak'"), (["pine"], 1, "cannot write"):
        with pytest.raises(SystemExit) as caught:
            main([*arguments, "--out", str(tmp_path / "file")])
        assert caught.value.code == status
        assert words in capsys.readouterr().err
