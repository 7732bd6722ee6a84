"""The places in a scene's files that name an entity."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import Problem
from engine.editing.layers import YAML_SUFFIXES, SceneLayers, Spot, named_file
from engine.editing.outline import Part, Steps, line_start, outline
from engine.editing.rewriting import value_at

_ANYWHERE = {"parent", "target", "entity", "at", "follow", "inside", "open", "terrain", "warp", "patrol", "go_to"}
_ANYWHERE |= {"hinge", "ball", "slider", "fixed", "spring", "pole", "targets"}
_IN_WIRING = {"from", "delete", "data"}
_ATTRIBUTES = {"set", "tween"}


@dataclass(frozen=True)
class Mention:
    """Text that would name the entity, if it names one at all."""

    file: Path
    steps: Steps
    renamed: str
    is_sure: bool
    """Whether its key is one that the engine takes an entity for. A plugin's keys are not known."""
    places: tuple[tuple[int, int], ...]
    """Its line and column, and those of the mapping that holds it."""

    def is_within(self, spot: Spot) -> bool:
        return self.file == spot.file and self.steps[: len(spot.steps)] == spot.steps

    def is_blamed_by(self, problem: Problem) -> bool:
        place = problem.location
        return bool(place and Path(place.path).resolve() == self.file and (place.line, place.column) in self.places)


def mentions(layers: SceneLayers, old: str, new: str) -> Iterator[Mention]:
    """Both are whole names."""
    owners: defaultdict[tuple[Path, Steps], list[str]] = defaultdict(list)
    names = {old}
    for name, stack in layers.entities():
        names.add(name)
        for spot in stack.written:
            owners[spot.file, spot.steps].append(name)
    last = old.rpartition("/")[2]
    for file in _yaml_files(layers):
        text = layers.files.text(file)
        root = outline(text)
        parts = dict(root.walk())
        for steps, part in parts.items():
            if part.kind != "scalar" or last not in part.text or not steps:
                continue
            keys = [step for step in steps if isinstance(step, str)]
            in_wiring = "wiring" in keys
            name, *attribute = part.text.rsplit(".", 2) if in_wiring and keys[-1] in _ATTRIBUTES else [part.text]
            scopes = next(
                (owners[at] for end in range(len(steps), -1, -1) if (at := (file, steps[:end])) in owners), [""]
            )
            if renamed := next(filter(None, (_renamed(name, scope, names, old, new) for scope in scopes)), None):
                holder = next(
                    parts[steps[:end]] for end in range(len(steps) - 1, -1, -1) if parts[steps[:end]].kind == "mapping"
                )
                is_sure = takes_entity(keys, in_wiring) and not _is_parameter(name, root, steps)
                places = _place(text, part), _place(text, holder)
                yield Mention(file, steps, ".".join([renamed, *attribute]), is_sure, places)


def takes_entity(keys: list[str], in_wiring: bool) -> bool:
    if in_wiring and keys[-1] != "tag" and {keys[-1], keys[-2] if len(keys) > 1 else ""} & {"data"}:
        return True
    if keys[-1] in ("spring", "at") and ("ik" in keys or not in_wiring):
        return "joint" in keys
    return keys[-1] in _ANYWHERE or "targets" in keys[-2:] or (in_wiring and keys[-1] in {*_IN_WIRING, *_ATTRIBUTES})


def _is_parameter(name: str, root: Part, steps: Steps) -> bool:
    """In a graph, a parameter comes before an entity of the same name."""
    return any(name in (value_at(root.data, (*steps[:end], "parameters")) or ()) for end in range(len(steps)))


def _renamed(name: str, scope: str, names: Collection[str], old: str, new: str) -> str | None:
    """Names are looked for from the innermost entity outwards, as `Entity.near` does."""
    while scope and f"{scope}/{name.partition('/')[0]}" not in names:
        scope = scope.rpartition("/")[0]
    prefix = f"{scope}/" if scope else ""
    whole = prefix + name
    if not (f"{whole}/".startswith(f"{old}/") and old.startswith(prefix)):
        return None
    return (new + whole[len(old) :]).removeprefix(prefix)


def _yaml_files(layers: SceneLayers) -> list[Path]:
    """The scene's own, and the prefabs, graphs and menus that they name. Not the scenes that wiring changes to."""
    files = [spot.file for spot in layers.root().spots]
    for file in files:
        for steps, part in outline(layers.files.text(file)).walk():
            is_named = part.text.lower().endswith(YAML_SUFFIXES) and steps[-1:] != ("scene",)
            if is_named and (path := named_file(file, part.text)) not in files and path.is_file():
                files.append(path)
    return files


def _place(text: str, part: Part) -> tuple[int, int]:
    return text.count("\n", 0, part.start) + 1, part.start - line_start(text, part.start) + 1
