"""A JSON Schema for each kind of file. Each stands alone, and holds only the definitions that it uses."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine import Config
from engine.audio.source import SoundSourceConfig
from engine.gameplay.schema import WiringConfig
from engine.scene.kinds import FILE_CONFIGS
from tools.reference.catalog import VERSION, Catalog
from tools.reference.definitions import PREFIX, Schema, members_of, ref, rewritten

DRAFT = "http://json-schema.org/draft-07/schema#"
_ONE_ITEM_WILL_DO = (WiringConfig, SoundSourceConfig)


def schema_files(catalog: Catalog) -> dict[str, str]:
    """Each file's name and text."""
    named = {definition.name: _as_written(config, catalog) for config, definition in catalog.definitions.items()}
    named |= {"Entity": catalog.entity(), "Action": catalog.action()}
    named = {name: rewritten(schema, _in_any_spelling) for name, schema in named.items()}
    named["Boolean"] = {"anyOf": [{"type": "boolean"}, _any_case(["true", "false", "yes", "no", "on", "off"])]}
    roots = {"scene": catalog.scene(), "prefab": named["Entity"]}
    roots |= {kind: named[catalog.definitions[config].name] for kind, config in FILE_CONFIGS.items()}
    _let_layers_be_partial(roots["scene"], named, catalog)
    return {f"{kind}.schema.json": _document(kind, root, named) for kind, root in roots.items()}


def write_schemas(catalog: Catalog, folder: Path) -> list[Path]:
    files = {folder / name: text for name, text in schema_files(catalog).items()}
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8", newline="\n")
    return list(files)


def _as_written(config: type[Config], catalog: Catalog) -> Schema:
    """The mapping, or whatever may stand in its place."""
    schema = dict(catalog.definitions[config].schema)
    if members := members_of(config):
        forms = [ref(catalog.definitions[member].name) for member in members.values()]
        if config.shorthand in members:
            forms.append(_bare(catalog.definitions[members[config.shorthand]].schema["properties"][config.shorthand]))
        return {"description": schema.get("description", ""), "anyOf": forms}
    keys = schema["properties"] = schema.get("properties", {}) | ({"version": VERSION} if config.has_own_files else {})
    if _is_told_by_a_key(config, catalog):
        return schema | {"additionalProperties": False}
    forms = [_bare(keys[config.shorthand])] if config.shorthand else []
    if config.has_own_files:
        forms.append({"type": "string", "description": "The path of a YAML file."})
    schema |= {"type": ["object", "null"], "additionalProperties": False}
    if config in _ONE_ITEM_WILL_DO:
        return {"anyOf": [*forms, forms[0]["items"], schema]}
    if forms:  # `properties` says nothing about what is no mapping, so it can stay at the top, where editors look
        schema["anyOf"] = [{"type": schema.pop("type")}, *forms]
    return schema


def _is_told_by_a_key(config: type[Config], catalog: Catalog) -> bool:
    return bool(getattr(config, "kind", None)) or config in catalog.actions.values()


def _bare(field: Schema) -> Schema:
    return {key: value for key, value in field.items() if key not in ("default", "description")}


def _in_any_spelling(schema: Schema) -> Schema:
    if schema.get("type") == "boolean":
        return ref("Boolean") | {key: value for key, value in schema.items() if key != "type"}
    if "enum" in schema and all(isinstance(word, str) for word in schema["enum"]):
        words = schema.pop("enum")
        schema["anyOf"] = [{"enum": words}, _any_case(words)]
    return schema


def _any_case(words: list[str]) -> Schema:
    def spelt(letter: str) -> str:
        return f"[{letter}{letter.upper()}]" if letter.isalpha() else re.sub(r"([^\w -])", r"\\\1", letter)

    return {"type": "string", "pattern": f"^({'|'.join(''.join(map(spelt, word)) for word in words)})$"}


def _let_layers_be_partial(scene: Schema, named: dict[str, Schema], catalog: Catalog) -> None:
    """A mapping may be laid over a prefab's or an included file's, so it need not be whole. Lists never merge."""
    whole = {entry.name for config, entry in catalog.definitions.items() if _is_told_by_a_key(config, catalog)}
    for config in _ONE_ITEM_WILL_DO:
        whole |= _reached(catalog.definitions[config].schema, named)
    for name in _reached(scene, named, skipping="items") - whole:
        named[name].pop("required", None)


def _reached(root: Schema, named: dict[str, Schema], skipping: str = "") -> set[str]:
    def links(value: Any) -> Iterator[str]:
        if isinstance(value, str) and value.startswith(PREFIX):
            yield value.removeprefix(PREFIX)
        elif isinstance(value, dict | list):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from () if key == skipping else links(item)

    found, waiting = set(), list(links(root))
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += links(named[name])
    return found


def _document(kind: str, root: Schema, named: dict[str, Schema]) -> str:
    """A line for each definition: small, and still readable in a diff."""

    def lines(items: Schema) -> str:
        return ",\n".join(f'"{key}":{json.dumps(value, separators=(",", ":"))}' for key, value in items.items())

    top = {"$schema": DRAFT, "title": f"Fellwalk {kind}", **root, "type": "object"}
    top["properties"] = {"version": VERSION} | top["properties"]
    top.pop("anyOf", None)
    used = {name: named[name] for name in sorted(_reached(top, named))}
    return f'{{\n{lines(top)},\n"definitions":{{\n{lines(used)}\n}}}}\n'
