"""The door through which features, built in or a user's, add components, settings and systems."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar, overload

from engine.config.nodes import Mapping
from engine.config.schema import Config
from engine.core.errors import suggest, unknown
from engine.ecs.component import Component
from engine.ecs.events import Event
from engine.ecs.phases import Phase
from engine.ecs.world import Entity, System, World

Schema = TypeVar("Schema", bound=Config)
Plugin: TypeAlias = Callable[["Registry"], None]

STRUCTURE_KEYS = ("prefab", "without", "children", "copies")
"""Keys of an entity that are not components."""
PASS_SLOTS = ("opaque", "occlusion", "sky", "fog", "blended", "particles")
"""The built-in render passes, in order."""


@dataclass(frozen=True)
class BuildStep:
    key: str
    build: Callable[[Entity, Any], object]


@dataclass(frozen=True)
class Section:
    schema: type[Config]
    apply: Callable[[World, Any], None] | None
    repeatable: bool = False


@dataclass(frozen=True)
class Action:
    schema: type[Config]
    run: Callable[[Any, Any], object]
    check: Callable[[Any, Any], object] | None


@dataclass(frozen=True)
class PoseModifier:
    schema: type[Config]
    run: Callable[[Any, Any], object]


@dataclass(frozen=True)
class Drawing:
    make: Callable[[Any], object]
    after: str | None
    """One of `PASS_SLOTS`, or None for an overlay."""


@dataclass(frozen=True)
class Written:
    """What a scene says of one entity."""

    layers: list[Mapping]
    """Its prefabs' mappings, and then its own."""
    opened: Callable[[Any], list[Mapping]]
    """Gives the same for another entity's mapping."""
    keys: tuple[str, ...]
    """All that an entity may have."""


