"""One emitter in a scene, for tests."""

from engine.particles.emitter import Emitter
from engine.scene.simulation import Simulation


def load(particles, transform="{}", more="", **options):
    sim = Simulation.from_yaml(
        f"entities: {{a: {{transform: {transform}, particles: {particles}}}, {more}}}", **options
    )
    return sim, sim["a"][Emitter]
