"""The peer of `dynamics.py`: the same boxes in Panda3D's Bullet, which also moves their nodes.

Its one argument is the workload as JSON. It prints, as JSON, their mean height at the end and the CPU milliseconds of
the mean step.
"""

import json
import sys
import time
from typing import Any

TICK = 1 / 60


def main(workload: dict[str, Any]) -> None:
    from panda3d import bullet, core

    world, root = bullet.BulletWorld(), core.NodePath("root")
    world.set_gravity(core.Vec3(0, -9.81, 0))

    def add(shape: Any, mass: float, pose: list[float]) -> Any:
        body = bullet.BulletRigidBodyNode("box")
        body.add_shape(shape)
        body.set_mass(mass)
        body.set_friction(0.5**0.5)  # Bullet multiplies the two
        path = root.attach_new_node(body)
        path.set_pos_hpr(*pose)
        world.attach(body)
        return path

    add(bullet.BulletBoxShape(core.Vec3(100, 0.5, 100)), 0, [0, -0.5, 0, 0, 0, 0])
    box = bullet.BulletBoxShape(core.Vec3(0.5))
    boxes = [add(box, 500, pose) for pose in workload["starts"]]
    start = time.process_time()
    for _ in range(workload["ticks"]):
        world.do_physics(TICK, 0)
    milliseconds = (time.process_time() - start) / workload["ticks"] * 1000
    print(json.dumps({"height": sum(each.get_y() for each in boxes) / len(boxes), "milliseconds": milliseconds}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
