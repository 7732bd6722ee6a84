"""Damaged files end in success or `DataError`, and what loads can be used. FELLWALK_LONG_TESTS=1 tries many more."""

import copy
import os
import random
import re
from contextlib import suppress
from functools import partial

import numpy as np
import pytest

from engine.animation.gait.cycle import cut_cycle
from engine.animation.gait.report import describe, describe_rig
from engine.animation.retarget.retarget import retarget
from engine.assets.heightmap import load_heightmap
from engine.assets.humanoid.roles import ROLES
from engine.assets.images import load_image
from engine.assets.loading import load_model
from engine.assets.rig import RigConfig, load_rig, rig_of
from engine.core.errors import DataError
from tests.assets import fbx_files
from tests.assets.documents import encoded, ktx2, puppet
from tests.assets.figures import Figure
from tests.assets.test_gltf import draco_triangle, meshopt_triangle
from tests.assets.test_heightmap import SAMPLES, png
from tests.assets.test_obj import MTL, RED, SHED, shed

pytestmark = pytest.mark.filterwarnings("ignore::engine.core.errors.DataWarning", "error::RuntimeWarning")

EFFORT = 30 if os.environ.get("FELLWALK_LONG_TESTS") == "1" else 1
ODD_VALUES = [
    None,
    True,
    -1,
    0,
    1,
    2,
    3,
    0.5,
    255,
    2**32,
    1e11,
    1e300,
    float("nan"),
    "",
    "x",
    "\ud800",
    [],
    [0],
    [[]],
    {},
]
ODD_WORDS = ["", "0", "-1", "1e11", "1e-30", "nan", "{", "}", "JOINT", "End Site", "OFFSET 0 0 0", "Xscale", "\n"]
ODD_ELEMENTS = {"i": (0, -1, 7, 2**31 - 1), "f": (-1, 1e11, 1e30, np.nan)}


def damaged_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 1, 3, 10))):
        data[chance.randrange(len(data))] = chance.choice((0, 1, 127, 128, 255, *b"0159 .", chance.randrange(256)))
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def damaged_document(document, chance):
    document = copy.deepcopy(document)
    for holder, key in chance.sample(list(slots(document)), chance.choice((1, 1, 2))):
        holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    if chance.random() < 0.3:
        document.binary = damaged_bytes(document.binary, chance)
    return document.glb()


def damaged_fbx(chance):
    """Sound in its encoding, so that the damage reaches what reads the records."""
    file = fbx_files.puppet(RED)
    places = [(holder, key) for holder, key in slots([file.objects, file.connections]) if type(holder[key]) is not list]
    for holder, key in chance.sample(places, chance.choice((1, 2, 5))):
        old = holder[key]
        if isinstance(old, np.ndarray) and chance.random() < 0.8:
            new = old[: chance.choice((len(old), len(old), len(old) - 1, 0))].copy()
            new[chance.randrange(len(old) + 1) :][:1] = chance.choice(ODD_ELEMENTS[old.dtype.kind])
            holder[key] = new
        elif len(holder) == 3 and type(holder[-1]) is list:
            holder[key] = "Renamed"
        else:
            holder[key] = chance.choice((-1, 0, 2, 101, 105, 2**62, 0.5, 1e11, 1e300, np.nan, "", "x", np.zeros(2)))
    return file.encoded(chance.choice(fbx_files.ENCODINGS))


