"""What is kept on disk is what would be worked out afresh, and is never taken for another asset's."""

import io
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from engine.animation.clips import library
from engine.animation.gait.measure import measure_gait
from engine.animation.retarget.retarget import retarget
from engine.assets.derived import cached_by_contents, key_of
from engine.assets.images import Image
from engine.assets.loading import load_model
from engine.assets.rig import rig_of
from engine.core.disk_cache import content_key
from engine.core.errors import DataWarning
from engine.render.meshes import simplify
from engine.render.meshes.geometry import posable_geometry
from engine.render.surface import textures
from engine.render.surface.mipmaps import Content, mip_chain

MODELS = Path(__file__).parents[2] / "data" / "models"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.core.disk_cache.derived_folder", lambda: tmp_path / "derived")
    return tmp_path / "derived"


def rig(name, folder=MODELS):
    return rig_of(load_model(folder / f"{name}.glb"))


def test_a_copy_of_a_file_elsewhere_gets_the_same_bits_without_the_work(folder, tmp_path, monkeypatch):
    def derived(source, target):
        clip = library._retarget(source, source.model.clips[0], target)
        return content_key([clip, library._measure(target, clip), library._bake(target, clip, "root_motion", None)])

    source, target = rig("dances"), rig("villager_1")
    clip = retarget(source, source.model.clips[0], target)
    baked = library._bake.__wrapped__.__wrapped__(target, clip, "root_motion", None)
    fresh = content_key([clip, measure_gait(target, clip), baked])
    assert derived(source, target) == fresh
    for name in ("dances", "villager_1"):
        shutil.copy(MODELS / f"{name}.glb", tmp_path)
    monkeypatch.setattr(pickle, "dumps", None)  # so nothing can be made again
    assert derived(rig("dances", tmp_path), rig("villager_1", tmp_path)) == fresh


def test_a_change_to_one_vertex_joint_or_key_is_another_asset():
    whole, clip = rig("villager_1"), rig("dances").model.clips[0]

    def nudged(holder, name):
        array = getattr(holder, name).copy()
        array.flat[-1] += 1e-4
        return replace(holder, **{name: array})

    model, (*others, part) = whole.model, whole.model.parts
    parts = [replace(part, skin=nudged(part.skin, "inverse_binds"))]
    parts += [replace(part, primitives=(nudged(part.primitives[0], name),)) for name in ("positions", "weights")]
    parts += [replace(part, primitives=part.primitives[:1] * 2)]
    models = [replace(model, parts=(*others, each)) for each in parts]
    models += [replace(model, skeleton=nudged(model.skeleton, "translations")), replace(model, is_capture=True)]
    assets = [whole, nudged(whole, "root"), replace(whole, roles={}), *(replace(whole, model=each) for each in models)]
    assets += [clip, replace(clip, channels=(*clip.channels[:-1], nudged(clip.channels[-1], "values")))]
    assert len(set(map(key_of, assets))) == len(assets)


def test_an_error_is_not_kept(folder):
    def refuse(clip):
        raise ValueError(clip.name)

    with pytest.raises(ValueError, match=rig("dances").model.clips[0].name):
        cached_by_contents(refuse)(rig("dances").model.clips[0])
    assert not folder.exists()


def test_levels_of_detail_are_kept_and_take_the_materials_of_whoever_asks(folder, monkeypatch):
    geometries = posable_geometry(rig("villager_1"))[0]
    first = simplify.levels_of_detail(geometries, 1.0)
    monkeypatch.setattr(simplify, "_Simplifier", None)
    painted = [replace(each, material=replace(each.material, name="painted")) for each in geometries]
    again = simplify.levels_of_detail(painted, 1.0)
    assert len(again) == len(first) > 2
    for old, new in zip(first, again, strict=True):
        for a, b in zip(old.geometries, new.geometries, strict=True):
            assert np.array_equal(a.vertices, b.vertices) and np.array_equal(a.indices, b.indices)
            assert b.material.name == "painted"


def test_a_mip_chain_is_kept_but_a_damaged_picture_warns_every_time(folder, monkeypatch):
    pixels = np.random.default_rng(0).integers(256, size=(16, 16, 4), dtype=np.uint8)
    PIL.Image.fromarray(pixels).save(file := io.BytesIO(), "png")
    for _ in range(2):
        with pytest.warns(DataWarning, match="damaged"):
            textures._kept_chain(Image(Path("cut.png"), file.getvalue()[:400]), Content("color"))
    for _ in range(2):
        for content in (Content("color"), Content("data")):
            chain = textures._kept_chain(Image(Path("a.png"), file.getvalue()), content)
            assert content_key(chain) == content_key(mip_chain(pixels, content))
        monkeypatch.setattr(textures, "mip_chain", None)


START = """
import pathlib, sys, warnings
from engine import Simulation
from engine.core import disk_cache
from game.paths import MAIN_SCENE
disk_cache.derived_folder = lambda: pathlib.Path(sys.argv[1])
with warnings.catch_warnings(record=True, action="always") as said:
    sim = Simulation.load(MAIN_SCENE)
    sim.events.emit("begin")
    sim.input.hold(move=(0, 1))
    sim.step(90)
print(sim.state_hash(), [str(each.message) for each in said if each.category.__name__ == "DataWarning"])
print(any(f"scipy.{name}" in sys.modules for name in ("sparse", "spatial", "ndimage")))
"""


@pytest.mark.slow
def test_the_games_second_start_plays_as_its_first_did_and_needs_no_scipy(tmp_path):
    command = [sys.executable, "-c", START, tmp_path]
    first, second = (subprocess.check_output(command, cwd=MODELS.parents[1], text=True).splitlines() for _ in range(2))
    assert first[0] == second[0] and (first[1], second[1]) == ("True", "False")
