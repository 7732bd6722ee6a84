"""`retarget`: a clip made for one rig, baked for another."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.animation.gait.feet import find_feet, leg_length
from engine.animation.retarget.fingers import relax_fingers
from engine.animation.retarget.floor import FloorClearing
from engine.animation.retarget.footing import plant_feet, trace_footprints
from engine.animation.retarget.links import Link, humanoid_links, namesakes, same_skeleton, stated_links
from engine.animation.retarget.posing import Posing, turns_of
from engine.animation.retarget.tpose import find_t_pose
from engine.animation.retarget.twist import spread_twist
from engine.assets.clip import Channel, Clip
from engine.assets.humanoid.roles import ARM, LEG, SIDES
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError

KEY_RATE = 60
FASTEST_KEY_RATE = 120
MOST_KEYS = 20_000_000
"""Frames times joints."""

# What each role hangs from in a body, whatever its parent in the file.
_CARRIERS = {
    f"{side}_{part}": [*(f"{side}_{above}" for above in reversed(limb[:i])), *trunk]
    for side in SIDES
    for limb, trunk in ((LEG, ("hips",)), (ARM, ("chest", "hips")))
    for i, part in enumerate(limb)
}


def retarget(source: Rig, clip: Clip, target: Rig, joints: Mapping[str, str] | None = None) -> Clip:
    """`clip` on the target's skeleton. `joints` maps the target's joints to the source's, by name or role.

    Two humanoids need no map, and one that is given adds to theirs. Other creatures need one unless their names agree.
    """
    if source is target or (source.model is target.model and not joints):
        return clip
    morphs = _morph_channels(source, clip, target)
    moving = [channel for channel in clip.channels if channel.path != "weights"]
    shared = None if joints else same_skeleton(source, target, {channel.node for channel in moving})
    if shared is not None or not moving:
        kept = [replace(channel, node=shared[channel.node]) for channel in moving if shared and channel.node in shared]
        return Clip(clip.name, clip.duration, (*kept, *morphs))
    posing = Posing(target, _key_times(source, clip, target))
    stated = stated_links(source, target, joints or {})
    if source.is_humanoid and target.is_humanoid:
        _pose_humanoid(source, clip, posing, humanoid_links(source, target) | stated)
    else:
        _pose_creature(source, clip, posing, stated or _links_by_name(source, clip, target))
    return Clip(clip.name, clip.duration, (*posing.channels(), *morphs))


def _key_times(source: Rig, clip: Clip, target: Rig) -> Floats:
    """Uniform, and falling on the source's own keys where those are uniform."""
    frames = max(max(len(channel.times) for channel in clip.channels) - 1, 1)
    if frames < clip.duration * KEY_RATE:
        frames *= round(clip.duration * KEY_RATE / frames)
    if frames > clip.duration * FASTEST_KEY_RATE * 1.05:
        frames = max(round(clip.duration * FASTEST_KEY_RATE), 1)
    if frames * max(len(source.skeleton.names), len(target.skeleton.names)) > MOST_KEYS:
        message = f"clip `{clip.name}` is too long to retarget: the limit is {MOST_KEYS:,} frames times joints"
        raise DataError(message, hint="use a shorter take, or `cycle: auto`")
    return np.linspace(0, clip.duration, frames + 1)


def _pose_humanoid(source: Rig, clip: Clip, posing: Posing, links: dict[int, Link]) -> None:
    target, times = posing.rig, posing.times
    theirs, ours = find_t_pose(source), find_t_pose(target)
    _copy_turns(source, clip, posing, links, theirs, ours)
    relax_fingers(posing, ours, links)
    spread_twist(posing, links)
    loose = _reattach(posing)
    scale = leg_length(target, ()) / max(leg_length(source, ()), 1e-9)
    # The hip joints, not the hips' own pivot, which one rig puts at the navel and another between the legs.
    hip_roles = [f"{side}_upper_leg" for side in SIDES]
    joints = source.root @ source.model.trace(clip, times, [source.roles[role] for role in hip_roles])
    wanted = joints[..., :3, 3].mean(axis=1) * scale
    if source.model.is_capture:
        wanted -= wanted[0] * (1, 0, 1)
    else:
        wanted += (_hip_center(target) - _hip_center(source) * scale) * (1, 0, 1)
    hips = target.roles["hips"]
    shift = wanted - np.mean([posing.position(target.roles[role]) for role in hip_roles], axis=0)
    body = [hips, *(node for node in loose if not target.skeleton.contains(hips, node))]
    for node, position in [(node, posing.position(node) + shift) for node in body]:
        posing.set_position(node, position)
    if leg_length(target, ()) > 1e-9:
        prints = trace_footprints(source, clip, times, theirs, scale)
        plant_feet(posing, prints, ours, body)
        FloorClearing(posing, source, clip, prints, ours).run(body)


