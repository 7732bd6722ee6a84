"""Every way to spoil one value of a scene that uses everything."""

import copy
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine import Registry, Simulation
from engine.config.reader import read_yaml
from engine.ecs.transform import Transforms
from engine.scene.builtin import PLUGINS
from engine.visuals.poses import Poses

SCENE = Path(__file__).with_name("everything.scene.yaml")
REGISTRY = Registry(PLUGINS)
ODD_VALUES = (
    *(None, "", "x", "self", True, 0, -1, 0.5, 1e-300, 1e12, -1e12, "1e999", ".nan", "\u00b2", "a\0b"),
    *([], {}, [[]], [None], {"x": 1}, [0, 0], [1e12, 1e12], [1e-300, 1e-300], [0, 0, 0], [1e12, -1e12, 1e12]),
)
NEEDS = {"animation": ["dancer", "camera", "post"], "hat": ["figure"], "camera": ["post"], "reacher": ["post"]}
NEEDS |= {"lookout": ["post"], "dynamics": ["brick"]}


def plain(value):
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else str(value)


WHOLE = plain(read_yaml(SCENE))
ENTITIES = WHOLE["entities"]
PARTS = [*ENTITIES, *REGISTRY.sections]


def excerpt(part):
    """The least of the scene in which an entity or a setting has its effect."""
    names = [part, *NEEDS.get(part, ())] if part in ENTITIES else NEEDS.get(part, ["stray", "smoke"])
    entities = {name: ENTITIES[name] for name in ("ground", *names)}
    return copy.deepcopy({"entities": entities} | ({} if part in ENTITIES else {part: WHOLE[part]}))


def places(part):
    """The path of every value that is written, and of every other key that its components could have."""
    if part in ENTITIES:
        top, written = ("entities", part), ENTITIES[part]
        schemas = {(*top, key): REGISTRY.components[key] for key in written if key in REGISTRY.components}
        schemas[*top, "transform"] = REGISTRY.components["transform"]
    else:
        top, written, schemas = (part,), WHOLE[part], {(part,): REGISTRY.sections[part].schema}
    keys = [(*at, field.alias or name) for at, schema in schemas.items() for name, field in schema.model_fields.items()]
    return list(dict.fromkeys([*_below(written, top), *keys]))


def _below(value, path):
    yield path
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield from _below(item, (*path, key))


def mutant(part, path, value):
    holder = document = excerpt(part)
    for step, following in pairwise(path):
        if isinstance(following, str) and isinstance(holder, dict) and not isinstance(holder.get(step), dict):
            holder[step] = {}
        holder = holder[step]
    holder[path[-1]] = value
    return document


def play(document):
    with Simulation.from_yaml("entities:", overrides=document, folder=SCENE.parent) as sim:
        sim.input.hold(move=(0, 1))
        sim.step(4)
        sim.state_hash()
        assert np.isfinite(sim.world.resource(Transforms).data["position"]).all(), "a position is not finite"
        for poses in sim.world.resource(Poses).buffers.values():
            assert np.isfinite(poses.matrices).all(), "a pose is not finite"
