import pytest

from tests.animation.puppets import write_puppet


@pytest.fixture(scope="session")
def puppet(tmp_path_factory):
    return write_puppet(tmp_path_factory.mktemp("puppet") / "puppet.glb")
