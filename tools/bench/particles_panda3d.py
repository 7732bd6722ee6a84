"""The peer of `particles.py`: Panda3D's particle system under gravity and drag, with no drawing.

Its one argument is the workload as JSON. It prints, as JSON, where the particles were after `check_ticks` and the CPU
milliseconds of one update.
"""

import json
import sys
import time
from typing import Any

TICK = 1 / 60
ROUNDS, REPEATS = 7, 5


def main(workload: dict[str, Any]) -> None:
    from panda3d import core, physics

    count = workload["count"]
    factory, emitter = physics.PointParticleFactory(), physics.PointEmitter()
    factory.set_lifespan_base(workload["life"])
    factory.set_mass_base(1)
    emitter.set_emission_type(emitter.ET_EXPLICIT)
    emitter.set_explicit_launch_vector(core.Vec3(*workload["velocity"]))

    system, root = physics.ParticleSystem(count), core.NodePath("root")
    system.set_factory(factory)
    system.set_emitter(emitter)
    system.set_litter_size(count)
    system.set_birth_rate(workload["life"])
    system.set_render_parent(root)
    root.attach_new_node(physics.PhysicalNode("particles")).node().add_physical(system)
    forces = root.attach_new_node(physics.ForceNode("forces")).node()
    gravity = physics.LinearVectorForce(0, -workload["gravity"], 0)
    for force in (gravity, physics.LinearFrictionForce(workload["drag"], 1, True)):
        forces.add_force(force)
        system.add_linear_force(force)
    manager = physics.PhysicsManager()
    manager.attach_linear_integrator(physics.LinearEulerIntegrator())
    manager.attach_physical(system)

    def update(ticks: int) -> float:
        start = time.process_time()
        for _ in range(ticks):
            system.update(TICK)
            manager.do_physics(TICK)
        return (time.process_time() - start) / ticks * 1000

    system.induce_labor()
    system.update(0.0)
    update(workload["check_ticks"])
    axes = list(zip(*(tuple(particle.get_position()) for particle in system.get_objects()), strict=True))
    milliseconds = min(update(REPEATS) for _ in range(ROUNDS))
    bounds = [list(map(min, axes)), list(map(max, axes))]
    print(json.dumps({"alive": system.get_living_particles(), "bounds": bounds, "milliseconds": milliseconds}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
