"""Every kind of modifier, by its key in a graph's `ik` list."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from engine.animation.body.avoid import Avoid
from engine.animation.body.balance import Balance
from engine.animation.body.twist import Twist
from engine.animation.clips.library import Take
from engine.animation.ik import schema, solvers
from engine.animation.ik.feet.solver import Feet
from engine.animation.modifiers.custom import Custom
from engine.animation.modifiers.modifier import Modifier
from engine.animation.modifiers.schema import SpringConfig
from engine.animation.springs.chains import chain_joints
from engine.animation.springs.spring import Spring
from engine.assets.rig import Rig
from engine.core.errors import DataError, located

_KINDS: dict[str, Callable[[Any, Rig], Modifier]] = {
    "two_bone": solvers.TwoBone,
    "ccd": solvers.Ccd,
    "fabrik": solvers.Fabrik,
    "jacobian": solvers.Jacobian,
    "look_at": solvers.LookAt,
    "balance": Balance,
    "twist": Twist,
    "modifier": Custom,
}
_BODY_KINDS: dict[str, Callable[[Any, Rig, frozenset[int]], Modifier]] = {"spring": Spring, "avoid": Avoid}
"""These use the body's capsules, which leave out the joints that swing."""


class ModifierBuilder:
    """Builds the modifiers of one graph, some of which must know of the others."""

    def __init__(self, configs: list[schema.SolverConfig], rig: Rig, takes: dict[int, Take]) -> None:
        self.rig, self.takes, self.configs = rig, takes, list(configs)
        springs = [config for config in configs if isinstance(config, SpringConfig)]
        if rig.model.springs and not any(config.is_auto for config in springs):
            self.configs.append(SpringConfig.parse({"spring": "auto"}))
        self.swinging: frozenset[int] = frozenset()
        for config in springs:
            with suppress(DataError):  # it is raised again as that chain is built
                self.swinging |= set(() if config.is_auto else chain_joints(config, rig))

    def build(self, config: schema.SolverConfig) -> Modifier:
        assert config.kind
        with located(config.where(config.kind)):
            if isinstance(config, schema.FeetConfig):
                return Feet(config, self.rig, self.takes)
            if config.kind in _BODY_KINDS:
                return _BODY_KINDS[config.kind](config, self.rig, self.swinging)
            return _KINDS[config.kind](config, self.rig)
