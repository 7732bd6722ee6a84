"""Each `Config` class as a JSON Schema of the mapping that it reads, with the others named by `$ref`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from engine import Config
from engine.config.docstrings import field_docstrings
from engine.config.family import Family
from engine.config.values import listed, read_name
from engine.ui.values import AT_LEAST_ONE

Schema: TypeAlias = dict[str, Any]

PREFIX = "#/definitions/"
_RENAMED = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
_LONGEST_DEFAULT = 60


@dataclass(frozen=True)
class Definition:
    name: str
    config: type[Config]
    schema: Schema


def ref(name: str) -> Schema:
    return {"$ref": PREFIX + name}


def one_or_many(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def members_of(config: type[Config]) -> dict[str, type[Config]]:
    """Empty unless it is the head of a family."""
    return config.members() if issubclass(config, Family) and not config.kind else {}


def rewritten(schema: Any, change: Callable[[Schema], Schema]) -> Any:
    """A copy with `change` applied to every schema in it, the innermost first."""
    if isinstance(schema, list):
        return [rewritten(item, change) for item in schema]
    if not isinstance(schema, dict):
        return schema
    copy = dict(schema)
    for key in copy.keys() & {"items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"}:
        copy[key] = rewritten(copy[key], change)
    if "properties" in copy:
        copy["properties"] = {key: rewritten(item, change) for key, item in copy["properties"].items()}
    return change(copy)


class _Generator(GenerateJsonSchema):
    """Says what our validators take, where pydantic would say what they give."""

    ignored_warning_kinds = {"skipped-choice", "non-serializable-default"}  # noqa: RUF012

    def model_schema(self, schema: Any) -> Schema:
        made = super().model_schema(schema)
        for key, text in field_docstrings(schema["cls"]).items():
            made["properties"][key].setdefault("description", text)
        return made | {"class": id(schema["cls"])}

    def function_before_schema(self, schema: Any) -> Schema:
        made, reader = super().function_before_schema(schema), schema["function"]["function"]
        if reader is read_name:
            return made | {"type": ["string", "number"]}
        return {"anyOf": [made["items"], made]} if reader in (listed, AT_LEAST_ONE.func) and "items" in made else made

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> Schema:
        return {}


def describe_configs(roots: Iterable[type[Config]]) -> dict[type[Config], Definition]:
    """`roots`, and every class that they lead to."""
    wanted = list(dict.fromkeys(roots))
    while True:
        _, whole = models_json_schema([(config, "validation") for config in wanted], schema_generator=_Generator)
        classes = {id(config): config for config in _subclasses(Config)}
        made = whole["$defs"]
        found = {key: classes[schema["class"]] for key, schema in made.items() if schema.get("class") in classes}
        members = [member for config in found.values() for member in members_of(config).values()]
        if not (missing := [member for member in members if member not in wanted]):
            break
        wanted += dict.fromkeys(missing)
    names = _names(found)

    def tidy(schema: Schema) -> Schema:
        if target := schema.pop("$ref", "").rpartition("/")[2]:
            schema = (ref(names[target]) if target in names else rewritten(made[target], tidy)) | schema
        return _tidied(schema)

    return {config: Definition(names[key], config, rewritten(made[key], tidy)) for key, config in found.items()}


def _subclasses(config: type[Config]) -> list[type[Config]]:
    return [config, *(below for child in config.__subclasses__() for below in _subclasses(child))]


def _names(configs: dict[str, type[Config]]) -> dict[str, str]:
    """A class's own name less `Config`, after its folder's where two share it."""
    short = {key: re.sub(r"(?<=.)Config$|\W", "", config.__name__) for key, config in configs.items()}
    counts = Counter([*short.values(), "Scene", "Entity", "Action", "Boolean"])
    names: dict[str, str] = {}
    for key, name in short.items():
        if counts[name] > 1:
            name = configs[key].__module__.split(".")[:2][-1].title() + name
        names[key] = key if name in names.values() else name
    return names


def _tidied(schema: Schema) -> Schema:
    """As draft 7 spells it, which is the one that editors know best."""
    schema = {_RENAMED.get(key, key): item for key, item in schema.items() if key not in ("title", "class")}
    schema.pop("propertyNames", None)
    if "anyOf" in schema:  # pydantic takes the length of one-or-a-list for that of a text
        schema = {key.replace("Length", "Items"): item for key, item in schema.items()}
    if "prefixItems" in schema:
        items = schema.pop("prefixItems")
        schema["items"] = items[0] if all(item == items[0] for item in items) else items
    if "description" in schema:
        schema["description"] = " ".join(schema["description"].split())
    if (default := _as_typed(schema.pop("default", None), schema)) is not None:
        schema["default"] = default
    return schema


def _as_typed(default: Any, schema: Schema) -> Any:
    """A default as a user would write it, or None if there is no short way."""
    if isinstance(default, dict):  # of these, only an emitter's ranges come down to one value
        ends = default.get("between") or [None, None]
        return _as_typed(ends[0], schema) if ends[0] == ends[1] else None
    if isinstance(default, list) and len(default) == 4 and "^#" in str(schema):
        return "#" + bytes(round(channel * 255) for channel in default[: 3 if default[3] == 1 else 4]).hex()
    if isinstance(default, list):
        items = [_as_typed(item, {}) for item in default]
        return items if items and None not in items and len(str(items)) < _LONGEST_DEFAULT else None
    return int(default) if isinstance(default, float) and default.is_integer() else default
