"""The public API is a promise: a name or a parameter may be added, but none removed or renamed."""

import ast
import importlib
import inspect
import pkgutil
import re

import pytest

from tests.support import ROOT

DOCS = sorted((ROOT / "docs").glob("*.md"))

# A module, then each name with its members. A call has the parameters that may be passed: `x=` is optional, and those
# after `*` are only passed by name. A call with no name is that of the function or class itself.
PROMISED = {
    "engine": {
        "TICK_SECONDS": "",
        "Agent": """go_to(place, distance=, run=) follow(leader, distance=, catch_up=, run=) stop()
            patrol(places, wait=, distance=, run=) wander(radius, around=, wait=, run=)
            order traveling leader route""",
        "Air": "set(**) fog",
        "Animator": """set(**) get(name) trigger(name) state states weights ik joint_position(joint) joint_matrix(joint)
            why()""",
        "Bar": "visible opacity value text size offset color",
        "Camera": "active ray(point, size) pick(point, size, *, layers=, ignore=, exclude=)",
        "Character": """move(direction, run=) face(direction) jump() launch(velocity) stop() enabled grounded sliding
            velocity platform radius height step_height jump_height walk_speed run_speed""",
        "Collider": "enabled",
        "Component": "(entity, config=) entity fields schema shorthand changed(keys) reconfigure(config, edited)",
        "Config": "load(path) parse(value) where()",
        "Cue": "world owner event entity(name)",
        "DataError": "(message, location=, hint=) problems",
        "DataWarning": "",
        "Dialogue": "visible opacity start(lines=) stop() advance() speaker text typing",
        "DivergedError": "tick",
        "Emitter": """burst(count, at=) emitting rate offset gravity wind turbulence brightness count positions
            velocities ages""",
        "Entity": """__getitem__ __contains__ id name world alive get(kind) require(kind, key) add(component)
            remove(kind) find(name) has_tag(tag)""",
        "Environment": "sun sky ambient background fog wind",
        "Event": "name entity data world",
        "Face": "set(**) express(expression, fade=) play(key_poses) speak(visemes) say(text) weights",
        "FogVolume": "size color density soft_edge noise noise_size drift sun_scatter",
        "Follow": "target yaw pitch distance height snap()",
        "GoneError": "",
        "Hints": "visible opacity offset color",
        "Hud": "visible",
        "Image": "visible opacity size offset color",
        "Level": "nodes properties(node)",
        "Light": "color intensity range",
        "Marker": "visible opacity text color",
        "Material": "color glow visible emissive roughness metallic texture change(**)",
        "Menu": "__getitem__ visible opacity title open() close() values geometry",
        "Model": "visible hidden",
        "NavLink": "kind ends one_way cost enabled",
        "Navigation": "find_path(start, goal, walker=)",
        "Panel": "visible opacity size offset color",
        "Phase": "INPUT LOGIC GRAPH MOVEMENT POSE IK FACE SOCKETS CAMERA EFFECTS EVENTS COMMANDS",
        "Player": "enabled",
        "Prompt": "visible opacity text",
        "Recorder": "(simulation, path, hash_every=) __enter__ close()",
        "Registry": """component(key, schema, build) setting(key, schema) on(name, handler) emits()
            system(phase, system, in_pause=, *, before=, after=)
            action(key, schema, run, check=) finisher(finish)""",
        "RenderSettings": "quality presets antialias",
        "Replay": "load(path) play() start()",
        "Resource": "(world) fields changed(keys)",
        "RowComponent": "(entity, config=) table",
        "Sight": "of range angle offset memory ignore enabled seen eye",
        "Simulation": """load(path, seed=, overrides=, plugins=) from_yaml(text, seed=, overrides=, plugins=, folder=)
            __getitem__ step(ticks=) state_hash() save(slot=) restore(slot=) change_scene(path) check_spawns() close()
            edited_files() reload() world scene input events tick""",
        "Solids": """ground_height(x, z) standing_still()
            raycast(origins, directions, max_distance=, out=, *, layers=, ignore=, exclude=)
            sphere_cast(origins, directions, radius, max_distance=, out=, *, height=, layers=, ignore=, exclude=)
            overlap(centers, radius, *, height=, layers=, ignore=, exclude=)""",
        "SoundSource": "volume play() stop(fade=)",
        "Sounds": "play(sound, at=, **) play_music(music, **) set_volume(group, volume) volume(group=) mix()",
        "Tags": "add() discard()",
        "Terrain": """(entity, heights, size) heights size height_at(x, z) normal_at(x, z)
            layer_at(x, z) layer_weights(x, z) layer_names
            raycast(origins, directions, max_distance=)""",
        "Text": "visible opacity text offset color",
        "Transform": """position rotation scale quaternion matrix forward parent look_at(point) teleport(point)
            local_position local_rotation""",
        "Trigger": "enabled inside",
        "UserSettings": "(game, **) __getitem__ __setitem__ save()",
        "Voxels": """carve(at, **) fill(at, **) paint(at, **) set(cell, material) batch() __getitem__ cell_at(points)
            center_of(cells) neighbors(cell, count=) region(low, high)""",
        "Water": """height_at(x, z) depth_at(point) size depth color absorption shore foam ripples wave_height
            wave_length wave_speed wave_direction""",
        "World": """query() resource(kind) setting(kind) settings entities tagged(tag) random(purpose) delete(entity)
            spawn(prefab=, name=, *, position=, rotation=, scale=, parent=, **) change_scene(path) save(slot)
            restore(slot) has_save(slot) input events tick time paused carried time_scale delta_time""",
        "link": "()",
        "load_model": "(path)",
        "scratch": "(default=)",
        "setting": "(default=, *, unit=)",
        "state": "(default=, *, unit=, readonly=)",
    },
    "engine.testing": {
        "CameraClear": "(sim, aspect=, ignore=)",
        "EventsOnce": "(sim, *, entity=, every=)",
        "FeetPlanted": "(sim, entity, slide=, sink=, feet=) slides share_down",
        "MotionError": "tick joint filmstrip",
        "NoPops": "(sim, entity, metres=, joints=, top_speed=) largest",
        "Script": "hold(ticks, **) press(action) wait(ticks) until(condition, ticks=) call(function) play(sim)",
        "Watch": "(sim, entity=) __enter__ observe() fail(message, joint=)",
        "contact_sheet": "(pictures, columns=)",
        "filmstrip": "(sim, frames=, every=)",
        "run_system": "(sim, system, ticks=)",
        "save_gif": "(frames, path)",
        "save_picture": "(pixels, path)",
        "scene": "(text, seed=, overrides=, plugins=, folder=)",
        "screenshot": "(sim, size=)",
    },
    "engine.config.values": dict.fromkeys(
        ("Number", "Positive", "NonNegative", "Fraction", "Integer", "Boolean", "Name", "Names"), ""
    )
    | dict.fromkeys(("Vector2", "Vector3", "Scale", "Color", "FilePath"), ""),
    "engine.camera.camera": {"active_camera": "(world)"},
    "engine.ecs.rows": {"Rows": "(dtype) data add(**) remove(row)"},
    "engine.render.effects.variants": {"fog_defines": "(frame)"},
    "engine.render.passes": {"Pass": "(gpu) name reads writes prepare(frame) draw(frame, targets)"},
    "engine.render.renderer": {"Renderer": "passes overlays"},
    "engine.scatter.scatter": {"Scatter": "positions scales"},
    "engine.terrain.grid": {"grid_indices": "(rows, columns)"},
    "engine.terrain.surface": {"ground_at": "(ground, x, z)"},
    "engine.terrain.terrain": {"Terrains": "view()"},
    "engine.visuals.mesh": {"Mesh": "(primitives=) set(key, primitive)", "Instances": "(levels, matrices, tints=)"},
}
# What the above hand out. Nobody imports these, so a class may move; only its members are promised.
HANDED_OUT = {
    "engine.animation.modifiers.step": {"IkResult": "weight reached miss"},
    "engine.assets.model": {
        "Model": "pose(clip=, time=, morphs=)",
        "Pose": "position(node) vertices(node, primitive=)",
    },
    "engine.audio.sounds": {"Voice": "path stop(fade=)", "Heard": "voice gain pan"},
    "engine.ecs.events": {"Events": "emit(name, entity=, **) on(name, handler) off(name, handler)"},
    "engine.ecs.input": {"Input": "hold(**) release() press(name) held(name) pressed(name) axis(name) vector(name)"},
    "engine.navigation.paths": {"Path": "points reached length links"},
    "engine.physics.queries": {"Overlaps": "query counts entity distance normal"},
    "engine.scene.scene": {"Scene": "game settings entities files()"},
    "engine.terrain.rays": {"Hits": "__bool__ hit distance point normal entity"},
    "engine.ui.layout": {"Rect": "center"},
    "engine.ui.menus.geometry": {"Geometry": "row(slot)"},
    "engine.ui.menus.menu": {"Item": "value text enabled"},
    "engine.voxels.voxels": {"Voxel": "solid material color density", "Region": "solid"},
}


