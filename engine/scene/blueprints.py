"""What is written for an entity, with its prefab and children, parsed once into what can be built many times."""

import difflib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from typing import Any

from engine.config.nodes import Mapping, Node, location_of
from engine.config.schema import Config, merge, read_document, unknown_key
from engine.config.values import expected, listed, read_name, read_path
from engine.core.errors import DataError, Location, Problems, located, unknown
from engine.ecs.plugins import STRUCTURE_KEYS, Registry, Written
from engine.scene.amendments import Amendment
from engine.scene.copies import CopiesConfig

MAX_ENTITIES = 200_000
MAX_NESTING = 32


@dataclass(eq=False)
class Blueprint:
    components: dict[str, Config] = field(default_factory=dict)
    children: dict[str, "Blueprint"] = field(default_factory=dict)
    copies: CopiesConfig | None = None
    choices: list["Blueprint"] = field(default_factory=list)
    """What `copies` chooses from."""
    size: int = 1
    """How many entities it makes, at most."""
    height: int = 1
    """How many generations."""
    failed: set[str] = field(default_factory=set)
    """Components that were written, or seem to have been meant, but could not be read."""

    def is_same(self, other: "Blueprint") -> bool:
        pairs = [
            *zip(self.children.values(), other.children.values(), strict=False),
            *zip(self.choices, other.choices, strict=False),
        ]
        return self is other or (
            (list(self.children), self.components.keys()) == (list(other.children), other.components.keys())
            and all(config is other.components[key] for key, config in self.components.items())
            and self.copies is other.copies
            and all(one.is_same(another) for one, another in pairs)
        )

    def every_config(self) -> Iterator[Config]:
        seen, waiting = {self}, [self]
        for blueprint in waiting:
            yield from blueprint.components.values()
            for below in (*blueprint.children.values(), *blueprint.choices):
                if below not in seen:
                    seen.add(below)
                    waiting.append(below)


@dataclass(frozen=True, slots=True)
class _Layer:
    """One mapping that says something about an entity, and the prefabs that were opened to reach it."""

    written: Any
    chain: tuple[str | Path, ...] = ()


