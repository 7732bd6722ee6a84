"""Conditions and weights: text to typed instructions. Python's parser reads the text; nothing is ever executed."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from engine.animation.evaluator.tables import FINISHED, TIME, Op
from engine.animation.evaluator.windows import IS_OPEN
from engine.animation.graph.parameters import Parameters
from engine.animation.graph.values import Kind
from engine.config.values import MAX_MAGNITUDE
from engine.core.errors import DataError, Location, located, unknown

MAX_LENGTH = 400

Span: TypeAlias = tuple[int, int]
"""A range of instructions. The last one's result is the expression's value."""

_ARITHMETIC = {
    ast.Add: Op.ADD,
    ast.Sub: Op.SUBTRACT,
    ast.Mult: Op.MULTIPLY,
    ast.Div: Op.DIVIDE,
    ast.Mod: Op.MODULO,
    ast.Pow: Op.POWER,
}
_ORDERINGS = {
    ast.Lt: (Op.LESS, False),
    ast.Gt: (Op.LESS, True),
    ast.LtE: (Op.AT_MOST, False),
    ast.GtE: (Op.AT_MOST, True),
}
_FUNCTIONS = {"abs": 1, "min": 2, "max": 2, "clamp": 3}
_BOOLEANS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "on": 1.0, "off": 0.0}
_SPELLINGS = {r"&&?": "and", r"\|\|?": "or", r"!(?!=)": "not", r"(?<![<>=!])=(?!=)": "=="}


@dataclass(frozen=True)
class _Value:
    at: int
    is_boolean: bool


def parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise DataError(f"this expression is past the limit of {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(text.split()), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise _unreadable(text) from None


def asserted_names(tree: ast.AST, is_negated: bool = False) -> Iterator[str]:
    """Those that a condition names other than under `not`."""
    if isinstance(tree, ast.Name) and not is_negated:
        yield tree.id
    negates = isinstance(tree, ast.UnaryOp) and isinstance(tree.op, ast.Not)
    for part in ast.iter_child_nodes(tree):
        yield from asserted_names(part, is_negated != negates)


def _unreadable(text: str) -> DataError:
    respelt = text
    for pattern, word in _SPELLINGS.items():
        respelt = re.sub(pattern, f" {word} ", respelt)
    hint = f"write `{' '.join(respelt.split())}`" if respelt != text else "write it like `speed > 0.1 and not grounded`"
    return DataError(f"cannot read `{text}` as an expression", hint=hint)


class Expressions:
    """Collects the instructions of every expression in a graph. Each instruction is (op, a, b, constant)."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.instructions: list[tuple[Op, int, int, float]] = []
        self._in_transition = False

    def number(self, text: str, location: Location | None = None) -> Span:
        """A weight, speed or position. A boolean counts as 0 or 1."""
        return self._compile(text, location, is_condition=False)

    def condition(self, text: str, location: Location | None = None) -> Span:
        return self._compile(text, location, is_condition=True)

    def slot(self, slot: int) -> Span:
        """One of the values that a node keeps for itself."""
        return self._emit(Op.LOAD, slot), len(self.instructions)

    def constant_of(self, span: Span) -> float | None:
        op, _, _, value = self.instructions[span[1] - 1]
        return value if op is Op.CONSTANT else None

    def _compile(self, text: str, location: Location | None, is_condition: bool) -> Span:
        start, self._in_transition = len(self.instructions), is_condition
        with located(location):
            tree = parse(text)
            self._boolean(tree) if is_condition else self._value(tree)
        return start, len(self.instructions)

    def _emit(self, op: Op, a: int = 0, b: int = 0, constant: float = 0.0) -> int:
        self.instructions.append((op, a, b, constant))
        return len(self.instructions) - 1

    def _boolean(self, tree: ast.expr) -> int:
        value = self._value(tree)
        if not value.is_boolean:
            text = ast.unparse(tree)
            raise DataError(f"`{text}` is a number, where true or false is needed", hint=f"compare it: `{text} > 0`")
        return value.at

    def _number(self, tree: ast.expr) -> int:
        value = self._value(tree)
        if value.is_boolean:
            text = ast.unparse(tree)
            hint = f"use it as it is, or write `1 if {text} else 0`"
            raise DataError(f"`{text}` is true or false, where a number is needed", hint=hint)
        return value.at

    def _value(self, tree: ast.expr) -> _Value:
        match tree:
            case ast.Constant(bool() | int() | float() as value) if abs(value) <= MAX_MAGNITUDE:
                return _Value(self._emit(Op.CONSTANT, constant=float(value)), isinstance(value, bool))
            case ast.Name(name):
                return self._named(name)
            case ast.Attribute(ast.Name(name), "x" | "y" | "z" as axis):
                return self._component(name, "xyz".index(axis))
            case ast.Subscript(ast.Name(name), ast.Constant(int(index))) if index < 3:
                raise DataError(f"cannot index `{name}`", hint=f"write `{name}.{'xyz'[index]}`")
            case ast.UnaryOp(ast.Not() | ast.USub() | ast.UAdd()):
                return self._unary(tree)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _Value(self._emit(_ARITHMETIC[type(op)], self._number(left), self._number(right)), False)
            case ast.BoolOp(op, parts):
                return self._fold(Op.MIN if isinstance(op, ast.And) else Op.MAX, [self._boolean(p) for p in parts])
            case ast.Compare(left, ops, rights):
                pairs = zip([left, *rights], ops, rights, strict=False)
                return self._fold(Op.MIN, [self._comparison(*pair) for pair in pairs])
            case ast.IfExp(test, body, orelse):
                return self._choice(test, body, orelse)
            case ast.Call(ast.Name(name), arguments, []):
                return _Value(self._call(name, arguments), False)
        raise _unreadable(ast.unparse(tree))

    def _named(self, name: str) -> _Value:
        if name in ("time", "finished"):
            if not self._in_transition:
                raise DataError(f"`{name}` belongs to a state, so only a transition's `when` can use it")
            return _Value(self._emit(Op.LOAD, TIME if name == "time" else FINISHED), name == "finished")
        if name in self.parameters.windows:
            return _Value(self._emit(Op.LOAD, self.parameters.windows[name] + IS_OPEN), True)
        if name not in self.parameters.by_name and name.lower() in _BOOLEANS:
            return _Value(self._emit(Op.CONSTANT, constant=_BOOLEANS[name.lower()]), True)
        if name not in self.parameters.by_name:
            known = [*self.parameters.by_name, *self.parameters.windows, *(["time", "finished"] * self._in_transition)]
            raise unknown("parameter or window" if self.parameters.windows else "parameter", name, known)
        declared = self.parameters.by_name[name]
        if declared.kind is Kind.VECTOR:
            raise DataError(f"`{name}` is a vector", hint=f"use one of its parts, such as `{name}.x`")
        self.parameters.used.add(name)
        return _Value(self._emit(Op.LOAD, declared.slots.start), declared.kind is not Kind.NUMBER)

    def _component(self, name: str, axis: int) -> _Value:
        if name not in self.parameters.by_name:
            raise unknown("parameter", name, self.parameters.by_name)
        declared = self.parameters.by_name[name]
        if declared.kind is not Kind.VECTOR or declared.slots.start + axis >= declared.slots.stop:
            raise DataError(f"`{name}` has no `{'xyz'[axis]}`", hint="only a vector has parts, as many as its default")
        self.parameters.used.add(name)
        return _Value(self._emit(Op.LOAD, declared.slots.start + axis), False)

    def _unary(self, tree: ast.UnaryOp) -> _Value:
        if isinstance(tree.op, ast.Not):
            return _Value(self._negation(self._boolean(tree.operand)), True)
        operand = self._number(tree.operand)
        if isinstance(tree.op, ast.UAdd):
            return _Value(operand, False)
        op, _, _, constant = self.instructions[operand]
        if op is Op.CONSTANT:
            return _Value(self._emit(Op.CONSTANT, constant=-constant), False)
        return _Value(self._emit(Op.SUBTRACT, self._emit(Op.CONSTANT), operand), False)

    def _negation(self, operand: int) -> int:
        return self._emit(Op.EQUAL, operand, self._emit(Op.CONSTANT))

    def _fold(self, op: Op, operands: list[int]) -> _Value:
        result = operands[0]
        for operand in operands[1:]:
            result = self._emit(op, result, operand)
        return _Value(result, True)

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> int:
        if type(op) in _ORDERINGS:
            ordering, swapped = _ORDERINGS[type(op)]
            a, b = self._number(left), self._number(right)
            return self._emit(ordering, *((b, a) if swapped else (a, b)))
        if not isinstance(op, ast.Eq | ast.NotEq):
            raise DataError("only <, <=, >, >=, == and != can compare values")
        first = self._value(left)
        equal = self._emit(Op.EQUAL, first.at, self._boolean(right) if first.is_boolean else self._number(right))
        return equal if isinstance(op, ast.Eq) else self._negation(equal)

    def _choice(self, test: ast.expr, body: ast.expr, orelse: ast.expr) -> _Value:
        condition, first = self._boolean(test), self._value(body)
        second = self._boolean(orelse) if first.is_boolean else self._number(orelse)
        chosen = self._emit(Op.ONLY_IF, first.at, condition), self._emit(Op.ONLY_IF, second, self._negation(condition))
        return _Value(self._emit(Op.ADD, *chosen), first.is_boolean)

    def _call(self, name: str, arguments: list[ast.expr]) -> int:
        if name not in _FUNCTIONS:
            raise unknown("function", name, _FUNCTIONS)
        if len(arguments) != _FUNCTIONS[name]:
            wanted = "1 value" if _FUNCTIONS[name] == 1 else f"{_FUNCTIONS[name]} values"
            raise DataError(f"`{name}` takes {wanted}, not {len(arguments)}")
        values = [self._number(argument) for argument in arguments]
        if name == "clamp":
            return self._emit(Op.MIN, self._emit(Op.MAX, values[0], values[1]), values[2])
        return self._emit(Op[name.upper()], values[0], values[-1])
