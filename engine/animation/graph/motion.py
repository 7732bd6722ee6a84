"""A graph's root motion, gathered into the tables of `evaluator/root_motion.py`."""

import math
from dataclasses import dataclass, field

import numpy as np

from engine.animation.clips.library import Take
from engine.animation.clips.travel import Path
from engine.animation.evaluator.paths import Paths
from engine.animation.evaluator.root_motion import HANDOVER_SLOTS, MOVER, RootMotion
from engine.animation.evaluator.tables import MACHINE, NONE, Graph
from engine.animation.evaluator.warping import WARP_SLOTS
from engine.animation.graph import schema
from engine.animation.graph.expressions import Expressions, Span
from engine.animation.graph.layout import Row, records
from engine.core.errors import DataError, Location


@dataclass
class MotionBuilder:
    expressions: Expressions
    movers: list[Row] = field(default_factory=list)
    paths: dict[Path, Span] = field(default_factory=dict)
    targets: dict[str, tuple[int, int, Location | None]] = field(default_factory=dict)
    """By name: its number, its parameter's slot or `NONE`, and where it is first named."""

    def add(self, index: int, node: schema.ClipNode, take: Take, path: Path | None, loops: bool) -> None:
        if path is None:
            if key := "steer" if node.steer else "warp" if node.warp else None:
                hint = "give the clip `travel`, or `root_motion: true` under `clips`"
                raise DataError(f"`{take.name}` has no root motion to {key}", node.where(key), hint)
            return
        start = next(reversed(self.paths.values()), (0, 0))[1]
        is_rising = np.diff(path.points[:, 1]) != 0
        row: Row = {
            "node": index,
            "path": self.paths.setdefault(path, (start, start + len(path.times))),
            "is_exact": not loops and bool(take.added_travel or node.warp),
            "rises": is_rising.any(),
            "rises_until": path.times[1:][is_rising].max(initial=0),
            "steer_target": NONE,
            "warp_target": NONE,
        }
        if steer := node.steer:
            row |= {"steers": True, "steer_rate": self.expressions.number(steer.rate, steer.where("rate"))}
            row["steer_target"] = self._target(steer.target, steer.where("target")) if steer.target else NONE
        if node.warp:
            if node.loop:
                raise DataError("a loop has no end to land with", node.where("warp"), "add `loop: false`")
            row |= self._warp(node.warp, take, index)
        self.movers.append(row)

    def tables(self, graph: Graph) -> RootMotion | None:
        if not self.movers:
            return None
        nodes, moving = graph.nodes, set()
        for mover in self.movers:
            node = mover["node"]
            while node != NONE and node not in moving:
                moving.add(node)
                node = nodes[node]["parent"]
        machines = {node for node in moving if nodes[node]["kind"] >= MACHINE}
        free = [index for index, node in enumerate(nodes) if node["parent"] in machines and index not in moving]
        return RootMotion(
            nodes,
            graph.instructions,
            records(MOVER, self.movers),
            Paths(np.concatenate([p.times for p in self.paths]), np.concatenate([p.points for p in self.paths])),
            np.array(free, np.int64),
            np.array([slot for _, slot, _ in self.targets.values()], np.int64),
            self.expressions.parameters.reserve("handover", HANDOVER_SLOTS),
        )

    def _warp(self, warp: schema.Warp, take: Take, index: int) -> Row:
        return {
            "warp_target": self._target(warp.target, warp.where("target")),
            "warp_slot": self.expressions.parameters.reserve(f"warp {index}", WARP_SLOTS),
            "warp_during": take.stretch(warp.during, warp.where("during")),
            "warp_distance": warp.distance,
            "warp_within": warp.within or math.inf,
            "warp_faces": warp.face,
        }

    def _target(self, name: str, location: Location | None) -> int:
        slot = self.expressions.parameters.point_slot(name, location)
        return self.targets.setdefault(name, (len(self.targets), slot, location))[0]
