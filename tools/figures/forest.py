"""The forest example at two presets: `python -m tools.figures.forest`."""

from engine import Simulation
from engine.testing import contact_sheet, save_picture, screenshot
from game.paths import DATA
from tools.figures import IMAGES


def main() -> None:
    scene = DATA / "examples" / "forest.scene.yaml"
    simulations = (Simulation.load(scene, overrides={"render.quality": preset}) for preset in ("high", "low"))
    save_picture(contact_sheet([screenshot(sim, (640, 360)) for sim in simulations]), IMAGES / "forest.jpg")


if __name__ == "__main__":
    main()
