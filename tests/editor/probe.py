"""Notes where the editor draws its widgets, for a test to point at. As a program, it is `fellwalk` with that."""

import json
import sys
from pathlib import Path

from imgui_bundle import imgui

from engine import Transform
from engine.editor.window import EditorLoop

WIDGETS = "button small_button selectable invisible_button checkbox combo begin_combo collapsing_header input_text"
WIDGETS += " input_text_with_hint drag_float slider_int slider_float menu_item_simple"


class Probe:
    def __init__(self, replace=setattr):
        self.items, self.turns = {}, 0
        for name in WIDGETS.split():
            replace(imgui, name, self._noting(getattr(imgui, name)))
        new_frame = imgui.new_frame
        replace(imgui, "new_frame", lambda: (self.items.clear(), new_frame()))

    def report(self, loop):
        """Each widget's box by its label, and each entity's place in the world and on the screen."""
        viewport, world = loop.tool.workspace.viewport, loop.sim.world
        places = {name: entity[Transform].position.tolist() for name, entity in world.names.items()}
        return {
            "turns": self.turns,
            "items": self.items,
            "places": places,
            "view": viewport.frame.view.view_projection.tolist(),
            "size": list(loop.window.window.size),
            "selected": loop.session.selected,
            "message": str(loop.session.message or ""),
        }

    def _noting(self, widget):
        def noted(label, *arguments, **named):
            window = imgui.internal.get_current_window().root_window.name
            result = widget(label, *arguments, **named)
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            label = label.strip("#").partition("##")[0]
            if imgui.is_item_visible():
                self.items[label] = self.items[f"{window}/{label}"] = low.x, low.y, high.x, high.y
            return result

        return noted


def main(report, words):
    from tools.cli.main import main

    probe, turn = Probe(), EditorLoop.turn

    def reporting(loop, seconds):
        has_drawn = turn(loop, seconds)
        probe.turns += 1
        report.with_suffix(".part").write_text(json.dumps(probe.report(loop)))
        report.with_suffix(".part").replace(report)
        return has_drawn

    EditorLoop.turn = reporting
    return main(words)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
