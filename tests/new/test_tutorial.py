"""docs/tutorial.md, followed step by step, and the example in docs/testing.md."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image

import tools.cli.commands.edit
import tools.cli.commands.play
from engine import SceneEditor
from engine.testing import MotionError
from tests.graphics import needs_gl
from tests.support import ROOT
from tools.cli.main import main
from tools.cli.scenes import load_scene

BLOCK = re.compile(r"([^\n]*)\n\n```(\w+)\n(.*?)```", re.DOTALL)


def type_in(line, monkeypatch):
    match shlex.split(line):
        case ["cd", folder]:
            monkeypatch.chdir(folder)
        case ["fellwalk", *words]:
            assert main(words) == 0, line
        case words:
            assert words == ["python", "-m", "pytest"]
            outcome = subprocess.run([sys.executable, *words[1:]], capture_output=True, text=True).stdout
            assert "= 4 passed in" in outcome, outcome


@needs_gl
def test_the_tutorial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FELLWALK_FILMSTRIPS", str(tmp_path / "strips"))
    # In place of a window that waits for a player.
    monkeypatch.setattr(tools.cli.commands.play, "run", lambda arguments: load_scene(arguments).step(5) or 0)
    monkeypatch.setattr(tools.cli.commands.edit, "run", lambda _: 0)
    page = (ROOT / "docs/tutorial.md").read_text()
    example = next(text for _, kind, text in BLOCK.findall((ROOT / "docs/testing.md").read_text()) if kind == "python")
    for lead, kind, text in BLOCK.findall(page):
        if kind == "sh":
            for line in text.splitlines():
                type_in(line, monkeypatch)
        elif "The editor has written" in lead:
            editor = SceneEditor(re.search("`(.*?)`", lead)[1])
            editor.add(*yaml.safe_load(text).popitem())
            assert editor.save()[0].read_text().endswith(text)
        else:
            verb, name = re.search(r"(Write|Add to) `(.*?)`", lead).groups()
            with Path(name).open("w" if verb == "Write" else "a") as file:
                file.write(text)
            Path("tests/test_example.py").write_text(example)
    assert not capsys.readouterr().err
    assert np.asarray(Image.open("mist.png")).std() > 10

    graph, (old, new) = Path("data/shepherd.graph.yaml"), re.search(r"change `(.*?)` to `(.*?)`", page).groups()
    graph.write_text(graph.read_text().replace(old, new))
    with pytest.raises(MotionError, match="`right_hand` of `shepherd` popped") as caught:
        runpy.run_path(str(Path("tests/test_shepherd.py").absolute()))["test_he_waves_once_and_smoothly"]()
    assert list(tmp_path.glob("strips/*.png")) == [caught.value.filmstrip]
