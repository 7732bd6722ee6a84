"""Small rigs whose poses can be worked out by hand, and short ways to put a graph on one."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine import Animator, DataError, Simulation
from tests.assets.documents import Document

JOINTS = ("base", "spine", "arm", "hand", "leg")
PARENTS = (-1, 0, 1, 2, 0)
MORPH_NODE = len(JOINTS)
WIGGLES = {"wiggle0": 1.0, "wiggle1": 0.7, "wiggle2": 1.6, "wiggle3": 0.45}


def yaw(degrees):
    return Rotation.from_euler("y", np.reshape(degrees, (-1, 1)), degrees=True).as_quat()


def write_puppet(path):
    """Every joint rests at the origin, so a clip that only shifts them shows its weight in their positions.

    `x`, `y` and `z` hold the base one metre along that axis. `slide` and `slow_slide` move it to x = 1 in one and
    two seconds. `lift` holds every joint a metre above its parent. The wiggles move everything, at random.
    """
    children = [[child for child, parent in enumerate(PARENTS) if parent == node] for node in range(len(JOINTS))]
    document = Document(nodes=[{"name": name, "children": below} for name, below in zip(JOINTS, children, strict=True)])
    mesh = document.mesh(targets=[{"POSITION": document.accessor(np.eye(3))} for _ in range(2)])
    document["meshes"][mesh]["extras"] = {"targetNames": ["grin", "squint"]}
    document["nodes"][1]["children"].append(document.add("nodes", name="mask", mesh=mesh))
    for name, point in zip("xyz", np.eye(3), strict=True):
        document.animate([0, 1], {(0, "translation"): [point, point]}, name)
    for name, seconds in (("slide", 1), ("slow_slide", 2)):
        document.animate([0, seconds], {(0, "translation"): [[0, 0, 0], [1, 0, 0]]}, name)
    document.animate([0, 2], {(4, "translation"): [[0, 0, 0], [0, 0, 1]]}, "leg_slide")
    document.animate([0, 1], {(node, "translation"): [[0, 1, 0]] * 2 for node in range(len(JOINTS))}, "lift")
    document.animate([0, 1], {(MORPH_NODE, "weights"): [1, 0.5, 1, 0.5]}, "grin")
    document.animate([0, 0.33, 0.71], {(0, "translation"): [[0, 0, 0], [1, 0, 0], [5, 0, 0]]}, "steps", "STEP")
    document.animate([0, 1], {(0, "translation"): [[0, 0, 0], [0, 0, 1]]}, "stride")
    angles = np.linspace(0, 90, 31)
    arc = np.column_stack([1 - np.cos(np.radians(angles)), 0 * angles, np.sin(np.radians(angles))])
    document.animate(angles / 90, {(0, "translation"): arc, (0, "rotation"): yaw(angles)}, "corner")
    random = np.random.default_rng(1)
    for name, seconds in WIGGLES.items():
        keys = {(MORPH_NODE, "weights"): _looped(random.random((4, 2))).ravel()}
        for node in range(len(JOINTS)):
            keys[node, "translation"] = _looped(random.uniform(-0.3, 0.3, (4, 3)))
            keys[node, "rotation"] = Rotation.from_rotvec(_looped(random.uniform(-0.3, 0.3, (4, 3)))).as_quat()
            keys[node, "scale"] = _looped(random.uniform(0.9, 1.1, (4, 3)))
        document.animate(np.linspace(0, seconds, 5), keys, name)
    return document.save(path)


def _looped(keys):
    return np.concatenate([keys, keys[:1]])


def staged(entities):
    return Simulation.from_yaml("entities:", overrides={"entities": entities})


def playing(model, root=None, parameters=None, hero=(), **graph):
    """A simulation, and the animator of its `hero`."""
    graph = {"parameters": parameters or {}, "root": root, **graph}
    sim = staged({"hero": {"model": str(model), "animator": {"graph": graph}, **dict(hero)}})
    return sim, sim["hero"][Animator]


def trace(sim, animator, ticks, joint="base"):
    """[ticks, 3]."""
    return np.array([sim.step() or animator.joint_position(joint) for _ in range(ticks)])


def written(model, graph):
    """A graph in YAML text, saved beside the model so that its lines count from 1."""
    path = model.parent / "hero.graph.yaml"
    path.write_text(graph)
    return staged({"hero": {"model": str(model), "animator": str(path)}})


def problems_in(model, graph):
    with pytest.raises(DataError) as caught:
        written(model, graph)
    return caught.value.problems
