"""The `face` component."""

import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.animation.face import kernels
from engine.animation.face.mapping import FaceMap
from engine.animation.face.schema import FaceConfig
from engine.animation.face.speech import viseme_track
from engine.core.arrays import Floats
from engine.core.errors import located, unknown
from engine.ecs.fields import scratch, state
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import Rows, finite, with_room_for
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, World
from engine.visuals.model import Model
from engine.visuals.poses import PoseBuffer

Blend = str | Mapping[str, float]
"""One name, or several with weights."""

_LEAD_IN, _LEAD_OUT = 0.06, 0.15
_TRACK_LAYERS = (kernels.KEY_POSES, kernels.SPEECH)


@dataclass(frozen=True)
class _Track:
    times: list[float]
    levels: list[Floats]

    def at(self, time: float) -> Floats:
        after = min(max(bisect.bisect_right(self.times, time), 1), len(self.times) - 1)
        start, end = self.times[after - 1], self.times[after]
        eased = _eased(time - start, end - start)
        return self.levels[after - 1] * (1 - eased) + self.levels[after] * eased


class FaceGroup(Rows):
    """The faces that share a model and a config."""

    def __init__(self, config: FaceConfig, poses: PoseBuffer) -> None:
        super().__init__(Face.dtype)
        self.config, self.poses, self.map = config, poses, FaceMap(poses.rig.model, config)
        self.layers: Floats = np.zeros((0, kernels.LAYERS, len(self.map.matrix)))
        self.tracks: dict[tuple[int, int], _Track] = {}
        """Those that are playing, by row and layer."""
        self._blink = self.map.channels("AU45")[0], config.blink
        self._levels = np.zeros(len(self.map.matrix))
        self._defaults = np.array(poses.rig.model.morph_defaults, np.float32)

    def clear(self) -> None:
        kernels.clear_morphs(self.data, self._defaults, self.poses.morphs)

    def pose(self, time: float, seconds: float) -> None:
        for (row, layer), track in list(self.tracks.items()):
            self.layers[row, layer] = track.at(time)
            if time >= track.times[-1]:
                del self.tracks[row, layer]
        tables = self.map.matrix, self.map.correctives, self._blink
        kernels.pose_faces(self.data, self.layers, *tables, (time, seconds), self._levels, self.poses.morphs)


class Faces:
    """A resource: every face of a world."""

    def __init__(self, world: World) -> None:
        self.groups: list[FaceGroup] = []

    def group_for(self, config: FaceConfig, poses: PoseBuffer) -> FaceGroup:
        for group in self.groups:
            if group.poses is poses and group.config == config:
                return group
        self.groups.append(FaceGroup(config, poses))
        return self.groups[-1]


