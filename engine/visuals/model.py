"""The `model` component: an entity that shows a glTF file, or some of its parts."""

from collections.abc import Callable, Iterable
from typing import Any

from engine.assets import model as asset
from engine.assets.rig import ModelConfig, Rig, load_whole_rig, rig_without
from engine.config.values import listed, read_name
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.rows import Column, RowHandle
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.poses import PoseBuffer, Poses, begin_posing


class Model(RowHandle):
    """What an entity shows of a model's file."""

    rows: PoseBuffer
    visible = Column[bool]()

    def __init__(self, entity: Entity, rig: Rig, hidden: Iterable[str] = ()) -> None:
        self._hidden_as_built = frozenset(hidden)
        self.followers: list[Callable[[Rig], None]] = []
        """Each is told what is about to be shown, and may refuse it with a `DataError`."""
        buffer = entity.world.resource(Poses).buffer_for(rig)
        super().__init__(buffer, buffer.add_instance(entity[Transform].row, self._hidden_as_built))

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

    @property
    def hidden(self) -> frozenset[str]:
        """The nodes that are left out, with what hangs from them."""
        return self.rows.outfits.items[int(self.record["outfit"])]

    @hidden.setter
    def hidden(self, names: Iterable[str]) -> None:
        hidden = frozenset(map(read_name, names if isinstance(names, set | frozenset) else listed(names)))
        if hidden != self.hidden:
            shown = rig_without(self.rig, hidden)
            for follow in self.followers:
                follow(shown)
            self.rows.hide(self.row, hidden)

    def state(self) -> dict[str, Any]:
        return {"hidden": sorted(self.hidden)}

    def saved(self) -> Saved:
        return super().saved() | ({} if self.hidden == self._hidden_as_built else self.state())

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self.hidden = saved.get("hidden", self.hidden)


ModelInstance = Model


def build_model(entity: Entity, config: ModelConfig) -> Model:
    return Model(entity, load_whole_rig(config), config.hide)


def register_models(registry: Registry) -> None:
    registry.component("model", ModelConfig, build_model)
    registry.system(Phase.POSE, begin_posing)
