"""The `animator` component."""

import math
import warnings
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator
from pydantic.functional_validators import ModelWrapValidatorHandler

from engine.animation.crowd import Crowd, Crowds
from engine.animation.evaluator.tables import INSTANCE, MORPHS, NONE, ROTATION, SCALE, TRANSLATION
from engine.animation.evaluator.triggers import OUTCOME, PENDING, WAITED
from engine.animation.evaluator.windows import IS_OPEN
from engine.animation.graph.compiler import compile_graph
from engine.animation.graph.parameters import Declared, Parameters
from engine.animation.graph.program import Program
from engine.animation.graph.schema import GraphConfig
from engine.animation.graph.values import Kind, Parameter
from engine.animation.modifiers.pipeline import bind_modifiers, local_pose, modify_first_poses
from engine.animation.modifiers.step import IkResult
from engine.animation.saving import restore_instance, save_instance
from engine.animation.targets import check_targets
from engine.animation.why import explain
from engine.config.nodes import location_of
from engine.config.schema import Config
from engine.config.values import MAX_MAGNITUDE, Fraction, Name, NonNegative, Vector3
from engine.core.arrays import Floats
from engine.core.errors import DataError, DataWarning, located, unknown, warn
from engine.ecs.fields import setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.transform_kernels import world_pose
from engine.ecs.world import Entity
from engine.physics.character import Character
from engine.visuals.model import Model

MAX_PLAYBACK_SPEED = 100.0
PlaybackSpeed = Annotated[NonNegative, Field(le=MAX_PLAYBACK_SPEED)]
_PLAIN_KINDS: dict[type, Kind] = {float: Kind.NUMBER, np.float64: Kind.NUMBER, bool: Kind.BOOLEAN}