def entries(*tables):
    found = [(module, *entry) for table in tables for module, names in table.items() for entry in names.items()]
    return [pytest.param(*entry, id=entry[1]) for entry in found]


def attributes(kind):
    """Those of the class, and those that its methods assign on `self`."""
    names = set(dir(kind))
    for base in kind.__mro__:
        if base.__module__.startswith("engine."):
            names |= inspect.get_annotations(base).keys()
            for node in ast.walk(ast.parse(inspect.getsource(base))):
                match node:
                    case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                        names.add(node.attr)
    return names


def can_be_called(function, promise):
    """Whether every call that the promised parameters allow still means the same."""
    parameters = {name: each for name, each in inspect.signature(function).parameters.items() if name != "self"}
    written = re.findall(r"[\w*=]+", promise)
    named = [word for word in written if "*" not in word]
    in_order = [word.rstrip("=") for word in (written[: written.index("*")] if "*" in written else named)]
    positional = [name for name, each in parameters.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]
    plain = {
        name: each for name, each in parameters.items() if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    }
    return (
        positional[: len(in_order)] == in_order
        and all(word.rstrip("=") in plain for word in named)
        and all(name in named for name, each in plain.items() if each.default is each.empty)
        and ("**" not in written or any(each.kind is each.VAR_KEYWORD for each in parameters.values()))
    )