class Blueprints:
    """The reader. It raises for a fault in the shape of things, and notes one inside a component in `problems`."""

    def __init__(self, registry: Registry, prefabs: dict[str, list[Any]], folder: Path) -> None:
        self.registry, self.prefabs, self.folder = registry, prefabs, folder
        self.problems = Problems()
        self.documents: dict[Path, Mapping] = {}
        """The prefab files that have been read."""
        # These are keyed by the identity of what was written, which each entry holds on to.
        self._blueprints: dict[tuple[int, ...], tuple[Blueprint, object]] = {}
        self._configs: dict[tuple[object, ...], tuple[Config, object]] = {}
        self._earlier: dict[tuple[object, ...], tuple[Config, object]] = {}
        self._reads = 0

    def take_over(self, earlier: "Blueprints", is_current: Callable[[Config], bool]) -> None:
        """What that has parsed need not be parsed again, if it is asked for."""
        self._earlier = {identity: entry for identity, entry in earlier._configs.items() if is_current(entry[0])}

    def read_alone(self, written: Mapping) -> Blueprint:
        """As `read`, but raising for any fault."""
        outer, self.problems = self.problems, Problems()
        try:
            with located(written.location):
                blueprint = self.read([written])
            self.problems.raise_if_any()
        except DataError:
            self.forget()  # or the next to ask would be given the faulty parts in silence
            raise
        finally:
            self.problems = outer
        return blueprint

    def read(self, written: Sequence[Any]) -> Blueprint:
        """One entity, from the mappings that are written for it, each laid over those before."""
        self._reads = 0
        return self._read([_Layer(mapping) for mapping in written], 1)

    def forget(self) -> None:
        """Let go of what has been parsed. Files stay read."""
        self._blueprints.clear()
        self._configs.clear()

    def identify(self, name: Any) -> str | Path:
        """A prefab's name in the scene, or its file."""
        if isinstance(name, Path) or read_name(name).lower().endswith((".yaml", ".yml")):
            return read_path(name if isinstance(name, Node) else self.folder / name)
        if name not in self.prefabs:
            raise unknown("prefab", str(name), self.prefabs, location_of(name))
        return str(name)

    def _read(self, written: list[_Layer], depth: int) -> Blueprint:
        layers = [opened for layer in written for opened in self._opened(layer)]
        key = tuple(id(layer.written) for layer in layers if layer.written.keys() - {"prefab"})
        if key not in self._blueprints and depth <= MAX_NESTING:
            self._reads += 1
            self._blueprints[key] = self._combine(layers, depth), layers
        if depth > MAX_NESTING or depth + self._blueprints[key][0].height - 1 > MAX_NESTING:
            raise DataError(f"children are nested deeper than the limit of {MAX_NESTING}")
        blueprint = self._blueprints[key][0]
        if max(blueprint.size, self._reads) > MAX_ENTITIES:
            raise DataError(f"with its children, this is past the limit of {MAX_ENTITIES:,} entities")
        return blueprint

    def _opened(self, layer: _Layer) -> list[_Layer]:
        """The layer, after those of its prefab."""
        if layer.written is None:
            return []
        if not isinstance(layer.written, dict):
            hint = "write one such as `transform: {position: [0, 0, 0]}`, or `prefab: name`"
            raise expected("a mapping of components", layer.written, hint)
        if (name := layer.written.get("prefab")) is None:
            return [layer]
        with located(location_of(layer.written, "prefab")):
            beneath = [opened for inner in self._prefab(name, layer.chain) for opened in self._opened(inner)]
            if len(beneath) > MAX_NESTING * 4:
                raise DataError(f"this prefab has more than the limit of {MAX_NESTING * 4} layers of overrides")
        return [*beneath, layer]

    def _prefab(self, name: Any, chain: tuple[str | Path, ...]) -> list[_Layer]:
        prefab = self.identify(name)
        if prefab in chain:
            names = " -> ".join(getattr(link, "name", str(link)) for link in (*chain[chain.index(prefab) :], prefab))
            raise DataError(f"these prefabs hold each other in a cycle: {names}", location_of(name))
        if len(chain) >= MAX_NESTING:
            raise DataError(f"prefabs are nested deeper than the limit of {MAX_NESTING}", location_of(name))
        if isinstance(prefab, str):
            return [_Layer(written, (*chain, prefab)) for written in self.prefabs[prefab]]
        if prefab not in self.documents:
            self.documents[prefab] = read_document(prefab)
        return [_Layer(self.documents[prefab], (*chain, prefab))]

    def _combine(self, layers: list[_Layer], depth: int) -> Blueprint:
        values: dict[str, list[Any]] = {"transform": []}
        children: dict[str, list[_Layer]] = {}
        layers = [*self._implied(layers), *layers]
        for layer in layers:
            self._leave_out(layer.written, values, children)
            for key, value in layer.written.items():
                if key == "children":
                    for name, child in _children_of(value, children).items():
                        children.setdefault(name, []).append(_Layer(child, layer.chain))
                elif key not in ("prefab", "without"):
                    values.setdefault(key, []).extend([] if value is None else [value])
        blueprint = Blueprint()
        for key, parts in values.items():
            self._add_component(blueprint, key, parts, layers)
        for name, below in children.items():
            with located(location_of(name)):
                blueprint.children[str(name)] = self._read(below, depth + 1)
        if blueprint.copies:
            chain = next(layer.chain for layer in reversed(layers) if "copies" in layer.written)
            with located(blueprint.copies.where("prefab")):
                choices = [self._prefab(name, chain) for name, _ in blueprint.copies.prefab]
                blueprint.choices = [self._read(choice, depth + 1) for choice in choices]
            blueprint.size += blueprint.copies.total * max(choice.size for choice in blueprint.choices)
        blueprint.size += sum(child.size for child in blueprint.children.values())
        blueprint.height += max((b.height for b in (*blueprint.children.values(), *blueprint.choices)), default=0)
        return blueprint

    def _implied(self, layers: list[_Layer]) -> Iterator[_Layer]:
        """What a component such as `level` puts beneath its entity. Its faults are the shape's: names hang on it."""
        for key, imply in self.registry.implied.items():
            parts: list[Any] = []
            for layer in layers:
                parts = [] if key in listed(layer.written.get("without") or []) else parts
                parts += [layer.written[key]] if layer.written.get(key) is not None else []
            if parts:
                chain, keys = layers[-1].chain, (*self.registry.components, *STRUCTURE_KEYS)
                written = Written([layer.written for layer in layers], partial(self._mappings, chain), keys)
                with located(_place_of(key, layers)):
                    implied = imply(self._config(key, self.registry.components[key], parts), written)
                yield from (_Layer(mapping, chain) for mapping in implied)

    def _mappings(self, chain: tuple[str | Path, ...], written: Any) -> list[Mapping]:
        return [layer.written for layer in self._opened(_Layer(written, chain))]

    def _config(self, key: str, schema: type[Config], parts: list[Any]) -> Config:
        if (identity := (str(key), *map(id, parts))) not in self._configs:
            known = self._earlier.pop(identity, None)
            self._configs[identity] = known or (schema.parse(reduce(_lay_over, parts, None)), parts)
        return self._configs[identity][0]

    def _leave_out(self, written: Any, values: dict[str, list[Any]], children: dict[str, list[_Layer]]) -> None:
        for item in listed(written.get("without") or []):
            with self.problems.collect(location_of(item) or location_of(written, "without")):
                name = read_name(item)
                if name not in (*children, *self.registry.components, "copies", *written):
                    raise unknown("component or child", name, [*children, *values])
                children.pop(name, None)
                values.pop(name, None)
        values.setdefault("transform", [])

    def _add_component(self, blueprint: Blueprint, key: str, parts: list[Any], layers: list[_Layer]) -> None:
        schema = CopiesConfig if key == "copies" else self.registry.components.get(key)
        try:
            if schema is None:
                raise unknown_key(key, [*self.registry.components, *STRUCTURE_KEYS])
            config = self._config(key, schema, parts)
        except DataError as error:
            with self.problems.collect(_place_of(key, layers)):
                blueprint.failed.update(difflib.get_close_matches(key[:100], [*self.registry.components], n=1))
                raise error
            return
        if isinstance(config, CopiesConfig):
            blueprint.copies = config
        else:
            blueprint.components[str(key)] = config


def _children_of(written: Any, inherited: dict[str, list[_Layer]]) -> dict[str, Any]:
    if not isinstance(written, dict | None):
        raise expected("a mapping of names to children", written, "write `lid:` with its components indented below")
    written = written or {}
    for name, child in written.items():
        if not name or "/" in name:
            raise DataError("a child needs a name, with no `/` in it", location_of(name))
        if isinstance(child, Amendment) and name not in inherited:
            known = [*inherited, *(name for name, other in written.items() if not isinstance(other, Amendment))]
            raise unknown("child", name, known, child.location)
    return dict(written)


def _lay_over(base: Any, changes: Any) -> Any:
    return changes if getattr(changes, "short_form", None) is not None else merge(base, changes)


def _place_of(key: str, layers: list[_Layer]) -> Location | None:
    return next((location_of(layer.written, key) for layer in reversed(layers) if key in layer.written), None)
