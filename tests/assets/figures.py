"""One humanoid in many conventions, with a walk whose speed, contacts and limb directions are known exactly.

The mathematics is SciPy's, so that nothing here depends on the code under test.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from engine.assets.rig import RigConfig, load_rig
from tests.assets.documents import Document

SPEED, PERIOD, STANCE = 1.1, 1.0, 0.6
ANKLE_HEIGHT = 0.08
LIMB_ROLES = ("upper_leg", "lower_leg", "foot", "toes", "shoulder", "upper_arm", "lower_arm", "hand")

# Hips, spine, chest, neck and head; then the limbs in the order above, with the side as {S}, {s} or {Side}.
NAMINGS = {
    "mixamo": "mixamorig:Hips,mixamorig:Spine,mixamorig:Spine2,mixamorig:Neck,mixamorig:Head,"
    "mixamorig:{Side}UpLeg,mixamorig:{Side}Leg,mixamorig:{Side}Foot,mixamorig:{Side}ToeBase,"
    "mixamorig:{Side}Shoulder,mixamorig:{Side}Arm,mixamorig:{Side}ForeArm,mixamorig:{Side}Hand",
    "unreal": "pelvis,spine_01,spine_03,neck_01,head,thigh_{s},calf_{s},foot_{s},ball_{s},"
    "clavicle_{s},upperarm_{s},lowerarm_{s},hand_{s}",
    "rigify": "DEF-spine,DEF-spine.001,DEF-spine.003,DEF-spine.004,DEF-spine.006,DEF-thigh.{S},DEF-shin.{S},"
    "DEF-foot.{S},DEF-toe.{S},DEF-shoulder.{S},DEF-upper_arm.{S},DEF-forearm.{S},DEF-hand.{S}",
    "vroid": "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Chest,J_Bip_C_Neck,J_Bip_C_Head,J_Bip_{S}_UpperLeg,"
    "J_Bip_{S}_LowerLeg,J_Bip_{S}_Foot,J_Bip_{S}_ToeBase,J_Bip_{S}_Shoulder,J_Bip_{S}_UpperArm,J_Bip_{S}_LowerArm,"
    "J_Bip_{S}_Hand",
    "cmu": "root,lowerback,thorax,lowerneck,head,{s}femur,{s}tibia,{s}foot,{s}toes,"
    "{s}clavicle,{s}humerus,{s}radius,{s}wrist",
    "daz": "hip,abdomenLower,chestUpper,neckLower,head,{s}ThighBend,{s}Shin,{s}Foot,{s}Toe,"
    "{s}Collar,{s}ShldrBend,{s}ForearmBend,{s}Hand",
    "biped": "Bip01 Pelvis,Bip01 Spine,Bip01 Spine2,Bip01 Neck,Bip01 Head,Bip01 {S} Thigh,Bip01 {S} Calf,"
    "Bip01 {S} Foot,Bip01 {S} Toe0,Bip01 {S} Clavicle,Bip01 {S} UpperArm,Bip01 {S} Forearm,Bip01 {S} Hand",
    "plain": "Hips,Spine,Chest,Neck,Head,{Side} leg,{Side} knee,{Side} ankle,{Side} toe,"
    "{Side} shoulder,{Side} arm,{Side} elbow,{Side} wrist",
    "smpl": "pelvis,spine1,spine3,neck,head,{Side}_hip,{Side}_knee,{Side}_ankle,{Side}_foot,"
    "{Side}_collar,{Side}_shoulder,{Side}_elbow,{Side}_wrist",
    "french": "bassin,dos,torse,cou,tete,cuisse.{S},mollet.{S},pied.{S},orteil.{S},"
    "epaule.{S},bras.{S},avantbras.{S},main.{S}",
    "numbers": "",
}


def turn(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True)


@dataclass
class Figure:
    naming: str = "mixamo"
    thigh: float = 0.43
    shin: float = 0.41
    foot: float = 0.14
    arm_drop: float = 0
    """Degrees below a T pose, at rest."""
    extra_spine: int = 1
    without: tuple = ()
    rolls: int | None = None
    """A seed that gives every joint axes of its own."""
    unit: float = 1
    space: Rotation = field(default_factory=Rotation.identity)
    """From upright and facing +Z to the file's axes."""
    reparent: dict = field(default_factory=dict)
    additions: dict = field(default_factory=dict)
    """Name to (parent, place in the T pose)."""

    def __post_init__(self):
        hip = ANKLE_HEIGHT + self.thigh + self.shin
        back = ["spine", *(f"back{i}" for i in range(self.extra_spine)), "chest"]
        joints = {"hips": (None, (0, hip + 0.06, 0))}
        for name, parent, y in zip(back, ["hips", *back], np.linspace(0.16, 0.4, len(back)), strict=False):
            joints[name] = (parent, (0, hip + y, 0))
        joints |= {"neck": ("chest", (0, hip + 0.55, 0)), "head": ("neck", (0, hip + 0.65, 0))}
        for side, x in (("left", 1), ("right", -1)):
            places = [(0.09, hip, 0), (0.09, hip - self.thigh, 0), (0.09, ANKLE_HEIGHT, 0), (0.09, 0, self.foot)]
            places += [(reach, hip + 0.5, 0) for reach in (0.03, 0.18, 0.46, 0.72)]
            roles = [f"{side}_{role}" for role in LIMB_ROLES]
            for role, parent, place in zip(roles, ["hips", *roles[:3], "chest", *roles[4:7]], places, strict=True):
                joints[role] = (parent, np.multiply(place, (x, 1, 1)))
        joints |= self.additions
        for gone in [role for role in joints if role.endswith(self.without)]:
            above = joints.pop(gone)[0]
            joints = {role: (above if parent == gone else parent, at) for role, (parent, at) in joints.items()}
        self.joints, self.leg = joints, self.thigh + self.shin
        self.parents = {role: self.reparent.get(role, parent) for role, (parent, _) in joints.items()}
        axes = Rotation.random(len(joints), self.rolls) if self.rolls else Rotation.identity(len(joints))
        self.axes = dict(zip(joints, axes, strict=True))

    @property
    def speed(self):
        return SPEED * self.leg / 0.84

    def name(self, role):
        side, _, part = role.partition("_")
        order = ("hips", "spine", "chest", "neck", "head", *LIMB_ROLES)
        if self.naming == "numbers":
            return f"Bone.{list(self.joints).index(role):03}"
        if role in self.additions or (part or role) not in order:
            return role
        pattern = NAMINGS[self.naming].split(",")[order.index(part or role)]
        return pattern.format(S=side[0].upper(), s=side[0], Side=side.title())

    def pose(self, turns, hips=None):
        """Each joint's place and rotation, given turns away from the T pose that its children inherit."""
        places, world = {}, {}
        for role, (parent, at) in self.joints.items():
            world[role] = turns.get(role, world.get(parent, Rotation.identity()))
            if parent:
                places[role] = places[parent] + world[parent].apply(np.subtract(at, self.joints[parent][1]))
            else:
                places[role] = np.array(at if hips is None else hips, float)
        return places, world

    def rest(self):
        return self.pose({"left_upper_arm": turn("z", -self.arm_drop), "right_upper_arm": turn("z", self.arm_drop)})

    def walk(self, time, travel=True, speed=1.0):
        """The left foot lands at time 0 and the right half a period later. Flat feet, planted exactly."""
        pace, height, turns = self.speed * speed, 0.88 * self.leg, {}
        for side, x, lag in (("left", 1, 0), ("right", -1, 0.5)):
            phase, step = (time / PERIOD - lag) % 1, pace * PERIOD * STANCE
            swing = max(phase - STANCE, 0) / (1 - STANCE)
            ahead = step / 2 - pace * PERIOD * (phase - swing * swing * (3 - 2 * swing))
            down = height - 0.15 * self.leg * np.sin(np.pi * swing) * speed
            span, lean = np.hypot(ahead, down), np.arctan2(ahead, down)
            for role, own, other, way in (
                ("upper_leg", self.thigh, self.shin, 1),
                ("lower_leg", self.shin, self.thigh, -1),
            ):
                bend = np.arccos((own**2 + span**2 - other**2) / (2 * own * span))
                turns[f"{side}_{role}"] = Rotation.from_euler("x", -lean - way * bend)
            turns[f"{side}_foot"] = Rotation.identity()
            arm = turn("x", 25 * np.cos(2 * np.pi * phase)) * turn("z", -75 * x)
            turns[f"{side}_upper_arm"], turns[f"{side}_lower_arm"] = arm, arm * turn("y", -40 * x)
        turns["chest"] = turn("y", 8 * np.cos(2 * np.pi * time / PERIOD))
        turns["head"] = Rotation.identity()
        return self.pose(turns, (0, ANKLE_HEIGHT + height + 0.06, pace * time * travel))

    def local(self, pose, space):
        """Each joint's translation and rotation under its parent."""
        places = {role: space.apply(place) / self.unit for role, place in pose[0].items()}
        world = {role: space * rotation * self.axes[role] for role, rotation in pose[1].items()}
        return {
            role: (world[parent].inv().apply(places[role] - places[parent]), world[parent].inv() * world[role])
            if parent
            else (places[role], world[role])
            for role, parent in self.parents.items()
        }

    def document(self, wrapper=None, walking=False, **walk):
        """A glTF skeleton under one node, which `wrapper` may scale and turn."""
        index = {role: i + 1 for i, role in enumerate(self.joints)}

        def below(role):
            return [index[child] for child, parent in self.parents.items() if parent == role]

        document = Document(nodes=[{"name": "Armature", "children": below(None), **(wrapper or {})}])
        for role, (at, rotation) in self.local(self.rest(), self.space).items():
            transform = {"translation": at.tolist(), "rotation": rotation.as_quat().tolist()}
            document.add("nodes", name=self.name(role), children=below(role), **transform)
        if walking:
            times = np.linspace(0, PERIOD, 61)
            frames = [self.local(self.walk(time, **walk), self.space) for time in times]
            tracks = {(index[role], "rotation"): [frame[role][1].as_quat() for frame in frames] for role in index}
            for role in ("hips", *self.reparent):
                tracks[index[role], "translation"] = [frame[role][0] for frame in frames]
            document.animate(times, tracks, "Walk")
        return document

    def skinned(self, pose):
        """A glTF with a flat plate for each sole, bound at rest but saved in `pose`."""
        document, roles, (at, world) = self.document(), list(self.joints), self.rest()
        binds = np.tile(np.eye(4), (len(roles), 1, 1))
        for node, bind, (role, (shift, rotation)) in zip(
            document["nodes"][1:], binds, self.local(pose, self.space).items(), strict=True
        ):
            node |= {"translation": shift.tolist(), "rotation": rotation.as_quat().tolist()}
            bind[:3, :3], bind[:3, 3] = (world[role] * self.axes[role]).as_matrix(), at[role]
        soles = [(0.09 * x + dx, 0, z) for x in (1, -1) for dx, z in ((0, -0.05), (0.04, 0.14), (-0.04, 0.14))]
        joints = [[roles.index(f"{side}_foot"), 0, 0, 0] for side in ("left", "right") for _ in range(3)]
        attributes = {
            "JOINTS_0": document.accessor(joints, "uint8"),
            "WEIGHTS_0": document.accessor([[1, 0, 0, 0]] * 6),
        }
        inverses = document.accessor(np.linalg.inv(binds).swapaxes(1, 2))
        skin = document.add("skins", joints=list(range(1, len(roles) + 1)), inverseBindMatrices=inverses)
        document.add("nodes", name="soles", mesh=document.mesh(soles, attributes), skin=skin)
        return document

    def rig(self, folder, walking=False, wrapper=None, overrides=(), **walk):
        path = self.document(wrapper, walking, **walk).save(folder / f"figure{len(list(folder.iterdir()))}.glb")
        return load_rig(RigConfig.parse({"file": path, **dict(overrides)}))

    def capture(self, folder, start=0.3, seconds=2.6, heading=0, t_pose_frames=0, **walk):
        """A BVH take. With `rolls`, its offsets alone make no pose at all."""
        offsets, order = self.local(self.pose({}), self.space), []

        def joint(role):
            order.append(role)
            is_root = self.parents[role] is None
            channels = "6 Xposition Yposition Zposition" if is_root else "3"
            inside = "".join(joint(child) for child, parent in self.parents.items() if parent == role)
            at = self.space.apply(offsets[role][0]) if not (is_root or self.rolls) else offsets[role][0]
            head = f"{'ROOT' if is_root else 'JOINT'} {self.name(role)}\n{{\nOFFSET {' '.join(map(str, at))}\n"
            return f"{head}CHANNELS {channels} Zrotation Xrotation Yrotation\n{inside}}}\n"

        text, space = "HIERARCHY\n" + joint("hips"), self.space * turn("y", heading)
        poses = [self.pose({})] * t_pose_frames + [self.walk(start + t, **walk) for t in np.arange(0, seconds, 1 / 40)]
        rebase = Rotation.identity() if self.rolls else self.space
        text += f"MOTION\nFrames: {len(poses)}\nFrame Time: 0.025\n"
        for frame in (self.local(pose, space) for pose in poses):
            turns = [(rebase if self.parents[role] else Rotation.identity()) * frame[role][1] for role in order]
            angles = (Rotation.concatenate(turns) * rebase.inv()).as_euler("ZXY", degrees=True)
            text += " ".join(map(str, [*frame["hips"][0], *angles.ravel()])) + "\n"
        path = folder / f"take{len(list(folder.iterdir()))}.bvh"
        path.write_text(text)
        return load_rig(RigConfig(file=path))


def places(rig, clip, times):
    """Each role's [times, 3] in the entity's space."""
    points = (rig.root @ rig.skeleton.world_matrices(rig.model.sample(clip, times)))[..., :3, 3]
    return {role: points[:, node] for role, node in rig.roles.items()}
