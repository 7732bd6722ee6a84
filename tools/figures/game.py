"""The sample game's pictures: `python -m tools.figures.game`. The hero is put at each place, and then plays."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from engine import Camera, FogVolume, Follow, Hud, Simulation, Terrain, Transform, look_rotation
from engine.core.arrays import Pixels
from engine.testing import contact_sheet, save_gif, screenshot
from game.beacons import Beacon
from game.hero import Hero
from game.paths import MAIN_SCENE
from tools.figures import IMAGES

TILE, GIF_SIZE = (640, 360), (480, 270)
GIF_FRAMES, GIF_TICKS = 48, 6


def main() -> None:
    with _begun() as sim:
        _save(_cover(sim), "game.jpg")
    with _begun() as sim:
        tiles = [_keeper(sim)]
        tiles += [screenshot(sim, TILE) for _ in _tasks(sim)]
        _save(contact_sheet(tiles, 3), "game_tasks.jpg")
    with _begun() as sim:
        save_gif(list(_lighting(sim)), IMAGES / "game.gif", GIF_TICKS)


def _begun() -> Simulation:
    sim = Simulation.load(MAIN_SCENE)
    sim.world.resource(Hud).visible, sim["hero"][Hero].flame = False, 1.0
    sim.events.emit("begin")
    sim.step(100)
    return sim


def _cover(sim: Simulation) -> Pixels:
    """From the road, a while after the mill's beacon was lit."""
    sim["road_beacon"][Beacon].lit = True
    sim.events.emit("lit", sim.world.find("road_beacon"))
    sim.step(900)
    _put(sim, -4.3, 27.5, 170)
    eye = np.array([-5.7, sim["valley"][Terrain].height_at(-5.7, 33.2) + 1.7, 33.2])
    camera = sim.world.spawn(position=eye, camera={"fov": 48})
    camera[Transform].quaternion, camera[Camera].active = look_rotation(eye - (8, 19.5, -16)), True
    return screenshot(sim, (1280, 720))


def _keeper(sim: Simulation) -> Pixels:
    _put(sim, 0.8, 104.2, 150)
    _press(sim, "interact", times=5, ticks=20)
    picture = screenshot(sim, TILE)
    _press(sim, "interact", times=6, ticks=5)
    return picture


def _lighting(sim: Simulation) -> Iterator[Pixels]:
    sim.events.emit("set_out")
    _put(sim, 64.3, 9.2, -70)
    sim.step(90)
    sim.input.press("interact")
    for _ in range(GIF_FRAMES):
        sim.step(GIF_TICKS)
        yield screenshot(sim, GIF_SIZE)


def _tasks(sim: Simulation) -> Iterator[None]:
    """Yields at each moment that is worth a picture."""
    camera = sim["camera"][Follow]
    _put(sim, 15, 2, 78)
    sim.step(60)  # for the view to glide back from the keeper
    yield

    _put(sim, 62, -72, 180)
    _press(sim, "interact", times=2, ticks=40)
    camera.yaw = 195
    _press(sim, "interact", times=1, ticks=24)
    yield

    _put(sim, -50, -69, 180)
    sim.step(20)
    sim.input.hold(move=(0.6, 1))
    _press(sim, "interact", times=1, ticks=310)
    camera.yaw = 215
    sim.step(2)
    yield
    sim.input.release()
    _press(sim, "jump", times=1, ticks=60)

    _put(sim, -86, -14, 15)
    sim.step(30)
    yield

    _put(sim, 0.8, 104.2, 150)
    for _, bank in sim.world.query(FogVolume):
        bank.density = 0
    sim.events.emit("dialogue_ended", sim.world.find("keeper/thanks"))
    sim.step(300)
    yield


def _put(sim: Simulation, x: float, z: float, yaw: float) -> None:
    for name, aside in ("hero", 0.0), ("fox", -1.8):
        sim[name][Transform].teleport((x + aside, sim["valley"][Terrain].height_at(x + aside, z), z))
    sim["hero"][Transform].rotation, sim["camera"][Follow].yaw = (0, yaw, 0), yaw
    sim.step(20)


def _press(sim: Simulation, action: str, times: int, ticks: int) -> None:
    for _ in range(times):
        sim.input.press(action)
        sim.step(ticks)


def _save(pixels: Pixels, name: str) -> None:
    Image.fromarray(pixels).save(IMAGES / name, quality=90)


if __name__ == "__main__":
    main()
