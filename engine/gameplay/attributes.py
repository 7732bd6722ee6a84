"""`entity.component.attribute`: one value of a component, for wiring to set or tween."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import AfterValidator

from engine.animation.animator import Animator
from engine.animation.face.face import Face
from engine.animation.face.kernels import SET
from engine.config.schema import Config
from engine.config.values import Name, expected, is_number, read_boolean, read_color, read_number, read_vector
from engine.core.arrays import Floats
from engine.core.errors import DataError, unknown
from engine.ecs.component import Component
from engine.ecs.fields import Field
from engine.ecs.saving import is_frozen
from engine.ecs.world import Entity, MissingComponentError
from engine.visuals.material import Material
from engine.visuals.shader import load_shader

_NOT_FOR_WIRING = {"row", "rows"}


def _three_parts(path: str) -> str:
    if len(parts := path.rsplit(".", 2)) != 3 or not all(parts):
        raise expected("entity.component.attribute", path, "write one such as `self.transform.position`")
    return path


AttributePath: TypeAlias = Annotated[Name, AfterValidator(_three_parts)]


@dataclass(frozen=True, slots=True)
class Attribute:
    """An attribute of a component's handle, a graph's parameter, a face's action unit, or a shader's uniform."""

    entity: Entity
    key: str
    name: str

    def component(self) -> Any:
        """None if the entity or the component is gone."""
        return self.entity.world.host.component(self.entity, self.key) if self.entity.alive else None

    def get(self) -> Any:
        return self._get(self.component())

    def set(self, value: Any) -> None:
        self._set(self.component(), value)

    def ease_to(self, numbers: Floats) -> bool:
        """False if the component is gone."""
        if (component := self.component()) is None:
            return False
        self._set(component, self.like(self._get(component), self.held_in_range(component, numbers)))
        return True

    def held_in_range(self, component: Any, numbers: Floats) -> Floats:
        """A curve may overshoot, and rounding too."""
        if (field := self._field(component)) and not field.tidy:
            return np.minimum(np.maximum(numbers, field.limits[0]), field.limits[1])
        return numbers

    def _get(self, component: Any) -> Any:
        if component is None:
            if self.key not in (keys := self.entity.world.host.registry.components):
                raise unknown("component", self.key, keys)
            raise MissingComponentError.on(self.entity, self.key)
        if isinstance(component, Animator) and not self._is_own(component):
            return component.get(self.name)
        if isinstance(component, Face):
            return float(component.rows.layers[component.row, SET, component.rows.map.channels(self.name)].mean())
        if self._is_uniform(component):
            return component.uniforms[self.name]
        if not _is_settable(component, self.name):
            known = [name for name in dir(component) if _is_settable(component, name)]
            known += component.uniforms if isinstance(component, Material) else ()
            raise unknown(f"`{self.key}` attribute", self.name, known)
        return getattr(component, self.name)

    def _set(self, component: Any, value: Any) -> None:
        try:
            if isinstance(component, Animator | Face) and not self._is_own(component):
                component.set(**{self.name: value})
            elif self._is_uniform(component):
                component.uniforms[self.name] = round(value) if type(self.get()) is int else value
            else:
                setattr(component, self.name, value)
        except DataError:
            raise
        except ValueError as error:
            raise DataError(str(error)) from None

    def _is_own(self, component: Any) -> bool:
        """Whether it is an attribute of the animator, and no parameter of its graph."""
        is_animator = isinstance(component, Animator)
        return (
            is_animator and self.name == "playback_speed" and self.name not in component.rows.program.parameters.by_name
        )

    def _is_uniform(self, component: Any) -> bool:
        """A uniform wins over a key of the same name."""
        return isinstance(component, Material) and self.name in component.uniforms

    def checked(self, value: Any) -> Any:
        """Raises now what setting it would, as far as its declaration can tell."""
        if (field := self._field(self.component())) and not field.tidy:
            field.checked(value)
        return value

    def _field(self, component: Any) -> Field | None:
        field = (
            component.fields.get(self.name)
            if isinstance(component, Component) and not self._is_uniform(component)
            else None
        )
        return field if field and field.name == self.name else None

    def read(self, written: Any, is_offset: bool = False) -> Any:
        """What was written, as a value of the kind that the attribute has now."""
        now = self.get()
        if self._is_uniform(material := self.component()) and not isinstance(now, Config):
            return load_shader(material.shader).read_uniform(self.name, written)
        if isinstance(now, bool | np.bool_):
            return read_boolean(written)
        if isinstance(now, str) and isinstance(written, str):
            return str(written)
        if is_number(now) and not isinstance(now, str):
            return self.like(now, read_number(written))
        if (
            not isinstance(now, tuple | list | np.ndarray)
            or np.ndim(now) != 1
            or np.asarray(now).dtype.kind not in "fi"
        ):
            raise DataError(f"`{self.name}` cannot be set to this: only numbers, vectors, colours, switches and text")
        if not is_offset and ("color" in self.name or str(written).startswith("#")):
            return self.like(now, read_vector(len(now))(read_color(written)[: len(now)]))
        is_uniform = self.name == "scale" and is_number(written)
        return self.like(now, read_vector(len(now))([written] * len(now) if is_uniform else written))

    @staticmethod
    def like(now: Any, numbers: Any) -> Any:
        """`numbers` in the type of `now`."""
        if isinstance(now, np.ndarray):
            return np.array(numbers, float)
        if isinstance(now, tuple | list):
            return (list if isinstance(now, list) else tuple)(np.asarray(numbers, float).tolist())
        return int(numbers) if isinstance(now, int) and float(numbers).is_integer() else float(numbers)


def _is_settable(component: Any, name: str) -> bool:
    if name.startswith("_") or name in _NOT_FOR_WIRING:
        return False
    if is_frozen(component):
        return False
    declared = getattr(type(component), name, None)
    if isinstance(declared, Field):
        return not declared.readonly
    if isinstance(declared, property):
        return declared.fset is not None
    return hasattr(declared, "__set__") or name in getattr(component, "__dict__", ())
