"""What a world asks of whatever loaded it, so that systems below `engine.scene` can spawn and change scene."""

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from engine.config.schema import Config

if TYPE_CHECKING:
    from engine.ecs.plugins import Registry
    from engine.ecs.world import Entity

FileName: TypeAlias = str | PathLike[str]
Request: TypeAlias = Literal["change_scene", "save", "restore"]


class Prefab(Protocol):
    """An entity and its children, parsed and ready to be built any number of times."""

    def every_config(self) -> Iterator[Config]: ...


class Host(Protocol):
    registry: "Registry"

    def prefab(self, name: FileName | None, components: Mapping[str, Any]) -> Prefab: ...

    def spawn(self, prefab: Prefab, name: str | None, placement: Mapping[str, Any]) -> "Entity": ...

    def component(self, entity: "Entity", key: str) -> Any:
        """The entity's component for a YAML key, or None."""

    def ask(self, request: Request, subject: FileName) -> None:
        """Have it done once this tick is over."""
