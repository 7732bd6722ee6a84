"""The Bullet side of `terrain_rays`: reads ground and rays from a folder, saves its hits there, and prints its time."""

import math
import sys
import time
from pathlib import Path

import numpy as np


def main(folder: Path, height: float) -> None:
    from panda3d.bullet import BulletHeightfieldShape, BulletRigidBodyNode, BulletWorld, ZUp
    from panda3d.core import Filename, PNMImage, Point3

    # Panda3D turns the picture upside down. Turning it back, and swapping y and z, gives it the same triangles.
    picture = PNMImage(Filename.from_os_specific(str(folder / "ground.png")))
    picture.flip(False, True, False)
    shape, body, world = BulletHeightfieldShape(picture, height, ZUp), BulletRigidBodyNode("ground"), BulletWorld()
    shape.set_use_diamond_subdivision(False)
    body.add_shape(shape)
    world.attach(body)
    rays = [[Point3(x, z, y - height / 2) for x, y, z in ray] for ray in np.load(folder / "rays.npy")]
    best = math.inf
    for _ in range(7):
        began = time.process_time()
        hits = [world.ray_test_closest(start, end) for start, end in rays]
        best = min(best, time.process_time() - began)
    np.save(folder / "fractions.npy", [hit.get_hit_fraction() if hit.has_hit() else math.inf for hit in hits])
    print(best * 1000)


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
