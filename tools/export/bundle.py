"""From a project to a folder and a zip."""

import csv
import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import uuid
import zipfile
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path

from engine import DataError
from engine.config.packages import PACKAGED
from engine.config.versions import absolute
from engine.core.kernel_cache import cache_folder
from tools.bootstrap import ROOT
from tools.cli.project import Project
from tools.export.contents import Contents, contents_of
from tools.export.icon import write_icon
from tools.export.launcher import COMMANDS, kernel_target
from tools.export.licences import write_licences

FOR_DEVELOPERS = ("engine.inspector", "engine.editor", "engine.viewer", "engine.testing")
NEVER = (*FOR_DEVELOPERS, "game", "tools.bench", "tools.art", "imgui_bundle", "tkinter")
IF_IN_USE = ("rapier3d", "DracoPy", "meshopt", "opengl_basisu", "panda3d", "pytest", "psutil", "mypy")
"""Packages that are bundled only if playing the game imports them."""
_MARK = "_internal/game.json"


def export(project: Project, out: Path, say: Callable[[str], object]) -> Path:
    """Returns the zip. A folder that is there already is replaced only if it is empty, or an earlier export."""
    out = absolute(out)
    archive = out.with_name(f"{out.name}.zip")
    if out.exists() and not (out / _MARK).is_file() and (out.is_file() or any(out.iterdir())):
        raise DataError("this is in the way, and is not an earlier export", out, "name another folder with --out")
    if archive.exists() and not _is_export(archive):
        raise DataError("this is in the way, and is not an earlier export", archive, "name another folder with --out")
    contents = contents_of(project)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=out.parent) as folder:
        work = Path(folder).resolve()
        scenes = _stage(project, contents, work / "files")
        say("Compiling kernels for the players' machines. The first export takes minutes.")
        in_use = _compile_kernels(scenes, work / "files")
        say("Bundling Python and the libraries.")
        built = _freeze(project, contents, in_use, work)
        say("Packing.")
        _pack(built, out.name, work / "game.zip")
        if out.exists():
            out.rename(work / "earlier")
        built.rename(out)
        return (work / "game.zip").replace(archive)


def _is_export(archive: Path) -> bool:
    return zipfile.is_zipfile(archive) and any(name.endswith(_MARK) for name in zipfile.ZipFile(archive).namelist())


def _stage(project: Project, contents: Contents, folder: Path) -> list[Path]:
    """Files keep their places relative to one another, and the project's folder its name, by which saves are found."""
    top = Path(os.path.commonpath([absolute(project.folder).parent, *contents.files]))

    def place(path: Path) -> Path:
        return folder / "project" / absolute(path).relative_to(top)

    for path in contents.files:
        place(path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, place(path))
    stage_packaged(contents.packaged, folder)
    place(project.file).touch()  # it marks how far from a model its textures may lie
    write_icon(project, folder / "icon.png")
    scene = place(project.scene).relative_to(folder).as_posix()
    about = {"name": project.name, "title": project.title, "scene": scene, "build": uuid.uuid4().hex}
    (folder / "game.json").write_text(json.dumps(about), "utf-8")
    return list(map(place, contents.scenes))


def stage_packaged(files: set[Path], folder: Path) -> None:
    """Installs each package in `folder`, which is on the program's path, with only these of its files."""
    for path in sorted(files):
        package, member = metadata.distribution(PACKAGED[path].distribution), PACKAGED[path].member
        about = folder / f"{package.name.replace('-', '_')}-{package.version}.dist-info"
        for place in about, (folder / member).parent:
            place.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / member)
        (about / "METADATA").write_text(package.read_text("METADATA") or "", "utf-8")
        with (about / "RECORD").open("a", encoding="utf-8", newline="") as record:
            csv.writer(record).writerow([member, "", ""])


def _compile_kernels(scenes: list[Path], folder: Path) -> list[str]:
    """In a cache of their own, which makes later exports quick. Returns the packages that the game imported."""
    cache = cache_folder().with_name("export") / kernel_target()["NUMBA_CPU_NAME"]
    settings = kernel_target() | {"FELLWALK_CACHE": str(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    settings |= {"NUMBA_BOUNDSCHECK": "0", "NUMBA_DISABLE_JIT": "0"}
    command: list[str | Path] = [sys.executable, "-m", "tools.export.kernels", folder / "kernels", *scenes]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | settings, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        hint = "name what its code opens by a path that it works out under `include`, in [tool.fellwalk]"
        raise DataError("the game does not play from the files that it names", hint=hint)
    return list(json.loads(done.stdout.splitlines()[-1]))


def _freeze(project: Project, contents: Contents, in_use: list[str], work: Path) -> Path:
    own = {part for path in contents.files if path.suffix == ".py" for part in (path.stem, *path.parent.parts)}
    imported = [name for name in contents.modules if name.partition(".")[0] not in own - {"engine"}]
    needed = {*in_use, *(name.partition(".")[0] for name in imported)}
    files = [path for path in _engine_files() if path.suffix not in (".py", ".pyc")]
    windows = {"icon": str(work / "files/icon.png"), "hide_console": "hide-early"}
    plan = {
        "name": project.name,
        "program": windows if sys.platform == "win32" else {},
        "data": [(str(work / "files"), "."), *((str(path), str(path.parent.relative_to(ROOT))) for path in files)],
        "modules": [
            *(".".join(path.relative_to(ROOT).with_suffix("").parts) for path in _engine_files() if _is_module(path)),
            *(f"tools.cli.commands.{command}" for command in COMMANDS),
            *imported,
            *needed.intersection(IF_IN_USE),
        ],
        "left_out": [*(name for name in NEVER if name not in imported), *set(IF_IN_USE).difference(needed)],
        "bundled": str(work / "bundled.json"),
    }
    (work / "plan.json").write_text(json.dumps(plan), "utf-8")
    options: list[str | Path] = ["--distpath", work / "dist", "--workpath", work / "build", "--log-level", "WARN"]
    command: list[str | Path] = [sys.executable, "-m", "PyInstaller", Path(__file__).with_name("game.spec"), *options]
    environment = os.environ | {"FELLWALK_EXPORT": str(work / "plan.json")}
    done = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise DataError("PyInstaller failed:\n" + "\n".join(done.stderr.splitlines()[-12:]))
    bundled = json.loads((work / "bundled.json").read_text("utf-8"))
    packages = {PACKAGED[path].distribution for path in contents.packaged}
    write_licences(work / "dist/game/licences", bundled, project.folder, packages)
    return work / "dist/game"


def _engine_files() -> Iterator[Path]:
    folders = [ROOT / name.replace(".", "/") for name in FOR_DEVELOPERS]
    files = (path for path in sorted((ROOT / "engine").rglob("*")) if path.is_file())
    return (path for path in files if not any(map(path.is_relative_to, folders)))


def _is_module(path: Path) -> bool:
    return path.suffix == ".py" and path.stem != "__init__"


def _pack(folder: Path, name: str, archive: Path) -> None:
    """Links stay links, which `shutil.make_archive` would store as second copies of large libraries."""
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=4, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            inside = f"{name}/{path.relative_to(folder).as_posix()}"
            if path.is_symlink():
                link = zipfile.ZipInfo(inside)
                link.external_attr = (stat.S_IFLNK | 0o777) << 16
                packed.writestr(link, str(path.readlink()))
            else:
                packed.write(path, inside)
