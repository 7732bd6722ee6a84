"""The licences of what an exported game bundles."""

import re
import shutil
import sys
import sysconfig
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from tools.bootstrap import ROOT

_NOTICE = re.compile(r"licen[cs]e|copying|notice|^l?gpl|^ofl", re.IGNORECASE)


def write_licences(folder: Path, bundled: Sequence[tuple[str, str]], project: Path, packages: set[str]) -> None:
    """`bundled` has the name and the source of each module and library. Of `packages`, only data is bundled."""
    owners, tops = metadata.packages_distributions(), {re.split(r"[./\\]", name)[0] for name, _ in bundled}
    wanted = {"pyinstaller", *packages, *(owner for top in tops for owner in owners.get(top, ()))}
    index = [f"Python {sys.version.split()[0]}: PSF-2.0", "Fellwalk: MIT"]
    for package in map(metadata.distribution, sorted(wanted, key=str.lower)):
        about, files = package.metadata, [file for file in package.files or () if _is_notice(file)]
        terms = (about.get_all("License-Expression") or about.get_all("License") or ["see its folder"])[0].partition(
            "\n"
        )[0]
        index.append(f"{package.name} {package.version}: {terms}")
        _copy({Path(str(file.locate())): file.name for file in files}, folder / package.name)
        if not files:
            (folder / package.name / "METADATA.txt").write_text(package.read_text("METADATA") or "", "utf-8")
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    homes = {"Python": python, "Fellwalk": [ROOT, *ROOT.glob("fellwalk-*.dist-info/licenses")], "game": [project]}
    for name, places in homes.items():
        if found := {path: path.name for place in places for path in place.glob("*") if _is_notice(path)}:
            _copy(found, folder / name)
    libraries = sorted(name for name, source in bundled if ".so" in name and source.startswith(("/lib", "/usr/lib")))
    index += [f"{name}: from the system that built this, under its own licence" for name in libraries]
    (folder / "README.txt").write_text("\n".join(["This game bundles:", "", *index, ""]), "utf-8")


def _is_notice(path: Path | metadata.PackagePath) -> bool:
    in_folder = "licenses" in path.parts[:-1] and any(part.endswith(".dist-info") for part in path.parts)
    return in_folder or (bool(_NOTICE.search(path.name)) and not path.suffix.startswith((".py", ".json")))


def _copy(files: dict[Path, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for number, (path, name) in enumerate(files.items()):
        if path.is_file():
            shutil.copyfile(path, folder / (f"{number}-{name}" if (folder / name).exists() else name))
