"""The Python reference, as Markdown: all that `engine` and `engine.testing` export, and what that hands out."""

import ast
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from types import ModuleType

import engine
import engine.testing
from tools.reference.members import Member, assignments, constructor, definition_of, function_member, members_of

_INTRODUCTION = """\
# Python reference

Every name that `engine` and `engine.testing` export, with its members. `python -m tools.reference` writes this page
from their docstrings. [Python API](api.md) sorts them by task, and the [YAML reference](reference.md) has the keys.
"""
_PLUMBING = {
    *("state()", "saved()", "restore(saved)", "detach()", "before_tick(simulation)", "after_tick(simulation)"),
    *("config", "counters", "changing", "rank", "theme_color", "store", "host", "view(chosen)", "prepared(walker)"),
    *("model_config", "shorthand", "has_own_files", "variant(written)"),
}
"""Members with public names that only the engine uses. So are those of the base classes in `engine.ecs`."""
_MADE_BY_THE_ENGINE = re.compile(r"(entity|world|document|rows|bodies|plugins)\b|$")


def member_page() -> str:
    modules = (engine, engine.testing)
    exported = {kind for module in modules for _, kind in _exports(module) if inspect.isclass(kind)}
    loaded = _returned(function_member(value) for _, value in _exports(engine) if inspect.isroutine(value))
    handed_out = loaded | _returned(member for kind in exported | loaded for member in _shown(kind))
    taken = {kind.__name__ for kind in exported}
    lines = [_INTRODUCTION]
    for module in modules:
        lines += _module_section(module)
    lines += ["## Returned by the above", "", "These are never imported, so they may move.", ""]
    for kind in sorted(handed_out - exported, key=lambda kind: (kind.__name__, kind.__module__)):
        name = f"{kind.__name__} ({kind.__module__.split('.')[1]})" if kind.__name__ in taken else kind.__name__
        lines += _class_section(name, kind, None)
    return "\n".join(lines)


def _exports(module: ModuleType) -> list[tuple[str, object]]:
    return [(name, getattr(module, name)) for name in sorted(module.__all__)]


def _module_section(module: ModuleType) -> Iterator[str]:
    exports = _exports(module)
    classes = [(name, value) for name, value in exports if inspect.isclass(value)]
    functions = [function_member(value) for _, value in exports if inspect.isroutine(value)]
    others = {name for name, _ in exports} - {name for name, _ in classes} - {each.name for each in functions}
    values = [_value(module, name) for name in sorted(others)]
    yield from (f"## {module.__name__}", "", ", ".join(f"[{name}](#{name.lower()})" for name, _ in classes), "")
    for title, members in (("Functions", functions), ("Constants and field types", values)):
        if members:
            yield from (f"### {title}", "", *_table(members))
    for name, kind in classes:
        parameters = constructor(kind)
        yield from _class_section(name, kind, None if _MADE_BY_THE_ENGINE.match(parameters or "") else parameters)


def _value(module: ModuleType, name: str) -> Member:
    """A constant or an alias, which does not know where it was written."""
    imports = (node for node in definition_of(module).body if isinstance(node, ast.ImportFrom))
    home = next(node.module for node in imports if name in (each.name for each in node.names))
    member = next(each for each in assignments(definition_of(sys.modules[str(home)]).body) if each.name == name)
    return replace(member, kind="" if member.kind == "TypeAlias" else f"{getattr(module, name)!r:.8}")


def _class_section(name: str, kind: type, parameters: str | None) -> Iterator[str]:
    yield from (f"### {name}", "")
    if parameters is not None:
        yield from (f"`{name}({parameters})`", "")
    if doc := ast.get_docstring(definition_of(kind)):
        yield from (doc, "")
    yield from _table(_shown(kind))


def _shown(kind: type) -> list[Member]:
    if kind in (engine.Component, engine.Resource):  # to a subclass, their plumbing is the point
        return members_of(kind)
    bases = [base for base in kind.__mro__[1:] if base.__module__.startswith("engine.ecs.")]
    hidden = _PLUMBING | {member.usage for base in bases for member in members_of(base)}
    members = [member for member in members_of(kind) if member.usage not in hidden]
    return [member for member in members if kind is engine.RowComponent or not member.kind.startswith("ClassVar")]


def _table(members: list[Member]) -> Iterator[str]:
    if members:
        yield from ("| Name | Gives | Meaning |", "|---|---|---|")
        for member in members:
            gives = f"`{member.kind}`" * bool(member.kind) + ", read-only" * member.readonly
            cells = f"`{member.usage}`", gives.removeprefix(", "), " ".join(member.doc.split())
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        yield ""


def _returned(members: Iterable[Member]) -> set[type]:
    """The engine's classes that these functions and properties give. The YAML reference has the configs."""
    calls = (member for member in members if member.readonly or member.usage != member.name)
    named = (getattr(sys.modules[each.module], word, None) for each in calls for word in re.findall(r"\w+", each.kind))
    classes = (kind for kind in named if inspect.isclass(kind) and kind.__module__.startswith("engine."))
    return {kind for kind in classes if not issubclass(kind, engine.Config)}
