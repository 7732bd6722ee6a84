"""Which of a project's files a game needs: its plugins' packages, and the data that its scenes and code name."""

import ast
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from engine import DataError, Simulation
from engine.config.packages import PACKAGED
from engine.config.versions import Versions, absolute, noting
from engine.ecs.world import is_built_in
from tools.bootstrap import ROOT
from tools.check.assets import ASSET_SUFFIXES, check_asset
from tools.check.documents import Documents
from tools.cli.project import Project


@dataclass
class Contents:
    files: set[Path] = field(default_factory=set)
    scenes: list[Path] = field(default_factory=list)
    """Those that can be played, the first first."""
    modules: set[str] = field(default_factory=set)
    """What its code imports."""
    packaged: set[Path] = field(default_factory=set)
    """The files that it names in installed packages."""


def contents_of(project: Project) -> Contents:
    """Raises `DataError` for a faulty scene or asset, since a player could do nothing about it."""
    found, documents = Contents(), Documents()
    included = [path for pattern in project.include for path in _matches(project, pattern)]
    waiting = [absolute(project.scene), *included]
    while waiting:
        named: Versions = {}
        with noting(named):
            reached = [path for path in {*waiting, *documents.reach(map(Path.resolve, waiting))} if path.is_file()]
            parts = {part for path in reached for part in documents[path.resolve()].includes}
            new = sorted(set(reached) - found.files, key=lambda path: (path != absolute(project.scene), path))
            found.files.update(new)
            waiting = []
            for path in new:
                if not found.scenes or (documents[path.resolve()].kind == "scene" and path.resolve() not in parts):
                    waiting += _load(path, found, project)
                elif path.name.lower().endswith(ASSET_SUFFIXES) and path not in named:
                    check_asset(path)  # for the buffers and textures beside a model
        waiting = [path for path in map(absolute, (*waiting, *named)) if path.is_file() and path not in found.files]
        found.packaged.update(PACKAGED.keys() & waiting)
        waiting = [path for path in waiting if not path.is_relative_to(ROOT / "engine") and path not in PACKAGED]
    return found


def _matches(project: Project, pattern: str) -> list[Path]:
    matches = [] if Path(pattern).anchor or not pattern else list(project.folder.glob(pattern))
    if not matches:
        raise DataError(f"`include` has `{pattern}`, which matches nothing in the project", project.file)
    return [absolute(path) for match in matches for path in (match, *match.rglob("*")) if path.is_file()]


def _load(scene: Path, found: Contents, project: Project) -> list[Path]:
    found.scenes.append(scene)
    with Simulation.load(scene) as simulation:
        simulation.check_spawns()
        files = [*simulation.scene.files(), *simulation.versions()]
        packages = {each.__module__.partition(".")[0] for each in simulation.registry.plugins if not is_built_in(each)}
    root = scene.parent.resolve()
    return files + _code(packages, [root, *root.parents], [scene.parent, project.folder], found)


def _code(names: Iterable[str], roots: list[Path], folders: list[Path], found: Contents) -> list[Path]:
    """The Python files of these packages and of the project's others that they import, and the files that they name."""
    files, waiting = [], list(names)
    while waiting:
        if (name := waiting.pop()) in found.modules:
            continue
        found.modules.add(name)
        for source in _sources(name.partition(".")[0], roots):
            if source not in files:
                nodes = list(ast.walk(ast.parse(source.read_bytes(), source)))
                files += [source, *_files_named(nodes, [*folders, source.parent])]
                waiting += _imports(nodes)
    return files


def _sources(package: str, roots: list[Path]) -> list[Path]:
    """None for what is installed, or the engine's own."""
    if package in ("engine", "tools") or package in sys.stdlib_module_names:
        return []
    for root in roots:
        if (file := root / f"{package}.py").is_file():
            return [file]
        if sources := sorted((root / package).rglob("*.py")):
            return sources
    return []


def _imports(nodes: list[ast.AST]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _files_named(nodes: list[ast.AST], folders: list[Path]) -> Iterator[Path]:
    """Any text in the code that is a file's path, as in `world.spawn("gem.prefab.yaml")`."""
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    paths = (folder / text for text in texts if "." in text and not Path(text).anchor for folder in folders)
    return (path for path in paths if os.path.isfile(path))  # noqa: PTH113 - Path.is_file raises for a long name
