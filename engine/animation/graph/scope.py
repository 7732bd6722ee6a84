"""What clip names mean within one graph file."""

from collections import ChainMap

from engine.animation.clips.library import REST, Reference, Take, lead_in_of, load_take
from engine.animation.graph.schema import GraphConfig, ReferencePose
from engine.assets.rig import Rig
from engine.core.errors import DataError, Location, Problems, unknown


class ClipScope:
    """A name is looked up in this graph's `clips`, then in those of the graphs that use it, then in the model."""

    def __init__(self, config: GraphConfig, rig: Rig, outer: "ClipScope | None", problems: Problems) -> None:
        self.rig = rig
        self.takes: ChainMap[str, Take] = outer.takes.new_child() if outer else ChainMap()
        self.rest = Take("rest", rig, REST)
        self._stand_in: Take = outer._stand_in if outer else Take("rest", rig, REST)
        for name, clip in config.clips.items():
            self.takes[name] = self._stand_in  # if it fails, so that one fault gives one message
            with problems.collect(config.where("clips", name)):
                self.takes[name] = load_take(name, clip, rig)

    def find(self, name: str, location: Location | None) -> Take:
        if name not in self.takes:
            if name not in self.rig.model.clips_by_name and not name.isdecimal():
                if name == "rest":
                    return self.rest
                if name.lower().endswith((".yaml", ".yml")):
                    raise DataError(f"unknown clip `{name}`", location, f"a graph is used as `{{graph: {name}}}`")
                raise unknown("clip", name, [*self.takes, *(clip.name for clip in self.rig.model.clips)], location)
            clip = self.rig.model.find_clip(name, location)
            self.takes[name] = Take(name, self.rig, clip, lead_in=lead_in_of(clip))
        return self.takes[name]

    def has_failed(self, name: str) -> bool:
        """Whether the clip's entry has a fault, which has been reported already."""
        return self.takes.get(name) is self._stand_in

    def reference(self, pose: ReferencePose | None) -> Reference:
        return Reference(self.find(pose.clip, pose.where("clip")).clip, pose.time) if pose else Reference()
