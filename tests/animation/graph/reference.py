"""A plain, recursive, float64 reading of the graph's rules, on the exact keys. It shares no code with the evaluator.

A pose is (translations, quaternions, scales, morphs). There are no sync markers here, and no inertial fades.
"""

from functools import cache

import numpy as np
from scipy.optimize import nnls
from scipy.spatial import Delaunay
from scipy.spatial.transform import Rotation

DT = 1 / 60
CURVES = {
    "linear": lambda t: t,
    "smoothstep": lambda t: 3 * t**2 - 2 * t**3,
    "ease_in": lambda t: t**2,
    "ease_out": lambda t: 2 * t - t**2,
    "ease_in_out": lambda t: 2 * t**2 if t < 0.5 else -1 + 4 * t - 2 * t**2,
}


def unit(quaternions):
    return quaternions / np.linalg.norm(quaternions, axis=-1, keepdims=True)


def weighted(pairs):
    """Weights are numbers, or (per joint, per morph)."""
    total = [0, 0, 0, 0]
    for weight, (t, q, s, m) in pairs:
        joints, morphs = weight if isinstance(weight, tuple) else (weight, weight)
        side = np.sign(np.sum(q * pairs[0][1][1], axis=-1, keepdims=True))
        total = [a + b for a, b in zip(total, (joints * t, joints * q * side, joints * s, morphs * m), strict=True)]
    return total[0], unit(total[1]), total[2], total[3]


def identity(like):
    return 0 * like[0], 0 * like[1] + (0, 0, 0, 1), 0 * like[2] + 1, 0 * like[3]


def product(a, b):
    """Hamilton's, of [..., 4] quaternions."""
    (u, s), (v, t) = ((q[..., :3], q[..., 3:]) for q in (a, b))
    cross = u[..., [1, 2, 0]] * v[..., [2, 0, 1]] - u[..., [2, 0, 1]] * v[..., [1, 2, 0]]
    return np.concatenate([s * v + t * u + cross, s * t - np.vecdot(u, v)[..., None]], axis=-1)


def slerp(a, b, share):
    cosine = np.vecdot(a, b)[:, None]
    angle = np.arccos(np.minimum(np.abs(cosine), 1)) + 1e-12
    return unit(np.sin((1 - share) * angle) * a + np.sin(share * angle) * np.copysign(1, cosine) * b)


@cache
def keys_of(model, clip):
    """Its key times, and the whole pose at each."""
    times = clip.channels[0].times
    assert all(channel.interpolation == "linear" and np.array_equal(channel.times, times) for channel in clip.channels)
    poses = model.sample(clip, times)
    return times, list(zip(poses.translations, poses.rotations, poses.scales, poses.morphs, strict=True))


def build(node, model, additive=False):
    kind = next(kind for kind in ("clip", "states", "layers", "add", "of", "points") if kind in node)
    return {"clip": Clip, "states": Machine, "layers": Layers, "add": Layers}.get(kind, Blend)(node, model, additive)


def value(expression, parameters):
    return parameters[expression] if isinstance(expression, str) else expression


def advance_together(members, seconds):
    """Clips share a phase, whose period is their weighted mean."""
    for loops in (True, False):
        if group := [(max(weight, 1e-12), clip) for weight, clip in members if clip.loops == loops]:
            rate = sum(w * clip.speed for w, clip in group) / sum(w * clip.clip.duration for w, clip in group)
            for _, clip in group:
                clip.phase = clip.phase + rate * seconds if loops else min(clip.phase + rate * seconds, 1)


class Node:
    children = ()

    def advance(self, parameters, is_current=True):
        advance_together(self.members(parameters, is_current), parameters["dt"])

    def restart(self):
        for child in self.children:
            child.restart()

    def forget(self):
        for child in self.children:
            child.forget()

    def resumes(self):
        return all(child.resumes() for child in self.children)

    def clips(self):
        return [clip for child in self.children for clip in child.clips()]