class Registry:
    """What a set of plugins declares. Loading, checking and documenting scenes all read it."""

    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        self.components: dict[str, type[Config]] = {}
        self.classes: dict[str, type] = {}
        """By key, the components that are built by their own class."""
        self.foundations: set[str] = set()
        """Keys on which so much stands that nothing more is built once one has failed, or patched once it is edited."""
        self.sections: dict[str, Section] = {}
        self.actions: dict[str, Action] = {}
        self.modifiers: dict[str, PoseModifier] = {}
        self.drawings: list[Drawing] = []
        self.finishers: list[Callable[[World, bool], None]] = []
        self.after_builds: list[Callable[[World], None]] = []
        """Called whenever a batch of entities has been built with no problem: a scene's, a spawn's or a reload's."""
        self.build_steps: list[BuildStep] = []
        self.systems: list[tuple[Phase, System]] = []
        self.in_pause: set[System] = set()
        self.needs: dict[System, type] = {}
        self.handlers: list[tuple[str, Callable[[Event], object]]] = []
        self.events: set[str] = set()
        """The names of those that plugins say they emit."""
        self.plugins: list[Plugin] = []
        self._rules: list[tuple[Phase, System, System | str, bool]] = []
        self.replaceable: set[str] = set()
        """Built-in keys that are newer than some games, whose own setting or component then takes their place."""
        self.implied: dict[str, Callable[[Any, Written], list[Mapping]]] = {}
        for plugin in plugins:
            self.add(plugin)

    def add(self, plugin: Plugin) -> None:
        if plugin in self.plugins:
            raise ValueError(f"the plugin of {plugin.__module__} was added twice")
        self.plugins.append(plugin)
        plugin(self)

    @overload
    def component(self, key: str, schema: type[Component]) -> None: ...
    @overload
    def component(self, key: str, schema: type[Schema], build: Callable[[Entity, Schema], object]) -> None: ...
    def component(self, key: str, schema: Any, build: Any = None) -> None:
        """Let entities have `key`: a `Component`, or else whatever `build` makes of a `Config`, unless that is None.

        Steps run in the order of registration, each for every new entity, so a builder can rely on all earlier kinds
        of component, on any entity. Every entity has a `Transform`.
        """
        if key in self.components and key in self.replaceable:
            self.replaceable.discard(key)
            self.classes.pop(key, None)
            self.implied.pop(key, None)
            self.build_steps = [step for step in self.build_steps if step.key != key]
        elif key in self.components or key in STRUCTURE_KEYS:
            raise ValueError(f"the component `{key}` was registered twice")
        if build is None:
            if not issubclass(schema, Component):
                raise TypeError(f"`{key}` needs a Component, or a Config and a function that builds from it")
            schema, build = schema.schema, schema
        if isinstance(build, type):
            self.classes[key] = build
        self.components[key] = schema
        self.build_step(key, build)

    def implies(self, key: str, layers: Callable[[Any, Written], list[Mapping]]) -> None:
        """The mappings that `layers(config, written)` gives lie beneath an entity with `key`, as a prefab does."""
        self.implied[key] = layers

    def build_step(self, key: str, build: Callable[[Entity, Any], object]) -> None:
        """A later step for a key that is registered already, for work that needs other components to exist."""
        self.build_steps.append(BuildStep(key, build))

    def setting(
        self,
        key: str,
        schema: type[Schema],
        apply: Callable[[World, Schema], None] | None = None,
        repeatable: bool = False,
    ) -> None:
        """Let scenes have a top-level `key`, read by `world.setting(schema)`. `apply` runs before entities exist.

        If it is `repeatable`, a reload may run it again in the same world, and need not build a new one.
        """
        if key in self.sections and key not in self.replaceable:
            raise ValueError(f"the setting `{key}` was registered twice")
        if key in self.sections:
            self.replaceable.discard(key)
        self.sections[key] = Section(schema, apply, repeatable)

    def action(
        self,
        key: str,
        schema: type[Schema],
        run: Callable[[Any, Schema], object],
        check: Callable[[Any, Schema], object] | None = None,
    ) -> None:
        """Let wiring do `{key: ...}`; `schema` must have a field of that name.

        `run(cue, config)` does it. `check(cue, config)` is called at load, to raise `DataError` if it never could.
        """
        if key in self.actions and key in self.replaceable:
            self.replaceable.discard(key)
        elif key in self.actions:
            raise ValueError(f"the action `{key}` was registered twice")
        if key not in (field.alias or name for name, field in schema.model_fields.items()):
            raise ValueError(f"{schema.__name__} needs a field named `{key}`")
        self.actions[key] = Action(schema, run, check)

    def modifier(self, name: str, schema: type[Schema], run: Callable[[Any, Schema], object]) -> None:
        """Let a graph's `ik` list have `{modifier: name, with: {...}}`, where `schema` reads what is under `with`.

        `run(poses, config)` is called once a tick for each crowd, with a `PoseBatch` to read and write.
        """
        if name in self.modifiers:
            raise ValueError(f"the modifier `{name}` was registered twice")
        self.modifiers[name] = PoseModifier(schema, run)

    def render_pass(self, make: Callable[[Any], object], after: str = "blended") -> None:
        """Draw the `Pass` that `make(gpu)` returns after that built-in one. With no graphics, it is never called."""
        if after not in PASS_SLOTS:
            raise unknown("render pass", after, PASS_SLOTS)
        self.drawings.append(Drawing(make, after))

    def overlay(self, make: Callable[[Any], object]) -> None:
        """`make(gpu)` returns a function of a frame and a canvas, which draws after tone mapping and under the HUD."""
        self.drawings.append(Drawing(make, None))

    def finisher(self, finish: Callable[[World, bool], None]) -> None:
        """Call `finish(world, is_sound)` once the scene's entities are built; `is_sound` is false if any failed."""
        self.finishers.append(finish)

    def on(self, name: str, handler: Callable[[Event], object]) -> None:
        """Call `handler` for each event of that name, or for all with "*", in every world: `event.world` is which."""
        self.handlers.append((name, handler))

    def emits(self, *names: str) -> None:
        """Name the events that a plugin's code emits, so that a misspelling of one in wiring gets a warning."""
        self.events.update(names)

    def system(
        self,
        phase: Phase,
        system: System,
        in_pause: bool = False,
        *,
        before: System | str | None = None,
        after: System | str | None = None,
        needs: type | None = None,
    ) -> None:
        """Run `system` every tick; while the world is paused, only if `in_pause`.

        `before` and `after` are other systems of that phase, or their names, whichever is registered first.
        One that `needs` a resource is skipped until something has asked for that.
        """
        self.systems.append((phase, system))
        self._rules += [(phase, system, other, first) for other, first in ((before, True), (after, False)) if other]
        if in_pause:
            self.in_pause.add(system)
        if needs:
            self.needs[system] = needs

    def ordered_systems(self) -> list[tuple[Phase, System]]:
        """In the order of registration, but that what must run before a system is brought forward to just before it."""
        earlier: dict[int, list[int]] = {place: [] for place in range(len(self.systems))}
        for phase, system, other, is_first in self._rules:
            own = self.systems.index((phase, system))
            for place in self._places(phase, other):
                earlier[place if is_first else own].append(own if is_first else place)
        ordered: dict[int, None] = {}

        def visit(place: int, chain: list[int]) -> None:
            if place in chain:
                names = " -> ".join(_name(self.systems[each][1]) for each in (*chain[chain.index(place) :], place))
                raise ValueError(f"each of these systems must run after the next, in a cycle: {names}")
            if place not in ordered:
                for other in sorted(earlier[place]):
                    visit(other, [*chain, place])
                ordered[place] = None

        for place in earlier:
            visit(place, [])
        return [self.systems[place] for place in ordered]

    def _places(self, phase: Phase, wanted: System | str) -> list[int]:
        of_phase = {place: system for place, (its, system) in enumerate(self.systems) if its == phase}
        if places := [place for place, system in of_phase.items() if wanted in (system, _name(system))]:
            return places
        name = wanted if isinstance(wanted, str) else _name(wanted)
        raise ValueError(f"no system `{name}` runs in {phase.name}; {suggest(name, map(_name, of_phase.values()))}")


def _name(system: System) -> str:
    return getattr(system, "__name__", repr(system))
