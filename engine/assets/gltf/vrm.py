"""What VRM adds to glTF, in versions 0.x and 1.0: a humanoid map and named expressions."""

import re

from engine.assets.gltf.document import Item, printable
from engine.assets.humanoid.roles import ROLES
from engine.assets.mesh import Part

_RENAMED_PRESETS = (
    {"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh", "joy": "happy", "sorrow": "sad", "fun": "relaxed"}
    | {"blink_l": "blinkLeft", "blink_r": "blinkRight"}
    | {f"look{way.lower()}": f"look{way}" for way in ("Up", "Down", "Left", "Right")}
)


def read_roles(root: Item, node_at: list[int]) -> dict[str, int]:
    bones = {bone.text("bone"): bone for bone in root.extension("VRM").child("humanoid").children("humanBones")}
    for extension in ("VRMC_vrm", "VRMC_vrm_animation"):
        listed = root.extension(extension).child("humanoid").child("humanBones")
        bones |= {name: listed.child(name) for name in listed.values}
    by_role = {re.sub("(?=[A-Z])", "_", name).lower(): bone for name, bone in bones.items()}
    assigned = {role: bone for role, bone in by_role.items() if role in ROLES and bone.values.get("node", -1) != -1}
    return {role: node_at[bone.index("node", len(node_at))] for role, bone in assigned.items()}


def read_expressions(root: Item, parts: dict[int, Part]) -> dict[str, dict[int, float]]:
    """`parts` is by the file's node index. A bind to a target that is not there is dropped."""
    expressions = {}
    by_mesh: dict[int, list[Part]] = {}
    for index, part in parts.items():
        by_mesh.setdefault(root.children("nodes")[index].integer("mesh"), []).append(part)
    for group in root.extension("VRM").child("blendShapeMaster").children("blendShapeGroups"):
        preset = group.text("presetName").lower()
        name = group.text("name") if preset in ("", "unknown") else _RENAMED_PRESETS.get(preset, preset)
        binds = [(part, bind) for bind in group.children("binds") for part in by_mesh.get(_target(bind, "mesh"), ())]
        expressions[name] = _weights(binds, full=100)
    for kind in ("custom", "preset"):
        listed = root.extension("VRMC_vrm").child("expressions").child(kind)
        for name in listed.values:
            written = listed.child(name).children("morphTargetBinds")
            binds = [(parts[node], bind) for bind in written if (node := _target(bind, "node")) in parts]
            expressions[printable(name)] = _weights(binds, full=1)
    return expressions


def _target(bind: Item, key: str) -> int:
    return int(bind.number(key, -1))


def _weights(binds: list[tuple[Part, Item]], full: float) -> dict[int, float]:
    return {
        part.first_morph + target: bind.number("weight", full) / full
        for part, bind in binds
        if 0 <= (target := _target(bind, "index")) < part.morph_count
    }
