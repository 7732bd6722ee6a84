"""The package as users get it. Its dependencies are those of the running Python."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.graphics import needs_gl
from tests.support import ROOT
from tools.bootstrap import is_installed, requirements


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def from_wheel(folder):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def from_git(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@needs_gl
@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_the_sample_draws_from_another_folder_once_installed(tmp_path, source):
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--no-compile",
        "--target",
        site,
        source(tmp_path),
    )
    environment = os.environ | {"PYTHONPATH": str(site)}
    assert run(sys.executable, "-c", "import game.paths as p; print(p.DATA)", cwd=tmp_path, env=environment).startswith(
        str(site)
    )
    script = shutil.which("fellwalk", path=os.pathsep.join(str(site / name) for name in ("bin", "Scripts")))
    run(script, "shot", "--out", "sample.png", "--size", "160x90", cwd=tmp_path, env=environment)
    with Image.open(tmp_path / "sample.png") as picture:
        assert np.asarray(picture).std() > 10


def test_set_up_knows_what_is_installed():
    assert all(map(is_installed, requirements(["dev"])))
    assert not is_installed("numpy>=999.1") and not is_installed("fellwalk-no-such-package")
