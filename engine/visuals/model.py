"""The `model` component: an entity that shows a model's file, or some of its parts."""

from collections.abc import Callable, Collection
from typing import Any

from engine.assets import model as asset
from engine.assets.rig import ModelConfig, Rig, load_whole_rig, rig_without
from engine.config.values import listed, read_name
from engine.ecs.fields import state
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.rows import RowBacked
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.poses import INSTANCE, PoseBuffer, Poses, begin_posing


def _name_set(names: Any, key: str) -> frozenset[str]:
    return frozenset(map(read_name, names if isinstance(names, set | frozenset) else listed(names)))


class Model(RowBacked):
    """What an entity shows of a model's file."""

    schema, dtype = ModelConfig, INSTANCE
    rows: PoseBuffer

    visible: bool = state(True)
    """While false it is not drawn, but is still posed and solid."""
    hidden: frozenset[str] = state(frozenset(), tidy=_name_set)
    """The nodes that are left out, with what hangs from them."""

    def __init__(self, entity: Entity, source: ModelConfig | Rig) -> None:
        rig, hidden = (source, ()) if isinstance(source, Rig) else (load_whole_rig(source), source.hide)
        self.rows = entity.world.resource(Poses).buffer_for(rig)
        self.row = self.rows.add_instance(entity[Transform].row, frozenset(hidden))
        self.followers: list[Callable[[Rig], None]] = []
        """Each is told what is about to be shown, and may refuse it with a `DataError`."""
        super().__init__(entity)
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


def register_models(registry: Registry) -> None:
    registry.component("model", Model)
    registry.system(Phase.POSE, begin_posing)
