"""`Component` and `Resource`: classes whose fields are declared, and so are checked, saved, hashed and reloaded."""

import inspect
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

from pydantic import create_model

from engine.config.schema import Config
from engine.core.errors import Problems, suggest
from engine.ecs.fields import ABSENT, Field, Role
from engine.ecs.handle import Handle
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, World


class Declared:
    """Call `super().__init__` before using a field. Override `saved` and `restore` only for what fields cannot hold."""

    fields: ClassVar[dict[str, Field]] = {}
    """By key, with those that it inherits."""
    dtype: ClassVar[Any] = None
    """The record of its row, if it has one."""
    _kept: ClassVar[dict[str, Field]] = {}
    _outside_row: ClassVar[tuple[Field, ...]] = ()
    _world: World

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "_is_retired" not in vars(cls):
            cls._declare()

    @classmethod
    def _declare(cls) -> None:
        own = {name: member for name, member in vars(cls).items() if isinstance(member, Field)}
        annotations = inspect.get_annotations(cls, eval_str=True) if own else {}
        for name, field in own.items():
            if name not in annotations:
                raise TypeError(f"{cls.__name__}.{name} needs a type annotation")
            field.name, field.key, field.annotation, field.owner = name, name.lstrip("_"), annotations[name], cls
        inherited = {key: field for base in cls.__bases__ for key, field in getattr(base, "fields", {}).items()}
        cls.fields = inherited | {field.key: field for field in own.values()}
        cls._complete(list(own.values()))
        for field in own.values():
            field.in_row = cls.dtype is not None and field.key in cls.dtype.names
        cls._kept = {key: field for key, field in cls.fields.items() if field.role is not Role.SCRATCH}
        cls._outside_row = tuple(field for field in cls.fields.values() if not field.in_row)

    @classmethod
    def _complete(cls, own: list[Field]) -> None:
        """Derive what follows from the fields."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.__dict__.update({field.name: field.first() for field in self._outside_row})

    def saved(self) -> Saved:
        """Every field but scratch. A save leaves out those that are as the scene built them."""
        return self._values()

    def restore(self, saved: Saved) -> None:
        """Take the fields that `saved` has. One that does not fit is left as it is, and raises once the rest are in."""
        values, problems, now = {}, Problems(), self._values()
        for key, value in saved.items():
            if (field := self._kept.get(key)) and not (field.in_row and repr(value) == repr(now[key])):
                with problems.collect():
                    values[field] = field.fitted(value, self)
        self._write(values)
        problems.raise_if_any()

    def state(self) -> Any:
        """What the hash covers."""
        return self.saved()

    def changed(self, keys: Collection[str]) -> None:
        """Called once those fields were assigned or restored. Raising `ValueError` puts them back as they were."""

    def _values(self) -> Saved:
        return {key: field.load(self) for key, field in self._kept.items()}

    def _assign(self, field: Field, value: Any) -> None:
        if type(self).changed is Declared.changed:
            field.store(self, value)
            return
        before = field.held(self)
        try:
            field.store(self, value)
            self.changed((field.key,))
        except ValueError:
            field.store(self, before)
            raise

    def _write(self, values: dict[Field, Any]) -> None:
        """As `_assign`, for several at once."""
        before = {field: field.held(self) for field in values}
        try:
            for field, value in values.items():
                field.store(self, value)
            self.changed([field.key for field in values])
        except ValueError:
            for field, value in before.items():
                field.store(self, value)
            raise

    def _check_link(self, entity: Entity) -> None:
        self._world.check_living(entity)


class Resource(Declared):
    """What a world has one of: `world.resource(Score)`. A save knows it by `saved_as`, or else by its class's name."""

    built_in: ClassVar[dict[str, type["Resource"]]] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith("engine.") and cls.built_in.setdefault(vars(cls)["saved_as"], cls) is not cls:
            raise TypeError(f"two resources are saved as `{vars(cls)['saved_as']}`")

    def state(self) -> Any:
        """Without what is at its default: a resource that is idle hashes as one that nothing has asked for yet."""
        fields = self.fields
        saved = self.saved().items()
        return {key: value for key, value in saved if key not in fields or repr(value) != repr(fields[key].first())}

    def after_edit(self, before: Mapping[type, Config]) -> None:
        """A reload has changed the scene's settings, and laid play's state over the world. These are the old ones."""


class Component(Declared, Handle):
    """`registry.component(key, Class)` makes it a YAML key. Its settings join its `schema`'s own keys, if any."""

    schema: ClassVar[type[Config]] = Config
    shorthand: ClassVar[str | None] = None
    """The setting that a bare value in YAML stands for."""
    edits_in_place: ClassVar[bool | None] = None
    """Whether a reload may just assign an edited setting. By default, only if there is no `__init__` to run again."""

    _attached = False

    @classmethod
    def _complete(cls, own: list[Field]) -> None:
        settings = [field for field in own if field.role is Role.SETTING]
        added: dict[str, Any] = {}
        for field in settings:
            if known := cls.schema.model_fields.get(field.key):
                rules = known.metadata
                field.annotation = Annotated[(known.annotation, *rules)] if rules else known.annotation
            else:
                annotation = field.annotation | None if field.default is None else field.annotation
                added[field.key] = annotation, ... if field.default is ABSENT else field.default
        given = vars(cls).get("schema")
        if added or not (given or cls.__module__.startswith("engine.ecs.")):
            base, about = cls.schema, (given and given.__doc__) or cls.__doc__
            name = f"{cls.__name__}Config"
            cls.schema = create_model(name, __base__=base, __module__=cls.__module__, __doc__=about, **added)
            cls.schema.shorthand, cls.schema.declared_in = cls.shorthand or base.shorthand, cls

    def __init__(self, entity: Entity, config: Config | None = None) -> None:
        """Its settings are taken from `config`, but for those that it leaves at None."""
        entity.world.check_living(entity)
        super().__init__(entity.world)
        self.entity = entity
        if config is not None:
            for key, field in self.fields.items():
                if field.role is Role.SETTING and (value := getattr(config, key, None)) is not None:
                    field.store(self, value)

    def reconfigure(self, config: Config, edited: Collection[str]) -> bool:
        """A reload offers the keys that an edit has changed. Returning False has the entity built again instead."""
        in_place = _has_plain_init(type(self)) if self.edits_in_place is None else self.edits_in_place
        settings = [self.fields.get(key) for key in edited]
        if not (
            in_place and all(f and f.role is Role.SETTING and getattr(config, f.key) is not None for f in settings)
        ):
            return False
        self._write({self.fields[key]: getattr(config, key) for key in edited})
        if "config" in self.__dict__:
            self.__dict__["config"] = config
        return True

    def overruled_by(self, edited: set[str]) -> set[str]:
        """The fields in which an edit wins over play, given the keys and fields that it has changed."""
        return edited

    def after_edit(self, before: Any) -> None:
        """A reload has built it anew, and laid play's state over the world. `before` is its old config, or None."""

    def detach(self) -> None:
        """Called as it leaves its entity."""

    if not TYPE_CHECKING:  # or mypy would let any name through

        def __setattr__(self, name: str, value: Any) -> None:
            if self._attached and name[0] != "_" and name not in self.__dict__ and not hasattr(type(self), name):
                known = [each for each in dir(self) if each[0] != "_"]
                raise AttributeError(f"{type(self).__name__} has no attribute `{name}`; {suggest(name, known)}")
            object.__setattr__(self, name, value)


def _has_plain_init(kind: type) -> bool:
    return all("__init__" not in vars(base) or base.__module__.startswith("engine.ecs.") for base in kind.__mro__[:-1])
