"""The materials of an OBJ's MTL files."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.assets import limits
from engine.assets.material import DEFAULT_MATERIAL, Material, Sampler, Texture
from engine.assets.neighbours import search
from engine.assets.obj.statements import Script
from engine.assets.phong import HEIGHTS, Pictures, Role, converted, holds_heights, placed_texture
from engine.assets.undrawn import MAX_WARNINGS
from engine.core.errors import DataError, suggest, warn
from engine.core.files import read_bytes

MAX_LIBRARIES = 256

_ROLES: dict[bytes, Role] = {
    b"map_kd": "color",
    b"map_d": "opacity",
    b"map_ke": "emissive",
    b"map_pr": "roughness",
    b"map_ns": "gloss",
    b"map_pm": "metallic",
    b"map_ao": "occlusion",
    **dict.fromkeys((b"norm", b"map_kn", b"map_bump", b"bump"), "normal"),
}
_BLENDER_ROLES: dict[bytes, Role] = {**_ROLES, b"map_ns": "roughness", b"map_refl": "metallic", b"refl": "metallic"}
_UNDRAWN_MAPS = (b"map_ks", b"disp", b"map_disp", b"decal", b"refl", b"map_refl", b"map_ps", b"map_tr")
_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_OPTION = re.compile(
    rf"-(?:(?P<key>[ost]|mm|bm|boost|texres)(?P<numbers>(?:\s+{_NUMBER}(?=\s)){{1,3}})"
    r"|(?P<switch>blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(?P<word>\S+))\s+"
)
_LIBRARY_END = re.compile(r"(?<=\.mtl)\s+", re.IGNORECASE)
_MIRRORS = (3, 6)
"""The `illum` with which Blender says that `Ka` is metalness."""
_SHINIEST = 1000


class _Definition:
    """What follows one `newmtl`."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.statements: dict[bytes, tuple[int, str]] = {}

    def numbers(self, key: bytes, *default: float) -> list[float]:
        """One stands for all three of a colour."""
        if key not in self.statements:
            return list(default)
        line, text = self.statements[key]
        words = [word for word in text.partition("#")[0].split() if word not in ("-halo", "xyz")][: len(default)]
        if len(words) not in (1, len(default)) or not all(map(_is_number, words)):
            count = "a number" if len(default) == 1 else f"{len(default)} numbers"
            hint = "write 0.5, not 0,5" if "," in text else None
            raise DataError(f"this should hold {count}", self.script.place(line), hint)
        return [float(word) for word in words] * (len(default) // len(words))


class Materials:
    """Reads each once, when a face first needs it."""

    def __init__(self, model: Script, undrawn: list[str]) -> None:
        self._model, self._undrawn, self._pictures = model, undrawn, Pictures(model.budget)
        self._definitions: dict[str, _Definition] = {}
        self._known: dict[str, Material] = {"": DEFAULT_MATERIAL}
        self._is_complete = True
        written = {name: line for line, text in model[b"mtllib"] for name in _LIBRARY_END.split(text) if name}
        limits.check_limit("MTL files", len(written), MAX_LIBRARIES, model.path)
        if not written and len(model[b"usemtl"]):
            written = {f"{model.path.stem}.mtl": model[b"usemtl"].lines[0]}
        for path in dict.fromkeys(self._find(name.strip('"'), line) for name, line in written.items()):
            if path:
                self._define(Script(read_bytes(path, limits.MAX_TEXT_BYTES), path, model.budget))

    def named(self, name: str, line: int) -> Material:
        if name not in self._known:
            found = self._definitions.get(name)
            if not found and self._is_complete and name not in ("None", "(null)") and len(self._known) < MAX_WARNINGS:
                warn(f"no MTL file has `{name[:60]}`", self._model.place(line), suggest(name, self._definitions))
            self._known[name] = self._material(name, found) if found else replace(DEFAULT_MATERIAL, name=name)
        return self._known[name]

    def _find(self, name: str, line: int) -> Path | None:
        """Blender writes `_` for the spaces in its name, and people rename the pair of files."""
        try:
            return search(self._model.path, name, f"{self._model.path.stem}.mtl")
        except DataError as error:
            problem, self._is_complete = error.problems[0], False
            warn(f"{problem.message}; plain colours are drawn instead", self._model.place(line), problem.hint)
            return None

    def _define(self, script: Script) -> None:
        starts = script[b"newmtl"]
        definitions = [_Definition(script) for _ in range(len(starts) + 1)]
        for key, statements in script.by_keyword.items():
            for owner, statement in zip(starts.latest(np.array(statements.lines)).tolist(), statements, strict=True):
                definitions[owner].statements[key] = statement
        for (_, name), definition in zip(starts, definitions[1:], strict=True):
            self._definitions.setdefault(name, definition)

    def _material(self, name: str, source: _Definition) -> Material:
        is_blender, maps = source.script.is_from_blender, {}
        roles = _BLENDER_ROLES if is_blender else _ROLES
        for key, (_, text) in source.statements.items():
            if key in roles and roles[key] not in maps and (texture := self._texture(text, source.script.path.parent)):
                if key.endswith(b"bump") and holds_heights(texture):
                    self._undrawn.append(HEIGHTS)
                else:
                    maps[roles[key]] = texture
            elif key in _UNDRAWN_MAPS and key not in roles:
                self._undrawn.append(f"a texture for `{key.decode()}`")
        (shininess,), (clearness,) = source.numbers(b"ns", 0), source.numbers(b"tr", 0)
        is_mirror = is_blender and source.numbers(b"illum", 2)[0] in _MIRRORS
        return converted(
            name,
            maps,
            source.numbers(b"kd", 0.8, 0.8, 0.8),
            source.numbers(b"d", 1 - clearness or 1.0)[0],  # some exporters mean "opaque" by `Tr 1`
            source.numbers(b"pr", 1 - math.sqrt(max(shininess, 0) / _SHINIEST))[0],
            source.numbers(b"pm", source.numbers(b"ka", 0)[0] if is_mirror else 0)[0],
            source.numbers(b"ke", 0, 0, 0),
        )

    def _texture(self, text: str, folder: Path) -> Texture | None:
        """Its options come first, and the rest is the file's name, spaces and all."""
        placing, sampler, at = {"o": [0.0, 0.0], "s": [1.0, 1.0]}, Sampler(), 0
        while option := _OPTION.match(text, at):
            at = option.end()
            if option["key"] in placing:
                given = [float(word) for word in option["numbers"].split()[:2] if _is_number(word)]
                placing[option["key"]][: len(given)] = given
            elif (option["switch"], option["word"]) == ("clamp", "on"):
                sampler = Sampler("clamp", "clamp")
        image = self._pictures.named(name, beside=folder) if (name := text[at:].strip('"')) else None
        return replace(placed_texture(image, placing["o"], placing["s"]), sampler=sampler) if image else None


def _is_number(word: str) -> bool:
    return bool(re.fullmatch(_NUMBER, word)) and abs(float(word)) <= limits.MAX_MAGNITUDE
