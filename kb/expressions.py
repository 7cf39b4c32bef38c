"""Type-checked expressions and how they are evaluated.

A number without a value, such as the mean of no voxels, is NaN, and every comparison with it is false. A condition
evaluates to its degree, from 0 to 1. Maps and voxel sets are arrays that the scene supplies.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from math import fsum, isfinite, nan
from typing import Any

from tumorules.kb.memory import UNSET, LimitError, Scope
from tumorules.kb.terms import Term
from tumorules.kb.vocabulary import Argument, Function, Type

ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "**": operator.pow,
}
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "count": len,
    "total": fsum,
    "lowest": lambda values: min(values, default=nan),
    "highest": lambda values: max(values, default=nan),
    "average": lambda values: fsum(values) / len(values) if values else nan,
}


def is_missing(value: Any) -> bool:
    return isinstance(value, float) and value != value


@dataclass(eq=False)
class Node:
    text: str
    type: Type
    children: tuple[Node, ...] = ()
    variables: frozenset[str] = field(init=False)  # the patterns' facts that it depends on
    reads: frozenset[str] = field(init=False)  # keys, as Memory tracks them

    def __post_init__(self) -> None:
        self.variables = frozenset().union(*(child.variables for child in self.children))
        self.reads = frozenset().union(*(child.reads for child in self.children))

    def evaluate(self, scope: Scope) -> Any:
        raise NotImplementedError

    def walk(self, stop: tuple[Any, ...] = ()) -> Iterator[Node]:
        """This node and all below it, but nothing below a node of a class in `stop`."""
        yield self
        if not isinstance(self, stop):
            for child in self.children:
                yield from child.walk(stop)

    def conjuncts(self) -> tuple[Node, ...]:
        return (self,)

    def identity(self, scope: Scope) -> tuple[Any, ...]:
        """Equal for as long as the value is."""
        versions = scope.memory.versions
        facts = [(variable, scope.facts[variable].id) for variable in self.variables]
        return (self.text, *facts, sum([versions.get(key, 0) for key in self.reads]))

    def seen(self, scope: Scope, value: Any) -> Any:
        if scope.observed is not None:
            scope.observed[self.text] = value
        return value


@dataclass(eq=False, kw_only=True)
class Constant(Node):
    value: Any

    def evaluate(self, scope: Scope) -> Any:
        return self.value


@dataclass(eq=False, kw_only=True)
class Param(Node):
    name: str

    def evaluate(self, scope: Scope) -> Any:
        return self.seen(scope, scope.params[self.name])


@dataclass(eq=False, kw_only=True)
class Named(Node):
    name: str

    def __post_init__(self) -> None:
        super().__post_init__()
        self.reads |= {self.name}


class Value(Named):
    """What rules concluded about the exam or the slice."""

    def evaluate(self, scope: Scope) -> Any:
        return self.seen(scope, scope.memory.values.get(self.name, UNSET[self.type]))


class Voxels(Named):
    """A map or a layer."""

    def evaluate(self, scope: Scope) -> Any:
        return scope.scene.voxels(self.name)


@dataclass(eq=False, kw_only=True)
class FactVoxels(Node):
    variable: str

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variables |= {self.variable}

    def evaluate(self, scope: Scope) -> Any:
        return scope.scene.voxels_of(scope.facts[self.variable])


@dataclass(eq=False, kw_only=True)
class Attribute(Node):
    variable: str
    name: str

    def __post_init__(self) -> None:
        self.variables, self.reads = frozenset([self.variable]), frozenset([f".{self.name}"])

    def evaluate(self, scope: Scope) -> Any:
        return self.seen(scope, scope.facts[self.variable].attributes.get(self.name, UNSET[self.type]))


def required_inputs(node: Node) -> list[Named]:
    """The maps and numbers without which `node` has no value."""
    named = [part for part in node.walk(stop=(First, Has, Aggregate)) if isinstance(part, Named)]
    return [part for part in named if part.type in (Type.MAP, Type.NUMBER)]


def is_present(node: Named, scope: Scope) -> bool:
    if node.type is Type.MAP:
        return scope.scene.has(node.name)
    return not is_missing(scope.memory.values.get(node.name, nan))


def evaluate_argument(argument: Argument, node: Node, scope: Scope) -> Any:
    value = node.evaluate(scope)
    if argument.type is Type.NUMBER and (complaint := argument.complaint(value)):
        raise LimitError(complaint)
    return value


@dataclass(eq=False, kw_only=True)
class Call(Node):
    function: Function

    def evaluate(self, scope: Scope) -> Any:
        pairs = zip(self.function.arguments, self.children, strict=False)
        value = scope.scene.call(self.function, [evaluate_argument(*pair, scope) for pair in pairs])
        return float(value) if self.type is Type.NUMBER else value


@dataclass(eq=False, kw_only=True)
class Measure(Node):
    """A measure of a voxel set, or a statistic of a map in it. The children are the set, the map, the arguments."""

    function: Function
    key: str  # its text without the subject, such as "flair.mean"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.required = required_inputs(self)

    @property
    def subject(self) -> Node:
        return self.children[0]

    def arguments(self, scope: Scope) -> list[Any]:
        nodes = self.children[2 if self.function.form == "statistic" else 1 :]
        return [evaluate_argument(*pair, scope) for pair in zip(self.function.arguments, nodes, strict=False)]

    def evaluate(self, scope: Scope) -> Any:
        identity = self.identity(scope)
        value = scope.memory.measures.get(identity)
        if value is None:
            value = scope.scene.measure(self, scope)
            scope.memory.measures[identity] = value
            if isinstance(self.subject, FactVoxels) and len(self.variables) == 1:
                scope.facts[self.subject.variable].measured[self.key] = value
        return self.seen(scope, value)


@dataclass(eq=False, kw_only=True)
class Arithmetic(Node):
    symbol: str

    def evaluate(self, scope: Scope) -> Any:
        left, right = self.children[0].evaluate(scope), self.children[1].evaluate(scope)
        if self.type is Type.MAP:
            return ARITHMETIC[self.symbol](left, right)
        try:
            value = float(ARITHMETIC[self.symbol](float(left), float(right)))
        except (ArithmeticError, TypeError):  # TypeError: the root of a negative number
            return nan
        return value if isfinite(value) else nan


@dataclass(eq=False, kw_only=True)
class Comparison(Node):
    symbol: str

    def evaluate(self, scope: Scope) -> Any:
        left, right = self.children[0].evaluate(scope), self.children[1].evaluate(scope)
        result = self.compare(left, right)
        if scope.compared is not None and self.type is Type.MASK:
            scope.compared[self] = left, right, result
        return result

    def compare(self, left: Any, right: Any) -> Any:
        if self.type is Type.MASK:
            if self.symbol == "!=" and (is_missing(left) or is_missing(right)):
                return left == right  # false for every voxel
            return COMPARISONS[self.symbol](left, right)
        return left == left and right == right and COMPARISONS[self.symbol](left, right)


@dataclass(eq=False, kw_only=True)
class Fuzzy(Node):
    """`value is term`. The children are the value, then the term's points."""

    term: Term

    def evaluate(self, scope: Scope) -> Any:
        value, *points = (child.evaluate(scope) for child in self.children)
        return self.term.degree(value, points)


