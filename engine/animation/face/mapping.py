"""From a face's channels to a model's morphs. There is a channel for each half of each unit, and for each morph."""

import re
from collections.abc import Mapping

import numpy as np

from engine.animation.face.facs import EXPRESSIONS, UNITS, VISEMES, Levels, Unit
from engine.animation.face.kernels import CORRECTIVE
from engine.animation.face.schema import FaceConfig
from engine.assets.humanoid.roles import SIDES
from engine.assets.model import Model
from engine.core.arrays import Floats
from engine.core.errors import DataError, Problems, located, unknown, warn

_SIDE_SUFFIX = re.compile(r"[ _.-]([lr])$")
_UNIT = re.compile(r"AU0?(\d+)_?([LR]?)", re.IGNORECASE)


def _plain(name: str) -> str:
    """`blendShape1.mouthSmile_L` and `MouthSmileLeft` come out alike."""
    sided = _SIDE_SUFFIX.sub(lambda side: SIDES[side[1] == "r"], name.lower())
    return re.sub(r"[\W_]", "", re.split(r"[.:|](?!left$|right$)", sided)[-1])


class FaceMap:
    def __init__(self, model: Model, config: FaceConfig) -> None:
        if not model.morph_names:
            raise DataError(f"{model.path.name} has no morph targets for a face to move")
        self.morphs = list(dict.fromkeys(model.morph_names))
        by_name = np.equal.outer(np.array(self.morphs, object), np.array(model.morph_names, object)).astype(float)
        self._shapes: dict[str, Floats] = {}
        for name, weights in zip(self.morphs, by_name, strict=True):
            self._shapes[_plain(name)] = self._shapes.get(_plain(name), 0) + weights
        for name, slots in model.expressions.items():
            self._shapes[_plain(name)] = np.array([slots.get(slot, 0.0) for slot in range(by_name.shape[1])])
        halves = [self._half(name, unit, side) for name, unit in UNITS.items() for side in SIDES]
        self.matrix: Floats = np.vstack([*halves, by_name])
        """[channels, morph slots]."""
        self.names = [*(f"{unit}{side}" for unit in UNITS for side in "LR"), *(f"morph {name}" for name in self.morphs)]
        """Of the channels."""
        problems = Problems()
        self._apply_written_units(config, problems)
        self.expressions = self._sets(EXPRESSIONS, config, "expressions", problems)
        self.visemes = self._sets(VISEMES, config, "visemes", problems)
        self.correctives = np.zeros(len(config.correctives), CORRECTIVE)
        for corrective, (morph, names) in zip(self.correctives, config.correctives.items(), strict=True):
            with problems.collect(config.where("correctives", morph)):
                corrective.channel, corrective.count = self._morph_channel(morph), len(names)
                corrective.inputs[: len(names)] = [(inputs[0], inputs[-1]) for inputs in map(self.channels, names)]
        problems.raise_if_any()
        if not self.matrix[: len(halves)].any() and not config.expressions:
            hint = f"map them under `units`, as in `AU12: {{{self.morphs[0]}: 1}}`"
            warn(f"no morph of {model.path.name} has an ARKit or VRM name", config.where(), hint)

    def channels(self, name: str) -> list[int]:
        """Both halves of a unit, one half, or a morph."""
        unit = _UNIT.fullmatch(name)
        if unit and f"AU{unit[1]}" in UNITS:
            first = 2 * list(UNITS).index(f"AU{unit[1]}")
            return [first + "LR".index(side) for side in unit[2].upper() or "LR"]
        if name not in self.morphs:
            raise unknown("action unit or morph", name, [*UNITS, *self.morphs])
        return [self._morph_channel(name)]

    def levels(self, named: Mapping[str, float]) -> Floats:
        levels = np.zeros(len(self.matrix))
        for name, level in named.items():
            levels[self.channels(name)] = level
        return levels

    def _morph_channel(self, name: str) -> int:
        if name not in self.morphs:
            raise unknown("morph", name, self.morphs)
        return 2 * len(UNITS) + self.morphs.index(name)

    def _half(self, name: str, unit: Unit, side: str) -> Floats:
        """The first that the model has of: a morph named for the unit, ARKit's, and a VRM preset."""
        choices: list[Levels] = [{name: 1}, unit.arkit, {unit.vrm: 1} if unit.vrm else {}]
        for choice in choices:
            if shapes := [
                level * shape for morph, level in choice.items() if (shape := self._sided(morph, side)) is not None
            ]:
                return np.asarray(np.sum(shapes, axis=0))
        return np.zeros_like(next(iter(self._shapes.values())))

    def _sided(self, morph: str, side: str) -> Floats | None:
        name = _plain(morph)
        for sided in (name + side, name + side[0]):
            if sided in self._shapes:
                return self._shapes[sided]
        if name.startswith("eye") and name.endswith(SIDES):  # each eye follows the half on its own side
            return self._shapes.get(name) if name.endswith(side) else None
        return self._shapes[name] / 2 if name in self._shapes else None

    def _apply_written_units(self, config: FaceConfig, problems: Problems) -> None:
        for name, morphs in config.units.items():
            with problems.collect(config.where("units", name)):
                if not _UNIT.fullmatch(name):
                    raise unknown("action unit", name, UNITS)
                halves = self.channels(name)
                self.matrix[halves] = 0
                for morph, weight in morphs.items():
                    with located(config.where("units", name, morph)):
                        shape = weight * self.matrix[self._morph_channel(morph)]
                    own = [half for half in halves if _plain(morph).endswith(SIDES[half % 2])] or halves
                    self.matrix[own] += shape / len(own)

    def _sets(self, built_in: dict[str, Levels], config: FaceConfig, key: str, problems: Problems) -> dict[str, Floats]:
        sets = {}
        for name, levels in (built_in | getattr(config, key)).items():
            with problems.collect(config.where(key, name)):
                sets[name] = self.levels(levels)
        return sets
