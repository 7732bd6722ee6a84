"""What a world asks of whatever loaded it, so that systems below `engine.scene` can spawn and change scene."""

import unicodedata
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

from engine.config.schema import Config
from engine.config.values import expected

if TYPE_CHECKING:
    from engine.ecs.plugins import Registry
    from engine.ecs.world import Entity

FileName: TypeAlias = str | PathLike[str]
Request: TypeAlias = Literal["change_scene", "save", "restore"]

LONGEST_NAME = 100
_JOINERS = "\u200c\u200d"


def file_name(name: Any, what: str) -> str:
    """In any script, with its accents and vowel signs."""
    letters = unicodedata.normalize("NFC", name) if isinstance(name, str) else ""
    is_plain = all(c in f" -_{_JOINERS}" or unicodedata.category(c)[0] in "LMN" for c in letters)
    if not (is_plain and (letters[:1].isalnum() or letters[:1] == "_") and len(letters) <= LONGEST_NAME):
        raise expected(f"the name of {what}", name, "use up to 100 letters, digits, spaces, `-` and `_`")
    return str(name)


class Prefab(Protocol):
    """An entity and its children, parsed and ready to be built any number of times."""

    def every_config(self) -> Iterator[Config]: ...


class Host(Protocol):
    registry: "Registry"

    @property
    def folder(self) -> Path:
        """The scene's, from which code names files."""

    def prefab(self, name: FileName | None, components: Mapping[str, Any]) -> Prefab: ...

    def spawn(self, prefab: Prefab, name: str | None, placement: Mapping[str, Any]) -> "Entity": ...

    def component(self, entity: "Entity", key: str) -> Any:
        """The entity's component for a YAML key, or None."""

    def is_original(self, entity: "Entity") -> bool:
        """Whether the scene made it, and not play."""

    def has_save(self, slot: str) -> bool: ...

    def ask(self, request: Request, subject: FileName) -> None:
        """Have it done once this tick is over."""