class Face(RowComponent):
    """What is set, the expression, key poses, speech and blinks add up, on top of the animator's morphs."""

    schema = FaceConfig
    rows: FaceGroup

    _fade: float = state()  # the seconds that the latest change of expression takes
    _faded: float = state()  # and those that have passed
    _pose: int = scratch()
    _seed: float = scratch()

    def __init__(self, entity: Entity, config: FaceConfig) -> None:
        self.world, self.model = entity.world, entity.require(Model, "model")
        group = self.world.resource(Faces).group_for(config, self.model.rows)
        super().__init__(
            entity, None, group, pose=self.model.row, seed=self.world.random(f"face {entity.name}").random()
        )
        group.layers = with_room_for(group.layers, self.row)
        group.layers[self.row], group.poses.animated = 0, True
        with located(config.where("expression")):
            self.express(config.expression, fade=0)

    def set(self, /, **levels: float) -> None:
        """Hold action units (`AU12`), their halves (`AU12L`, `AU12R`) or morphs at levels from 0 to 1."""
        for name, level in levels.items():
            self._layers[kernels.SET, self.rows.map.channels(name)] = np.clip(finite(level, name), 0, 1)

    def express(self, expression: Blend, fade: float = 0.25) -> None:
        """Fade to an expression, or to a blend such as `{"smile": 0.7, "surprise": 0.3}`, from whatever shows now."""
        wanted, record, layers = _blend(expression, self.rows.map.expressions, "expression"), self.record, self._layers
        before = layers[kernels.EXPRESSION_BEFORE]
        before += (layers[kernels.EXPRESSION] - before) * _eased(record.faded, record.fade)
        layers[kernels.EXPRESSION], record.fade, record.faded = wanted, finite(fade, "fade"), 0.0

    def play(self, key_poses: Iterable[tuple[float, Blend]]) -> None:
        """Ease through expressions, each at its time in seconds from now. The last one holds."""
        self._start(
            kernels.KEY_POSES, [(t, _blend(pose, self.rows.map.expressions, "expression")) for t, pose in key_poses]
        )

    def speak(self, visemes: Iterable[tuple[float, Blend]]) -> None:
        """Ease through visemes, each at its time in seconds from now, and then close the mouth."""
        keys = [(time, _blend(viseme, self.rows.map.visemes, "viseme")) for time, viseme in visemes]
        end = max((time for time, _ in keys), default=0.0) + _LEAD_OUT
        self._start(kernels.SPEECH, [*keys, (end, np.zeros(len(self.rows.map.matrix)))])

    def say(self, text: str, letters_per_second: float = 14.0) -> None:
        """Move the lips to text, from its spelling."""
        self.speak((time + _LEAD_IN, viseme) for time, viseme in viseme_track(text, letters_per_second))

    @property
    def speaking(self) -> bool:
        return (self.row, kernels.SPEECH) in self.rows.tracks

    @property
    def weights(self) -> dict[str, float]:
        """Every morph's name and its weight, as of the latest tick."""
        return dict(zip(self.model.model.morph_names, self.model.rows.morphs[self.model.row].tolist(), strict=True))

    def saved(self) -> Saved:
        names, tracks = self.rows.map.names, self.rows.tracks
        playing = {layer: tracks[self.row, layer] for layer in _TRACK_LAYERS if (self.row, layer) in tracks}
        return super().saved() | {
            "layers": [_by_name(names, levels) for levels in self._layers],
            "tracks": [
                (layer, t.times, [_by_name(names, levels) for levels in t.levels]) for layer, t in playing.items()
            ],
            "weights": self.weights,
        }

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        names, shown = self.rows.map.names, self.weights | saved.get("weights", {})
        for levels, named in zip(self._layers, saved.get("layers", ()), strict=False):
            levels[:] = _from_names(names, named)
        for layer, times, keys in saved.get("tracks", ()):
            if layer in _TRACK_LAYERS and len(times) == len(keys) > 1:
                self.rows.tracks[self.row, layer] = _Track(
                    [*map(float, times)], [_from_names(names, key) for key in keys]
                )
        self.model.rows.morphs[self.model.row] = _from_names(self.model.model.morph_names, shown)

    def detach(self) -> None:
        for layer in _TRACK_LAYERS:
            self.rows.tracks.pop((self.row, layer), None)
        self.model.rows.morphs[self.model.row] = self.model.model.morph_defaults
        super().detach()

    @property
    def _layers(self) -> Floats:
        return np.asarray(self.rows.layers[self.checked_row])

    def _start(self, layer: int, keys: list[tuple[float, Floats]]) -> None:
        now, showing = self.world.time, self._layers[layer].copy()
        keys = sorted(
            ((now + max(finite(time, "a key's time"), 0), levels) for time, levels in keys), key=lambda key: key[0]
        )
        keys = [(now, showing), *(keys or [(now, showing * 0)])]
        self.rows.tracks[self.row, layer] = _Track([time for time, _ in keys], [levels for _, levels in keys])


def _eased(elapsed: float, duration: float) -> float:
    share = min(max(elapsed / duration, 0.0), 1.0) if duration > 0 else 1.0
    return share * share * (3 - 2 * share)


def _by_name(names: Sequence[str], levels: Floats) -> dict[str, float]:
    return {name: level for name, level in zip(names, levels.tolist(), strict=True) if level}


def _from_names(names: Sequence[str], levels: Mapping[str, float]) -> Floats:
    return np.asarray(finite(np.array([levels.get(name, 0.0) for name in names], float), "a face's level"))


def _blend(blend: Blend, known: dict[str, Floats], kind: str) -> Floats:
    levels = np.zeros_like(next(iter(known.values())))
    for name, weight in ({blend: 1.0} if isinstance(blend, str) else blend).items():
        if name not in known:
            raise unknown(kind, name, known)
        levels += finite(weight, name) * known[name]
    return levels


def clear_faces(world: World) -> None:
    """Before graphs pose: a face with no animator has nothing else to take last tick's weights away."""
    for group in world.resource(Faces).groups:
        group.clear()


def pose_faces(world: World) -> None:
    for group in world.resource(Faces).groups:
        group.pose(world.time + world.delta_time, world.delta_time)
