"""The walkable surface, paths, links and sight."""

import math

import numpy as np

from engine.core.arrays import Bools, Floats, Records
from engine.ecs.transform import Transform, Transforms
from engine.inspector.layers.strokes import Strokes, nearest, ranked
from engine.navigation.agent import Agent, Agents
from engine.navigation.links import open_links
from engine.navigation.outline import edges_in, tile_centers
from engine.navigation.paths import Navigation
from engine.navigation.probes import PLAIN
from engine.navigation.sight import Sights
from engine.navigation.walker import walker_of
from engine.render.frame import Frame

WALKABLE, EXPENSIVE, LINK = (0.2, 0.6, 0.9), (0.9, 0.7, 0.2), (1.0, 0.4, 1.0)
PATH, SHORT_PATH = (1.0, 1.0, 1.0), (1.0, 0.3, 0.3)
CONE, SEEN = (1.0, 0.95, 0.5), (1.0, 0.45, 0.2)
RIM = (0.5, 1.0, 1.0)
MAX_TILES = 150
LINE_GAP = 1 / 90
"""Of the picture's height."""
_AROUND = np.linspace(0, math.tau, 33)


def surface(frame: Frame) -> Strokes:
    """That of the nearest agent, about the camera."""
    world, agents = frame.world, frame.world.resources.get(Agents)
    if agents and agents.live:
        walker = world.resource(Transforms).entities[agents.data["transform"][nearest(frame, agents.data)[0]]]
        mesh = world.resource(Navigation).prepared(walker_of(walker)).mesh
        centers = np.insert(tile_centers(mesh), 1, walker[Transform].position[1], axis=1)
        edges = edges_in(mesh, mesh.order[ranked(frame, centers)[:MAX_TILES]])
        is_plain, shown = edges["cost"] == PLAIN, _are_apart(frame, edges)
        yield WALKABLE, edges["ends"][shown & is_plain]
        yield EXPENSIVE, edges["ends"][shown & ~is_plain]
        yield RIM, edges["ends"][edges["is_rim"]]
    if len(ends := open_links(world)[1]["ends"]):
        yield LINK, ends[ranked(frame, ends[:, 0])]


def _are_apart(frame: Frame, edges: Records) -> Bools:
    """Every second line, or fourth and so on, where all of them would run together on the screen."""
    offsets = edges["ends"][:, 0] - frame.view.eye
    distances = np.linalg.norm(offsets, axis=1)
    foreshortening = np.maximum(np.abs(offsets[:, 1]) / np.maximum(distances, 1e-6), 0.1)
    wanted = LINE_GAP * 2 * frame.view.half_extents[1] * distances / foreshortening / edges["cell"]
    return np.asarray(edges["line"] % 2 ** np.ceil(np.log2(np.maximum(wanted, 1))).astype(np.int64) == 0)


def paths(frame: Frame) -> Strokes:
    if agents := frame.world.resources.get(Agents):
        for row in agents.data[nearest(frame, agents.data, agents.data["traveling"])]:
            corners = frame.world.resource(Transforms).entities[row["transform"]][Agent].waypoints
            points = np.vstack([frame.matrices[row["transform"], :, 3], corners])
            yield PATH if row["reachable"] else SHORT_PATH, _joined(points)


def sight(frame: Frame) -> Strokes:
    if sights := frame.world.resources.get(Sights):
        for each in map(sights.owners.__getitem__, nearest(frame, sights.data, sights.data["enabled"])):
            axes = frame.matrices[each.transform.row, :, :3].astype(float)
            axes /= np.maximum(np.linalg.norm(axes, axis=0), 1e-30)
            eye = each.eye
            yield CONE, eye + each.range * _cone(math.radians(each.angle / 2)) @ axes.T
            yield (
                SEEN,
                np.reshape([(eye, frame.matrices[other[Transform].row, :, 3]) for other in each.seen], (-1, 2, 3)),
            )


def _cone(half: float) -> Floats:
    """Of unit range about +Z: its rim, and its outline as seen from above and from the side."""
    rim = np.column_stack([np.cos(_AROUND) * math.sin(half), np.sin(_AROUND) * math.sin(half), 0 * _AROUND])
    turns = np.linspace(-half, half, 17)
    fan = np.pad(np.column_stack([np.sin(turns), 0 * turns, np.cos(turns)]), ((1, 1), (0, 0)))
    return np.concatenate([_joined(np.add(rim, (0, 0, math.cos(half)))), _joined(fan), _joined(fan[:, [1, 0, 2]])])


def _joined(points: Floats) -> Floats:
    return np.stack([points[:-1], points[1:]], axis=1)


LAYERS = {"Walkable": surface, "Paths": paths, "Sight": sight}
