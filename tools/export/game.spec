# What PyInstaller runs. All that differs between games comes as JSON, in the file that FELLWALK_EXPORT names.
import json
import os
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

plan = json.loads(Path(os.environ["FELLWALK_EXPORT"]).read_text("utf-8"))
analysis = Analysis(
    [str(Path(SPECPATH) / "launcher.py")],
    pathex=[str(Path(SPECPATH).parents[1])],
    datas=[tuple(pair) for pair in plan["data"]],
    hiddenimports=[*plan["modules"], *collect_submodules("OpenGL.platform"), *collect_submodules("OpenGL.arrays")],
    excludes=plan["left_out"],
    module_collection_mode={"engine": "pyz+py"},  # the key of a compiled kernel is a hash of sources
)
# The player's graphics driver needs the player's own copies of these, which may be newer.
system = ("libstdc++.so", "libgcc_s.so", "libX", "libxcb")
binaries = [entry for entry in analysis.binaries if not entry[0].startswith(system)]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=plan["name"], **plan["program"])
COLLECT(program, binaries, analysis.datas, name="game")
Path(plan["bundled"]).write_text(json.dumps([entry[:2] for entry in (*analysis.pure, *binaries)]), "utf-8")
