"""The command line's grammar. It imports nothing slow, so that `--help` and usage errors are instant."""

import argparse
import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from tools.cli.view_arguments import add_view_arguments

MAX_PICTURE_SIDE = 8192
QUALITIES = ("auto", "low", "medium", "high", "ultra")


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    """`command` names the module of `tools.cli.commands` to run."""
    parser = argparse.ArgumentParser(
        prog="fellwalk",
        description="A 3D game engine. With no command, plays your project or the sample game.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    play = _with_scene(command("play", "play a scene in a window"))
    play.add_argument("--quality", choices=QUALITIES, type=str.lower, help="in place of the scene's own")
    play.add_argument("--record", type=Path, metavar="FILE", help="write a replay of what is played")

    edit = command("edit", "edit a scene, its graphs and its terrain in a window")
    edit.add_argument("scene", type=Path, nargs="?", metavar="SCENE", help="default: that of the project you are in")

    run = _with_scene(command("run", "simulate a scene, with no graphics"))
    run.add_argument("--ticks", type=_count, metavar="N", help="ticks of 1/60 s (default: 600, or all of a replay)")
    run.add_argument("--json", action="store_true", help="print ticks, state_hash and the count of each event as JSON")

    shot = _with_scene(command("shot", "draw a scene to a picture, with no window"))
    shot.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .png, or a .gif of all the ticks")
    shot.add_argument("--ticks", type=_count, metavar="N", help="ticks to simulate first")
    shot.add_argument("--size", type=_size, metavar="WxH")

    why = _with_scene(command("why", "explain what an entity's animation graph is doing"), required=True)
    why.add_argument("entity", metavar="ENTITY")
    why.add_argument("--tick", type=_count, metavar="N", help="the tick to explain (default: 1, or a replay's last)")

    add_view_arguments(command("view", "show a model on a turntable, with its clips, skeleton and morphs"))

    inspect = command("inspect", "describe a model, a motion capture, a folder of takes or a heightmap")
    inspect.add_argument("file", type=Path, metavar="FILE")
    inspect.add_argument("--json", action="store_true")

    check = command("check", "find every problem in files or folders, with no graphics")
    check.add_argument("paths", type=Path, nargs="*", metavar="PATH", help="default: the folder of the game's scene")

    new = command("new", "start a game of your own")
    new.add_argument("folder", type=Path, metavar="DIR")

    export = command("export", "make a folder, and a zip, that plays with no Python")
    export.add_argument("--out", type=Path, metavar="DIR", help="default: dist/NAME")

    schema = command("schema", "write JSON Schemas, for completion in an editor")
    schema.add_argument("scenes", type=Path, nargs="*", metavar="SCENE", help="add the components of its plugins")
    schema.add_argument("--out", type=Path, metavar="DIR", help="default: data/schemas")

    bench = command("bench", "measure the engine beside its peers")
    bench.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    bench.add_argument("--shared", type=Path, metavar="DIR", help="holds corpus/ and peers/ (default: ../shared)")
    bench.add_argument("--against", metavar="COMMIT", help="measure beside that commit of the engine, by turns")
    bench.add_argument("--json", action="store_true")

    command("doctor", "report on OpenGL and audio")
    return parser.parse_args(_with_command(list(words), list(commands.choices), parser))


def _with_command(words: list[str], commands: list[str], parser: argparse.ArgumentParser) -> list[str]:
    """`play` may be left out."""
    first = words[0] if words else "--"
    if first in (*commands, "-h", "--help"):
        return words
    if first.isalpha() and not Path(first).exists():
        nearest = difflib.get_close_matches(first, commands, n=1)
        parser.error(f"unknown command `{first}`; " + (f"did you mean `{nearest[0]}`?" if nearest else "try --help"))
    return ["play", *words]


def _with_scene(parser: argparse.ArgumentParser, required: bool = False) -> argparse.ArgumentParser:
    default = "" if required else " (default: that of the project you are in, or the sample game)"
    parser.add_argument(
        "scene", type=Path, nargs=None if required else "?", metavar="SCENE", help=f"a scene file{default}"
    )
    parser.add_argument(
        "--set",
        type=_assignment,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change one value of the scene, as in entities.hero.character.run_speed=6",
    )
    parser.add_argument("--seed", type=_count, metavar="N", help="for all randomness (default: 0)")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="take the input, seed and overrides from a replay")
    return parser


def _count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 19):
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number from 0 up")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"(\d{1,9})[xX](\d{1,9})", text)
    if not sides or not all(0 < int(side) <= MAX_PICTURE_SIDE for side in sides.groups()):
        raise argparse.ArgumentTypeError(f"write it as 1280x720, each side from 1 to {MAX_PICTURE_SIDE}")
    return int(sides[1]), int(sides[2])


def _assignment(text: str) -> str:
    if "=" not in text.lstrip("="):
        raise argparse.ArgumentTypeError(f"`{text}` is not KEY=VALUE, as in render.antialias=none")
    return text
