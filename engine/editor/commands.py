"""What menus and shortcuts do to the selection."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.core.arrays import Floats
from engine.ecs.transform import Transform, TransformConfig
from engine.editing.scene_editor import rounded
from engine.editor.placing import add_at, bounds_of, drop_to_surface, topmost
from engine.editor.project import Asset
from engine.editor.session import Session
from engine.physics.player import Player
from engine.render.frame import Frame

USUAL_SIZES = (0.03, 50.0)
"""Metres."""


def add(session: Session, asset: Asset, point: Floats, on_ground: bool) -> None:
    _edit_and_select(session, lambda: [add_at(session.editor, asset.name, asset.components, point, on_ground)])
    session.defer(lambda: _remark_on_size(session))


def duplicate(session: Session) -> None:
    names = _written(session)
    _edit_and_select(session, lambda: session.editor.duplicate_all(names))


def delete(session: Session) -> None:
    names = _written(session)
    session.edit(lambda: session.editor.delete(*names))


def reparent(session: Session, parent: str | None) -> None:
    names = _written(session)
    _edit_and_select(session, lambda: [session.editor.reparent(name, parent) for name in names])


def rename(session: Session, new: str) -> None:
    session.select(session.editor.rename(session.selected[-1], new))


def drop(session: Session, frame: Frame) -> None:
    if session.game is None:
        session.edit(lambda: drop_to_surface(session.editor, frame, session.entities))


def starting_at(session: Session, point: Floats, yaw: float) -> dict[str, Any]:
    """Overrides that stand the player at a point, facing the way that a camera of that yaw looks."""
    scene = session.editor.simulation
    for entity, _ in scene.world.query(Player):
        config, key = scene.scene.entities[entity.name]["transform"], f"entities.{entity.name}.transform"
        if entity[Transform].parent is None and isinstance(config, TransformConfig):
            facing = {} if config.look_at else {f"{key}.rotation": [0, round(yaw + 180) % 360, 0]}
            return {f"{key}.position": rounded(point)} | facing
    return {}


def _remark_on_size(session: Session) -> None:
    """A file in other units than metres fills the picture, or cannot be found in it."""
    if session.entities and not session.has_failed:
        size = float(np.ptp(bounds_of(session.entities), axis=0).max())
        if size and not USUAL_SIZES[0] < size < USUAL_SIZES[1]:
            session.say(f"{session.selected[-1]} is {size:.3g} m across. If that is wrong, set its `scale`.")


def _written(session: Session) -> list[str]:
    return [entity.name for entity in topmost(session.entities)]


def _edit_and_select(session: Session, change: Callable[[], list[str]]) -> None:
    names: list[str] = []
    session.edit(lambda: names.extend(change()))
    session.defer(lambda: None if session.has_failed else session.select(*names))
