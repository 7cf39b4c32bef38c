"""A scene for rule tests, in which measures are given as data and actions are only noted."""

import pkgutil
from collections.abc import Collection, Mapping
from math import nan
from typing import Any

from tumorules.kb import expressions as x
from tumorules.kb.memory import Fact, Record, Scope
from tumorules.kb.pack import Step
from tumorules.kb.vocabulary import Function


def squeezed(text: str) -> str:
    return "".join(text.split()).replace("'", '"')


class Pinned(dict[str, Any]):
    """Given values, which `measure` does not replace when the test gave it nothing to measure."""

    def __setitem__(self, key: str, value: Any) -> None:
        if not (key in self and x.is_missing(value)):
            super().__setitem__(key, value)


class DataScene:
    """A fact's payload holds its measures by key. `measures` holds all others by text."""

    def __init__(self, measures: Mapping[str, float], absent: Collection[str]) -> None:
        self.measures, self.absent = measures, absent
        self.not_given: list[str] = []

    def has(self, name: str) -> bool:
        return name not in self.absent

    def voxels(self, name: str) -> Any:
        raise NotImplementedError  # only measures and actions read voxels, and neither is evaluated here

    def voxels_of(self, fact: Fact) -> Any:
        raise NotImplementedError

    def call(self, function: Function, arguments: list[Any]) -> Any:
        import numpy as np

        with np.errstate(all="ignore"):
            return pkgutil.resolve_name(function.implementation)(*arguments) if function.elementwise else nan

    def measure(self, node: x.Measure, scope: Scope) -> float:
        if any(part.name in self.absent for part in node.required):
            return nan
        table, key = self.measures, measure_key(node)
        if owner := measure_owner(node):
            table = scope.facts[owner].payload
        if key not in table:
            self.not_given.append(node.text)
        return table.get(key, nan)

    def act(self, step: Step, scope: Scope) -> list[Record]:
        facts = sorted({scope.facts[variable].id for given in step.given for variable in given.node.variables})
        target = step.arguments.get("layer") or step.arguments.get("name")
        return [{"effect": "noted", "target": target, "facts": facts}]


def measure_owner(node: x.Measure) -> str | None:
    """The variable of the fact on which a test gives this measure, if it is of a fact at all."""
    return min(node.subject.variables or node.variables, default=None)


def measure_key(node: x.Measure) -> str:
    return squeezed(node.key if isinstance(node.subject, x.FactVoxels) else node.text)
