import pytest

from engine.assets.loading import load_model
from tests.support import DATA


@pytest.fixture(scope="session")
def hero():
    return load_model(DATA / "models/hero.glb")


@pytest.fixture
def reloaded(tmp_path):
    """The model that the engine reads from a GLB's bytes."""

    def load(glb):
        path = tmp_path / "made.glb"
        path.write_bytes(glb)
        return load_model(path)

    return load
