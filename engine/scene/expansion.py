"""A blueprint to the flat list of entities that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.config.schema import Config
from engine.core.errors import Location, warn
from engine.ecs.transform import Place, TransformConfig
from engine.ecs.world import World
from engine.scene.blueprints import Blueprint
from engine.scene.copies import CopiesConfig, Copy, lay_out

Varied = TypeVar("Varied", bound=Config)
_UNPLACED = TransformConfig.model_construct()


@dataclass(frozen=True, slots=True)
class Plan:
    """One entity, ready to build."""

    name: str
    components: dict[str, Config]
    failed: set[str]
    written_at: Location | None = None


def expand(
    blueprint: Blueprint, name: str, world: World, written_at: Location | None = None, **changes: Config
) -> Iterator[Plan]:
    """The entity, with `changes` in place of those components, and then all below it."""
    components = {"transform": _UNPLACED} | blueprint.components | changes
    yield Plan(name, components, blueprint.failed, written_at)
    for child_name, child in blueprint.children.items():
        yield from expand(child, f"{name}/{child_name}", world, written_at, transform=_hung(child))
    if copies := blueprint.copies:
        if copies.phase and not any({"animator"} & {*each.components, *each.failed} for each in blueprint.choices):
            warn("`phase` does nothing: these copies have no `animator` of their own", copies.where("phase"))
        if any(copies.yaw) and all(transform_of(each).look_at for each in blueprint.choices):
            warn("`yaw` does nothing: these copies have a `look_at`", copies.where("yaw"))
        group: Any = components["transform"]
        for number, copy in enumerate(lay_out(copies, world.random(f"copies {copies.seed} of {name}"))):
            choice = blueprint.choices[copy.choice]
            variation = _variation(choice, copy, copies, group.position)
            yield from expand(choice, f"{name}/{number}", world, written_at, **variation)


def transform_of(blueprint: Blueprint) -> TransformConfig:
    return blueprint.components.get("transform", _UNPLACED)  # type: ignore[return-value]


def varied(config: Varied, **changes: Any) -> Varied:
    """A copy with some checked values changed, that still knows where it was written."""
    copy = config.model_copy(update=changes)
    object.__setattr__(copy, "_written", getattr(config, "_written", None))
    return copy


def _hung(child: Blueprint, **changes: Any) -> TransformConfig:
    transform = transform_of(child)
    has_parent = transform.parent is not None or "socket" in child.components or "socket" in child.failed
    return varied(transform, **changes, parent=transform.parent if has_parent else "parent")


def _variation(choice: Blueprint, copy: Copy, copies: CopiesConfig, group: Place) -> dict[str, Config]:
    own = transform_of(choice)
    (x, y, z), (pitch, yaw, roll) = own.position.point, own.rotation or (0.0, 0.0, 0.0)
    height = y + group.point[1] if group.from_ground else y
    changes: dict[str, Config] = {
        "transform": _hung(
            choice,
            position=Place((x + copy.x, height, z + copy.z), group.from_ground or own.position.from_ground),
            rotation=None if own.look_at else (pitch, yaw + copy.yaw, roll),
            scale=tuple(factor * copy.scale for factor in own.scale),
        )
    }
    if copies.phase and (animator := choice.components.get("animator")):
        changes["animator"] = varied(animator, phase=copy.phase)
    return changes
