"""Every file that the generators write, by its path under data/."""

import io
from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

from engine.core.arrays import Floats
from engine.core.color import to_srgb
from tools.art import gltf, scenery, terrain, textures
from tools.art.figure import cast
from tools.art.fox.fox import fox
from tools.art.lantern import lantern
from tools.art.mesh import Mesh
from tools.art.props import beacon, cottages, lakeside, village, wild
from tools.art.sound.catalog import SOUNDS, sound
from tools.art.valley.files import VALLEY

FILES: dict[str, Callable[[], bytes]] = {
    "models/hero.glb": cast.hero,
    "models/keeper.glb": cast.keeper,
    **{f"models/villager_{number}.glb": partial(cast.villager, number) for number in cast.VILLAGERS},
    "models/dances.glb": cast.dancer,
    "models/fox.glb": fox,
    **{f"sounds/{name}.wav": partial(sound, name) for name in SOUNDS},
    "models/pine.glb": lambda: _model("pine", scenery.pine()),
    "models/pine_far.glb": lambda: _model("pine", scenery.pine(far=True)),
    "models/birch.glb": lambda: _model("birch", scenery.birch()),
    "models/birch_far.glb": lambda: _model("birch", scenery.birch(far=True)),
    "models/rock.glb": lambda: _model("rock", scenery.rock()),
    "models/rock_far.glb": lambda: _model("rock", scenery.rock(far=True)),
    "models/grass_tuft.glb": lambda: _model("grass_tuft", scenery.grass_tuft()),
    "models/lantern.glb": lambda: gltf.encode(lantern()),
    "models/beacon.glb": lambda: _model("beacon", beacon.beacon()),
    "models/cottage.glb": lambda: gltf.encode(cottages.thatched()),
    "models/cottage_2.glb": lambda: gltf.encode(cottages.slated()),
    "models/lamp_post.glb": lambda: gltf.encode(village.lamp_post()),
    "models/fence.glb": lambda: _model("fence", village.fence()),
    "models/signpost.glb": lambda: _model("signpost", village.signpost()),
    "models/well.glb": lambda: _model("well", village.well()),
    "models/bunting.glb": lambda: _model("bunting", village.bunting()),
    "models/jetty.glb": lambda: _model("jetty", lakeside.jetty()),
    "models/boat.glb": lambda: _model("boat", lakeside.boat()),
    "models/reeds.glb": lambda: _model("reeds", lakeside.reeds()),
    "models/standing_stone.glb": lambda: _model("standing_stone", wild.standing_stone()),
    "models/hold.glb": lambda: _model("hold", wild.hold()),
    "models/crag.glb": lambda: _model("crag", wild.crag()),
    "models/bush.glb": lambda: _model("bush", wild.bush()),
    "models/flowers.glb": lambda: _model("flowers", wild.flowers()),
    "terrain/fell.png": lambda: _heightmap(terrain.fell()),
    "textures/grass.png": lambda: _texture(textures.grass()),
    "textures/rock.png": lambda: _texture(textures.rock()),
    "textures/path.png": lambda: _texture(textures.path()),
    **VALLEY,
}


def _model(name: str, mesh: Mesh) -> bytes:
    return gltf.encode([gltf.Part(name, mesh)])


def _heightmap(heights: Floats) -> bytes:
    return _png(Image.fromarray(np.round(heights * 65535).astype(np.uint16)))


def _texture(linear: Floats) -> bytes:
    return _png(Image.fromarray(np.round(to_srgb(linear.clip(0, 1)) * 255).astype(np.uint8)))


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()
