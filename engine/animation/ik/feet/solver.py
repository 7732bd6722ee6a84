"""The `feet` modifier: step the feet on the level, cast all their rays at once, and plant them on what is found."""

from collections import defaultdict

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.ik.feet import tables
from engine.animation.ik.feet.legs import find_legs, walk_tables
from engine.animation.ik.feet.planting import plant_feet
from engine.animation.ik.feet.probes import AT_LANDING, PLAIN_RAYS, SURVEY_RAYS
from engine.animation.ik.feet.stepping import step_feet
from engine.animation.ik.feet.survey import survey_ground
from engine.animation.ik.feet.tables import Rays, Scene, Walkers
from engine.animation.ik.schema import FeetConfig
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Surroundings
from engine.animation.shift import shift_poses
from engine.assets.rig import Rig
from engine.core.threads import in_shares
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import with_room_for
from engine.terrain.rays import HIT


class _Scratch:
    """One thread's."""

    def __init__(self, legs: int) -> None:
        self.motions, self.strides = np.zeros(0, tables.MOTION), np.zeros((0, legs), tables.STRIDE)
        self.rays, self.hits = Rays(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0)), np.zeros(0, HIT)
        self.probes, self.levels = np.zeros(0, tables.PROBE), np.zeros(AT_LANDING)

    def make_room(self, rows: int, rays: int) -> None:
        if rows > len(self.motions):
            self.motions, self.strides = with_room_for(self.motions, rows), with_room_for(self.strides, rows)
        if rays > len(self.hits):
            self.rays = Rays(*(with_room_for(array, rays) for array in self.rays))
            self.probes, self.hits = with_room_for(self.probes, rays), with_room_for(self.hits, rays)


class Feet(Modifier):
    entity_fields = (("feet", "support"),)

    def __init__(self, config: FeetConfig, rig: Rig, takes: dict[int, Take]) -> None:
        legs = find_legs(config, rig)
        self.walk = walk_tables(config, rig, legs, takes)
        self._is_shifted = self.walk.legs["is_matched"].any()
        self._scratch = defaultdict[int, _Scratch](lambda: _Scratch(len(legs)))

    def memory(self) -> Memory:
        legs = len(self.walk.legs)
        return {
            "stances": np.zeros(0, tables.STANCE),
            "feet": np.zeros((0, legs), tables.FOOT),
            "pelvises": np.zeros(0, tables.TRACK),
            "tracks": np.zeros((0, legs, 2), tables.TRACK),
        }

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        around, caster = surroundings, surroundings.solids.caster()
        seconds = around.seconds or TICK_SECONDS  # a first pose has no past, so any length will do
        scene = Scene(around.characters, around.transforms, around.solids.bodies.data)

        def solve_share(share: int, first: int, end: int) -> None:
            own, rows, feet = self._scratch[share], slice(first, end), memory["feet"][first:end]
            part = Task(task.instances[rows], task.matrices, task.status[rows], task.goals[rows])
            uneven = int(np.count_nonzero(feet["uneven"]))
            own.make_room(len(feet), feet.size * PLAIN_RAYS + uneven * SURVEY_RAYS)
            state = memory["stances"][rows], feet, memory["pelvises"][rows], memory["tracks"][rows]
            walk, walkers, nodes = self.walk, Walkers(*state, own.motions, own.strides), around.node_states[rows]
            if count := step_feet(part, walk, walkers, scene, around.nodes, nodes, own.probes, own.rays, seconds):
                caster.cast(*own.rays, own.hits[:count])
            if uneven:
                survey_ground(walk, walkers, own.probes, own.hits, own.levels, seconds)
            plant_feet(part, walk, walkers, scene, own.probes, own.hits, seconds)

        if self._is_shifted:
            shift_poses(task.instances, around.transforms, task.matrices, False)
        in_shares(0, len(task.instances), solve_share)
        if self._is_shifted:
            shift_poses(task.instances, around.transforms, task.matrices, True)
