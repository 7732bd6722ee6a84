"""Bodies that come into Rapier asleep, as from a save."""

import numpy as np
import rapier3d as rp


def lay_to_rest(rapier: rp.PhysicsWorld, sleepers: list[tuple[rp.RigidBodyHandle, bool]]) -> None:
    """Each is a body, and whether it needs something to rest on: the ground may have gone in the tick of the save."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rapier.detect_collisions()
    bodies, colliders = rapier.rigid_bodies, rapier.colliders
    sleepers = [sleeper for sleeper in sleepers if sleeper[0] in bodies]
    numbers = {handle: number for number, (handle, _) in enumerate(sleepers, 1)}  # 0 is everything else
    links = [(number, 0) for number, (_, needs_support) in enumerate(sleepers, 1) if not needs_support]
    for handle, number in numbers.items():
        for collider in bodies[handle].colliders:
            for pair in rapier.narrow_phase.contact_pairs_with(collider):
                if pair.has_any_active_contact:
                    other = colliders[pair.collider2 if pair.collider1 == collider else pair.collider1].parent
                    links.append((number, numbers.get(other, 0) if other else 0))
        for first, second, *_ in rapier.impulse_joints.attached_joints(handle):
            links.append((numbers.get(first, 0), numbers.get(second, 0)))
    ends = np.array([(0, 0), *links]).T
    _, groups = connected_components(coo_array((np.ones(ends.shape[1]), ends), (len(numbers) + 1,) * 2), False)
    for handle, number in numbers.items():
        if groups[number] == groups[0]:
            bodies[handle].sleep()
        else:
            bodies[handle].wake_up()
