"""The interpreter runs a script within limits. The script can reach only the host functions that it is given."""

import math
import operator
import sys
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from lark import Token, Tree
from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import pst
from pipeline.phrases import Phrase, counted, phrase

Value = int | float | str
Host = Mapping[str, Callable[[list[Value]], Value | None]]
_Node = Tree[Token]
_Scope = dict[str, list[Value]]
"""Every variable is a list. The list has one value, unless the variable is an array."""

_START: dict[str, Value] = {"string": "", "float": 0.0}
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": math.fmod,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_PYTHON_FRAMES = 150 * limits.CALL_DEPTH
_CHARACTERS_IN_A_STEP = 32


class Ignored(Exception):
    """A host function raises `Ignored` for a call that would change the start, but that we cannot follow."""

    def __init__(self, call: Phrase) -> None:
        self.call = call


class _Jump(Struct):
    kind: str
    value: Value = 0


def as_number(value: Value) -> float:
    return 0 if isinstance(value, str) else value


def _whole(value: float) -> int:
    """Returns the value as a 32-bit integer, which wraps around."""
    return (int(value) + 2**31) % 2**32 - 2**31 if math.isfinite(value) else 0


class Interpreter:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._functions: dict[str, tuple[_Node, _Node | BuildError, str]] = {}
        self._globals: _Scope = {"true": [1], "false": [0]}
        self._locals = self._globals
        self._file, self._line, self._steps, self._depth = "", 1, 0, 0
        self.undefined: dict[str, tuple[str, int]] = {}
        """Each function that was called but does not exist maps to the file and line of its first call."""
        self.ignored: dict[Phrase, tuple[str, int]] = {}
        """Each call that the host ignores maps to the file and line where it was first made."""
        self.faults: list[BuildError] = []
        """These faults are in the bodies of functions. Calling such a function raises its fault."""

    def load(self, text: str, file: str, include: Callable[[str], None]) -> None:
        """Defines a file's functions and variables. `include` is called with each path that the file includes."""
        script = pst.read(text, file)
        self.faults += (body for body in script.bodies if isinstance(body, BuildError))
        for part in script.outline.children:
            assert isinstance(part, Tree)
            self._file = file
            if part.data == "include":
                include(pst.includes(str(part.children[0]))[0][0])
            elif part.data == "function":
                self._functions[str(part.children[1]).lower()] = part, script.bodies[int(str(part.children[-1]))], file
            else:
                self._guarded(partial(self._run, part))

    def call_if_defined(self, name: str, *arguments: Value) -> None:
        if name.lower() in self._functions:
            self._guarded(partial(self._invoke, name.lower(), list(arguments)))

    def _guarded(self, action: Callable[[], object]) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        try:
            action()
        except RecursionError:
            raise self._error(phrase("This is nested too deeply. Split it into simpler statements.")) from None

    def _error(self, message: Phrase) -> BuildError:
        return BuildError(message, self._file, self._line)

    def _require(self, amount: float, limit: int, what: Phrase) -> None:
        limits.require(amount, limit, what, self._file, self._line)

    def _count(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > limits.SCRIPT_STEPS:
            raise self._error(
                phrase(
                    "It is past the limit of {limit:,} steps. A loop here may never end.",
                    limit=limits.SCRIPT_STEPS,
                )
            )

    def _invoke(self, name: str, arguments: list[Value]) -> Value:
        function, body, file = self._functions[name]
        if isinstance(body, BuildError):
            raise body
        (parameters,) = (part for part in function.children if isinstance(part, Tree))
        self._require(self._depth + 1, limits.CALL_DEPTH, phrase("calls inside each other"))
        outer = self._locals, self._file, self._line
        self._locals, self._file, self._depth = {}, file, self._depth + 1
        self._line = getattr(function.children[1], "line", 1)
        self._count(len(parameters.children))
        for number, parameter in enumerate(part for part in parameters.children if isinstance(part, Tree)):
            kind, variable = map(str, parameter.children)
            self._locals[variable] = [_START.get(kind, 0)]
            for value in arguments[number : number + 1]:
                self._store(self._locals[variable], 0, value)
        jump = self._run(body)
        (self._locals, self._file, self._line), self._depth = outer, self._depth - 1
        return jump.value if jump else 0

    def _run(self, statement: Any) -> _Jump | None:
        self._count()
        parts = statement.children
        match statement.data:
            case "block":
                for inner in parts:
                    if jump := self._run(inner):
                        return jump
            case "if":
                branch = parts[1] if self._value(parts[0]) else parts[2]
                return self._run(branch) if branch else None
            case "for":
                return self._loop(*parts)
            case "while":
                return self._loop(None, parts[0], None, parts[1])
            case "do":
                return self._loop(None, parts[1], None, parts[0], test_first=False)
            case "switch":
                return self._switch(self._value(parts[0]), [case.children for case in parts[1:]])
            case "return" | "break" | "continue":
                return _Jump(statement.data, self._value(parts[0]) if parts and parts[0] else 0)
            case "declare":
                for variable in parts[1:]:
                    self._declare(parts[0], *variable.children)
            case _:
                self._value(statement)
        return None

    def _loop(self, first: Any, test: Any, after: Any, body: Any, test_first: bool = True) -> _Jump | None:
        if first:
            self._run(first)
        while not (test and test_first) or self._value(test):
            jump, test_first = self._run(body), True
            if jump and jump.kind != "continue":
                return jump if jump.kind == "return" else None
            if after:
                self._run(after)
        return None

    def _switch(self, value: Value, cases: list[list[Any]]) -> _Jump | None:
        """Each case is its value and its statements. The default has only the statements."""
        self._count(len(cases))
        matches = (n for n, case in enumerate(cases) if len(case) > 1 and self._value(case[0]) == value)
        default = next((n for n, case in enumerate(cases) if len(case) == 1), len(cases))
        for case in cases[next(matches, default) :]:
            if jump := self._run(case[-1]):
                return None if jump.kind == "break" else jump
        return None

    def _declare(self, kind: str, name: Token, size: Any, value: Any) -> None:
        self._line = name.line or 1
        count = _whole(as_number(self._value(size))) if size else 1
        self._require(count, limits.SCRIPT_ITEMS, phrase("values in an array"))
        self._count(1 + max(count, 0) // 16)
        cells = [_START.get(kind, 0)] * max(count, 1)
        if value:
            self._store(cells, 0, self._value(value))
        self._locals[name] = cells

    def _place(self, place: Any) -> tuple[list[Value], int]:
        name, index = place.children
        self._line = name.line
        cells = self._locals.get(name) or self._globals.get(name)
        if cells is None:
            raise self._error(phrase('The variable "{name}" has not been declared.', name=name))
        at = _whole(as_number(self._value(index))) if index else 0
        if not 0 <= at < len(cells):
            raise self._error(
                phrase(
                    "{name}[{at}] does not exist: {name} has {values}.",
                    name=name,
                    at=at,
                    values=counted(len(cells), "{count:,} value", "{count:,} values"),
                )
            )
        return cells, at

    def _store(self, cells: list[Value], at: int, value: Value) -> Value:
        """A variable keeps its type."""
        if isinstance(cells[at], str):
            self._require(len(str(value)), limits.SCRIPT_ITEMS, phrase("characters in a string"))
            self._count(len(str(value)) // _CHARACTERS_IN_A_STEP)
            cells[at] = str(value)
        else:
            cells[at] = _whole(as_number(value)) if isinstance(cells[at], int) else float(as_number(value))
        return cells[at]

    def _value(self, expression: Any) -> Value:
        """Evaluates an expression. A long string counts as many steps, so one limit bounds both time and memory."""
        value = self._evaluate(expression)
        self._count(1 + len(value) // _CHARACTERS_IN_A_STEP if isinstance(value, str) else 1)
        return value

    def _evaluate(self, expression: Any) -> Value:
        parts = expression.children
        match expression.data:
            case "place":
                cells, at = self._place(expression)
                return cells[at]
            case "text":
                return str(parts[0][1:-1])
            case "number":
                word = parts[0].lower()
                return float(word.rstrip("f")) if "." in word else _whole(int(word, 16 if "x" in word else 10))
            case "call":
                return self._call(parts[0], parts[1:])
            case "binary":
                return self._operate(self._value(parts[0]), parts[1], self._value(parts[2]))
            case "and":
                return int(bool(self._value(parts[0]) and self._value(parts[1])))
            case "or":
                return int(bool(self._value(parts[0]) or self._value(parts[1])))
            case "unary":
                return (
                    int(not self._value(parts[1]))
                    if parts[0] == "!"
                    else self._operate(0, parts[0], self._value(parts[1]))
                )
            case "assign":
                (cells, at), value = self._place(parts[0]), self._value(parts[2])
                return self._store(
                    cells, at, value if parts[1] == "=" else self._operate(cells[at], parts[1][0], value)
                )
            case _:
                sign, place = parts if expression.data == "step_before" else parts[::-1]
                cells, at = self._place(place)
                before, after = cells[at], self._store(cells, at, self._operate(cells[at], sign[0], 1))
                return after if expression.data == "step_before" else before

    def _operate(self, left: Value, sign: str, right: Value) -> Value:
        if isinstance(left, str) or isinstance(right, str):
            if sign in "-*/%":
                raise self._error(phrase('"{sign}" needs numbers, but has a string.', sign=sign))
            left, right = str(left), str(right)
            self._require(
                len(left) + len(right) if sign == "+" else 0, limits.SCRIPT_ITEMS, phrase("characters in a string")
            )
        try:
            result = _OPERATORS[sign](left, right)
        except (ArithmeticError, ValueError):
            raise self._error(phrase("This divides by zero, or its result is too large.")) from None
        is_whole = isinstance(result, bool) or (isinstance(left, int) and isinstance(right, int))
        value: Value = _whole(result) if is_whole else result
        return value

    def _call(self, name: Token, arguments: list[Any]) -> Value:
        values = [self._value(argument) for argument in arguments]
        self._line, key = name.line or 1, name.lower()
        if key in self._functions:
            return self._invoke(key, values)
        if key == "makestring" and len(values) == 3 and arguments[0].data == "place":
            return self._store(*self._place(arguments[0]), f"{values[1]}{_whole(as_number(values[2])):02}")
        try:
            if key in self._host:
                return self._host[key](values) or 0
            self.undefined.setdefault(str(name), (self._file, self._line))
        except Ignored as ignored:
            self.ignored.setdefault(ignored.call, (self._file, self._line))
        return 0
