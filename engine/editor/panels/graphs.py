"""The graph panel: the selected entity's nodes and clips, one of them drawn to edit, and what it does as it plays."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from imgui_bundle import imgui

from engine.animation.animator import Animator
from engine.animation.graph import schema
from engine.core.errors import DataError
from engine.editing.graph_editor import GraphEditor, WrittenNode
from engine.editing.outline import Steps
from engine.editor.panels.controls import button, row
from engine.editor.panels.curves import edit_curve
from engine.editor.panels.form import Form
from engine.editor.panels.nodes import Live, MachineCanvas, SpaceCanvas
from engine.editor.panels.timeline import Timeline
from engine.editor.session import Session
from engine.inspector.graph import Diagram, Playing
from engine.inspector.panels.animation import AnimationPanel
from engine.inspector.panels.theme import ACCENT, note

LIST_WIDTH, LIVE_WIDTH = 184, 250
PARAMETERS = {"A number": 0, "A switch": False, "A trigger": "trigger"}

_NESTED = ("states", "transitions", "points")


@dataclass
class _Open:
    """A graph as of one version of the files."""

    graph: GraphEditor
    animator: Animator
    root: WrittenNode
    nodes: dict[Steps, WrittenNode]
    clips: list[str]


class Graphs:
    def __init__(self, session: Session, form: Form, watch: Callable[[], None]) -> None:
        self.session, self.form, self._watch = session, form, watch
        self.machine, self.space = MachineCanvas(session), SpaceCanvas(session, form.pending)
        self.timeline = Timeline(session, form.pending, form.prompt)
        self.shown: Steps | str | None = None
        """The key of the node that is drawn, or the name of the clip."""
        self._panel = AnimationPanel(session.focus)
        self._open: _Open | None = None
        self._version: object = None

    @property
    def is_editing(self) -> bool:
        return self._open is not None

    def show(self) -> None:
        session, opened = self.session, self._opened()
        if opened is None:
            note("Select an entity that has an `animator`.")
            return
        entity = session.entities[-1]
        if self.shown not in opened.nodes and self.shown not in opened.clips:
            machines = (key for key, each in opened.nodes.items() if isinstance(each.node, schema.StateMachine))
            self.shown = next(machines, opened.root.key)
        imgui.begin_child("nodes", imgui.ImVec2(LIST_WIDTH, 0))
        self._list(opened)
        imgui.end_child()
        imgui.same_line()
        animator = entity.get(Animator)
        imgui.begin_child(
            "canvas", imgui.ImVec2(-LIVE_WIDTH if session.game else 0, 0), 0, imgui.WindowFlags_.no_scrollbar
        )
        if isinstance(self.shown, str):
            self.timeline.show(opened.graph, self.shown, animator)
        elif self.shown is not None:
            self._node(opened, opened.nodes[self.shown], self._live(opened, animator))
        imgui.end_child()
        if session.game and animator:
            imgui.same_line()
            imgui.begin_child("live")
            if self._panel.parameters(entity, animator) and session.rewind:
                session.rewind.mark_change()
            imgui.separator_text("Why")
            self._panel.show_why(entity.world, animator, session.pacing.paused)
            imgui.end_child()

    def show_part(self) -> bool:
        """In place of the entity's properties. False if no part of its graph is selected."""
        key, opened = self.session.part, self._open
        if key is None or opened is None:
            return False
        holder = opened.nodes.get(key[:-2])
        if holder and isinstance(holder.node, schema.StateMachine) and key[-2] == "transitions":
            if int(key[-1]) >= len(holder.node.transitions):
                return False
            transition = holder.node.transitions[int(key[-1])]
            note(f"{', '.join(transition.sources)} to {transition.to}", ACCENT)
            self.form.show(key, shared=True, hide=("curve",))
            edit_curve(self.form, (*key, "curve"), transition.curve)
        elif key[-2] in _NESTED and key not in opened.nodes and (*key, "play") not in opened.nodes:
            return False
        else:
            note(" ".join(map(str, key[len(opened.graph.key) :][-2:])), ACCENT)
            self.form.show(key, shared=True, hide=_NESTED)
        if holder and key[-2] in _NESTED:
            imgui.spacing()
            self._part_buttons(opened.graph, key)
        return True

    def delete_part(self) -> None:
        key, opened = self.session.part, self._open
        if key and opened and key[-2] in _NESTED:
            is_state, graph, self.session.part = key[-2] == "states", opened.graph, None
            self.session.edit(
                partial(graph.remove_state, key[:-2], str(key[-1])) if is_state else partial(graph.remove, key)
            )

    def _part_buttons(self, graph: GraphEditor, key: Steps) -> None:
        if key[-2] == "states":
            name = str(key[-1])
            if button("Rename"):
                self.form.prompt.ask(f"A new name for `{name}`", partial(graph.rename_state, key[:-2], name), name)
            if button("Start here"):
                self.session.edit(partial(graph.editor.set, (*key[:-2], "start"), name, shared=True))
        if button("Delete"):
            self.delete_part()
        imgui.new_line()

    def _opened(self) -> _Open | None:
        name = self.session.focus.name
        if self._version != (version := (name, self.session.version)):
            self._version, self._open = version, None
            try:
                graph = GraphEditor(self.session.editor, name) if name and self.session.entities else None
            except (DataError, KeyError):  # it has no animator, or the files do not name it
                return None
            if graph:
                root = graph.root
                self._open = _Open(
                    graph, graph.animator, root, {each.key: each for _, each in root.walk()}, graph.clips
                )
        return self._open

    def _list(self, opened: _Open) -> None:
        session, graph = self.session, opened.graph
        for depth, each in opened.root.walk():
            if each.children or not depth:
                label = f"{each.key[-1]}: " * (each.key[-2] == "states") + str(each.node.kind)
                if row(label, each.key == self.shown, 10 * depth, each.key):
                    self.shown = session.part = each.key
        if row("parameters"):
            session.part = (*graph.key, "parameters")
        imgui.separator_text("Clips")
        for clip in opened.clips:
            if row(clip, clip == self.shown, 0, "clip"):
                self.shown, session.part = clip, None

    def _node(self, opened: _Open, written: WrittenNode, live: Live) -> None:
        graph, node = opened.graph, written.node
        is_space = isinstance(node, schema.Blend1D | schema.Blend2D)
        if button("Add a point" if is_space else "Add a state"):
            imgui.open_popup("clips")
        if button("Add a parameter"):
            imgui.open_popup("parameters")
        if self.session.game is None and button("Play live", "F7"):
            self._watch()
        imgui.align_text_to_frame_padding()
        imgui.text_disabled("Drag a point" if is_space else "Drag from one state to another to connect them")
        imgui.set_next_window_size(imgui.ImVec2(LIST_WIDTH, 0))
        if imgui.begin_popup("clips"):
            for clip in opened.clips:
                if row(clip):
                    self.session.edit(partial(self._add, graph, written, clip, live))
            imgui.end_popup()
        if imgui.begin_popup("parameters"):
            for label, default in PARAMETERS.items():
                if imgui.selectable(label, False)[0]:
                    self.form.prompt.ask("A name for the parameter", partial(graph.add_parameter, default=default))
            imgui.end_popup()
        if isinstance(node, schema.StateMachine):
            if entered := self.machine.show(graph, written, live):
                self.shown = entered
        elif is_space:
            self.space.show(graph, written, live)
        else:
            note("This node has nothing to draw. Click it in the list to edit its keys.")

    def _add(self, graph: GraphEditor, written: WrittenNode, clip: str, live: Live) -> None:
        if isinstance(written.node, schema.Blend1D | schema.Blend2D):
            points = live.diagram.spaces[live.indices[written.key]].points
            self.session.part = graph.add_point(written.key, (np.floor(points[:, 0].max()) + 1, 0), clip)
            return
        taken = getattr(written.node, "states", {getattr(written.node, "clip", "move"): None})
        name = next(name for at in range(len(taken) + 1) if (name := f"{clip}_{at + 1}" if at else clip) not in taken)
        self.session.part = graph.add_state(written.key, name, clip)

    def _live(self, opened: _Open, animator: Animator | None) -> Live:
        """The game's animator if it plays this very graph."""
        is_live = animator is not None and animator.rows.program.fingerprint == opened.animator.rows.program.fingerprint
        animator = animator if animator and is_live else opened.animator
        diagram = self._panel.diagram_of(animator)
        return Live(diagram, Playing(animator), _indices(opened.root, 0, diagram))


def _indices(written: WrittenNode, index: int, diagram: Diagram) -> dict[Steps, int]:
    """The compiled node of each that is written. Layers may gain a base, and a blend sorts its points."""
    found, children = {written.key: index}, diagram.children[index][-len(written.children) :]
    if isinstance(node := written.node, schema.Blend1D | schema.Blend2D):
        table, clips = diagram.program.graph.nodes, diagram.program.symbols.clip_nodes

        def mismatch(point: schema.BlendPoint, child: int) -> tuple[bool, float]:
            if point.at is None:
                return not table[child].is_measured, clips.get(child) != point.play
            return bool(table[child].is_measured), float(np.abs(table[child].at[: len(point.at)] - point.at).sum())

        children = [min(children, key=partial(mismatch, point)) for point in node.points]
    elif isinstance(node, schema.Lerp | schema.Lerp3):
        children.sort(key=lambda child: tuple(diagram.program.graph.nodes["at"][child, ::-1]))
    for child, number in zip(written.children, children, strict=False):
        found |= _indices(child, number, diagram)
    return found