def _pose_creature(source: Rig, clip: Clip, posing: Posing, links: dict[int, Link]) -> None:
    """Each joint turns away from its rest as its driver does, and the topmost also moves, scaled by the legs."""
    target = posing.rig
    _copy_turns(source, clip, posing, links, turns_of(source.rest_matrices), turns_of(target.rest_matrices))
    sizes = [leg_length(rig, find_feet(rig)) for rig in (source, target)]
    if min(sizes) < 1e-9:
        sizes = [_spread(source, [link.source for link in links.values()]), _spread(target, list(links))]
    scale = sizes[1] / sizes[0] if min(sizes) > 1e-9 else 1.0
    shifted = {
        channel.node for channel in clip.channels if channel.path == "translation" and np.ptp(channel.values, 0).any()
    }
    trunk = target.skeleton.common_ancestor(*(find_feet(target) or links))
    for node, link in sorted(links.items()):
        is_topmost = not any(above in links for above in target.skeleton.lineage(node)[:-1])
        if is_topmost or (link.source in shifted and target.skeleton.contains(node, trunk)):
            path = (source.root @ source.model.trace(clip, posing.times, [link.source]))[:, 0, :3, 3]
            moved = path - source.rest_matrices[link.source, :3, 3]
            posing.set_position(node, target.rest_matrices[node, :3, 3] + moved * scale)


def _copy_turns(source: Rig, clip: Clip, posing: Posing, links: dict[int, Link], theirs: Floats, ours: Floats) -> None:
    """`theirs` and `ours` are each node's rotation in one pose that the two rigs share."""
    drivers = sorted({node for link in links.values() for node in (link.source, link.other) if node >= 0})
    moving = turns_of(source.root @ source.model.trace(clip, posing.times, drivers))
    changes = dict(
        zip(drivers, rotations.multiply(moving, rotations.inverse(theirs[drivers])).swapaxes(0, 1), strict=True)
    )
    for node, link in sorted(links.items()):
        change = changes[link.source]
        if link.share:
            change = rotations.slerp(change, changes[link.other], link.share)
        posing.set_turn(node, rotations.multiply(change, ours[node]))


def _reattach(posing: Posing) -> list[int]:
    """Moves joints that the file does not hang where a body would, such as feet under the root, and lists them."""
    rig, loose = posing.rig, []
    for role, carriers in _CARRIERS.items():
        carrier = next((rig.roles[above] for above in carriers if above in rig.roles), None)
        if role in rig.roles and carrier is not None and not rig.skeleton.contains(carrier, rig.roles[role]):
            posing.carry(rig.roles[role], carrier)
            loose.append(rig.roles[role])
    return loose


def _links_by_name(source: Rig, clip: Clip, target: Rig) -> dict[int, Link]:
    moved = {channel.node for channel in clip.channels if channel.path != "weights"}
    links = {ours: Link(theirs) for ours, theirs in namesakes(source, target).items() if theirs in moved}
    if 2 * len(links) < len(moved) or not any(target.skeleton.names[node] for node in links):
        stranger = (target if source.is_humanoid else source).model.path.name
        message = f"cannot play `{clip.name}` of {source.model.path.name} on {target.model.path.name}"
        hint = "map the model's joints to the clip's under `joints`, or name a humanoid's under `roles`"
        raise DataError(f"{message}: their joints differ, and {stranger} is not a humanoid", hint=hint)
    return links


def _morph_channels(source: Rig, clip: Clip, target: Rig) -> list[Channel]:
    """Each of the target's meshes takes the tracks of the morphs whose names it has."""
    tracks = [channel for channel in clip.channels if channel.path == "weights"]
    if not tracks or not target.model.morph_names:
        return []
    slots = np.arange(len(source.model.morph_names))
    animated = {source.model.morph_names[i]: i for c in tracks for i in slots[source.model.part_at[c.node].morphs]}
    is_stepped = all(channel.interpolation == "step" for channel in tracks)
    curved = [np.linspace(0, clip.duration, int(clip.duration * KEY_RATE) + 2)] * any(
        c.interpolation != "linear" for c in tracks
    )
    times = np.unique(np.concatenate([channel.times for channel in tracks] + curved))
    weights, channels = source.model.sample(Clip("", 0, tuple(tracks)), times).morphs, []
    for part in target.model.parts:
        names = target.model.morph_names[part.morphs]
        if found := [i for i, name in enumerate(names) if name in animated]:
            values = np.tile(target.model.morph_defaults[part.morphs], (len(times), 1))
            values[:, found] = weights[:, [animated[names[i]] for i in found]]
            channels.append(Channel(part.node, "weights", times, values, "step" if is_stepped else "linear"))
    return channels


def _hip_center(rig: Rig) -> Floats:
    return np.asarray(rig.rest_matrices[[rig.roles[f"{side}_upper_leg"] for side in SIDES], :3, 3].mean(axis=0))


def _spread(rig: Rig, nodes: list[int]) -> float:
    return float(np.linalg.norm(np.ptp(rig.rest_matrices[nodes, :3, 3], axis=0)))
