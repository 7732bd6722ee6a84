"""Whole pictures, for what no narrow scene covers. FELLWALK_UPDATE_REFERENCES=1 redraws them."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine import Simulation
from engine.app.offscreen import studio
from engine.testing import save_picture, screenshot
from tests.graphics import IS_LLVMPIPE, needs_gl

REFERENCES = Path(__file__).parent / "references"
SIZE = (192, 108)

pytestmark = needs_gl


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("high", {"render.quality": "high"}),
        ("low", {"render.quality": "low"}),
        ("dusk", {"render.quality": "medium", "environment.sun.direction": [-0.3, -0.07, 1]}),
    ],
)
def test_the_still_life_looks_as_it_did(name, overrides, tmp_path):
    picture = screenshot(Simulation.load(REFERENCES / "still.scene.yaml", overrides=overrides), SIZE)
    if os.environ.get("FELLWALK_UPDATE_REFERENCES"):
        assert IS_LLVMPIPE, f"references are drawn with llvmpipe, not {studio().renderer.gpu.driver.name}"
        save_picture(picture, REFERENCES / f"{name}.png")
    if not IS_LLVMPIPE:
        pytest.skip("drawn without error; pixels are compared only on llvmpipe")
    difference = np.abs(picture.astype(int) - np.asarray(Image.open(REFERENCES / f"{name}.png")))
    save_picture(np.hstack([picture, np.minimum(difference * 8, 255).astype(np.uint8)]), tmp_path / "difference.png")
    assert difference.mean() < 0.6 and np.mean(difference > 16) < 0.004, f"see {tmp_path / 'difference.png'}"
