"""What tests in every folder share."""

import re
import shlex
from pathlib import Path

import pytest

from engine.core.errors import DataError
from engine.scene.simulation import Simulation

ROOT = Path(__file__).parent.parent
DATA = ROOT / "data"
SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus"
EXAMPLES = SHARED / "examples"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the third-party corpus is not in ../shared/corpus")


def documented(page, program):
    """The arguments of each line of shell on a page of the docs that starts with `program`."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / f"docs/{page}.md").read_text("utf-8"), re.S)
    lines = (line for block in blocks for line in block.splitlines() if line.startswith(program))
    return [shlex.split(line.removeprefix(program), comments=True) for line in lines]


def refusal(scene, **options):
    """The one problem that a bad scene is refused with."""
    with pytest.raises(DataError) as caught:
        Simulation.from_yaml(scene, **options)
    assert len(caught.value.problems) == 1, str(caught.value)
    return caught.value.problems[0]
