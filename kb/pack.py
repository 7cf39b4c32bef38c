"""A pack that is checked and ready to run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tumorules.kb import schema
from tumorules.kb.errors import Place
from tumorules.kb.expressions import Named, Node, Param, required_inputs
from tumorules.kb.resolve import Resolved
from tumorules.kb.vocabulary import Action, Argument


@dataclass(frozen=True)
class Given:
    """An expression that an action was given."""

    node: Node
    argument: Argument


def map_leaves(tree: Any, convert: Callable[[Any], Any]) -> Any:
    if isinstance(tree, dict):
        return {key: map_leaves(value, convert) for key, value in tree.items()}
    if isinstance(tree, list):
        return [map_leaves(value, convert) for value in tree]
    return convert(tree)


@dataclass(frozen=True)
class Step:
    """One action of a rule.

    `set` and `measure` have no `action`, and the arguments `fact` (a variable or None), `name` and `value`.
    """

    keyword: str
    action: type[Action] | None
    arguments: dict[str, Any]  # dicts and lists of plain values and of Given
    writes: frozenset[str]  # keys, as Memory tracks them
    place: Place
    optional_maps: frozenset[str] = frozenset()

    @cached_property
    def given(self) -> list[Given]:
        leaves: list[Any] = []
        map_leaves(self.arguments, leaves.append)
        return [leaf for leaf in leaves if isinstance(leaf, Given)]


@dataclass(frozen=True)
class Pattern:
    variable: str
    kind: str
    tests: tuple[Node, ...]  # all must hold
    place: Place


@dataclass(frozen=True)
class Pick:
    key: Node
    highest: bool
    keep: Node


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    because: str
    place: Place
    condition_place: Place
    gates: tuple[Node, ...] = ()  # tests that mention no pattern's fact
    patterns: tuple[Pattern, ...] = ()
    unless: tuple[Pattern, ...] = ()
    pick: Pick | None = None
    steps: tuple[Step, ...] = ()
    priority: int = 0
    min_certainty: float = 0.5

    @cached_property
    def tests(self) -> tuple[Node, ...]:
        return (*self.gates, *(test for pattern in self.patterns for test in pattern.tests))

    @cached_property
    def conditions(self) -> tuple[Node, ...]:
        """Every expression that decides whether it fires."""
        negated = (test for pattern in self.unless for test in pattern.tests)
        return (*self.tests, *negated, *((self.pick.key, self.pick.keep) if self.pick else ()))

    @property
    def decides(self) -> bool:
        """Whether anything but the presence of its inputs can keep it from firing."""
        return bool(self.conditions or self.unless)

    @cached_property
    def expressions(self) -> tuple[Node, ...]:
        return (*self.conditions, *(given.node for step in self.steps for given in step.given))

    @cached_property
    def inputs(self) -> tuple[Named, ...]:
        """The maps and numbers that its actions need and do not make. It waits until they exist."""
        needed: dict[str, Named] = {}
        made: set[str] = set()
        for step in self.steps:
            parts = (part for given in step.given for part in required_inputs(given.node))
            needed.update({part.name: part for part in parts if part.name not in made})
            made |= step.writes
        return tuple(needed.values())

    @cached_property
    def watches(self) -> frozenset[str]:
        """The keys whose change can alter its matches."""
        kinds = {f"*{pattern.kind}" for pattern in (*self.patterns, *self.unless)}
        return frozenset(kinds).union(*(node.reads for node in (*self.conditions, *self.inputs)))


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    doc: str
    scope: str
    place: Place
    rules: tuple[Rule, ...]  # in file order, without those that are switched off
    gates: tuple[Node, ...] = ()
    within: Node | None = None

    @cached_property
    def agenda(self) -> tuple[Rule, ...]:
        return tuple(sorted(self.rules, key=lambda rule: -rule.priority))

    @cached_property
    def watchers(self) -> Mapping[str, list[int]]:
        """For each key, the agenda positions of the rules that watch it."""
        watchers: dict[str, list[int]] = {}
        for position, rule in enumerate(self.agenda):
            for key in rule.watches:
                watchers.setdefault(key, []).append(position)
        return watchers

    @cached_property
    def reads(self) -> frozenset[str]:
        """The keys of all that it may read."""
        optional = (step.optional_maps for rule in self.rules for step in rule.steps)
        return frozenset[str]().union(*(node.reads for node in self.nodes()), *optional)

    def nodes(self) -> Iterator[Node]:
        roots = (*self.gates, *([self.within] if self.within else []), *(n for r in self.rules for n in r.expressions))
        return (node for root in roots for node in root.walk())


@dataclass(frozen=True, eq=False)
class Pack:
    resolved: Resolved
    stages: tuple[Stage, ...]

    @property
    def head(self) -> schema.PackFile:
        """Its name, title, scope, sequences, labels and groups."""
        return self.resolved.head.spec

    def is_own(self, place: Place) -> bool:
        """Whether something is written in the pack's own file, rather than inherited or included."""
        return place.file == self.resolved.head.spot.file

    @cached_property
    def params(self) -> Mapping[str, schema.Param]:
        return {name: entry.spec for name, entry in self.resolved.params.items()}

    @cached_property
    def values(self) -> Mapping[str, float]:
        return {name: param.value for name, param in self.params.items()}

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        return {rule.id: rule for stage in self.stages for rule in stage.rules}

    @cached_property
    def groups(self) -> Mapping[str, list[int]]:
        """Label numbers by group. Without declared groups, all labels form the group "whole"."""
        numbers = {label.name: number for number, label in self.head.labels.items()}
        groups = self.head.groups or {"whole": list(numbers)}
        return {group: [numbers[name] for name in names] for group, names in groups.items()}

    @cached_property
    def data(self) -> dict[str, Any]:
        return self.resolved.as_data()

    @cached_property
    def sha256(self) -> str:
        return _digest(self.data)

    @cached_property
    def stage_hashes(self) -> tuple[str, ...]:
        """For each stage, a hash of all that its result depends on, but for the exam."""
        hashes = [_digest([self.data.get("labels"), self.data.get("sequences")])]
        for stage, data in zip(self.stages, self.data.get("stages", ()), strict=True):
            nodes = list(stage.nodes())
            params = {node.name: self.data["params"][node.name] for node in nodes if isinstance(node, Param)}
            terms = {term.name: self.data["terms"][term.name] for n in nodes if (term := getattr(n, "term", None))}
            hashes.append(_digest([hashes[-1], data, [rule.id for rule in stage.rules], params, terms]))
        return tuple(hashes[1:])


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()
