"""How wiring is written."""

from typing import Annotated, Any, Self, TypeAlias

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Integer, Name, NonNegative, expected, listed


def _read_mapping(value: Any) -> Any:
    if not isinstance(value, dict):
        raise expected("a mapping", value)
    return value


Written: TypeAlias = Annotated[dict[str, Any], PlainValidator(_read_mapping), WithJsonSchema({"type": "object"})]
"""A mapping that is parsed later, kept as it was read so that it still knows its place."""


class WireConfig(Config):
    """When something happens, do something."""

    on: Name | None = None
    """The name of an event, or `start` for the first tick of the scene or of a spawned entity."""
    on_press: Name | None = None
    """An input action, in place of an event."""
    source: Annotated[Name | None, Field(alias="from")] = None
    """The entity that the event must be of, or `any`. An entity's wiring by default hears its own and those of none."""
    tag: Name | None = None
    """A tag that the event's entity must have, in place of `from`."""
    data: dict[Name, Any] = Field(default_factory=dict)
    """Values that the event's data must hold. An entity there is matched by its name, or by `{tag: name}`."""
    every: Annotated[Integer, Field(ge=1)] = 1
    """It acts on one in so many of the events that match: with 3, on the third, the sixth and so on."""
    once: Boolean = False
    """Whether it acts only the first time."""
    after: NonNegative = 0.0
    """Seconds to wait before acting. They do not pass in a pause."""
    do: Annotated[tuple[Written, ...], BeforeValidator(listed)]
    """An action, or a list of them to do in order."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.on is None) == (self.on_press is None):
            raise ValueError("a wire needs either `on` or `on_press`")
        if self.on in (None, "start") and (self.source or self.tag or self.data):
            raise ValueError("`from`, `tag` and `data` pick among events; `start` and `on_press` have none")
        if not self.do:
            raise ValueError("`do` needs an action")
        if self.source and self.tag:
            raise ValueError("give `from` or `tag`, not both")
        return self


class WiringConfig(Config):
    """A list of wires, on an entity or at the top of a scene."""

    shorthand = "wires"

    wires: tuple[WireConfig, ...] = ()
    """Those that hear the same event act in the order that they were written."""

    @classmethod
    def _expand(cls, value: Any) -> dict[str, Any]:
        return super()._expand([value] if isinstance(value, dict) and value and "wires" not in value else value)
