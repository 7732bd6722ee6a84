"""Fonts named as `package:NAME/FILE`."""

import sys
from pathlib import Path

import pygame
import pytest

from engine import DataError, Simulation
from engine.ui.theme import Theme


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A distribution whose code must never run."""
    font = (Path(pygame.__file__).with_name(pygame.font.get_default_font())).read_bytes()
    files = {
        "quill/__init__.py": b"raise SystemExit",
        "quill/Quill.ttf": font,
        "quill/a/Twin.ttf": font,
        "quill/b/Twin.ttf": font,
        "quill_type-1.0.dist-info/METADATA": b"Name: quill-type\nVersion: 1.0\n",
    }
    files["quill_type-1.0.dist-info/RECORD"] = "".join(f"{name},,\n" for name in files).encode()
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path.resolve() / "quill"


@pytest.mark.parametrize("file", ["Quill.ttf", "b/Twin.ttf"])
def test_a_font_is_found_without_importing_its_package(package, file):
    with Simulation.from_yaml(f"theme: {{font: 'package:quill-type/{file}'}}") as sim:
        assert sim.world.setting(Theme).font == (package / file,)
    assert "quill" not in sys.modules


@pytest.mark.parametrize(
    ("reference", "words"),
    [
        ("quill-type", "names no file"),
        ("/Quill.ttf", "names no file"),
        ("no-such-quill/Quill.ttf", "is not installed"),
        ("quill-type/uill.ttf", "Quill.ttf"),
        ("quill-type/../quill/Quill.ttf", "has no file"),
        ("quill-type/Twin.ttf", "quill/a/Twin.ttf"),
        ("quill-type/__init__.py", "not a scalable font"),
    ],
)
def test_a_wrong_reference_is_explained_at_its_line(package, reference, words):
    with pytest.raises(DataError, match=r":2:\d+") as caught:
        Simulation.from_yaml(f"theme:\n  font: package:{reference}")
    assert words in str(caught.value)
