"""Which of the source's joints drives each of the target's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.animation.retarget.fingers import find_fingers
from engine.assets.humanoid.roles import ARM, LEG, SIDES
from engine.assets.rig import Rig
from engine.core.arrays import Floats
from engine.core.errors import Problems

SAME_BONE_TOLERANCE = 1e-3
"""As a share of the skeleton's size."""


@dataclass(frozen=True)
class Link:
    """A target joint turns as `source` does, or `share` of the way from that to how `other` does."""

    source: int
    other: int = -1
    share: float = 0.0


def humanoid_links(source: Rig, target: Rig) -> dict[int, Link]:
    links = _chain_links(source, target, "hips", "chest") | _chain_links(source, target, "chest", "head")
    for role in ("head", "chest", "hips", *(f"{side}_{part}" for side in SIDES for part in (*LEG, *ARM, "eye"))):
        if (driver := _driver(source, role)) is not None and (driven := _driver(target, role)) is not None:
            links[driven] = Link(driver)
    for side in SIDES:
        theirs = find_fingers(source, side)
        for finger, chain in find_fingers(target, side).items():
            links |= {node: Link(driver) for node, driver in zip(chain, theirs.get(finger, ()), strict=False)}
    return links


def stated_links(source: Rig, target: Rig, joints: Mapping[str, str]) -> dict[int, Link]:
    problems, links = Problems(), {}
    for driven, driver in joints.items():
        with problems.collect():
            links[target.joint(driven)] = Link(source.joint(driver))
    problems.raise_if_any()
    return links


def namesakes(source: Rig, target: Rig) -> dict[int, int]:
    """Target node to source node, by name or else without its namespace, as in `mixamorig7:Hips`.

    Repeated names pair off in order.
    """
    found: dict[int, int] = {}
    for key in (str, lambda name: name.rpartition(":")[2]):
        waiting: dict[str, list[int]] = {}
        taken = set(found.values())
        for node, name in enumerate(map(key, source.skeleton.names)):
            if node not in taken:
                waiting.setdefault(name, []).append(node)
        names = enumerate(map(key, target.skeleton.names))
        found |= {node: waiting[name].pop(0) for node, name in names if node not in found and waiting.get(name)}
    return found


def same_skeleton(source: Rig, target: Rig, moved: set[int]) -> dict[int, int] | None:
    """Source node to target node, if the `moved` nodes and all above them are built alike in both."""
    to_target = {theirs: ours for ours, theirs in namesakes(source, target).items()}
    needed = sorted({above for node in moved if node in to_target for above in source.skeleton.lineage(node)})
    lost = moved - to_target.keys()
    if not needed or 2 * len(lost) > len(moved) or not lost.isdisjoint(source.roles.values()):
        return None
    if any(node not in to_target for node in moved.intersection(needed)):
        return None
    nodes = [node for node in needed if node in moved]
    ours = [to_target[node] for node in nodes]
    size = max(float(np.ptp(source.rest_matrices[:, :3, 3], axis=0).max()), 1e-9)
    for theirs, own in (
        (_spaces(source, nodes), _spaces(target, ours)),
        (source.rest_matrices[nodes], target.rest_matrices[ours]),
    ):
        scale = np.abs(theirs[:, :3, :3]).max(axis=(1, 2), keepdims=True)
        if (np.abs(theirs - own)[:, :3, :3] > SAME_BONE_TOLERANCE * scale).any():
            return None
        if np.abs(theirs - own)[:, :3, 3].max() > SAME_BONE_TOLERANCE * size:
            return None
    return to_target


def _spaces(rig: Rig, nodes: list[int]) -> Floats:
    """What each node's keys are relative to, at rest."""
    return np.concatenate([rig.rest_matrices, rig.root[None]])[rig.skeleton.parents[nodes]]


def _driver(rig: Rig, role: str) -> int | None:
    node = rig.roles.get(role)
    if node is None:
        return None
    if role == "chest":  # VRM's chest is the lower of two; the one that carries the arms must match
        fork = rig.skeleton.common_ancestor(rig.roles["left_upper_arm"], rig.roles["right_upper_arm"])
        return fork if rig.skeleton.contains(node, fork) and fork != rig.roles.get("neck") else node
    if role.endswith("hand") and rig.bones.meanings[node].part == "finger":
        return None  # one of several palm bones stands in for a missing wrist, and must not turn alone
    return node


def _chain_links(source: Rig, target: Rig, bottom: str, top: str) -> dict[int, Link]:
    """Bones between two roles turn like the source's at the same share of the way up, however many each rig has."""
    theirs, ours = _chain(source, bottom, top), _chain(target, bottom, top)
    if not theirs or not ours:
        return {}
    if len(theirs) == len(ours):
        return {node: Link(driver) for node, driver in zip(ours, theirs, strict=True)}
    places = np.interp(_middles(target, ours), _middles(source, theirs), np.arange(len(theirs)))
    lower = np.minimum(places.astype(int), len(theirs) - 2).tolist()
    return {
        node: Link(theirs[i], theirs[i + 1], float(at - i)) for node, i, at in zip(ours, lower, places, strict=True)
    }


def _chain(rig: Rig, bottom: str, top: str) -> list[int]:
    first, last = _driver(rig, bottom), _driver(rig, top)
    first = rig.roles["hips"] if first is None else first
    if last is None or first == last or not rig.skeleton.contains(first, last):
        return []
    return [node for node in rig.skeleton.lineage(last) if node >= first]


def _middles(rig: Rig, chain: list[int]) -> Floats:
    """From 0 for the first bone to 1 for the last; each one between is placed by its middle."""
    lengths = rig.bones.lengths(chain)[1:] + 1e-9
    return np.concatenate([[0], (np.cumsum(lengths) - lengths / 2) / max(lengths.sum(), 1e-9), [1]])
