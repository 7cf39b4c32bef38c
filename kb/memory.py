"""What the rules know so far, and the bindings under which an expression is evaluated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import isfinite, nan
from typing import TYPE_CHECKING, Any, Protocol

from tumorules.kb import limits
from tumorules.kb.budget import Budget
from tumorules.kb.budget import LimitError as LimitError
from tumorules.kb.vocabulary import Function, Type

if TYPE_CHECKING:
    from tumorules.kb.expressions import Measure
    from tumorules.kb.pack import Step

Record = dict[str, Any]  # a part of the trace, ready for JSON
UNSET: dict[Type, Any] = {Type.NUMBER: nan, Type.TRUTH: False, Type.TEXT: "unknown"}


def plain(value: Any) -> Any:
    """A value as JSON holds it. Six digits also keep the last bits of a sum out of comparisons between runs."""
    if isinstance(value, float):
        return float(f"{value:.6g}") if isfinite(value) else None
    return value


@dataclass(eq=False)
class Fact:
    """A cluster or a region."""

    id: str
    kind: str
    attributes: dict[str, Any]  # "source", and what rules concluded
    payload: Any = None  # its voxels, which only the scene understands
    measured: dict[str, float] = field(default_factory=dict)  # the latest value of each measure that a rule asked for

    def copy(self) -> Fact:
        return Fact(self.id, self.kind, dict(self.attributes), self.payload, dict(self.measured))

    def describe(self) -> Record:
        tables = {"attributes": self.attributes, "measured": self.measured}
        return {key: {name: plain(value) for name, value in table.items()} for key, table in tables.items()}


class Scene(Protocol):
    """Everything about voxels. The runner backs it with images, and rule tests with data."""

    def has(self, name: str) -> bool:
        """Whether a map exists."""

    def voxels(self, name: str) -> Any:
        """A map or a layer, as an array."""

    def voxels_of(self, fact: Fact) -> Any: ...

    def call(self, function: Function, arguments: list[Any]) -> Any: ...

    def measure(self, node: Measure, scope: Scope) -> float: ...

    def act(self, step: Step, scope: Scope) -> list[Record]:
        """Carry out an action and return its effects."""


class Memory:
    """The facts and values of one pass of a stage, and which names have changed.

    Changes are tracked by key: the name of a map, layer or value, ".name" for an attribute, and "*kind" for facts.
    """

    def __init__(
        self, facts: Iterable[Fact] = (), values: Mapping[str, Any] | None = None, budget: Budget | None = None
    ) -> None:
        self.budget = budget or Budget.for_exam()
        self.facts: dict[str, list[Fact]] = {}
        for fact in facts:
            self.facts.setdefault(fact.kind, []).append(fact)
        self.values = dict(values or {})
        self.versions: dict[str, int] = {}
        self.changed: set[str] = set()
        self.measures: dict[tuple[Any, ...], Any] = {}

    def touch(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.versions[key] = self.versions.get(key, 0) + 1
            self.changed.add(key)

    def add(self, fact: Fact) -> None:
        facts = self.facts.setdefault(fact.kind, [])
        if len(facts) >= limits.FACTS:
            raise LimitError(f"It made more {fact.kind}s than the limit of {limits.FACTS:,}.")
        facts.append(fact)
        self.touch([f"*{fact.kind}"])


@dataclass(slots=True)
class Scope:
    params: Mapping[str, float]
    memory: Memory
    scene: Scene
    facts: Mapping[str, Fact] = field(default_factory=dict)  # by the pattern's variable
    observed: dict[str, Any] | None = None  # if set, collects each named number that is read
    compared: dict[Any, tuple[Any, Any, Any]] | None = None  # if set, collects the sides and result of map comparisons

    def bind(self, facts: Mapping[str, Fact]) -> Scope:
        return Scope(self.params, self.memory, self.scene, facts)
