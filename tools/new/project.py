"""Writing a new project."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from string import Template

from engine import DataError
from engine.scene.kinds import KINDS
from game.paths import DATA
from tools.new.names import package_name
from tools.reference.catalog import Catalog
from tools.reference.project import registry_for
from tools.reference.schemas import write_schemas

TEMPLATE = Path(__file__).with_name("template")
"""Each file ends in `.in`, so that no tool takes it for a part of this project."""
ART = {
    "models/hero.glb": "models/hero.glb",
    "models/shepherd.glb": "models/villager_2.glb",
    "models/pine.glb": "models/pine.glb",
    "terrain/fell.png": "terrain/fell.png",
    "textures/grass.png": "textures/grass.png",
}
"""Where each goes under the new `data`, and where the sample game has it."""

_ENGINE_ROOT = Path(__file__).resolve().parents[2]
_IS_CHECKOUT = DATA.parent == _ENGINE_ROOT


def create_project(folder: Path) -> None:
    """Raises `DataError`, with nothing written, if any of its files is there already."""
    files = _contents(folder.resolve())
    schemas = [Path("data", "schemas", f"{kind}.schema.json") for kind in KINDS]
    for name in (*files, *schemas):
        blocked = [folder / above for above in name.parents if not (folder / above).is_dir()]
        if clash := next(filter(os.path.lexists, [folder / name, *blocked]), None):
            raise DataError("this is here already, and `new` never overwrites", clash, "name a new or empty folder")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(content)
    write_schemas(Catalog(registry_for([folder / "data" / "main.scene.yaml"])), folder / "data" / "schemas")


def command_line(*words: str | Path) -> str:
    """As this system's shell wants it typed."""
    texts = list(map(str, words))
    return subprocess.list2cmdline(texts) if os.name == "nt" else shlex.join(texts)


def fellwalk_command() -> str:
    """What starts this copy of the engine from any folder, even if its environment has not been activated."""
    if _IS_CHECKOUT:
        return command_line(sys.executable, _ENGINE_ROOT / "main.py")
    script, on_path = Path(sys.argv[0]).absolute(), shutil.which("fellwalk")
    if script.stem != "fellwalk" or (on_path and Path(on_path).resolve().parent == script.resolve().parent):
        return "fellwalk"
    return command_line(script)


def _contents(folder: Path) -> dict[Path, bytes]:
    package = package_name(folder.name)
    values = {
        "package": package,
        "title": " ".join(folder.name.split()) or package,
        "fellwalk": fellwalk_command(),
        "python": command_line(sys.executable),
        "import_path": json.dumps([".", _ENGINE_ROOT.as_posix()] if _IS_CHECKOUT else ["."], ensure_ascii=False),
    }
    files = {Path("data", name): (DATA / source).read_bytes() for name, source in ART.items()}
    for source in sorted(TEMPLATE.rglob("*.in")):
        name = source.relative_to(TEMPLATE).with_suffix("").as_posix().replace("PACKAGE", package)
        files[Path(name)] = Template(source.read_text("utf-8")).substitute(values).encode("utf-8", "replace")
    return files
