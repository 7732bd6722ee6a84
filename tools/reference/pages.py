"""The YAML reference, as Markdown."""

import json
from collections.abc import Iterable, Iterator

from engine.ecs.bindings import GAMEPAD, KEYS, MOUSE, InputSettings
from engine.scene.kinds import FILE_CONFIGS
from engine.ui.actions import default_bindings
from tools.reference.catalog import Catalog
from tools.reference.definitions import PREFIX, Definition, Schema, members_of

_INTRODUCTION = """\
# YAML reference

Every key, with its type, range and default. `python -m tools.reference` writes this page and `data/schemas` from the
classes that read the files: to change a line here, edit the docstring under that field.

Units are metres, seconds and degrees. A colour is `"#rrggbb"`, `"#rrggbbaa"` or a list from 0 to 1, in sRGB. A path is
absolute, or relative to the file that holds it. Keywords take any letter case.
[Limits](limits.md) has the largest sizes.

For completion and checking as you type, start a file with a line that names its schema. `fellwalk schema` writes them
to your project's `data/schemas`, with your own components.

```yaml
# yaml-language-server: $schema=schemas/scene.schema.json
```

A schema knows keys, types and ranges. Names of clips, joints and entities, and rules across keys, are for `check`.
"""
_CONTROLS = """\
## Controls

What an action may be bound to, as in `input: {actions: {attack: [mouse_left, pad_x]}}`. A key is named by its place on
a US keyboard, so `w` is under the same finger on every layout; the HUD shows what is printed on the player's own.
A gamepad's buttons are named as on an Xbox pad.
"""
_WORDS = {"string": "text", "integer": "whole number", "boolean": "true or false", "array": "list", "object": "mapping"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "up to", "exclusiveMaximum": "below"}


def reference_page(catalog: Catalog) -> str:
    files = {"scene": "Scene", "prefab": "Entity"} | {k: catalog.definitions[c].name for k, c in FILE_CONFIGS.items()}
    lines = [_INTRODUCTION, "| File | Holds |", "|---|---|"]
    lines += [f"| `*.{kind}.yaml` | {_link(name)} |" for kind, name in files.items()]
    for name, schema in (("Scene", catalog.scene()), ("Entity", catalog.entity())):
        lines += ["", f"## {name}", "", schema["description"], *_table(schema)]
    lines += ["", "## Action", "", "What a wire does. Its key tells its kind.", "", "| Key | Kind |", "|---|---|"]
    lines += [f"| `{key}` | {_link(catalog.definitions[config].name)} |" for key, config in catalog.actions.items()]
    lines += ["", *_controls(), "", "## Mappings"]
    for definition in sorted(catalog.definitions.values(), key=lambda definition: definition.name):
        lines += ["", *_section(definition, catalog)]
    return "\n".join(lines) + "\n"


def _controls() -> Iterator[str]:
    def listed(names: Iterable[str]) -> str:
        return ", ".join(f"`{name}`" for name in names)

    yield from (_CONTROLS, "| Device | Controls |", "|---|---|")
    for device, names in (("Keyboard", KEYS), ("Mouse", MOUSE), ("Gamepad", GAMEPAD)):
        yield f"| {device} | {listed(names)} |"
    yield from ("", "Every scene has these actions, and may bind them afresh.", "")
    yield from ("| Action | Bound to |", "|---|---|")
    for action, binding in (InputSettings.parse({}).bindings() | default_bindings()).items():
        sides = {side: listed(names) for side, names in binding if names}
        text = sides["positive"] if len(sides) == 1 else "; ".join(f"{side}: {names}" for side, names in sides.items())
        yield f"| `{action}` | {text} |"


def _section(definition: Definition, catalog: Catalog) -> Iterator[str]:
    config, schema = definition.config, definition.schema
    notes = [schema.get("description", "")]
    if members := members_of(config):
        kinds = (f"`{key}` ({_link(catalog.definitions[member].name)})" for key, member in members.items())
        notes.append(f"It holds one of these keys, which tells its kind: {', '.join(kinds)}.")
    elif config.shorthand in schema.get("properties", ()):
        notes.append(f"A bare value stands for `{config.shorthand}`.")
    if config.has_own_files:
        notes.append("The path of a YAML file may stand in its place.")
    yield from (f"### {definition.name}", "", " ".join(notes).strip())
    yield from () if members else _table(schema)


def _table(schema: Schema) -> Iterator[str]:
    if schema.get("properties"):
        yield from ("", "| Key | Value | Default | Meaning |", "|---|---|---|---|")
    for key, field in schema.get("properties", {}).items():
        default = f"`{json.dumps(field['default'], ensure_ascii=False)}`" if "default" in field else ""
        cells = f"`{key}`", _value(field), "required" if key in schema.get("required", ()) else default
        yield f"| {' | '.join(cell.replace('|', '&#124;') for cell in (*cells, field.get('description', '')))} |"


def _link(name: str) -> str:
    return f"[{name}](#{name.lower()})"


def _value(schema: Schema) -> str:
    if "$ref" in schema:
        return _link(schema["$ref"].removeprefix(PREFIX))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{word}`" for word in schema.get("enum") or [schema["const"]])
    bounds = [f"{word} {schema[key]:,.12g}" for key, word in _BOUNDS.items() if key in schema]
    if "anyOf" in schema:
        forms = [_value(form) for form in schema["anyOf"] if form.get("type") != "null"]
        either = "; or ".join(dict.fromkeys(forms)).replace("colour; or list of 3 to 4: number", "colour")
        return " ".join([either, *bounds])
    types = schema.get("type", "anything")
    if types == ["string", "number"]:
        return "name"
    kinds = [_typed(kind, schema) for kind in ([types] if isinstance(types, str) else types) if kind != "null"]
    return " ".join([" or ".join(kinds), *bounds])


def _typed(kind: str, schema: Schema) -> str:
    if kind == "array" and isinstance(items := schema.get("items"), list):
        return f"[{', '.join(map(_value, items))}]"
    if kind == "array" and items:
        least, most = schema.get("minItems", 0), schema.get("maxItems")
        count = "" if most is None else f" of {most:,}" if least == most else f" of {least} to {most:,}"
        return f"list{count}: {_value(items)}"
    if kind == "object" and isinstance(values := schema.get("additionalProperties"), dict) and values:
        return f"names, each with: {_value(values)}"
    if kind == "object" and "properties" in schema:
        return ", ".join(f"`{{{key}: ...}}`" for key in schema["properties"])
    if schema.get("pattern", "").startswith("^#"):
        return "colour"
    return "path" if schema.get("format") == "path" else _WORDS.get(kind, kind)