class Clip(Node):
    def __init__(self, node, model, additive):
        self.clip, self.additive = model.find_clip(node["clip"]), additive
        self.times, self.keys = keys_of(model, self.clip)
        self.loops, self.speed = node.get("loop", True), node.get("speed", 1)
        self.restart()

    def restart(self):
        self.phase = self.entered_at = 0.0

    def members(self, parameters, is_current):
        return [(1, self)]

    def resumes(self):
        return self.loops

    def clips(self):
        return [self]

    def finished(self):
        return self.phase - self.entered_at > 1 - 1e-6

    def pose(self):
        time = (self.phase % 1 if self.loops else self.phase) * self.clip.duration
        key = min(np.searchsorted(self.times, time, "right"), len(self.times) - 1)
        share = (time - self.times[key - 1]) / (self.times[key] - self.times[key - 1])
        before, after, first = self.keys[key - 1], self.keys[key], self.keys[0]
        t, _, s, m = (a + (b - a) * share for a, b in zip(before, after, strict=True))
        q = slerp(before[1], after[1], share)
        if self.additive:
            return t - first[0], product(first[1] * (-1, -1, -1, 1), q), s / first[2], m - first[3]
        return t, q, s, m


class Blend(Node):
    def __init__(self, node, model, additive):
        inputs = next(node[kind] for kind in ("lerp", "lerp3", "blend1d", "blend2d") if kind in node)
        self.inputs = inputs if isinstance(inputs, list) else [inputs]
        corners = np.vstack([np.zeros(len(self.inputs)), np.eye(len(self.inputs))])
        points = node.get("points") or [{"at": at, "play": play} for at, play in zip(corners, node["of"], strict=True)]
        self.at = np.array([point["at"] for point in points], float).reshape(len(points), -1)
        self.children = [build(point["play"], model, additive) for point in points]
        self.mesh = Delaunay(self.at) if len(self.inputs) == 2 else None
        self.weigh = cache(self.weigh)

    def members(self, parameters, is_current):
        self.weights = self.weigh(*(value(name, parameters) for name in self.inputs))
        pairs = zip(self.weights, self.children, strict=True)
        return [(weight * own, clip) for weight, child in pairs for own, clip in child.members(parameters, is_current)]

    def weigh(self, *point):
        if len(point) == 1:
            order = np.argsort(self.at[:, 0])
            return np.array([np.interp(point[0], self.at[order, 0], row[order]) for row in np.eye(len(self.at))])
        mesh = self.mesh
        corners = mesh.simplices[found] if (found := mesh.find_simplex(point)) >= 0 else np.unique(mesh.convex_hull)
        weights = np.zeros(len(self.at))
        weights[corners] = nnls(np.vstack([self.at[corners].T, np.full(len(corners), 1e5)]), [*point, 1e5])[0]
        return np.where(weights > 1e-6, weights, 0)

    def finished(self):
        return self.children[np.argmax(self.weights)].finished()

    def pose(self):
        return shown(zip(self.weights, self.children, strict=True))


def shown(pairs):
    pairs = list(pairs)
    for weight, child in pairs:
        if not weight:
            child.forget()
    return weighted([(weight, child.pose()) for weight, child in pairs if weight])


class Layers(Node):
    def __init__(self, node, model, additive):
        added = (
            [{"play": node["of"][0]}, {"play": node["of"][1], "weight": node["add"], "additive": True}]
            if "add" in node
            else None
        )
        self.layers, self.model = added or node["layers"], model
        self.children = [build(layer["play"], model, additive or layer.get("additive")) for layer in self.layers]

    def members(self, parameters, is_current):
        self.amounts = [value(layer.get("weight", 1), parameters) for layer in self.layers]
        for child in self.children[1:]:
            child.advance(parameters, is_current)
        return self.children[0].members(parameters, is_current)

    def finished(self):
        return self.children[0].finished()

    def pose(self):
        pose, skeleton = self.children[0].pose(), self.model.skeleton
        for layer, child, amount in list(zip(self.layers, self.children, self.amounts, strict=True))[1:]:
            amount = amount if layer.get("additive") else np.clip(amount, 0, 1)
            if not amount:
                child.forget()
                continue
            top = skeleton.names.index(layer.get("mask", "base"))
            joints = amount * np.array([[top in skeleton.lineage(node)] for node in range(len(skeleton.names))])
            morphs = joints[self.model.parts[0].node, 0]
            below = identity(pose) if layer.get("additive") else pose
            above = child.pose()
            t, q, s, m = weighted([((1 - joints, 1 - morphs), below), ((joints, morphs), above)])
            if layer.get("additive"):
                if not 0 <= amount <= 1:
                    q = Rotation.from_rotvec(Rotation.from_quat(above[1]).as_rotvec() * joints).as_quat()
                q = product(pose[1], q)
                t, s, m = pose[0] + t, pose[2] * s, pose[3] + m
            pose = t, q, s, m
        return pose


