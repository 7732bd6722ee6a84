"""`GraphEditor`: the changes that the editor's window makes to an entity's animation graph, with no window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from engine.animation.animator import Animator
from engine.animation.clips.library import Take, load_take
from engine.animation.clips.schema import ClipConfig
from engine.animation.graph import schema
from engine.config.schema import Config
from engine.config.values import listed
from engine.core.errors import DataError
from engine.editing import rewriting
from engine.editing.outline import Steps
from engine.editing.scene_editor import SceneEditor, rounded

Marks: TypeAlias = Literal["events", "windows"]


@dataclass(frozen=True)
class WrittenNode:
    key: Steps
    node: schema.Node
    graphs: tuple[tuple[Steps, schema.GraphConfig], ...]
    """Those that it stands in, with their keys: the outermost first."""
    children: list["WrittenNode"]

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "WrittenNode"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


class GraphEditor:
    """Edits go to where the graph is written, and so to every entity that plays it. Nodes go by their keys."""

    def __init__(self, editor: SceneEditor, name: str) -> None:
        self.editor, self.name, self.key = editor, name, (*editor.key_of(name), "animator", "graph")
        if Animator not in editor.simulation[name]:
            raise DataError(f"`{name}` has no animator", editor.path)

    @property
    def animator(self) -> Animator:
        return self.editor.simulation[self.name][Animator]

    @property
    def root(self) -> WrittenNode:
        graph = self.animator.config.graph
        return _written((*self.key, "root"), graph.root, ((self.key, graph),))

    @property
    def clips(self) -> list[str]:
        """The names that a node could play."""
        named = [name for _, each in self.root.walk() for _, graph in each.graphs for name in graph.clips]
        return sorted({*named, *self.animator.model.model.clips_by_name}, key=str.casefold)

    def add_state(self, key: Steps, name: str, play: Any) -> Steps:
        """A node that is no machine becomes the first state of one. Returns the new state's key."""
        node = self._node(key)
        with self.editor.step():
            if not isinstance(node, schema.StateMachine):
                first = node.clip if isinstance(node, schema.ClipNode) else "move"
                self._set(key, {"states": {first: self.editor.get(key, "rest")}})
            self._set((*key, "states", self._free_state(key, name)), play)
        return (*key, "states", name)

    def rename_state(self, key: Steps, old: str, new: str) -> None:
        if new == old:
            return
        editor = self.editor
        with editor.step():
            self._free_state(key, new)
            for spot in editor.layers.find((*key, "states", old)).written:
                editor.files.put_text(spot.file, rewriting.with_key(editor.files.text(spot.file), spot.steps, new))
            count = len(editor.get((*key, "transitions")) or ())
            for steps in [("start",), *(("transitions", at, end) for at in range(count) for end in ("from", "to"))]:
                written = editor.get((*key, *steps))
                if isinstance(written, list):
                    self._set((*key, *steps), [new if str(each) == old else each for each in written])
                elif written is not None and str(written) == old:
                    self._set((*key, *steps), new)

    def remove_state(self, key: Steps, name: str) -> None:
        """With the transitions into it and out of it."""
        machine = self._node(key)
        assert isinstance(machine, schema.StateMachine)
        with self.editor.step():
            for at, transition in reversed(list(enumerate(machine.transitions))):
                sources = [source for source in transition.sources if source != name]
                if transition.to == name or not sources:
                    self.remove((*key, "transitions", at))
                elif name in transition.sources:
                    self._set((*key, "transitions", at, "from"), sources)
            if machine.start == name:
                self.remove((*key, "start"))
            self.remove((*key, "states", name))

    def connect(self, key: Steps, source: str, target: str, **more: Any) -> Steps:
        """A transition, after all the others. Returns its key."""
        self.editor.append((*key, "transitions"), {"from": source, "to": target, **more}, shared=True)
        return (*key, "transitions", len(self.editor.get((*key, "transitions"))) - 1)

    def add_point(self, key: Steps, at: Sequence[float], play: Any) -> Steps:
        self.editor.append((*key, "points"), {"at": self._position(key, at), "play": play}, shared=True)
        return (*key, "points", len(self.editor.get((*key, "points"))) - 1)

    def move_point(self, key: Steps, number: int, at: Sequence[float]) -> None:
        self._set((*key, "points", number, "at"), self._position(key, at))

    def add_parameter(self, name: str, default: Any) -> None:
        if name in self.animator.config.graph.parameters:
            raise DataError(f"there is a parameter `{name}` already")
        self._set((*self.key, "parameters", name), default)

    def remove(self, key: Steps) -> None:
        """A transition, a point or any other value. The last of a list goes with its list."""
        is_last = isinstance(items := self.editor.get(key[:-1]), list) and len(items) == 1
        self.editor.remove(key[:-1] if is_last else key, shared=True)

    def take(self, clip: str) -> Take:
        """With its events and windows, in the times that are written."""
        return load_take(clip, self._clip(clip)[1], self.animator.model.rig)

    def set_marks(self, clip: str, kind: Marks, name: str, marks: Sequence[Any]) -> None:
        """All the times of an event, or all the [start, end] of a window. With none, it is removed."""
        key, config = self._clip(clip)
        written = sorted(rounded(mark) if kind == "windows" else rounded(mark)[0] for mark in marks)
        with self.editor.step():
            if written:
                is_bare = len(written) == 1 and self.editor.get((*key, kind, name)) != written
                self._set((*key, kind, name), written[0] if is_bare else written)
            else:
                self.remove((*key, kind, name) if len(getattr(config, kind)) > 1 else (*key, kind))

    def _set(self, key: Steps, value: Any) -> None:
        self.editor.set(key, value, shared=True)

    def _node(self, key: Steps) -> schema.Node:
        for _, each in self.root.walk():
            if each.key == key:
                return each.node
        raise DataError(f"`{'.'.join(map(str, key))}` is no node of this graph", self.editor.path)

    def _free_state(self, key: Steps, name: str) -> str:
        layers = self.editor.layers
        if not name.strip() or name.lower() == "any":
            raise DataError(f"`{name}` cannot be the name of a state")
        if name in layers.keys(layers.find((*key, "states"))):
            raise DataError(f"there is a state `{name}` already")
        return name

    def _position(self, key: Steps, at: Sequence[float]) -> Any:
        return rounded(at, 2) if isinstance(self._node(key), schema.Blend2D) else rounded(at, 2)[0]

    def _clip(self, name: str) -> tuple[Steps, ClipConfig]:
        """Its entry, as the first node that plays it finds it."""
        nodes = [each for _, each in self.root.walk()]
        for each in sorted(nodes, key=lambda each: getattr(each.node, "clip", None) != name):
            for key, graph in reversed(each.graphs):
                if name in graph.clips:
                    return (*key, "clips", name), graph.clips[name]
        return (*self.key, "clips", name), ClipConfig()


def _written(key: Steps, node: schema.Node | None, graphs: tuple[tuple[Steps, schema.GraphConfig], ...]) -> WrittenNode:
    if isinstance(node, schema.SubGraph):
        return _written((*key, "graph", "root"), node.graph.root, (*graphs, ((*key, "graph"), node.graph)))
    node = node or schema.ClipNode(clip="rest")
    return WrittenNode(key, node, graphs, [_written(at, child, graphs) for at, child in _nodes_in(key, vars(node))])


def _nodes_in(key: Steps, value: Any) -> Iterator[tuple[Steps, schema.Node]]:
    if isinstance(value, schema.Node):
        yield key, value
    elif isinstance(value, Config):
        yield from _nodes_in(key, vars(value))
    elif isinstance(value, dict | list | tuple):
        for step, item in value.items() if isinstance(value, dict) else enumerate(listed(value)):
            yield from _nodes_in((*key, step), item)
