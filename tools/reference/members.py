"""The public members of a class, read from its source: docstrings under attributes exist nowhere else."""

import ast
import inspect
import textwrap
import typing
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from typing import Any

from engine import Config
from engine.config.docstrings import field_docstrings

_OPERATORS = {
    "__getitem__": "[{}]",
    "__contains__": "{} in it",
    "__enter__": "with",
    "__len__": "len()",
    "__iter__": "iter()",
    "__bool__": "bool()",
}


@dataclass(frozen=True)
class Member:
    name: str
    usage: str
    """As it is typed: `position`, or `look_at(point)`."""
    kind: str = ""
    """Its annotation, or that of what it returns."""
    doc: str = ""
    readonly: bool = False
    module: str = ""
    """Where the names in `kind` mean something."""


def members_of(kind: type) -> list[Member]:
    """Its own first, then those that it inherits. One with no docstring borrows that of its base or its YAML key."""
    found: dict[str, Member] = {}
    for base in kind.__mro__:
        if base.__module__.startswith("engine."):
            for member in _declared(definition_of(base)):
                first = found.setdefault(member.name, replace(member, module=base.__module__))
                found[member.name] = replace(first, kind=first.kind or member.kind, doc=first.doc or member.doc)
    keys = _yaml_keys(kind)
    return [
        replace(
            member,
            doc=member.doc or keys.get(name, ""),
            readonly=member.readonly or getattr(inspect.getattr_static(kind, name, None), "readonly", False) is True,
        )
        for name, member in found.items()
        if name in _OPERATORS or not name.startswith("_")
    ]


def function_member(function: Any) -> Member:
    node = definition_of(inspect.unwrap(function))
    assert isinstance(node, ast.FunctionDef)
    return replace(_from_function(node), module=function.__module__)


def constructor(kind: type) -> str | None:
    """The parameters of its `__init__`, if the engine wrote one."""
    owner = next(base for base in kind.__mro__ if "__init__" in vars(base))
    if not owner.__module__.startswith("engine."):
        return None
    written = [node for node in definition_of(owner).body if getattr(node, "name", "") == "__init__"]
    return _parameters(written[0]) if written and isinstance(written[0], ast.FunctionDef) else None


@cache
def definition_of(subject: Any) -> Any:
    """The syntax tree of a class, a function or a module."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(subject)))
    return tree if inspect.ismodule(subject) else tree.body[0]


def assignments(body: list[ast.stmt], on_self: bool = False) -> Iterator[Member]:
    """The names that a block assigns, or its attributes of `self`, each with the docstring under it."""
    for statement, following in zip_longest(body, body[1:]):
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
            kind = _plain(statement.annotation) if isinstance(statement, ast.AnnAssign) else ""
            match following:
                case ast.Expr(value=ast.Constant(value=str(text))):
                    doc = inspect.cleandoc(text)
                case _:
                    doc = ""
            for target in (each for whole in targets for each in getattr(whole, "elts", [whole])):
                match target:
                    case ast.Attribute(value=ast.Name(id="self"), attr=name) if on_self:
                        yield Member(name, name, kind, doc)
                    case ast.Name(id=name) if not on_self:
                        yield Member(name, name, kind, doc)


def _declared(definition: ast.ClassDef) -> Iterator[Member]:
    functions = [node for node in definition.body if isinstance(node, ast.FunctionDef)]
    decorators = {ast.unparse(each) for node in functions for each in node.decorator_list}
    yield from assignments(definition.body)
    for node in functions:
        own = [ast.unparse(each) for each in node.decorator_list]
        if node.name == "__init__":
            yield from assignments(node.body, on_self=True)
        elif {"property", "cached_property"}.intersection(own):
            yield replace(_from_function(node), usage=node.name, readonly=f"{node.name}.setter" not in decorators)
        elif not any(each == "overload" or each.endswith(".setter") for each in own):
            yield _from_function(node)


def _from_function(node: ast.FunctionDef) -> Member:
    usage = _OPERATORS.get(node.name, node.name + "({})").format(_parameters(node))
    returns = _plain(node.returns) if node.returns else ""
    return Member(node.name, usage, "" if returns == "None" else returns, ast.get_docstring(node) or "")


def _plain(annotation: ast.expr) -> str:
    """Without quotes, and without the validators of an `Annotated`."""
    match annotation:
        case ast.Subscript(value=ast.Name(id="Annotated"), slice=ast.Tuple(elts=[inner, *_])):
            return _plain(inner)
        case ast.BinOp(left=left, right=right):
            return f"{_plain(left)} | {_plain(right)}"
        case ast.Constant(value=str(text)):
            return text
    return ast.unparse(annotation)


def _parameters(node: ast.FunctionDef) -> str:
    """With their defaults, and without their annotations."""
    arguments = ast.parse(f"def _({ast.unparse(node.args)}): ...").body[0].args  # type: ignore[attr-defined]
    for names in (arguments.posonlyargs, arguments.args):
        names[:] = [each for each in names if each.arg not in ("self", "cls")]
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    return ast.unparse(arguments)


def _yaml_keys(kind: type) -> dict[str, str]:
    """The docstrings of the config that a component is built from."""
    configs = [getattr(kind, "schema", None), *inspect.get_annotations(kind.__init__).values()]  # type: ignore[misc]
    return next((field_docstrings(each) for each in configs if _is_config(each)), {})


def _is_config(value: Any) -> typing.TypeGuard[type[Config]]:
    return inspect.isclass(value) and not typing.get_origin(value) and issubclass(value, Config)
