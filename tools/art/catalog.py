"""Every file that the generators write, by its path under data/."""

from collections.abc import Callable
from functools import partial

from tools.art import gltf, png, scenery, terrain, textures
from tools.art.figure import cast, takes
from tools.art.fox.fox import fox
from tools.art.knight import armor, knight
from tools.art.lantern import lantern
from tools.art.mesh import Mesh
from tools.art.props import beacon, cottages, house, lakeside, loose, mill, stack, village, wild
from tools.art.sound.catalog import SOUNDS, sound
from tools.art.valley import ground, maps, plan
from tools.art.valley.skyline import skyline, skyline_colors
from tools.art.valley.waymarks import waymarks

FILES: dict[str, Callable[[], bytes]] = {
    "models/hero.glb": cast.hero,
    "models/keeper.glb": cast.keeper,
    **{f"models/villager_{number}.glb": partial(cast.villager, number) for number in cast.VILLAGERS},
    "models/dances.glb": cast.dancer,
    **{f"takes/{name}.bvh": partial(takes.capture, name) for name in takes.TAKES},
    "models/fox.glb": fox,
    "models/knight.glb": knight.champion,
    "models/knight_rival.glb": knight.rival,
    "models/sword.glb": lambda: gltf.encode(armor.sword()),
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
    "models/house.glb": house.house,
    "models/mill.glb": mill.mill,
    "models/stack.glb": lambda: _model("stack", stack.stack()),
    "models/crate.glb": lambda: _model("crate", loose.crate()),
    "models/raft.glb": lambda: _model("raft", loose.raft()),
    "models/boulder.glb": lambda: _model("boulder", loose.boulder()),
    "models/span.glb": lambda: _model("span", loose.span()),
    "models/landing.glb": lambda: _model("landing", loose.landing()),
    "models/mushroom_cap.glb": lambda: _model("mushroom_cap", loose.mushroom_cap()),
    "models/mushroom_stem.glb": lambda: _model("mushroom_stem", loose.mushroom_stem()),
    "models/wisp.glb": lambda: _model("wisp", loose.wisp()),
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
    "models/rock_face.glb": lambda: _model("rock_face", wild.rock_face()),
    "models/crag.glb": lambda: _model("crag", wild.crag()),
    "models/bush.glb": lambda: _model("bush", wild.bush()),
    "models/flowers.glb": lambda: _model("flowers", wild.flowers()),
    "terrain/fell.png": lambda: png.heightmap(terrain.fell()),
    "textures/grass.png": lambda: png.texture(textures.grass()),
    "textures/rock.png": lambda: png.texture(textures.rock()),
    "textures/path.png": lambda: png.texture(textures.path()),
    "textures/paving.png": lambda: png.texture(textures.paving()),
    "textures/earth.png": lambda: png.texture(textures.earth()),
    "textures/sail.png": lambda: png.texture(textures.sail()),
    "textures/contact.png": lambda: png.encode(textures.contact()),
    "terrain/valley.png": lambda: png.heightmap(ground.heights() / plan.HEIGHT),
    "terrain/splat.png": lambda: png.encode(maps.splat()),
    "terrain/trees.png": lambda: png.encode(maps.trees()),
    "terrain/plants.png": lambda: png.encode(maps.plants()),
    "terrain/skyline.glb": lambda: gltf.encode(skyline()),
    "terrain/skyline.png": lambda: png.texture(skyline_colors()),
    "terrain/waymarks.glb": lambda: gltf.encode(waymarks()),
}


def _model(name: str, mesh: Mesh) -> bytes:
    return gltf.encode([gltf.Part(name, mesh)])
