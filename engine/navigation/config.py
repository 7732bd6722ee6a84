"""The `agent` key, and the scene's `navigation` section."""

from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import (
    Boolean,
    Integer,
    Name,
    Names,
    NonNegative,
    Number,
    Positive,
    expected,
    is_number,
    listed,
    read_number,
    read_vector,
)
from engine.core.errors import DataError
from engine.ecs.transform import Place
from engine.navigation.orders import MAX_STOPS, LinkKind

_NUMBERS = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
_ORDERS = ("go_to", "follow", "patrol", "wander")
_BELONGS_TO = {"wait": ("patrol", "wander"), "around": ("wander",), "catch_up": ("follow",)}


def read_place(value: Any) -> tuple[float, float] | Place:
    if isinstance(value, Place):
        return value
    if not isinstance(value, list | tuple | np.ndarray) or len(value) not in (2, 3):
        raise expected("a place, [x, z] or [x, y, z]", value)
    return (read_number(value[0]), read_number(value[1])) if len(value) == 2 else Place.read(value)


def _read_level(value: Any) -> tuple[float, ...]:
    place = read_place(value)
    return place.point[::2] if isinstance(place, Place) else place


def _written(place: tuple[float, float] | Place) -> list[Any]:
    return place.written() if isinstance(place, Place) else list(place)


def _read_wait(value: Any) -> tuple[float, ...]:
    least, most = (read_number(value),) * 2 if is_number(value) else read_vector(2)(value)
    if not 0 <= least <= most:
        raise expected("seconds from 0 up, or [least, most]", value)
    return least, most


_PLACE = WithJsonSchema(_NUMBERS | {"items": {"type": ["number", "string"]}, "maxItems": 3})
Spot: TypeAlias = Annotated[tuple[float, float] | Place, PlainValidator(read_place), PlainSerializer(_written), _PLACE]
Level: TypeAlias = Annotated[tuple[float, float], BeforeValidator(_read_level), _PLACE]
Kinds: TypeAlias = Annotated[
    tuple[LinkKind, ...], BeforeValidator(listed, json_schema_input_type=LinkKind | list[LinkKind])
]
Wait: TypeAlias = Annotated[
    tuple[float, float], BeforeValidator(_read_wait), WithJsonSchema({"anyOf": [{"type": "number"}, _NUMBERS]})
]
Side: TypeAlias = Annotated[float, Field(gt=0)]


class AgentConfig(Config):
    """Steers this entity's `character` along paths. It takes one order, or none, and emits `arrived` with `reached`."""

    go_to: Spot | None = None
    """A place to walk to: [x, y, z], whose y chooses the floor, or [x, z] for the lowest there."""
    follow: Name | None = None
    """An entity to stay near."""
    patrol: Annotated[tuple[Spot, ...], Field(min_length=1, max_length=MAX_STOPS)] | None = None
    """Places to visit in turn, round and round."""
    wander: Annotated[NonNegative, Field(le=1e6)] | None = None
    """The radius in metres of a circle in which to walk from one random place to another."""
    around: Spot | None = None
    """The centre of the circle of `wander`; by default where it starts."""
    distance: NonNegative | None = None
    """Metres from its goal at which it stops: by default 2 for `follow`, and otherwise 0."""
    catch_up: NonNegative = 2.0
    """Metres that a follower may lag, beyond `distance`, before it runs."""
    wait: Wait | None = None
    """Seconds at each place, or [least, most]: by default 0 for `patrol` and [1, 4] for `wander`."""
    run: Boolean = False
    """Run all the way."""
    space: Annotated[NonNegative, Field(le=100)] = 0.5
    """Metres that it tries to keep between its body and other characters' as it goes."""
    links: Kinds = ("jump", "drop", "ladder")
    """The kinds of `nav_link` that it takes."""
    climb_speed: Annotated[Positive, Field(le=1000)] = 1.5
    """Metres a second on a ladder."""

    @model_validator(mode="after")
    def _one_order(self) -> Self:
        orders = [key for key in _ORDERS if getattr(self, key) is not None]
        if len(orders) > 1:
            raise ValueError(f"an agent takes one order at a time: give `{orders[0]}` or `{orders[1]}`, not both")
        for key, owners in _BELONGS_TO.items():
            if key in self.model_fields_set and not set(orders) & set(owners):
                raise DataError(f"`{key}` goes with {' or '.join(f'`{owner}`' for owner in owners)}")
        return self


class NavigationConfig(Config):
    """The surface on which paths are found."""

    cell: Annotated[Number, Field(ge=0.05, le=1000)] | None = None
    """Metres between nodes on open ground: by default 0.5, or more where that would make over 2,048 x 2,048."""
    size: Annotated[tuple[Side, Side], BeforeValidator(read_vector(2))] | None = None
    """Metres that it covers along x and z; by default all the terrain, and all that is solid."""
    center: Annotated[Level, Needs("size")] = (0.0, 0.0)
    """The middle of `size`."""
    ignore: Names = ()
    """Collision layers that paths pay no heed to: things that move about, and doors that open for whoever comes."""
    bridges: Names = ()
    """Collision layers that a place with no height is on, even where there is room beneath them."""
    wade: NonNegative = 1.0
    """Metres: paths keep out of deeper water than this, and prefer dry land to any."""
    budget: Annotated[Integer, Field(ge=1, le=10**9)] = 1000
    """Nodes that agents' searches may expand in a tick, on average. Agents wait their turn."""
