"""Part of a model as a model of its own, so that whatever takes a model can take a part."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.clip import Clip
from engine.assets.mesh import Part, Skin
from engine.assets.model import Model
from engine.assets.skeleton import Skeleton
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError, suggest

NO_FIXTURES: dict[str, Any] = {
    "hidden_parts": (),
    "lamps": {},
    "lenses": {},
    "properties": {},
    "unused_nodes": frozenset(),
}
"""For a model whose nodes are numbered afresh."""


def nodes_named(model: Model, name: str) -> list[int]:
    """The nodes of that name that show a mesh, or have one below them. Raises `DataError` if there are none."""
    namesakes = model.skeleton.nodes_by_name.get(name, ())
    if found := [node for node in namesakes if model.parts_under(node)]:
        return found
    if namesakes:
        hint = "a skinned mesh goes by its own node's name, not by its joints'; `fellwalk inspect` lists the parts"
        raise DataError(f"`{name}` in {model.path.name} has no mesh, nor does any hang from it", hint=hint)
    names = model.skeleton.names
    groups = (known for node, known in enumerate(names) if model.parts_under(node))
    hint = suggest(name, [*(names[part.node] for part in model.parts), *groups])
    raise DataError(f"{model.path.name} has no part `{name}`", hint=hint)


def parts_shown(model: Model, hidden: Iterable[str]) -> tuple[Part, ...]:
    """All but those at or below a node that `hidden` names."""
    gone = {part for name in hidden for node in nodes_named(model, name) for part in model.parts_under(node)}
    return tuple(part for part in model.parts if part not in gone)


def subtree(model: Model, node: int) -> Model:
    """That node and what hangs from it, with the joints and clips that move them, brought to the origin."""
    ends, parts = model.skeleton.subtree_ends, model.parts_under(node)
    joints = {joint for part in parts if part.skin for joint in part.skin.joints.tolist()}
    below = {each for top in (node, *joints) for each in range(top, ends[top])}
    return restricted(model, below, parts, *_to_origin(model, node))


def restricted(
    model: Model,
    nodes: Iterable[int],
    parts: tuple[Part, ...],
    translation: ArrayLike = (0, 0, 0),
    rotation: ArrayLike = (0, 0, 0, 1),
) -> Model:
    """Only those nodes, those above them and those parts, under a new root that is placed so."""
    rest, skins = model.skeleton, dict.fromkeys(part.skin for part in parts if part.skin)
    kept = sorted({above for node in nodes for above in rest.lineage(node)})
    new = {old: index for index, old in enumerate([-1, *kept])}
    skeleton = Skeleton(
        names=("", *(rest.names[old] for old in kept)),
        parents=np.array([-1, *(new[parent] for parent in rest.parents[kept].tolist())]),
        translations=np.vstack([translation, rest.translations[kept]]),
        rotations=np.vstack([rotation, rest.rotations[kept]]),
        scales=np.vstack([np.ones(3), rest.scales[kept]]),
        file_indices=np.append(-1, rest.file_indices[kept]),
    )
    rebound = {skin: Skin(np.array([new[j] for j in skin.joints.tolist()]), skin.inverse_binds) for skin in skins}
    morphed = {part.node for part in parts}

    def trimmed(clip: Clip) -> Clip:
        channels = (c for c in clip.channels if c.node in (morphed if c.path == "weights" else new))
        return replace(clip, channels=tuple(replace(channel, node=new[channel.node]) for channel in channels))

    return replace(
        model,
        skeleton=skeleton,
        clips=tuple(map(trimmed, model.clips)),
        skins=tuple(rebound.values()),
        parts=tuple(replace(part, node=new[part.node], skin=part.skin and rebound[part.skin]) for part in parts),
        declared_roles={role: new[old] for role, old in model.declared_roles.items() if old in new},
        **NO_FIXTURES,
    )


def _to_origin(model: Model, node: int) -> tuple[Floats, Floats]:
    """The translation and rotation that bring a node there. It keeps its size, and stands as it does in the file.

    What hangs from a joint, as a sword does, is turned as it is on that joint: it then fits a socket there.
    """
    rest = model.skeleton
    above = rest.lineage(node)[:-1]
    carrier = next((each for each in reversed(above) if each in model.joints), None)
    turn = np.array([0.0, 0, 0, 1])
    if node in model.part_at and model.part_at[node].skin:  # its own transform does not count
        return -rest.rest_matrices[above[-1], :3, 3] if above else np.zeros(3), turn
    if carrier is not None:
        turn = rotations.inverse(rotations.decompose(rest.rest_matrices[carrier])[1])
    return -rotations.rotate(turn, rest.rest_matrices[node, :3, 3]), turn
