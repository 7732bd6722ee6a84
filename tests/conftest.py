import os

# Before Numba is imported: under test, a kernel that strays out of bounds raises instead of corrupting memory.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
# Tests run main.py, which sets itself up: that must not download into the environment that they are running in.
os.environ["PIP_NO_INDEX"] = "1"

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::engine.DataWarning")
    config.addinivalue_line("filterwarnings", "ignore:.*horse.glb.*is not drawn:engine.DataWarning")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_players_saves(tmp_path_factory):
    os.environ["FELLWALK_USER_DATA"] = str(tmp_path_factory.mktemp("user-data"))
