"""A PST file is a script in a small dialect of C."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.phrases import phrase, sentences

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

_TEXT = r'"[^"\n]*"' + r"|'[^'\n]*'"
_INCLUDE = re.compile(_TEXT + r'|//.*|/\*[\s\S]*?(?:\*/|\Z)|#[ \t]*include[ \t]*["<]([^">\n]*)[">]')
_GRAMMAR = r"""
start: (include | function | declare ";" | ";")*
include: INCLUDE
function: [TYPE] NAME "(" parameters ")" BODY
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
    | "switch" "(" expression ")" "{" case* "}" -> switch
    | "return" [expression] ";" -> return
    | "break" ";" -> break
    | "continue" ";" -> continue
case: ("case" expression | "default") ":" statements
statements: statement* -> block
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
other: OTHER
OTHER.-1: /./
%declare BODY
"""


class Script(Struct):
    outline: Tree[Token]
    """The outline has the includes, variables and functions. Each function ends with its index in `bodies`."""
    bodies: list[Tree[Token] | BuildError]
    """Each body is parsed by itself, so that a fault in a function that never runs does not fail the level."""


def includes(text: str) -> list[tuple[str, int]]:
    """Returns each path that a script includes, with its line. This needs no parser, so planning can use it."""
    found, line, counted_to = [], 1, 0
    for match in _INCLUDE.finditer(text):
        if match[1] is not None:
            line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
            found.append((match[1], line))
    return found


@cache
def _parser() -> Lark:
    from lark import Lark

    return Lark(f"{_GRAMMAR}TEXT: /{_TEXT}/", parser="lalr", lexer="basic", start=["start", "block", "other"])


@lru_cache(maxsize=16)  # Every stage includes the same few files.
def read(text: str, file: str) -> Script:
    limits.require(len(text), limits.SCRIPT_BYTES, phrase("characters of script"), file)
    bodies: list[Tree[Token] | BuildError] = []
    outline = _parsed(list(_without_bodies(_parser().lex(text), bodies, file)), "start", file)
    if isinstance(outline, BuildError):
        raise outline
    return Script(outline, bodies)


def _without_bodies(tokens: Iterator[Token], bodies: list[Tree[Token] | BuildError], file: str) -> Iterator[Token]:
    for token in tokens:
        if token != "{":
            yield token
            continue
        body, depth = [token], 1
        while depth and (inner := next(tokens, None)):
            body.append(inner)
            depth += (inner == "{") - (inner == "}")
        bodies.append(parsed := _parsed(body, "block", file))
        if depth and isinstance(parsed, BuildError):  # Otherwise the later functions would be lost with no message.
            raise parsed
        yield token.update("BODY", str(len(bodies) - 1))


def _parsed(tokens: list[Token], rule: str, file: str) -> Tree[Token] | BuildError:
    from lark import UnexpectedToken

    parser = _parser().parse_interactive(start=rule)
    try:
        for token in tokens:
            parser.feed_token(token)
        tree: Tree[Token] = parser.feed_eof(tokens[-1] if tokens else None)  # type: ignore[no-untyped-call]
    except UnexpectedToken as error:
        word = "{" if error.token.type == "BODY" else error.token[:40]
        fault = phrase('"{word}" is not expected here.', word=word) if word else phrase("It ends too early.")
        remedy = phrase("Look for a missing ; or bracket, or a Chinese punctuation mark, just before it.")
        return BuildError(sentences(fault, remedy), file, max(error.line, 1))
    return tree
