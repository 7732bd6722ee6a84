"""What the inspector's tests share."""

import importlib.util
import os

import pytest

from engine.ecs.transform import Transforms
from engine.render.frame import Frame
from engine.render.framing import camera_view
from tests.support import DATA

HAS_IMGUI = importlib.util.find_spec("imgui_bundle") is not None
needs_imgui = pytest.mark.skipif(not HAS_IMGUI and not os.environ.get("CI"), reason="needs the `inspector` extra")

HERO = str(DATA / "models" / "hero.glb")
GRAPH = {
    "parameters": {"speed": 0, "x": 0.25, "y": 0.5, "hop": "trigger", "aim": [0.3, 1.2, -3.8]},
    "root": {
        "states": {
            "move": {"blend1d": "speed", "points": [{"at": 0, "play": "idle"}, {"at": 2, "play": "walk"}]},
            "strafe": {"lerp3": ["x", "y"], "of": ["idle", "walk", "run"]},
        },
        "transitions": [{"from": "move", "to": "strafe", "when": "hop", "fade": 0.1}],
    },
    "ik": [{"two_bone": ["left_upper_arm", "left_hand"], "target": "aim"}],
}
ACTOR = {"transform": {"position": [0, 0, -4]}, "model": HERO, "animator": {"graph": GRAPH}}


def frame_of(sim, blend=1.0):
    """A square frame, with no GL."""
    matrices = sim.world.resource(Transforms).matrices(blend)
    return Frame(sim.world, blend, matrices, camera_view(sim.world, matrices, 1.0), (100, 100), None, None, None)


def at(x, y, z, **more):
    return {"position": [x, y, z], **more}