class Held(Node):
    def __init__(self, pose):
        self.pose = lambda: pose


class Machine(Node):
    def __init__(self, node, model, additive):
        self.states = {name: build(state, model, additive) for name, state in node["states"].items()}
        self.children, self.transitions, self.last = list(self.states.values()), node["transitions"], None
        self.restart()

    def restart(self):
        super().restart()
        self.state, self.fading, self.time, self.entered_by, self.is_new = next(iter(self.states)), {}, 0, None, True

    def forget(self):
        super().forget()
        self.last = None

    def resumes(self):
        return False

    def finished(self):
        return self.states[self.state].finished() and not any(way["from"] == self.state for way in self.transitions)

    def members(self, parameters, is_current):
        if is_current and not self.is_new:
            for way in self.transitions:
                applies = way["from"] == self.state or (way["from"] == "any" and way["to"] != self.state)
                known = parameters | {"time": round(self.time, 9), "finished": self.states[self.state].finished()}
                if applies and eval(way["when"], {}, known):
                    self.take(way)
                    break
        self.is_new = False
        self.time += parameters["dt"]
        for state, weight in self.weights().items():
            if not isinstance(state, Held) and (weight or state is self.states[self.state]):
                state.advance(parameters, is_current and state is self.states[self.state])
        return []

    def take(self, way):
        showing, target = {state: w for state, w in self.weights().items() if w}, self.states[way["to"]]
        carries_on = target in showing and target.resumes() and way["to"] != self.state
        if way["mode"] == "frozen" or (target in showing and not carries_on):
            showing, carries_on = {Held(self.last): 1} if self.last else {}, False
        if not way["fade"]:
            showing, carries_on = {}, False
        if not carries_on:
            target.restart()
        for clip in target.clips():
            clip.entered_at = clip.phase
        self.state, self.fading, self.time, self.entered_by = way["to"], showing, 0, way

    def weights(self):
        way = self.entered_by
        faded = CURVES[way["curve"]](self.time / way["fade"]) if self.fading and self.time < way["fade"] - 1e-6 else 1
        weights = dict.fromkeys(self.children, 0) | {state: w * (1 - faded) for state, w in self.fading.items()}
        weights[self.states[self.state]] += faded
        return weights

    def pose(self):
        self.last = shown((weight, state) for state, weight in self.weights().items())
        return self.last


class Player:
    """Steps a graph as a simulation would: a first pose at the defaults, and then ticks."""

    def __init__(self, root, model, defaults):
        self.root, self.model = build(root, model), model
        self.root.members(defaults | {"dt": 0}, True)
        self.root.pose()
        self.started = False

    def step(self, parameters):
        if not self.started:
            self.root.restart()
            self.root.members(parameters | {"dt": 0}, True)
            self.started = True
        self.root.advance(parameters | {"dt": DT})
        translations, quaternions, scales, morphs = self.root.pose()
        axes, world = Rotation.from_quat(quaternions).as_matrix() * scales[:, None], []
        for node, parent in enumerate(self.model.skeleton.parents):
            local = np.eye(4)
            local[:3, :3], local[:3, 3] = axes[node], translations[node]
            world.append(local if parent < 0 else world[parent] @ local)
        return np.array(world)[:, :3], morphs
