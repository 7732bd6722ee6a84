"""Builds the viewer's scene round a model."""

from pathlib import Path
from typing import Any

from engine.scene.simulation import Simulation
from engine.ui.menus.config import MAX_ITEMS
from engine.viewer.subject import Subject
from engine.viewer.viewer import REST, plugin

SCENE = Path(__file__).with_name("viewer.scene.yaml")
CLIP_ROWS = 10

_PANEL = {"visible": True, "closable": False, "size": 15, "width": 290}


def load_viewer(
    file: Path,
    clips_from: Path | None = None,
    clip: str | None = None,
    skeleton: bool = False,
    entities: dict[str, Any] | None = None,
) -> Simulation:
    """`entities` stand in for the panels. Raises `DataError`."""
    subject = Subject(file, clips_from)
    if subject.clip_names or clip:
        subject.motion(subject.clip_index(clip) if clip else 0)  # here, its errors name no line of the scene
    viewer = {"clips_from": clips_from and clips_from.absolute(), "clip": clip, "skeleton": skeleton}
    added = {"subject": {"model": file.absolute(), "viewer": viewer}}
    added |= _panels(subject) if entities is None else entities
    return Simulation.load(SCENE, overrides={f"entities.{name}": e for name, e in added.items()}, plugins=[plugin])


def _panels(subject: Subject) -> dict[str, Any]:
    model, names = subject.model, subject.clip_names
    first_slots = {name: slot for slot, name in reversed(list(enumerate(model.morph_names)))}
    counts = {"joint": len(subject.joints), "clip": len(names), "morph": len(first_slots)}
    options = [
        *([{"toggle": "Play", "name": "play"}] if names else []),
        *([{"slider": "Speed", "name": "speed", "range": [0, 2], "step": 0.1}] if names else []),
        {"toggle": "Skeleton", "name": "skeleton"},
        {"toggle": "Turntable", "name": "turn"},
        *([{"toggle": "Face", "name": "close_up"}] if "head" in subject.rig.roles else []),
    ]
    summary = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    menus: dict[str, dict[str, Any]] = {
        "options": {"title": model.path.name, "text": summary, "anchor": "top_left", "items": options}
    }
    if first_slots:
        slots = sorted(first_slots.values())[:MAX_ITEMS]
        sliders = [{"slider": model.morph_names[slot][:200], "name": slot, "step": 0.05} for slot in slots]
        menus["morphs"] = {"title": "Morphs", "anchor": "top_right", "size": 13, "width": 330, "items": sliders}
    if names:
        timeline = [{"slider": "Time", "step": 0.005, "show": "percent"}]
        menus["timeline"] = {"anchor": "bottom", "offset": [-20, 0], "width": 600, "items": timeline}
        buttons = [{"button": name, "name": index} for index, name in enumerate(names[: MAX_ITEMS - 1])]
        buttons.append({"button": "Rest pose", "name": REST})
        menus["clips"] = {"anchor": "bottom_left", "rows": CLIP_ROWS, "items": buttons}
    hints = {
        "anchor": "top",
        "opacity": 0.7,
        "actions": {"click": "Drag", "menu_scroll": "Zoom", "menu_switch": "Panel"},
    }
    return {name: {"menu": _PANEL | menu} for name, menu in menus.items()} | {"hints": {"hints": hints}}
