"""`fellwalk edit`."""

import importlib.util
from argparse import Namespace

from engine.core.extras import how_to_install
from engine.editing.scene_editor import SceneEditor
from engine.platform.context import has_display
from tools.cli.graphics import needs_graphics
from tools.cli.project import current_project
from tools.cli.scenes import refuse_other_kinds


@needs_graphics()
def run(arguments: Namespace) -> int:
    project = current_project()
    scene = (arguments.scene or project.scene).resolve()
    refuse_other_kinds(scene)
    editor = SceneEditor(scene, is_shown=True)
    if not has_display():
        raise SystemExit("There is no display to open a window on. `engine.SceneEditor` edits a scene without one.")
    if importlib.util.find_spec("imgui_bundle") is None:
        raise SystemExit(f"The editor needs the `inspector` extra; {how_to_install('inspector')}")
    from engine.editor.window import edit_in_window

    edit_in_window(editor, project.folder if project.folder.resolve() in scene.parents else scene.parent)
    return 0
