"""The grammar of `fellwalk view`."""

from argparse import ArgumentParser
from pathlib import Path


def add_view_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL", help="a glTF, GLB, VRM, FBX, OBJ or BVH file")
    parser.add_argument("--clips-from", type=Path, metavar="FILE", help="show this file's clips, retargeted")
    parser.add_argument("--clip", metavar="NAME", help="the clip to show, by name or number")
    parser.add_argument("--skeleton", action="store_true", help="draw the skeleton over the model")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write a filmstrip, with no window")
