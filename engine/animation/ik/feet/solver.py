"""The `feet` modifier: step the feet on the level, cast all their rays at once, and plant them on what is found."""

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.ik.feet import tables
from engine.animation.ik.feet.legs import find_legs, walk_tables
from engine.animation.ik.feet.planting import plant_feet
from engine.animation.ik.feet.probes import AT_LANDING, PLAIN_RAYS, SURVEY_RAYS
from engine.animation.ik.feet.stepping import step_feet
from engine.animation.ik.feet.tables import Rays, Scene, Walkers
from engine.animation.ik.schema import FeetConfig
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Surroundings
from engine.animation.shift import shift_poses
from engine.assets.rig import Rig
from engine.ecs.rows import with_room_for
from engine.physics.queries import Hits


class Feet(Modifier):
    def __init__(self, config: FeetConfig, rig: Rig, takes: dict[int, Take]) -> None:
        legs = find_legs(config, rig)
        self.walk = walk_tables(config, rig, legs, takes)
        top = rig.skeleton.common_ancestor(
            *(hip for hip, _, _ in legs), *([rig.roles["head"]] if "head" in rig.roles else [])
        )
        self.body = (top, int(rig.skeleton.subtree_ends[top])) if top >= 0 else (0, len(rig.skeleton.names))
        self._motions, self._strides = np.zeros(0, tables.MOTION), np.zeros((0, len(legs)), tables.STRIDE)
        self._rays, self._hits = Rays(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0)), Hits()
        self._is_shifted = self.walk.legs["is_matched"].any()
        self._levels = np.zeros(AT_LANDING)

    def memory(self) -> Memory:
        return {"stances": np.zeros(0, tables.STANCE), "feet": np.zeros((0, len(self.walk.legs)), tables.FOOT)}

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        around, feet, seconds = surroundings, memory["feet"], surroundings.seconds
        self._make_room(len(feet), feet.size * PLAIN_RAYS + np.count_nonzero(feet["uneven"]) * SURVEY_RAYS)
        walkers = Walkers(memory["stances"], feet, self._motions, self._strides)
        scene = Scene(around.characters, around.transforms, around.solids.bodies.data)
        if self._is_shifted:
            shift_poses(task.instances, around.transforms, task.matrices, False)
        count = step_feet(task, self.walk, walkers, scene, around.nodes, around.node_states, self._rays, seconds)
        if count:
            around.solids.raycast(*(array[:count] for array in self._rays), out=self._hits)
        plant_feet(task, self.walk, walkers, scene, self._hits.records, self._levels, self.body, seconds)
        if self._is_shifted:
            shift_poses(task.instances, around.transforms, task.matrices, True)

    def _make_room(self, rows: int, rays: int) -> None:
        if rows > len(self._motions):
            self._motions, self._strides = with_room_for(self._motions, rows), with_room_for(self._strides, rows)
        if rays > len(self._rays.limits):
            self._rays = Rays(*(with_room_for(array, rays) for array in self._rays))