class AnimatorKeys(Config):
    """Poses the entity's model with an animation graph."""

    shorthand = "graph"

    graph: GraphConfig
    """The graph, or the path of its file."""
    phase: Fraction = 0.0
    """Where its loops start, so that a crowd does not move as one."""
    parameters: dict[Name, Parameter] = Field(default_factory=dict)
    """First values for this entity, in place of the graph's defaults."""

    @model_validator(mode="wrap")
    @classmethod
    def _graph_is_under_its_key(cls, value: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(value, dict) and "root" in value:
            hint = "a graph written in place goes under `graph`, as in `animator: {graph: {root: Walk}}`"
            raise DataError("`root` belongs to a graph, not to the animator", location_of(value, "root"), hint)
        return validate(value)


class LocalJoint(NamedTuple):
    """A joint relative to its parent, in its file's own units and axes."""

    translation: Floats
    rotation: Floats
    """A unit quaternion, as (x, y, z, w)."""
    scale: Floats


class Animator(RowComponent):
    """Plays a graph on its entity's model."""

    schema = AnimatorKeys
    dtype = INSTANCE
    edits_in_place = True
    rows: Crowd

    playback_speed: PlaybackSpeed = setting(1.0)
    """How fast its whole graph plays: clips, fades and `time`. 0 freezes it, as for a hit-stop."""
    _started: bool = state()
    _unposed: Annotated[int, Field(ge=0)] = state()
    _shift: Vector3 = state(unit="m")
    _turn: float = state()
    _heading: float = state()

    def __init__(self, entity: Entity, config: AnimatorKeys) -> None:
        self.config, self.model = config, entity.require(Model, "model")
        transform = entity[Transform]
        size = abs(world_pose(transform.rows.data, transform.row)[2][2])
        crowd = entity.world.resource(Crowds).crowd_for(config.graph, self.model.rows, size)
        bind_modifiers(entity, crowd)
        self._first_values = _first_values(config, crowd.program.parameters)
        self._assigned: set[str] = set()
        _check_motion(entity, crowd.program)
        for node in crowd.program.match_nodes.values():
            node.check(entity, size)
        if (character := entity.get(Character)) and crowd.uses_characters:
            entity.require(Character, "character")
        links = {"character": character.row if character else NONE, "pose": self.model.row}
        super().__init__(entity, config, crowd, **links, phase=config.phase, size=size)
        crowd.join(self.row, self._first_values)
        if not entity.world.building:
            modify_first_poses(entity.world)

    def set(self, /, **parameters: Any) -> None:
        """Give parameters new values, from the next tick on."""
        declared, values = self.rows.program.parameters, self._slots
        for name, value in parameters.items():
            _assign(declared, values, name, value)
            self._assigned.add(name)

    def get(self, name: str) -> Any:
        """A parameter's value: a float, a bool, or an array for a vector."""
        declared = _declared(self.rows.program.parameters, name)
        if declared.kind is Kind.VECTOR:
            return self._slots[declared.slots].copy()
        value = self._slots.item(declared.slots.start)
        return value if declared.kind is Kind.NUMBER else bool(value)

    def trigger(self, name: str) -> None:
        """Make a trigger true for the next tick or, if it is one that waits, until a transition takes it."""
        declared = _declared(self.rows.program.parameters, name)
        if declared.kind is not Kind.TRIGGER:
            raise DataError(f"`{name}` is a {declared.kind}, not a trigger", hint=f"use set({name}=...)")
        _assign(self.rows.program.parameters, self._slots, name, True)

    @property
    def state(self) -> str | None:  # type: ignore[override] # so the hash takes what is saved
        """The first state machine's current state: during a fade, the one being entered."""
        machines = self.rows.program.symbols.machines
        return self._state_of(machines[0]) if machines else None

    @property
    def states(self) -> list[str]:
        """The current state of every machine that is running, in the order of writing."""
        running = self.rows.states.nodes[self.row]["current"]
        return [self._state_of(node) or "" for node in self.rows.program.symbols.machines if running[node]]

    @property
    def windows(self) -> list[str]:
        """The names of the windows that are open."""
        values = self._slots
        return [name for name, slot in self.rows.program.parameters.windows.items() if values[slot + IS_OPEN]]

    @property
    def weights(self) -> dict[str, float]:
        """Each clip that shows, and its weight before masks. Each layer's clips add up to that layer's weight."""
        weights: dict[str, float] = {}
        matches = self.rows.program.match_nodes
        for node, take in self.rows.program.symbols.takes.items():
            if weight := float(self.rows.states.nodes[self.row, node].weight):
                name = str(matches[node - 1].take(self.rows, self.row)) if node - 1 in matches else take.name
                weights[name] = weights.get(name, 0.0) + weight
        return weights

    @property
    def ik(self) -> list[IkResult]:
        """How each of the graph's modifiers did on the latest tick."""
        steps = zip(self.rows.program.ik, self.rows.ik_memory, strict=True)
        return [step.result(memory, self.row) for step, memory in steps]

    def joint_position(self, joint: str | int) -> Floats:
        """In the world, after IK. A joint is named as in its file, by its index there, or by its humanoid role."""
        return self.joint_matrix(joint)[:3, 3]

    def joint_matrix(self, joint: str | int) -> Floats:
        """4 x 4, from the joint's space to the world."""
        posed = self.model.rows.matrices[self.model.row, self._node(joint)]
        return np.asarray(self.transform.matrix @ np.vstack([posed, (0, 0, 0, 1)]))

    def joint_local(self, joint: str | int) -> LocalJoint:
        """Relative to its parent, after every modifier."""
        posed = local_pose(self.rows, self.checked_row)[:, self._node(joint)].astype(float)
        return LocalJoint(posed[TRANSLATION:ROTATION], posed[ROTATION:SCALE], posed[SCALE:MORPHS])

    def why(self) -> str:
        """What plays, at which weights, and why each transition out of it did or did not fire on the latest tick."""
        crowd = self.rows
        symbols = crowd.program.symbols
        if self.config.graph is not crowd.config:  # the same graph, but written elsewhere: name its own lines
            with warnings.catch_warnings(action="ignore", category=DataWarning):
                symbols = compile_graph(self.config.graph, self.model.rig, crowd.size).symbols
        return "\n".join([explain(crowd, self.row, symbols), *map(str, self.ik)])

    def saved(self) -> Saved:
        own = save_instance(self.rows, self.row, self._first_values, self._assigned)
        return super().saved() | own | {"assigned": sorted(self._assigned)}

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        if "shape" in saved:
            if not self.record["started"]:  # it is in no state of play's making, which an edit should keep
                saved = saved | {"states": {}}
            restore_instance(self.rows, self.row, saved, self._first_values)
            named = saved.get("parameters", {}).keys() & self.rows.program.parameters.by_name
            self._assigned = named & set(saved.get("assigned", named))

    def detach(self) -> None:
        for window in self.windows:
            self.rows.events.emit("window_closed", self.entity, window=window)
        if self.model.row != NONE:
            self.model.rows.rest(self.model.row)
        if self.record.character != NONE:
            self.rows.characters.data[self.record.character].root_driven = False
        super().detach()

    @property
    def _slots(self) -> Floats:
        return self.rows.states.values[self.checked_row]  # type: ignore[no-any-return]

    def _node(self, joint: str | int) -> int:
        rig = self.model.rig
        return rig.joint(joint) if isinstance(joint, str) else rig.model.find_node(joint)

    def _state_of(self, node: int) -> str | None:
        program, states = self.rows.program, self.rows.states
        if not states.nodes[self.row, node].running:
            return None
        return program.symbols.state_names[int(states.machines[self.row, program.graph.nodes[node].machine].state)]


def _check_motion(entity: Entity, program: Program) -> None:
    check_targets(entity, program.motion_targets, program.parameters.by_name)
    if program.root_motion and Character not in entity:
        movers = program.root_motion.movers
        for node in movers["node"][movers["steers"] & (movers["steer_target"] == NONE)].tolist():
            steer = program.symbols.clip_nodes[node].steer
            warn(
                "nothing steers this clip",
                steer.where() if steer else None,
                "give it a `target`, or the entity a `character`",
            )


def _first_values(config: AnimatorKeys, parameters: Parameters) -> Floats:
    values = np.array(parameters.defaults)
    for name, first in config.parameters.items():
        with located(config.where("parameters", name)):
            if first.wait:
                raise DataError(
                    "how long a trigger waits is for its graph to say", hint="move this to its `parameters`"
                )
            _assign(parameters, values, name, first.value if first.kind is Kind.VECTOR else first.value[0])
    return values


def _declared(parameters: Parameters, name: str) -> Declared:
    if name not in parameters.by_name:
        raise unknown("parameter", name, parameters.by_name)
    return parameters.by_name[name]


def _assign(parameters: Parameters, values: Floats, name: str, value: Any) -> None:
    """Numbers that are not finite are let through: a target may be lost for a tick, and every kernel copes."""
    declared = _declared(parameters, name)
    if declared.kind is _PLAIN_KINDS.get(type(value)) and abs(value) <= MAX_MAGNITUDE:  # as games assign on every tick
        values[declared.slots.start] = value
        return
    size = declared.slots.stop - declared.slots.start
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "biuf" or numbers.shape != ((size,) if declared.kind is Kind.VECTOR else ()):
        wanted = f"{size} numbers" if declared.kind is Kind.VECTOR else f"a {declared.kind}"
        raise DataError(f"`{name}` takes {wanted}, not {value!r}")
    if declared.kind not in (Kind.NUMBER, Kind.VECTOR):
        numbers = numbers != 0
    elif not math.hypot(*numbers.ravel().tolist()) <= MAX_MAGNITUDE:
        numbers = np.clip(numbers, -MAX_MAGNITUDE, MAX_MAGNITUDE, dtype=float)
    values[declared.slots] = numbers
    if declared.wait:
        own = values[declared.slots.start :]
        own[WAITED], own[OUTCOME] = 0.0, PENDING
