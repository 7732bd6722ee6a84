"""A crowd's state outgrows the processor's cache, so each body's is fetched while the one before is solved."""

from engine.animation.ik.feet.tables import Walk, Walkers
from engine.animation.ik.tables import Task
from engine.core import simd
from engine.core.kernel import inline


@inline
def prefetch_walker(task: Task, walk: Walk, walkers: Walkers, row: int) -> None:
    simd.prefetch(walkers.feet, row)
    simd.prefetch(walkers.strides, row)
    if row < len(task.instances) and task.instances[row].alive:
        joints = task.matrices[task.instances[row].pose]
        for index in range(len(walk.limbs)):
            limb = walk.limbs[index]
            for joint in (limb.upper, limb.middle, limb.tip, limb.tip + 1):
                simd.prefetch(joints, joint)
