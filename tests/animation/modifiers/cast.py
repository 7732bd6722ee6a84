"""Skinned humanoids of very different builds."""

import numpy as np
import pytest

from engine import Model
from engine.assets.model import Pose
from tests.support import CORPUS, DATA, needs_corpus

HERO = DATA / "models" / "hero.glb"
KNIGHT, MANNEQUIN = CORPUS / "gltf" / "Knight.glb", CORPUS / "gltf" / "Mannequin.glb"
IDLES = {HERO: "idle", KNIGHT: "Idle", MANNEQUIN: "Idle_Loop"}
_HELD = ("handslot.l", "handslot.r", "Knight_Cape")


def cast(*more):
    """The hero, Knight, Mannequin, and `more` of the corpus."""
    others = [KNIGHT, MANNEQUIN, *(CORPUS / "gltf" / f"{name}.glb" for name in more)]
    models = [pytest.param(HERO, id="hero"), *(pytest.param(path, id=path.stem, marks=needs_corpus) for path in others)]
    return pytest.mark.parametrize("model", models)


def unarmed(model):
    return {"file": str(model), "hide": list(_HELD) if model == KNIGHT else []}


def skin(entity):
    """[vertices, 3], as drawn, in the entity's space."""
    model = entity[Model]
    matrices = np.zeros((len(model.rig.skeleton.names), 4, 4))
    matrices[:, :3], matrices[:, 3, 3] = model.rows.matrices[model.row], 1
    return Pose(model.shown.model, matrices, model.rows.morphs[model.row]).all_vertices()
