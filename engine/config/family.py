"""Mappings that come in several kinds, told apart by the one kind key that they hold."""

from typing import Any, ClassVar

from engine.config.nodes import location_of
from engine.config.schema import Config, unknown_key
from engine.core.errors import DataError


class Family(Config):
    """Subclass this for the family, and subclass that for each member, naming its `kind` key."""

    noun: ClassVar[str]
    """What messages call a member."""
    kind: ClassVar[str | None] = None

    @classmethod
    def members(cls) -> dict[str, type[Any]]:
        found: dict[str, type[Any]] = {}
        for subclass in cls.__subclasses__():
            found |= {subclass.kind: subclass} if subclass.kind else subclass.members()
        return found

    @classmethod
    def variant(cls, written: dict[str, Any]) -> type[Any]:
        if cls.kind:
            return cls
        members = cls.members()
        kinds = [key for key in written if key in members]
        if len(kinds) == 1:
            return members[kinds[0]]
        if kinds:
            raise DataError(f"a {cls.noun} has one kind, not `{kinds[0]}` and `{kinds[1]}`", location_of(kinds[1]))
        known = {field.alias or name for member in members.values() for name, field in member.model_fields.items()}
        if stray := [key for key in written if key not in known]:
            raise unknown_key(stray[0], [*members, *sorted(known - members.keys())])
        raise DataError(f"this {cls.noun} has no kind", location_of(written), f"add one of {', '.join(members)}")
