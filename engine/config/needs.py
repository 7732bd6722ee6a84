"""Keys that do nothing without another. Writing one alone is a warning, never silence."""

from functools import cache
from typing import Any

from pydantic import BaseModel

from engine.config.nodes import location_of
from engine.core.errors import warn


class Needs:
    """In a field's annotation: `frame_rate: Annotated[Positive, Needs("frames")]`. One of the conditions must hold.

    `"drag"` asks that this key is written, even as 0: play may raise it. `"blend: additive"` asks for that value,
    `"no stretch"` that it is off, and `"no fade: 0"` for any other value. With no condition, the key never applies.
    """

    def __init__(self, *conditions: str) -> None:
        self.conditions = conditions

    def is_met(self, config: BaseModel) -> bool:
        return any(_holds(each.removeprefix("no "), config, each.startswith("no ")) for each in self.conditions)

    def __str__(self) -> str:
        if not self.conditions:
            return "does nothing here"
        word = "with" if self.conditions[0].startswith("no ") else "without"
        return f"does nothing {word} {' or '.join(f'`{each}`'.replace('`no ', '`') for each in self.conditions)}"


def warn_of_idle_keys(config: BaseModel, written: Any) -> None:
    for name, key, default, needs in _needy_fields(type(config)):
        if name in config.model_fields_set and getattr(config, name) != default and not needs.is_met(config):
            warn(f"`{key}` {needs}", location_of(written, key))


@cache
def _needy_fields(kind: type[BaseModel]) -> list[tuple[str, str, Any, Needs]]:
    fields = kind.model_fields.items()
    return [(n, f.alias or n, f.default, rule) for n, f in fields for rule in f.metadata if isinstance(rule, Needs)]


def _holds(condition: str, config: BaseModel, negated: bool) -> bool:
    key, _, wanted = condition.partition(": ")
    value = getattr(config, key)
    if wanted:
        return ((f"{value:g}" if isinstance(value, float) else str(value).lower()) == wanted) != negated
    return not value if negated else key in config.model_fields_set and value is not None
