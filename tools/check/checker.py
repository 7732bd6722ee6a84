"""Which files to judge, and as what. Scenes go first, since a part is best judged where it is used."""

from collections.abc import Iterable
from pathlib import Path

from engine import DataError, Replay, Simulation
from engine.animation.crowd import unposed
from engine.animation.graph.alone import check_alone
from engine.animation.graph.schema import GraphConfig
from engine.config.reader import read_yaml
from engine.config.schema import read_document
from engine.core.errors import Problems, warn
from engine.core.files import missing_file
from engine.scene.blueprints import Blueprints
from engine.scene.kinds import FILE_CONFIGS, KINDS
from tools.check.assets import ASSET_SUFFIXES, RAW_SUFFIXES, check_asset
from tools.check.documents import Documents, is_yaml
from tools.check.report import Report
from tools.reference.project import files_under, registry_for


def check_paths(paths: Iterable[Path]) -> Report:
    with unposed():
        return _Checker(list(paths)).run()


def _is_asset(path: Path) -> bool:
    return path.name.lower().endswith(ASSET_SUFFIXES)


class _Checker:
    def __init__(self, paths: list[Path]) -> None:
        self.report, self.documents = Report(), Documents()
        self.given = {path.resolve() for path in paths if path.exists()}
        asked: list[Path] = []
        for path in paths:
            with self.report.about(path):
                asked += _files_at(path)
        self.files = self.documents.reach(asked)
        self.nearby = self.documents.scenes_near(filter(is_yaml, asked))
        self.proven: set[Path] = set()
        """Files that a scene has loaded with no fault."""

    def run(self) -> Report:
        known = self.documents.reach([*self.files, *self.nearby])
        included = {part for path in known for part in self.documents[path].includes - {path}}
        named = {part for path in known for part in self.documents[path].names}
        wholes = [path for path in sorted(known) if self._is_whole(path, included, named)]
        parts = {path for path in self.files.difference(wholes) if is_yaml(path)}
        for scene in wholes:
            if scene in self.files or parts & self.documents.reach([scene]):
                with self.report.about(scene, only=None if scene in self.files else self.files):
                    self._load(scene)
        used = self.documents.reach(wholes)
        for path in sorted(parts - self.proven):
            with self.report.about(path):
                self._check_part(path, path in used)
        for path in sorted(filter(_is_asset, self.files)):
            if not (path.suffix.lower() in RAW_SUFFIXES and path in named):  # only its scene knows its shape
                with self.report.about(path):
                    check_asset(path)
        self.report.files = len(self.files)
        return self.report

    def _is_whole(self, path: Path, included: set[Path], named: set[Path]) -> bool:
        is_played = path not in included or path in named or path.name.lower().startswith("main.")
        return self.documents[path].kind == "scene" and is_played

    def _load(self, scene: Path) -> None:
        with Simulation.load(scene) as simulation:
            simulation.check_spawns()
            self.proven |= simulation.scene.files()

    def _check_part(self, path: Path, is_used: bool) -> None:
        """For a file that no sound scene vouches for."""
        kind = self.documents[path].kind
        users = [other for other in self.documents.values() if path in other.names]
        if kind == "replay":
            _check_replay(Replay.load(path))
        elif kind == "graph" and all(user.kind != "graph" for user in users):  # a sub-graph borrows parameters
            check_alone(GraphConfig.load(path))
        elif is_used and (kind in ("scene", "prefab") or not kind or not path.stem.lower().endswith(f".{kind}")):
            read_document(path)  # only its scene knows its plugins or its kind, and has said what it could
        elif kind in FILE_CONFIGS:
            FILE_CONFIGS[kind].load(path)
        elif kind == "prefab":
            self._check_prefab(path)
        elif kind == "scene":  # included, but by no whole scene: a cycle
            self._load(path)
        else:
            read_yaml(path)
            hint = f"name it like {path.stem}.scene.yaml; the kinds are {', '.join(KINDS)}"
            if path in self.given:
                read_document(path)
                raise DataError("neither its name nor its keys tell what kind of file this is", path, hint)
            warn("this was passed over: neither its name nor its keys tell its kind", path, hint)

    def _check_prefab(self, path: Path) -> None:
        """With the plugins and named prefabs of the scenes around it."""
        tables = [document.written.get("prefabs") for document in self.documents.values()]
        prefabs = {name: [body] for table in tables if isinstance(table, dict) for name, body in table.items()}
        blueprints = Blueprints(registry_for(self.nearby), prefabs, path.parent)
        with blueprints.problems.collect():
            blueprints.read([read_document(path)])
        blueprints.problems.raise_if_any()


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise missing_file(path)
    if path.is_dir():
        if found := [file.resolve() for file in files_under(path) if is_yaml(file) or _is_asset(file)]:
            return found
        raise DataError("this folder holds nothing to check", path)
    if not (is_yaml(path) or _is_asset(path)):
        raise DataError("this kind of file cannot be read", path, f"the kinds are .yaml, {', '.join(ASSET_SUFFIXES)}")
    return [path.resolve()]


def _check_replay(replay: Replay) -> None:
    """Its scene, overrides and input. Whether it still ends the same is for `run --replay`."""
    if replay.scene is None:
        return
    problems = Problems()
    with replay.start() as simulation:
        for step in replay.steps:
            for name, value in step.input.items():
                with problems.collect(step.where("input", name)):
                    try:
                        simulation.input.hold(**{name: value})
                    except ValueError as error:
                        raise error if isinstance(error, DataError) else DataError(str(error)) from None
    problems.raise_if_any()