class And(Node):
    def evaluate(self, scope: Scope) -> Any:
        if self.type is Type.MASK:
            return reduce(operator.and_, (child.evaluate(scope) for child in self.children))
        degree = 1.0
        for child in self.children:
            if not (degree := min(degree, child.evaluate(scope))):
                break
        return degree

    def conjuncts(self) -> tuple[Node, ...]:
        return tuple(part for child in self.children for part in child.conjuncts())


class Or(Node):
    def evaluate(self, scope: Scope) -> Any:
        values = (child.evaluate(scope) for child in self.children)
        return reduce(operator.or_, values) if self.type is Type.MASK else max(values)


class Not(Node):
    def evaluate(self, scope: Scope) -> Any:
        value = self.children[0].evaluate(scope)
        return ~value if self.type is Type.MASK else 1 - value


class Has(Node):
    """Whether a map exists, or a number has a value."""

    def evaluate(self, scope: Scope) -> Any:
        child = self.children[0]
        if not all(is_present(part, scope) for part in required_inputs(child)):
            return False
        return child.type is not Type.NUMBER or not is_missing(child.evaluate(scope))


class First(Node):
    """The first of its children that has a value."""

    def evaluate(self, scope: Scope) -> Any:
        for child in self.children:
            if all(is_present(part, scope) for part in required_inputs(child)):
                value = child.evaluate(scope)
                if not is_missing(value):
                    return value
        if self.type is Type.NUMBER:
            return nan
        raise LimitError(f"Nothing in {self.text} is available. Give it a last choice, or a condition with has().")


@dataclass(eq=False, kw_only=True)
class Aggregate(Node):
    """`highest(r.volume for r in region if ...)`. The children are the value, then the conditions."""

    name: str
    variable: str
    kind: str

    def __post_init__(self) -> None:
        super().__post_init__()
        self.variables -= {self.variable}
        self.reads |= {f"*{self.kind}"}

    def evaluate(self, scope: Scope) -> Any:
        identity = self.identity(scope)
        if identity not in scope.memory.measures:
            value, *conditions = self.children
            facts = scope.memory.budget.each(scope.memory.facts.get(self.kind, ()))
            scopes = (scope.bind({**scope.facts, self.variable: fact}) for fact in facts)
            kept = (inner for inner in scopes if all(test.evaluate(inner) >= 0.5 for test in conditions))
            values = [1.0 if self.name == "count" else value.evaluate(inner) for inner in kept]
            scope.memory.measures[identity] = float(AGGREGATES[self.name]([v for v in values if not is_missing(v)]))
        return self.seen(scope, scope.memory.measures[identity])