@pytest.mark.parametrize(("module", "name", "members"), entries(PROMISED, HANDED_OUT))
def test_a_promised_name_keeps_its_members_and_parameters(module, name, members):
    home = importlib.import_module(module)
    assert name in getattr(home, "__all__", [name])
    subject = getattr(home, name)
    known = attributes(subject) if inspect.isclass(subject) else set()
    for member, call in re.findall(r"(?=[\w(])(\w*)(\(.*?\))?", members):
        assert not member or member in known, f"{name} has lost `{member}`"
        if call:
            function = getattr(subject, member) if member else subject
            assert can_be_called(function, call), f"{name}.{member}{call} is now {inspect.signature(function)}"


@pytest.mark.parametrize(
    ("function", "is_kept"),
    [
        (lambda a, b=0, *, c=0, **more: 0, True),
        (lambda a, b=0, added=0, c=0, **more: 0, True),
        (lambda a, renamed=0, *, c=0, **more: 0, False),
        (lambda a, inserted=0, b=0, *, c=0, **more: 0, False),
        (lambda a, b, *, c=0, **more: 0, False),
        (lambda a, b=0, **more: 0, False),
        (lambda a, b=0, *, c=0, required, **more: 0, False),
        (lambda a, b=0, *, c=0: 0, False),
    ],
)
def test_only_an_optional_addition_keeps_a_promise(function, is_kept):
    assert can_be_called(function, "(a, b=, *, c=, **)") == is_kept


def test_the_api_page_lists_every_promised_name():
    listed = set(re.findall(r"`([\w.]+)`", (ROOT / "docs/api.md").read_text(encoding="utf-8")))
    assert not {name for module, names in PROMISED.items() for name in (module, *names)} - listed


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_the_modules_names_and_files_in_the_docs_exist(page):
    text = page.read_text(encoding="utf-8")
    dotted = re.findall(r"`(engine(?:\.\w+)+)", text)
    for module, names in re.findall(r"^from (engine[\w.]*) import (.+)", text, re.MULTILINE):
        dotted += [f"{module}.{name}" for name in names.split(", ")]
    for name in dotted:
        pkgutil.resolve_name(name)
    assert not [path for path in re.findall(r"`((?:engine|tools)/[\w./]+)`", text) if not (ROOT / path).exists()]
