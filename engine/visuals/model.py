"""The `model` component: an entity that shows a model's file, or some of its parts."""

from collections.abc import Callable, Collection
from typing import Any, Self

from pydantic import model_validator

from engine.assets import model as asset
from engine.assets.cache import cached_by_assets
from engine.assets.layout import load_layout
from engine.assets.rig import ModelConfig, Rig, load_whole_rig, rig_without
from engine.config.values import Boolean, Name, listed, read_name
from engine.core.errors import located, warn
from engine.ecs.fields import setting, state
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.rows import RowBacked
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.poses import INSTANCE, PoseBuffer, Poses, begin_posing


def _name_set(names: Any, key: str) -> frozenset[str]:
    return frozenset(map(read_name, names if isinstance(names, set | frozenset) else listed(names)))


class ShownConfig(ModelConfig):
    """A glTF, GLB, VRM, FBX, OBJ or BVH file, or part of one. `fellwalk inspect` lists its parts and guesses."""

    mesh: Name | None = None
    """Shows only this node's own mesh, in the node's own space, as each entity of a `level` does."""
    visible: Boolean = True
    """While false it is not drawn, but is still posed and solid."""

    @model_validator(mode="after")
    def _one_choice(self) -> Self:
        if self.mesh and (self.node or self.hide or self.roles):
            raise ValueError("a `mesh` is one piece, with no `node`, `hide` or `roles`")
        return self


class Model(RowBacked):
    """What an entity shows of a model's file."""

    schema, dtype = ShownConfig, INSTANCE
    rows: PoseBuffer

    visible: bool = setting()
    """While false it is not drawn, but is still posed and solid."""
    hidden: frozenset[str] = state(frozenset(), tidy=_name_set)
    """The nodes that are left out, with what hangs from them."""

    def __init__(self, entity: Entity, source: ShownConfig | Rig) -> None:
        rig, hidden = (source, ()) if isinstance(source, Rig) else (_rig(source), source.hide)
        self.rows = entity.world.resource(Poses).buffer_for(rig)
        self.row = self.rows.add_instance(entity[Transform].row, frozenset(hidden))
        self.followers: list[Callable[[Rig], None]] = []
        """Each is told what is about to be shown, and may refuse it with a `DataError`."""
        super().__init__(entity, None if isinstance(source, Rig) else source)
        self.hidden = frozenset(hidden)

    @property
    def rig(self) -> Rig:
        """With its hidden parts too: this is what is posed."""
        return self.rows.rig

    @property
    def model(self) -> asset.Model:
        return self.rows.rig.model

    @property
    def shown(self) -> Rig:
        """Without its hidden parts."""
        return rig_without(self.rig, self.hidden)

    def changed(self, keys: Collection[str]) -> None:
        if "hidden" in keys and self.hidden != self.rows.outfits.items[int(self.record["outfit"])]:
            shown = self.shown
            for follow in self.followers:
                follow(shown)
            self.rows.hide(self.row, self.hidden)


def _rig(config: ShownConfig) -> Rig:
    if config.mesh:
        with located(config.where("mesh")):
            return load_layout(config).piece(config.mesh)
    rig = load_whole_rig(config)
    _warn_of_lamps(rig.model)
    return rig


@cached_by_assets
def _warn_of_lamps(model: asset.Model) -> None:
    if model.lamps:
        lights = "lights" if model.convention else "lights (KHR_lights_punctual)"
        warn(f"this file has {lights}, which a `model` does not draw", model.path, "load it as a `level` to have them")


def register_models(registry: Registry) -> None:
    registry.component("model", Model)
    registry.system(Phase.POSE, begin_posing)
