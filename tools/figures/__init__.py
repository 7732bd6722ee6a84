"""Scripts that draw the pictures in docs/images."""

from pathlib import Path

IMAGES = Path(__file__).parents[2] / "docs" / "images"
