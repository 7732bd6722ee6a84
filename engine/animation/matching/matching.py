"""The `match` nodes of one graph: running them for a crowd, and what they have to say."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from engine.animation.graph.schema import Match
from engine.animation.matching import tables
from engine.animation.matching.coverage import ranges_text
from engine.animation.matching.database import Database, TakeSpan
from engine.animation.matching.following import draw_in, note_headings
from engine.animation.matching.knees import keep_knees_forward
from engine.animation.matching.matcher import match_motion
from engine.animation.matching.search import scratch_size
from engine.animation.matching.tables import FRAME_RATE, GROUPS, Matcher
from engine.animation.shift import shift_poses
from engine.core.arrays import Floats, Records
from engine.core.errors import DataError, warn
from engine.ecs.world import Entity
from engine.physics.character import Character
from engine.physics.player import Player

if TYPE_CHECKING:
    from engine.animation.crowd import Crowd

_OUTCOMES = {tables.STARTED: "started at", tables.JUMPED: "jumped to", tables.PLAYED_ON: "played on from"}


@dataclass(eq=False)
class MatchNode:
    config: Match
    database: Database
    matcher: Matcher

    def values(self, crowd: "Crowd", row: int) -> Floats:
        return np.asarray(crowd.states.values[row, self.matcher.slot :][: tables.SLOTS])

    def frame(self, crowd: "Crowd", row: int) -> int:
        """The nearest to what its takes show, or last showed."""
        time = float(crowd.states.nodes[row, self.matcher.node + 1].time)
        return self._within(time * FRAME_RATE + 0.5)

    def take(self, crowd: "Crowd", row: int) -> TakeSpan:
        return self.database.take_at(self.frame(crowd, row))

    def check(self, entity: Entity, size: float) -> None:
        """Warns of what the entity's character may ask for, and the takes lack."""
        where, coverage = self.config.where("match"), self.database.coverage
        if not (character := entity.get(Character)):
            raise DataError(f"`match` is steered by a `character`, and `{entity.name}` has none", where, "add one")
        for key in ("walk_speed", "run_speed"):
            if not coverage.has_speed((speed := getattr(character, key)) / max(size, 1e-9)):
                covered = ranges_text(np.multiply(coverage.speed_ranges(), size).tolist())
                hint = f"on this model they cover {covered}; add such a take, or change `{key}`"
                warn(f"no take moves at the character's {key} of {speed:g} m/s", where, hint)
        if not (coverage.has["standing"] or self.config.idle):
            warn("no take stands still", where, "add one that stops, or give the node an `idle`")
        if character.turn_speed and not coverage.has["turns"]:
            warn("the character turns, and no take does", where, "add one, or it will turn on its heels")
        if (player := entity.get(Player)) and player.strafe:
            for way in (way for way in ("sideways", "backwards") if not coverage.has[way]):
                warn(f"the player strafes, and no take moves {way}", where, "add one, or turn `strafe` off")

    def playing(self, crowd: "Crowd", row: int) -> str:
        return f"{self._named(self.frame(crowd, row))}, at {self.values(crowd, row)[tables.RATE]:.2f} times its speed"

    def explain(self, crowd: "Crowd", row: int) -> Iterator[str]:
        """The latest search is done again here, by brute force."""
        own, library, instance = self.values(crowd, row), self.database.library, crowd.data[row]
        if not crowd.states.nodes[row, self.matcher.node + 1].running:
            yield "its character stands still, so it plays its `idle`"
        elif outcome := _OUTCOMES.get(int(own[tables.OUTCOME])):
            chosen = self._within(own[tables.CHOSEN])
            costs = ((library.features - own[tables.QUERY : tables.WANTED]) * library.scales) ** 2
            yield f"searched {own[tables.AGE]:.2f} s ago and {outcome} {self._named(chosen)}: {_cost(costs[chosen])}"
            _, first, end = library.index.kinds[library.frames[chosen].kind]
            rivals = np.unique(library.index.frames[first:end])
            if len(rivals := rivals[library.frames["first"][rivals] != library.frames[chosen].first]):
                rival = rivals[costs[rivals].sum(axis=1).argmin()]
                note = "; too small a gain for a jump" if costs[rival].sum() < costs[chosen].sum() else ""
                yield f"runner-up {self._named(rival)}: {_cost(costs[rival])}{note}"
        if self.config.tags:
            bits = library.index.kinds[library.frames[self._within(own[tables.CHOSEN])].kind, 0]
            tags = [tag for at, tag in enumerate(self.config.tags) if bits >> at & 1]
            yield f"among the takes with {'the tags ' + ', '.join(tags) if tags else 'no tags'}"
        apart = f"{math.hypot(*instance.shift[::2]):.2f} m and {abs(math.degrees(instance.turn)):.0f} degrees"
        yield f"the body is {apart} from its character"

    def trajectories(self, crowd: "Crowd", row: int) -> Floats:
        """[(wanted, matched), (path, facing), moments, (x, z)], in the body's frame."""
        matched = self.database.library.features[self.frame(crowd, row), tables.PATH :]
        return np.array([self.values(crowd, row)[tables.WANTED :], matched]).reshape(2, 2, -1, 2)

    def _within(self, frame: float) -> int:
        return int(min(max(frame, 0), len(self.database.library.frames) - 1))

    def _named(self, frame: int) -> str:
        take = self.database.take_at(frame)
        seconds = take.start + (frame - take.first) / FRAME_RATE
        return f"{take}, frame {round(seconds * take.key_rate)} ({seconds:.2f} s)"


@dataclass(eq=False)
class Matching:
    legs: Records
    nodes: dict[int, MatchNode] = field(default_factory=dict)

    def run(self, crowd: "Crowd", first: int, end: int, seconds: float) -> None:
        """Before rows `first:end` are posed."""
        instances, characters, transforms = crowd.data, crowd.characters.data, crowd.transforms.data
        arrays = crowd.program.graph, instances, crowd.states, characters, transforms, crowd.poses.previous
        results = crowd.worker.scratch(crowd.program).results
        note_headings(instances, transforms, first, end, seconds)
        crowd.searches = 0
        for node in self.nodes.values():
            library = node.database.library
            scratch = crowd.worker.floats(scratch_size(library.index))
            crowd.searches += match_motion(node.matcher, library, *arrays, results, scratch, first, end, seconds)
        if seconds:
            distance = min(node.config.max_distance for node in self.nodes.values())
            angle = min(node.config.max_angle for node in self.nodes.values())
            draw_in(instances[first:end], characters, distance, math.radians(angle), seconds)

    def finish(self, crowd: "Crowd", first: int, end: int) -> None:
        """Once they are."""
        keep_knees_forward(crowd.data[first:end], self.legs, crowd.poses.matrices)
        shift_poses(crowd.data[first:end], crowd.transforms.data, crowd.poses.matrices, True)


def _cost(by_feature: Floats) -> str:
    parts = ", ".join(f"{name} {by_feature[group].sum():.2f}" for name, group in GROUPS.items())
    return f"cost {by_feature.sum():.2f} ({parts})"
