"""What a new component or key starts as, and what can be chosen for one that names a file or an entity."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from engine.assets.heightmap import HEIGHTMAP_SUFFIXES
from engine.assets.loading import MODEL_SUFFIXES
from engine.core.errors import DataError
from engine.ecs.world import Entity, MissingComponentError
from engine.editing.outline import Steps
from engine.editing.references import takes_entity
from engine.editing.scene_editor import SceneEditor
from engine.editor.project import PICTURE_SUFFIXES
from engine.physics.player import Player
from engine.scene.portable import relative
from engine.visuals.model import Model

GAITS = {"idle": 0, "walk": 1.5, "run": 4.5}
"""Metres a second, for clips whose feet do not say."""

_STARTERS: dict[str, list[Any]] = {
    "collider": [{}, {"box": 1}],
    "dialogue": [{"lines": ["Hello."]}],
    "fog_volume": [{"box": [10, 4, 10]}],
    "hints": [{"actions": {"move": "Move"}}],
    "joint": [{"hinge": "world"}],
    "menu": [{"items": [{"button": "Back", "close": True}]}],
    "nav_link": [{"jump": [0, 0, 2]}],
    "scatter": [{"shape": {"sphere": 0.3}, "count": 100}],
    "shape": [{"box": 1}],
    "trigger": [{}, {"box": 2}],
    **{key: [] for key in ("image", "level", "model", "sound", "tags", "wiring")},
}
"""What to try, in order, where `{}` says too little. With none, the user is asked."""
_FILES: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("model", "level", "clips"), MODEL_SUFFIXES),
    **dict.fromkeys(("animator", "graph"), (".graph.yaml", ".graph.yml")),
    **dict.fromkeys(("image", "material", "particles", "scatter", "texture"), PICTURE_SUFFIXES),
    "heightmap": HEIGHTMAP_SUFFIXES,
    "shader": (".glsl",),
    "sound": (".wav", ".ogg"),
    "voxels": (".vox",),
}
"""By the innermost key that is here."""


def starters_for(entity: Entity, component: str) -> list[Any]:
    if component == "animator":
        return [
            {"graph": graph} for graph in _graphs(list(entity[Model].model.clips_by_name) if Model in entity else [])
        ]
    if component == "follow":
        return [{"target": player.name} for player, _ in entity.world.query(Player)]
    return _STARTERS.get(component, [{}])


def add_component(editor: SceneEditor, name: str, component: str, values: list[Any], shared: bool = False) -> None:
    """As the first of `values` that loads, after any other components that it needs. Call it outside any step."""
    entity, key, wanted = editor.simulation[name], editor.key_of(name), {component: values}
    needs = {
        str(MissingComponentError.on(entity, each).args[0]): each for each in editor.simulation.registry.components
    }
    while True:
        tries = [
            [((*key, each), value) for each, value in zip(wanted, chosen, strict=True)]
            for chosen in product(*wanted.values())
        ]
        if not (refusals := _try(editor, tries, [None], shared)):
            return
        needed = (needs.get(problem.message) for refusal in refusals for problem in refusal.problems)
        if (more := next((each for each in needed if each and each not in wanted), None)) is None:
            raise refusals[0]
        if not (starters := starters_for(entity, more)):
            raise refusals[0]
        entity, wanted = editor.simulation[name], {more: starters} | wanted


def add_key(editor: SceneEditor, key: Steps, values: list[Any], rivals: list[Steps], shared: bool = False) -> None:
    """As the first of `values` that loads, if need be in place of one of its `rivals`, as `sphere` of `box`.

    Each try is a step of its own, so call this outside any. If none loads, it raises the first refusal.
    """
    if refusals := _try(editor, [[(key, value)] for value in values], [None, *rivals], shared):
        raise refusals[0]


def file_choices(key: Steps, files: Sequence[Path], folder: Path) -> list[str]:
    """The files that suit a key, as they are written in a scene of that folder."""
    suffixes = next((_FILES[step] for step in reversed(key[2:]) if step in _FILES), ())
    return [relative(file, folder) for file in files if file.name.lower().endswith(suffixes)]


def names_entity(key: Steps) -> bool:
    keys = [step for step in key if isinstance(step, str)]
    return takes_entity(keys, "wiring" in keys) and keys[-1] not in ("set", "tween")


def _try(
    editor: SceneEditor, tries: list[list[tuple[Steps, Any]]], rivals: Sequence[Steps | None], shared: bool
) -> list[DataError]:
    """Returns why each was refused, unless one was not."""
    refusals = []
    for rival, values in product(rivals, tries):
        try:
            with editor.step():
                if rival and shared:
                    editor.remove(rival, shared=True)
                elif rival:
                    editor.clear(rival)
                for key, value in values:
                    editor.set(key, value, shared=shared)
        except DataError as error:
            refusals.append(error)
        else:
            return []
    return refusals or [DataError("a value is needed")]


def _graphs(clips: list[str]) -> Iterator[dict[str, Any]]:
    """A blend by speed, if the names of the clips suggest one."""
    named = {
        gait: min(sorted(found), key=len)
        for gait in GAITS
        if (found := [each for each in clips if gait in each.lower()])
    }
    if clips:
        named = {"idle": clips[0]} | named
        for speeds in (dict.fromkeys(GAITS, "auto") | {"idle": 0}, GAITS) if len(set(named.values())) > 1 else ():
            points = [{"at": speeds[gait], "play": clip} for gait, clip in named.items()]
            yield {"parameters": {"speed": 0}, "root": {"blend1d": "speed", "points": points}}
        yield {"root": named["idle"]}
