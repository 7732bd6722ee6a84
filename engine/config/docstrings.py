"""The docstrings under a class's fields. Pydantic could read them, but only by slowing every start."""

import ast
import inspect
import textwrap
from functools import cache
from itertools import pairwise

from engine.config.schema import Config


def field_docstrings(config: type[Config]) -> dict[str, str]:
    """By YAML key, with those that it inherits."""
    found: dict[str, str] = {}
    for base in reversed(config.__mro__):
        found |= own_docstrings(vars(base).get("declared_in") or base) if issubclass(base, Config) else {}
    return {field.alias or name: found[name] for name, field in config.model_fields.items() if name in found}


@cache
def own_docstrings(config: type) -> dict[str, str]:
    """Of any class, by name without a leading `_`."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(config))).body[0]
    except (OSError, TypeError, SyntaxError):  # made at run time, or typed at a prompt
        return {}
    found = {}
    for statement, following in pairwise(getattr(definition, "body", [])):
        match statement, following:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                found[name.lstrip("_")] = inspect.cleandoc(text)
    return found