def damaged_words(text, chance):
    words = re.split(r"(\s+)", text)
    for _ in range(chance.choice((1, 1, 3))):
        words[2 * chance.randrange(min(len(words) // 2, chance.choice((400, 10_000))))] = chance.choice(ODD_WORDS)
    return "".join(words).encode()


def survive(folder, suffix, count, damage, use):
    loaded = 0
    for seed in range(count * EFFORT):
        path = folder / f"{seed}{suffix}"
        path.write_bytes(damage(random.Random(seed)))
        with suppress(DataError):
            use(path)
            loaded += 1
        path.unlink()
    assert 0 < loaded < count * EFFORT


def use_model(path):
    describe(path)
    model = load_model(path)
    for clip in (None, *model.clips):
        assert np.isfinite(model.pose(clip, 0.3).all_vertices()).all()
    for primitive in (primitive for part in model.parts for primitive in part.primitives):
        assert primitive.indices.max(initial=0) < max(len(primitive.positions), 1)
        if texture := primitive.material.base_color_map:
            assert texture.image.pixels.shape[2] == 4


@pytest.mark.parametrize("build", [puppet, draco_triangle, meshopt_triangle])
def test_gltf(tmp_path, build):
    document = build()
    survive(tmp_path, ".glb", 200, lambda chance: damaged_document(document, chance), use_model)
    survive(tmp_path, ".glb", 100, lambda chance: damaged_bytes(document.glb(), chance), use_model)


def test_fbx(tmp_path):
    survive(tmp_path, ".fbx", 80, damaged_fbx, use_model)
    for data in map(fbx_files.puppet(RED).encoded, fbx_files.ENCODINGS):
        survive(tmp_path, ".fbx", 40, partial(damaged_bytes, data), use_model)


def test_every_array_of_an_fbx_with_each_odd_element(tmp_path):
    file = fbx_files.puppet(RED)
    arrays = [holder[key] for holder, key in slots(file.objects) if isinstance(holder[key], np.ndarray)]
    for number, array in enumerate(arrays):
        sound = array[0]
        for odd in ODD_ELEMENTS[array.dtype.kind]:
            array[0] = odd
            with suppress(DataError):
                use_model(file.save(tmp_path / f"{number} {odd}.fbx"))
        array[0] = sound
    assert len(arrays) > 25


def test_obj_and_mtl(tmp_path):
    def beside_damaged_mtl(chance):
        (tmp_path / "my shed.mtl").write_bytes(damaged_words(MTL, chance))
        return SHED.encode()

    def with_another_digit(chance):
        at = chance.choice(list(re.finditer(r"\d", SHED))).start()
        return (SHED[:at] + chance.choice(("0", "9", "99", "-99", "9" * 30)) + SHED[at + 1 :]).encode()

    shed(tmp_path)
    survive(tmp_path, ".obj", 60, with_another_digit, use_model)
    survive(tmp_path, ".obj", 40, partial(damaged_words, SHED), use_model)
    survive(tmp_path, ".obj", 40, partial(damaged_bytes, SHED.encode()), use_model)
    survive(tmp_path, ".obj", 40, beside_damaged_mtl, use_model)


def test_humanoids_through_retargeting(tmp_path):
    target, document = Figure("unreal").rig(tmp_path), Figure("numbers").document(walking=True)
    take = Figure("plain").capture(tmp_path, seconds=0.5).model.path.read_text()

    def use(path):
        rig = rig_of(load_model(path))
        baked = [(target, retarget(rig, cut_cycle(rig, clip), target)) for clip in rig.model.clips]
        for owner, clip in baked:
            assert np.isfinite(owner.model.pose(clip, 0.1).matrices).all()

    survive(tmp_path, ".glb", 60, lambda chance: damaged_document(document, chance), use)
    survive(tmp_path, ".bvh", 40, lambda chance: damaged_words(take, chance), use)
    survive(tmp_path, ".bvh", 40, lambda chance: damaged_bytes(take.encode(), chance), use_model)


@pytest.mark.parametrize(
    ("suffix", "data"),
    [(".png", png(SAMPLES, 2)), (".tif", encoded(SAMPLES.astype(np.float32), "TIFF")), (".r32", bytes(100))],
    ids=["png", "tiff", "raw"],
)
def test_heightmaps(tmp_path, suffix, data):
    def use(path):
        assert np.isfinite(load_heightmap(path).heights).all()

    survive(tmp_path, suffix, 200, lambda chance: damaged_bytes(data, chance), use)


@pytest.mark.parametrize("uastc", [False, True])
def test_ktx2(tmp_path, uastc):
    pytest.importorskip("opengl_basisu")
    data = ktx2(np.arange(64, dtype=np.uint8).reshape(4, 4, 4), uastc)
    survive(tmp_path, ".ktx2", 200, lambda chance: damaged_bytes(data, chance), lambda path: load_image(path).decoded())


def test_roles_given_to_the_wrong_joints(tmp_path):
    sound = Figure("unreal").rig(tmp_path, walking=True)
    for seed in range(15 * EFFORT):
        chance = random.Random(seed)
        roles = {role: chance.choice(sound.skeleton.names) for role in chance.sample(ROLES, chance.choice((1, 4, 23)))}
        rig = load_rig(RigConfig(file=sound.model.path, roles=roles))
        assert describe_rig(rig)["roles"].items() >= roles.items()
        for source, target in ((rig, sound), (sound, rig)):
            with suppress(DataError):
                clip = retarget(source, cut_cycle(source, source.model.clips[0]), target, {"head": "head"})
                assert np.isfinite(target.model.pose(clip, 0.1).matrices).all()
