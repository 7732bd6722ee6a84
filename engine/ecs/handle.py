"""What keeps code from using a component that is gone."""

from functools import cache
from typing import Any

_STILL_READABLE = {"entity", "row"}


class GoneError(RuntimeError):
    """The entity, component or world of a handle is no more."""


class Handle:
    """Once retired, it raises at any use. That is done by a change of class, so that a living one pays nothing."""

    _gone = ""
    """Why it can no longer be used."""

    def _retire(self, why: str) -> None:
        self.__dict__["_gone"] = why
        kind: type = type(self)
        object.__setattr__(self, "__class__", _retired(kind))

    def _revive(self) -> None:
        """Make it blank, for `__init__` to run again."""
        object.__setattr__(self, "__class__", type(self).__base__ if self._gone else type(self))
        self.__dict__.clear()


@cache
def _retired(kind: type) -> type:
    def read(self: Handle, name: str) -> Any:
        if name[0] == "_" or name in _STILL_READABLE:
            return object.__getattribute__(self, name)
        return refuse(self)

    def refuse(self: Handle, *_: object) -> Any:
        raise GoneError(f"this {kind.__name__} {self._gone}")

    refused = [name for name in ("__setattr__", "__getitem__", "__contains__", "__iter__") if hasattr(kind, name)]
    members = {"__getattribute__": read, "__module__": kind.__module__, "_is_retired": True}
    return type(kind.__name__, (kind,), members | dict.fromkeys(refused, refuse))
