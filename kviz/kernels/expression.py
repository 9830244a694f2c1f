"""Turn typed text into arithmetic on arrays. The text is parsed and never run as Python."""

import ast
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from kviz.errors import KvizError

MAX_LENGTH = 200
MAX_DEPTH = 20

VARIABLES = ("d", "dot")
CONSTANTS = {"pi": np.pi, "e": np.e}
FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "exp": (np.exp, 1),
    "log": (np.log, 1),
    "sqrt": (np.sqrt, 1),
    "abs": (np.abs, 1),
    "sin": (np.sin, 1),
    "cos": (np.cos, 1),
    "sinc": (lambda x: np.sinc(x / np.pi), 1),
    "tanh": (np.tanh, 1),
    "min": (np.minimum, 2),
    "max": (np.maximum, 2),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    # A comparison is 1 or 0, and stays undefined where one of its sides is.
    ast.Lt: lambda a, b: np.heaviside(b - a, 0.0),
    ast.LtE: lambda a, b: np.heaviside(b - a, 1.0),
    ast.Gt: lambda a, b: np.heaviside(a - b, 0.0),
    ast.GtE: lambda a, b: np.heaviside(a - b, 1.0),
}
_AS_PRINTED = str.maketrans(
    {"^": "**", "²": "**2", "³": "**3", "−": "-", "·": "*", "×": "*", "π": "pi", "≤": "<=", "≥": ">="}
)
_TOKEN = re.compile(
    r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|(?P<name>[^\W\d]\w*)|[-+*/(),]|[<>]=?|(?P<other>\S)"
)
ALLOWED = f"Use d, dot, numbers, pi, e, + - * / ** < > and the functions {', '.join(FUNCTIONS)}."


@dataclass(frozen=True)
class Step:
    """An operation, and what it is applied to."""

    operation: Callable[..., Any]
    operands: tuple["Expression", ...]


Expression = Step | str | float


@lru_cache(maxsize=256)
def parse(text: str) -> Expression:
    """Read a formula in d and dot, or raise a KvizError that says what is wrong with it."""
    if len(text) > MAX_LENGTH:
        raise KvizError(f"The formula has {len(text):,} characters. Shorten it to {MAX_LENGTH} or fewer.")
    source = " ".join(text.translate(_AS_PRINTED).split())
    if not source:
        raise KvizError("The formula is empty. Type one in d and dot, such as exp(-d**2 / 2).")
    _check_tokens(source)
    try:
        tree = ast.parse(source, mode="eval")
    except (SyntaxError, MemoryError, RecursionError):
        raise KvizError(_syntax_advice(source)) from None
    return _convert(tree.body, source, depth=1)


def evaluate(expression: Expression, values: Mapping[str, Any]) -> Any:
    """The value of `expression`, given an array or a number for each variable in it."""
    if isinstance(expression, Step):
        return expression.operation(*(evaluate(operand, values) for operand in expression.operands))
    return values[expression] if isinstance(expression, str) else expression


def variables(expression: Expression) -> set[str]:
    """The variables that `expression` uses."""
    if isinstance(expression, Step):
        return set().union(*map(variables, expression.operands))
    return {expression} if isinstance(expression, str) else set()


def as_numpy(text: str) -> str:
    """The formula as Python source in `np`, d and dot. It is rebuilt from its parts, once they are checked."""
    parse(text)
    names = {"min": "np.minimum", "max": "np.maximum", "sinc": "(lambda x: np.sinc(x / np.pi))"}

    class Rewrite(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return node if node.id in VARIABLES else ast.Name(names.get(node.id, f"np.{node.id}"))

        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            return ast.Constant(float(str(node.value)))

        def visit_Compare(self, node: ast.Compare) -> ast.expr:
            self.generic_visit(node)
            return ast.BinOp(ast.Constant(1.0), ast.Mult(), node)

    return ast.unparse(Rewrite().visit(ast.parse(" ".join(text.translate(_AS_PRINTED).split()), mode="eval")))


def _check_tokens(source: str) -> None:
    for token in _TOKEN.finditer(source):
        name = token["name"]
        if token["other"] or (name and name not in (*VARIABLES, *CONSTANTS, *FUNCTIONS)):
            raise KvizError(f"A formula cannot contain {token[0]!r}. {ALLOWED}")


def _syntax_advice(source: str) -> str:
    opened, closed = source.count("("), source.count(")")
    if opened != closed:
        return f"The formula has {opened} opening and {closed} closing brackets. Make them match."
    return (
        "The formula cannot be read. Give every operator both of its sides, "
        "and write products with *, as in 2 * d."
    )


def _convert(node: ast.expr, source: str, depth: int) -> Expression:
    if depth > MAX_DEPTH:
        raise KvizError(f"The formula nests more than {MAX_DEPTH} operations deep. Simplify it.")

    def step(operation: Callable[..., Any], *operands: ast.expr) -> Step:
        return Step(operation, tuple(_convert(operand, source, depth + 1) for operand in operands))

    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id=name) if name in FUNCTIONS:
            raise KvizError(f"{name} is a function. Follow it with brackets, as in {_example(name)}.")
        case ast.Name(id=name):
            return CONSTANTS.get(name, name)
        case ast.UnaryOp(op=sign, operand=operand):
            return step(_OPERATORS[type(sign)], operand)
        case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            return step(_OPERATORS[type(op)], left, right)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in FUNCTIONS:
            function, count = FUNCTIONS[name]
            if len(arguments) != count:
                wanted = "one argument" if count == 1 else "two arguments"
                raise KvizError(f"{name} takes {wanted}, as in {_example(name)}.")
            return step(function, *arguments)
        case ast.Call():
            cure = "Write products with *, as in 2 * (d + 1)."
        case ast.Compare():
            cure = "Compare two things at a time, as in (1 < d) * (d < 2)."
        case ast.Tuple():
            cure = "Write decimals with a point, as in 0.5, and leave no brackets empty."
        case _:
            cure = ALLOWED
    raise KvizError(f"A formula cannot contain {ast.get_source_segment(source, node)!r}. {cure}")


def _example(function: str) -> str:
    return f"{function}(d)" if FUNCTIONS[function][1] == 1 else f"{function}(d, 1)"
