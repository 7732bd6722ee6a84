"""The peer of `mannequins`: Panda3D blends two clips for each of a crowd, and works out every joint. Nothing is drawn.

Arguments: the model, the size of the crowd, a joint to watch, and the two clips. It prints one line of JSON.
"""

import json
import sys
import time
from typing import Any

ROUNDS, TICKS = 5, 4
GOLDEN_RATIO = 0.6180339887


def load_crowd(path: str, count: int, clips: list[str]) -> list[Any]:
    import gltf
    from direct.actor.Actor import Actor
    from panda3d.core import Filename, NodePath

    # The loader's own factor snaps to the next key as it resamples, which would spare Panda3D some updates.
    gltf._converter.get_lerp_factor = lambda t, start, end: min(max((t - start) / (end - start), 0), 1)
    model = NodePath(gltf.load_model(Filename.from_os_specific(path)))
    for holder in model.find_all_matches("**/+AnimBundleNode"):
        if holder.node().get_bundle().name not in clips:
            holder.detach_node()
    crowd = [Actor(model) for _ in range(count)]
    for number, actor in enumerate(crowd):
        actor.setBlend(animBlend=True, frameBlend=True)
        for clip in clips:
            actor.setControlEffect(clip, 0.5)
            control = actor.getAnimControl(clip)
            control.pose(number * GOLDEN_RATIO % 1 * control.get_num_frames())
            control.loop(False)
    return crowd


def main(path: str, count: str, joint: str, *clips: str) -> None:
    from panda3d.core import ClockObject, Mat4, load_prc_file_data

    load_prc_file_data("", "window-type none\naudio-library-name null\nmodel-cache-dir\n")
    clock = ClockObject.get_global_clock()
    clock.mode = ClockObject.M_slave
    crowd = load_crowd(path, int(count), list(clips))
    skeletons = [actor.getPartBundle("modelRoot") for actor in crowd]

    def tick() -> None:
        clock.frame_time, clock.frame_count = clock.frame_time + 1 / 60, clock.frame_count + 1
        for skeleton in skeletons:
            skeleton.update()

    def poses() -> list[Any]:
        matrices = [Mat4() for _ in skeletons]
        for skeleton, matrix in zip(skeletons, matrices, strict=True):
            skeleton.find_child(joint).get_net_transform(matrix)
        return matrices

    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        for _ in range(TICKS):
            tick()
        seconds.append((time.process_time() - start) / TICKS)
    before = poses()
    tick()
    posed = sum(not old.almost_equal(new, 1e-7) for old, new in zip(before, poses(), strict=True))
    distinct = len({skeleton.this for skeleton in skeletons})
    print(json.dumps({"milliseconds": min(seconds) * 1000, "posed": min(posed, distinct)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
