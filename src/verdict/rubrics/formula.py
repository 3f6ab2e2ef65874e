"""Formulas: parsed by a grammar and run as closures over floats, so that they never reach `eval`."""

import math
import operator
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from verdict.core.errors import suggest

MAX_LENGTH = 10_000
MAX_DEPTH = 200

_GRAMMAR = r"""
?start: choice
?choice: either | either "?" choice ":" choice -> conditional
?either: both | either ("or" | "||") both -> any_of
?both: negation | both ("and" | "&&") negation -> all_of
?negation: comparison | ("not" | "!") negation -> negate
?comparison: sum | sum COMPARE sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | (PLUS | MINUS) signed -> sign
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | NAME -> variable | NAME "(" choice ("," choice)* ")" -> call | "(" choice ")"
COMPARE: "<=" | ">=" | "==" | "!=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/" | "%"
POWER: "^"
NAME: /[^\W\d]\w*(\.\w+)*/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?/
%ignore /\s+/
"""

Variables = Mapping[str, float]


class FormulaError(ValueError):
    """A formula cannot be read, or has no value for these variables."""


class Formula(NamedTuple):
    compute: Callable[[Variables], float]
    names: frozenset[str] = frozenset()
    depth: int = 0

    def __call__(self, variables: Variables) -> float:
        try:
            result = float(self.compute(variables))
        except KeyError as error:
            raise FormulaError(f"the formula needs `{error.args[0]}`, which this case lacks") from None
        except (ArithmeticError, ValueError) as error:
            raise FormulaError(f"the formula has no value here: {error}") from None
        if not math.isfinite(result):
            raise FormulaError("the formula's value is not a finite number")
        return result


def round_half_up(value: float, digits: float = 0) -> float:
    shift = math.pow(10, int(digits))
    return math.floor(round(value * shift, 9) + 0.5) / shift


def _rescale(value: float, low: float, high: float, to_low: float = 0, to_high: float = 1) -> float:
    return to_low + (value - low) / (high - low) * (to_high - to_low)


_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "^": math.pow,
}
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
# Each with the numbers of arguments that it takes; none listed means any.
_FUNCTIONS: dict[str, tuple[Callable[..., float], tuple[int, ...]]] = {
    "min": (lambda *values: min(values), ()),
    "max": (lambda *values: max(values), ()),
    "sum": (lambda *values: math.fsum(values), ()),
    "avg": (lambda *values: math.fsum(values) / len(values), ()),
    "abs": (abs, (1,)),
    "round": (round_half_up, (1, 2)),
    "floor": (math.floor, (1,)),
    "ceil": (math.ceil, (1,)),
    "sqrt": (math.sqrt, (1,)),
    "log": (math.log, (1, 2)),
    "exp": (math.exp, (1,)),
    "pow": (math.pow, (2,)),
    "clamp": (lambda value, low=0, high=1: min(max(value, low), high), (1, 3)),
    "scale": (_rescale, (3, 5)),
}


def _joined(compute: Callable[[Variables], float], *parts: Formula) -> Formula:
    depth = 1 + max(part.depth for part in parts)
    if depth > MAX_DEPTH:
        raise FormulaError(f"the formula chains more than {MAX_DEPTH} operations; use sum(…) or avg(…)")
    return Formula(compute, frozenset().union(*(part.names for part in parts)), depth)


class _Compiler:
    """One method per rule of the grammar."""

    def number(self, parts: list[Any]) -> Formula:
        value = float(parts[0])
        return Formula(lambda _: value)

    def variable(self, parts: list[Any]) -> Formula:
        name = str(parts[0])
        if name in ("true", "false"):
            return self.number([name == "true"])
        return Formula(operator.itemgetter(name), frozenset([name]))

    def sign(self, parts: list[Any]) -> Formula:
        return self.binary([self.number([0]), *parts])

    def binary(self, parts: list[Any]) -> Formula:
        left, symbol, right = parts
        a, b = left.compute, right.compute
        if compare := _COMPARISONS.get(symbol):
            return _joined(lambda v: float(compare(round(a(v), 9), round(b(v), 9))), left, right)
        apply = _OPERATORS[symbol]
        return _joined(lambda v: apply(a(v), b(v)), left, right)

    def negate(self, parts: list[Formula]) -> Formula:
        return _joined(lambda v: float(not parts[0].compute(v)), *parts)

    def all_of(self, parts: list[Formula]) -> Formula:
        return _joined(lambda v: float(all(part.compute(v) for part in parts)), *parts)

    def any_of(self, parts: list[Formula]) -> Formula:
        return _joined(lambda v: float(any(part.compute(v) for part in parts)), *parts)

    def conditional(self, parts: list[Formula]) -> Formula:
        condition, then, otherwise = parts
        return _joined(lambda v: (then if condition.compute(v) else otherwise).compute(v), *parts)

    def call(self, parts: list[Any]) -> Formula:
        name, *arguments = parts
        if name != "if" and name not in _FUNCTIONS:
            raise FormulaError(f"unknown function `{name}`. {suggest(name, [*_FUNCTIONS, 'if'])}")
        function, counts = _FUNCTIONS.get(name, (None, (3,)))
        if counts and len(arguments) not in counts:
            raise FormulaError(
                f"`{name}` takes {' or '.join(map(str, counts))} arguments, not {len(arguments)}"
            )
        if function is None:
            return self.conditional(arguments)
        return _joined(
            lambda v: float(function(*[argument.compute(v) for argument in arguments])), *arguments
        )


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(_GRAMMAR, parser="lalr", transformer=_Compiler())


@lru_cache(maxsize=256)
def compile_formula(source: str) -> Formula:
    from lark import UnexpectedInput

    if len(source) > MAX_LENGTH:
        raise FormulaError(f"the formula is longer than {MAX_LENGTH:,} characters")
    try:
        formula: Formula = _parser().parse(source)
    except UnexpectedInput as error:
        raise FormulaError(
            f"the formula cannot be read at column {error.column}; check its operators and brackets"
        ) from None
    return formula
