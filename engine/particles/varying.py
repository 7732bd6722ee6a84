"""Values that differ from particle to particle, or change over a particle's life."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

from pydantic import PlainSerializer, PlainValidator, TypeAdapter, WithJsonSchema

from engine.config.nodes import location_of
from engine.config.schema import unknown_key
from engine.config.values import Color, expected, read_color, read_list, read_number, read_vector
from engine.core.errors import DataError, located
from engine.particles.records import MAX_KEYS

Value = TypeVar("Value")
MAX_SPEED = 1e6
MAX_SIZE = 10_000.0


@dataclass(frozen=True)
class Varying(Generic[Value]):
    """Each particle draws a value from `between`, and multiplies it by evenly spaced keys `over_life`."""

    between: tuple[Value, Value] | None = None
    over_life: tuple[Value, ...] = ()

    def ends(self, neutral: Any = 1.0) -> Any:
        return self.between or (neutral, neutral)

    def written(self) -> Any:
        if self.between and self.between[0] == self.between[1] and not self.over_life:
            return self.between[0]
        return {key: list(values) for key, values in vars(self).items() if values}


def constant(value: Value) -> Varying[Value]:
    return Varying((value, value))


class _Reader:
    def __init__(self, read_one: Callable[[Any], Any], schema: dict[str, Any], may_change: bool = False) -> None:
        self.read_one, self.schema = read_one, schema
        self.keys = ["between", "over_life"] if may_change else ["between"]

    def read(self, value: Any) -> Varying[Any]:
        if isinstance(value, Varying):
            value = value.written()
        if not isinstance(value, dict):
            return constant(self._one(value))
        for key in value:
            if key == "over_life" and key not in self.keys:
                raise DataError("this is fixed at a particle's birth", location_of(key), "use `between` or one value")
            if key not in self.keys:
                raise unknown_key(key, self.keys)
        if not value:
            raise DataError(f"expected a value, or {' or '.join(f'`{key}`' for key in self.keys)}")
        between = self._pair(value["between"]) if "between" in value else None
        return Varying(between, self._curve(value["over_life"]) if "over_life" in value else ())

    def json_schema(self) -> WithJsonSchema:
        counts = {"between": (2, 2), "over_life": (1, MAX_KEYS)}
        lists = {
            key: {"type": "array", "items": self.schema, "minItems": counts[key][0], "maxItems": counts[key][1]}
            for key in self.keys
        }
        mapping = {"type": "object", "properties": lists, "additionalProperties": False, "minProperties": 1}
        return WithJsonSchema({"anyOf": [self.schema, mapping]})

    def _one(self, value: Any) -> Any:
        with located(location_of(value)):
            return self.read_one(value)

    def _pair(self, value: Any) -> tuple[Any, Any]:
        first, second = read_list(value, 2, "a list of 2 values")
        return self._one(first), self._one(second)

    def _curve(self, value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or not 1 <= len(value) <= MAX_KEYS:
            raise expected(f"a list of values, from 1 to the limit of {MAX_KEYS}", value)
        return tuple(map(self._one, value))


def _numbers(low: float, high: float, may_change: bool = False) -> _Reader:
    def read(value: Any) -> float:
        if isinstance(value, list):
            raise expected("a number", value, "to draw from a range, write `{between: [1, 2]}`")
        if not low <= (number := read_number(value)) <= high:
            raise expected(f"a number within the limits of {low:g} and {high:g}", value)
        return number

    return _Reader(read, {"type": "number", "minimum": low, "maximum": high}, may_change)


_amount = _numbers(0.001, 1e6)
_number = _numbers(-MAX_SPEED, MAX_SPEED)
_size = _numbers(0, MAX_SIZE, may_change=True)
_spin = _numbers(-MAX_SPEED, MAX_SPEED, may_change=True)
_vector = _Reader(read_vector(3), {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3})
_color = _Reader(read_color, TypeAdapter(Color).json_schema(), may_change=True)
_write = PlainSerializer(Varying.written)

DrawnAmount: TypeAlias = Annotated[Varying[float], PlainValidator(_amount.read), _write, _amount.json_schema()]
DrawnNumber: TypeAlias = Annotated[Varying[float], PlainValidator(_number.read), _write, _number.json_schema()]
DrawnVector: TypeAlias = Annotated[Varying[Any], PlainValidator(_vector.read), _write, _vector.json_schema()]
VaryingSize: TypeAlias = Annotated[Varying[float], PlainValidator(_size.read), _write, _size.json_schema()]
VaryingSpin: TypeAlias = Annotated[Varying[float], PlainValidator(_spin.read), _write, _spin.json_schema()]
VaryingColor: TypeAlias = Annotated[Varying[Any], PlainValidator(_color.read), _write, _color.json_schema()]
