import pytest

from engine import Simulation
from game.paths import MAIN_SCENE

BARE = {f"entities.{plant}.scatter.count": 0 for plant in ("grass", "flowers", "reeds", "gorse", "fell_pines")}
"""Nothing collides with these, and they take time to plant."""


@pytest.fixture(autouse=True)
def user_data(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_USER_DATA", str(tmp_path / "user"))
    return tmp_path / "user"


@pytest.fixture
def load():
    loaded = []

    def load(**overrides):
        loaded.append(Simulation.load(MAIN_SCENE, overrides=BARE | overrides))
        return loaded[-1]

    yield load
    for sim in loaded:
        sim.close()
