"""Every kind of modifier, by its key in a graph's `ik` list."""

from collections.abc import Callable
from typing import Any

from engine.animation.clips.library import Take
from engine.animation.ik import schema, solvers
from engine.animation.modifiers.custom import Custom
from engine.animation.modifiers.modifier import Modifier
from engine.assets.rig import Rig
from engine.core.errors import located

_KINDS: dict[str, Callable[[Any, Rig], Modifier]] = {
    "two_bone": solvers.TwoBone,
    "ccd": solvers.Ccd,
    "fabrik": solvers.Fabrik,
    "jacobian": solvers.Jacobian,
    "look_at": solvers.LookAt,
    "modifier": Custom,
}


def build_modifier(config: schema.SolverConfig, rig: Rig, takes: dict[int, Take]) -> Modifier:
    assert config.kind
    with located(config.where(config.kind)):
        if isinstance(config, schema.FeetConfig):
            return solvers.Feet(config, rig, takes)
        return _KINDS[config.kind](config, rig)
