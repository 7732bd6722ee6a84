import pytest

from engine import SceneEditor
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.objects import live_objects
from tests.editor.level import SCENE, write_level
from tests.editor.users import PostedUser


@pytest.fixture
def start(tmp_path, monkeypatch, caplog):
    """Nothing is rasterised, which would take most of the time. The test in a real window looks at the picture."""
    from engine.editor.window import EditorLoop
    from tests.editor.probe import Probe

    before, window, loops = live_objects.copy(), Window("test", (1280, 720)), []
    monkeypatch.setattr(window, "show", lambda: None)

    def start(scene=SCENE):
        pygame.event.clear()
        path = write_level(tmp_path, scene) if isinstance(scene, str) else scene
        loops.append(loop := EditorLoop(window, SceneEditor(path, is_shown=True), tmp_path))
        monkeypatch.setattr(loop.renderer, "draw", lambda *a: loop.renderer._describe(*a[:4]))
        monkeypatch.setattr(loop, "_show_progress", lambda _: None)
        loop.open()
        monkeypatch.setattr(loop.tool._painter, "draw_panels", lambda *_: None)
        monkeypatch.setattr(loop.tool._painter, "draw_lines", lambda *_: None)
        return PostedUser(loop, Probe(monkeypatch.setattr))

    yield start
    for loop in loops:
        loop.release()
    window.close()
    assert "the engine failed" not in [record.message for record in caplog.get_records("call")]
    assert +live_objects == +before
