"""The selected entity's graph: its parameters, its diagrams, and `why`."""

import time

from imgui_bundle import imgui

from engine.animation.animator import Animator
from engine.animation.graph.values import Kind
from engine.core.errors import DataError
from engine.ecs.world import Entity, World
from engine.inspector.graph import Diagram, Playing, fed_parameters
from engine.inspector.panels.diagrams import draw_machine, draw_space, draw_tree
from engine.inspector.panels.entities import drag_numbers
from engine.inspector.panels.theme import ACCENT, INK, PALE, caption, note
from engine.inspector.selection import Selection
from engine.physics.character import Character

WHY_SECONDS = 0.25
"""Between explanations while the game runs: they are slow to make, and could not be read any faster."""

_OPEN = imgui.TreeNodeFlags_.default_open


class AnimationPanel:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.why = ""
        self._diagram: Diagram | None = None
        self._explained: tuple[Animator | None, int, float] = None, 0, 0.0

    def show(self, entity: Entity, animator: Animator, can_edit: bool) -> None:
        diagram, playing = self.diagram_of(animator), Playing(animator)
        if diagram.program.parameters.by_name and imgui.collapsing_header("Parameters", _OPEN):
            imgui.begin_disabled(not can_edit)
            self.parameters(entity, animator)
            imgui.end_disabled()
        if imgui.collapsing_header("Nodes", _OPEN):
            draw_tree(diagram, playing)
        for index in sorted([*diagram.machines, *diagram.spaces]):
            node = diagram.nodes[index]
            title = f"{node.name}: {node.label}" if index in diagram.program.symbols.state_names else node.label
            if imgui.collapsing_header(f"{title}###node{index}", _OPEN):
                (draw_machine if index in diagram.machines else draw_space)(diagram, playing, index)

    def show_why(self, world: World, animator: Animator, paused: bool) -> None:
        (explained, tick, when), now = self._explained, time.perf_counter()
        if explained is not animator or (tick != world.tick and (paused or now - when > WHY_SECONDS)):
            self._explained = animator, world.tick, now
            try:
                self.why = animator.why()
            except DataError as error:  # it may read the graph's clips again, while one is half written
                self.why = str(error)
        for line in self.why.splitlines():
            note(line, PALE if " did not fire" in line else ACCENT if " fired" in line else INK)

    def diagram_of(self, animator: Animator) -> Diagram:
        if self._diagram is None or self._diagram.program is not animator.rows.program:
            self._diagram = Diagram(animator.rows.program)
        return self._diagram

    def parameters(self, entity: Entity, animator: Animator) -> bool:
        """Returns whether one was changed."""
        diagram, is_changed = self.diagram_of(animator), False
        fed = fed_parameters(animator) if Character in entity else set()
        if fed:
            self.selection.by_hand = imgui.checkbox("Drive by hand", self.selection.by_hand)[1]
            imgui.set_item_tooltip(f"Stop the character from setting {', '.join(sorted(fed))}")
        for name, declared in diagram.program.parameters.by_name.items():
            caption(name, 0.28)
            imgui.begin_disabled(name in fed and not self.selection.by_hand)
            is_changed |= _parameter(animator, name, declared.kind, diagram.ranges.get(name))
            imgui.end_disabled()
        return is_changed


def _parameter(animator: Animator, name: str, kind: Kind, span: tuple[float, float] | None) -> bool:
    label, value = f"##{name}", animator.get(name)
    if kind is Kind.TRIGGER:
        changed, value = imgui.button(f"{'Fires next tick' if value else 'Fire'}#{label}", imgui.ImVec2(-1, 0)), True
    elif kind is Kind.BOOLEAN:
        changed, value = imgui.checkbox(label, value)
    elif kind is Kind.VECTOR:
        changed, value = drag_numbers(label, value.tolist())
    elif span:
        changed, value = imgui.slider_float(label, value, *span, "%.2f")
    else:
        changed, (value,) = drag_numbers(label, [value])
    if changed:
        animator.set(**{name: value})
    return changed
