"""PST: a script in a small dialect of C."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from pipeline import limits
from pipeline.findings import BuildError

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

_TEXT = r'"[^"\n]*"' + r"|'[^'\n]*'"
_INCLUDE = re.compile(_TEXT + r'|//.*|/\*[\s\S]*?(?:\*/|\Z)|#[ \t]*include[ \t]*["<]([^">\n]*)[">]')
_GRAMMAR = r"""
start: (include | function | declare ";" | ";")*
include: INCLUDE
function: [TYPE] NAME "(" parameters ")" block
parameters: (parameter ("," parameter)* | TYPE)?
parameter: TYPE NAME
declare: TYPE variable ("," variable)*
variable: NAME ["[" expression "]"] ["=" expression]

block: "{" statement* "}"
?statement: block
    | simple ";"
    | ";" -> block
    | "if" "(" expression ")" "then"? statement ["else" statement] -> if
    | "for" "(" [simple] ";" [expression] ";" [simple] ")" statement -> for
    | "while" "(" expression ")" "do"? statement -> while
    | "do" block "while" "(" expression ")" ";" -> do
    | "return" [expression] ";" -> return
    | "break" ";" -> break
    | "continue" ";" -> continue
?simple: declare | expression

?expression: either | place (SET | CHANGE) expression -> assign
?either: both | either "||" both -> or
?both: equal | both "&&" equal -> and
?equal: less | equal EQUAL less -> binary
?less: sum | less LESS sum -> binary
?sum: product | sum SIGN product -> binary
?product: unary | product TIMES unary -> binary
?unary: atom | (SIGN | NOT) unary -> unary | STEP place -> step_before | place STEP -> step_after
?atom: place | NUMBER -> number | TEXT -> text | "(" expression ")"
    | NAME "(" (expression ("," expression)*)? ")" -> call
place: NAME ["[" expression "]"]

TYPE.2: /(int|float|bool|char|string|void)\b/
NAME: /[^\W\d]\w*/
NUMBER: /0[xX][0-9a-fA-F]{1,16}|\d{0,30}\.\d{1,30}f?|\d{1,30}\.?/
INCLUDE: /#[ \t]*include[ \t]*["<][^">\n]*[">]/
STEP.3: "++" | "--"
EQUAL.3: "==" | "!="
CHANGE.2: /[-+*\/%]=/
SET: "="
LESS: /[<>]=?/
SIGN: "+" | "-"
TIMES: "*" | "/" | "%"
NOT: "!"
SPACE.4: /[\s\x1a]+|\/\/.*|\/\*[\s\S]*?\*\//
%ignore SPACE
"""


def includes(text: str) -> list[tuple[str, int]]:
    """Each path that it includes, with the line. This needs no parser, so planning can use it."""
    found, line, counted_to = [], 1, 0
    for match in _INCLUDE.finditer(text):
        if match[1] is not None:
            line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
            found.append((match[1], line))
    return found


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark(f"{_GRAMMAR}TEXT: /{_TEXT}/", parser="lalr", lexer="basic")


@lru_cache(maxsize=16)  # Every stage includes the same few files.
def read(text: str, file: str) -> Tree[Token]:
    from lark import UnexpectedInput

    limits.require(len(text), limits.SCRIPT_BYTES, "characters of script", file)
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        token = getattr(error, "token", None) or getattr(error, "char", "")
        fault = f'"{str(token)[:40]}" is not expected here' if token else "It ends too early"
        remedy = "Look for a missing ; or bracket, or a Chinese punctuation mark, just before it."
        raise BuildError(f"{fault}. {remedy}", file, max(error.line, 1)) from None
