"""The voxels that one pass of a stage sees: the volume, a box in it, or a slice."""

import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import replace
from functools import cache, reduce
from math import nan, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tumorules.kb import expressions as x
from tumorules.kb.memory import Fact, Memory, Record, Scope, plain
from tumorules.kb.pack import Given, Pack, Step, map_leaves
from tumorules.kb.steps import LABELED
from tumorules.kb.vocabulary import Function, Type
from tumorules.runner.imaging.patch import Box, Map, Mask, Patch, origin_of, shape_of, widened
from tumorules.runner.run.state import State
from tumorules.runner.run.store import LABEL_PREFIX
from tumorules.runner.vocabulary.arguments import OPERATION_PASSES, SLOW_PASSES

SAMPLE_VOXELS = 12_000_000  # kept for further measures of the same sets, were each as large as the scene
FINEST_MM = 0.5  # finer voxels cost no more each, so that a pack that runs on a picture runs on its enlargement
LENGTHS = ("mm", "up_to")  # the arguments that say how far a word reaches


@cache
def _implementation(path: str) -> tuple[Callable[..., Any], tuple[str, ...]]:
    """A word's function, and which of `spacing`, `shape` and `charge` it asks for."""
    function = pkgutil.resolve_name(path)
    asked = inspect.signature(function).parameters if inspect.isfunction(function) else ()
    return function, tuple(name for name in ("spacing", "shape", "charge") if name in asked)


def _comparison(node: Any, left: Any, right: Any) -> Record:
    """How the trace describes the comparison of a map. Only a side that is one number has its value there."""
    record = {"test": node.text, "left": node.children[0].text, "op": node.symbol, "right": node.children[1].text}
    return record | {key: plain(side) for key, side in (("value", left), ("threshold", right)) if not np.ndim(side)}


class ImageScene:
    """Arrays here have the shape of the scene's box, and are never changed in place."""

    def __init__(self, pack: Pack, state: State, box: Box, z: int | None, *, trust: bool = False) -> None:
        self.pack, self.state, self.box, self.z, self.trust = pack, state, box, z, trust
        self.origin, self.shape, self.spacing = origin_of(box), shape_of(box), state.spacing
        self.written: dict[str, NDArray[Any]] = {}
        facts = state.facts.get(z, []) if z is not None else [f for group in state.facts.values() for f in group]
        sizes = {"pixel": (self.spacing[1] + self.spacing[2]) / 2, "slice_thickness": self.spacing[0]}
        self.memory = Memory(facts, state.values[None] | state.values.get(z, {}) | sizes, state.log.budget)
        self._cut: dict[str, NDArray[Any]] = {}
        self._samples: dict[tuple[Any, ...], Any] = {}

    def has(self, name: str) -> bool:
        return name in self.written or name in self.state.arrays

    def charge(self, work: float) -> None:
        self.memory.budget.spend("work", work)

    def voxels(self, name: str) -> NDArray[Any]:
        array = self._voxels(name)
        self.charge(array.nbytes)
        return array

    def _voxels(self, name: str) -> NDArray[Any]:
        if name in self.written:
            return self.written[name]
        if name == LABELED:
            layers = (LABEL_PREFIX + label.name for label in self.pack.head.labels.values())
            return np.asarray(reduce(np.logical_or, map(self.voxels, layers)))
        if name not in self._cut:
            patch = self.state.arrays.get(name)
            array = patch.cut(self.box) if patch else np.zeros(self.shape, bool)
            if array.dtype not in (bool, np.float32):  # converting a sequence again is cheaper than holding it twice
                return array.astype(np.float32)
            self._cut[name] = np.ascontiguousarray(array)
        return self._cut[name]

    def voxels_of(self, fact: Fact) -> Mask:
        mask: Mask = fact.payload.cut(self.box)
        self.charge(mask.nbytes)
        return mask

    def call(self, function: Function, arguments: list[Any]) -> Any:
        if not function.elementwise:
            arguments = self._as_arrays(function, arguments)
            stays_near = function.returns is Type.MASK and function.arguments[0].type is Type.MASK
            self._charge_for(function, arguments, Patch.tight(arguments[0]).box if stays_near else None)
        result = self._apply(function.implementation, *arguments)
        return result.astype(np.float32, copy=False) if function.returns is Type.MAP and np.ndim(result) else result

    def _as_arrays(self, function: Function, arguments: list[Any]) -> list[Any]:
        pairs = zip(function.arguments, arguments, strict=False)
        return [self.as_map(value) if declared.type is Type.MAP else value for declared, value in pairs]

    def as_map(self, value: Any) -> Map:
        return value if np.ndim(value) else np.broadcast_to(np.float32(value), self.shape)

    def _apply(self, path: str, *arguments: Any) -> Any:
        function, asked = _implementation(path)
        return function(*arguments, **{name: getattr(self, name) for name in asked})

    def measure(self, node: x.Measure, scope: Scope) -> float:
        if not all(x.is_present(part, scope) for part in node.required):
            return nan
        identity = node.subject.identity(scope)
        subject: Patch = self._remembered(identity, lambda: self._subject(node.subject, scope))
        if not subject.count:
            return node.function.when_empty
        first: Any = subject
        if node.function.form == "statistic":
            feature = node.children[1]
            key = (identity, feature.text, scope.memory.versions.get(feature.text))
            first = values = self._remembered(key, lambda: feature.evaluate(scope)[subject.box][subject.data])
            if node.function.needs_order:
                first = self._remembered((*key, "sorted"), lambda: np.sort(values))
        arguments = self._as_arrays(node.function, node.arguments(scope))
        self._charge_for(node.function, arguments, subject.box)
        return float(self._apply(node.function.implementation, first, *arguments))

    def _charge_for(self, function: Function, arguments: list[Any], near: Box | None) -> None:
        """A word works on the whole scene or `near` a box, and once more for each voxel that it reaches across."""
        if not arguments and near is not None:  # most measures, and there are thousands
            return self.charge(prod(shape_of(near)) * SLOW_PASSES.get(function.name, OPERATION_PASSES))
        pairs = zip(function.arguments, arguments, strict=False)
        mm = max((value for declared, value in pairs if declared.name in LENGTHS and value > 0), default=0)
        reach = [int(min(mm / step, length - 1)) for step, length in zip(self.spacing, self.shape, strict=True)]
        across = sum(min(each, mm / FINEST_MM) for each in reach)
        voxels = prod(self.shape if near is None else shape_of(widened(near, reach, self.shape)))
        return self.charge(voxels * (SLOW_PASSES.get(function.name, OPERATION_PASSES) + 2 * across))

    def _subject(self, node: x.Node, scope: Scope) -> Patch:
        if isinstance(node, x.FactVoxels):
            patch: Patch = scope.facts[node.variable].payload
            if all(a.start >= b.start and a.stop <= b.stop for a, b in zip(patch.box, self.box, strict=True)):
                return patch.moved(self.origin, -1)
        return Patch.tight(node.evaluate(scope))

    def _remembered(self, key: tuple[Any, ...], make: Callable[[], Any]) -> Any:
        value = self._samples.pop(key, None)
        self._samples[key] = value = make() if value is None else value
        if len(self._samples) > max(3, SAMPLE_VOXELS // prod(self.shape)):
            del self._samples[next(iter(self._samples))]
        return value

    def act(self, step: Step, scope: Scope) -> list[Record]:
        assert step.action is not None
        evidence: Record = {}

        def evaluate(leaf: Any) -> Any:
            if not isinstance(leaf, Given):
                return leaf
            if any(leaf is step.arguments.get(key) for key in ("voxels", "value")):
                evidence["formula"] = leaf.node.text
                if leaf.node.type is Type.MASK and self.state.log.record:
                    return self._tested(leaf.node, scope, evidence.setdefault("tests", []))
            value = x.evaluate_argument(leaf.argument, leaf.node, scope)
            return self.as_map(value) if leaf.argument.type is Type.MAP else value

        effects: list[Record] = _implementation(step.action.implementation)[0](
            self, **map_leaves(step.arguments, evaluate)
        )
        if effects:
            effects[0] |= evidence
        return effects

    def _tested(self, node: x.Node, scope: Scope, tests: list[Record]) -> Mask:
        """Evaluate a voxel set, and keep the outcome of each part joined by `and`, so any voxel can be explained."""
        masks = []
        for part in node.conjuncts():
            compared: dict[x.Node, tuple[Any, Any, Any]] = {}
            masks.append(part.evaluate(replace(scope, compared=compared)))
            record: Record = _comparison(part, *compared.pop(part)[:2]) if part in compared else {"test": part.text}
            if inner := [each for each in part.walk(stop=(x.Measure,)) if each in compared]:
                record["parts"] = [
                    _comparison(each, *compared[each][:2])
                    | {"array": self.state.log.add(Patch.tight(compared[each][2], self.origin))}
                    for each in inner
                ]
            if isinstance(part, x.Voxels) and part.name != LABELED:
                record["layer"] = part.name
            elif isinstance(part, x.FactVoxels):
                record["fact"] = scope.facts[part.variable].id
            else:
                record["reads"] = sorted({n.name for n in part.walk(stop=(x.Measure,)) if isinstance(n, x.Voxels)})
                record["array"] = self.state.log.add(Patch.tight(masks[-1], self.origin))
            tests.append(record)
        return np.asarray(reduce(np.logical_and, masks))

    def describe(self, mask: Patch) -> Record:
        """How the trace refers to a voxel set in the working grid."""
        number = self.state.log.add(mask, always=True)
        return {"array": number, "voxels": mask.count, "slices": self.state.grid.slices_of(mask)}

    def set_map(self, name: str, values: Map) -> Record:
        if not np.isfinite(values.min() + values.max()):
            values = np.nan_to_num(values, posinf=0, neginf=0)
        self.charge(OPERATION_PASSES * values.size)
        self.written[name] = values = np.ascontiguousarray(values, np.float32)
        return {"effect": "map", "map": name, "array": self.state.log.add(Patch(self.origin, values))}

    def set_layer(self, name: str, mask: Mask) -> Record:
        old = self.voxels(name) if self.has(name) else None
        self.written[name] = mask
        effect: Record = {"effect": "layer", "layer": name}
        for key, change in {"added": mask}.items() if old is None else (("added", mask > old), ("removed", old > mask)):
            if (patch := Patch.tight(change, self.origin)).data.size:
                effect[key] = self.describe(patch)
        return effect

    def add_fact(self, kind: str, mask: Patch, attributes: dict[str, Any], **details: Any) -> str:
        """Make a fact of a tight patch in the scene. Returns its id."""
        state, mask = self.state, mask.moved(self.origin)
        fact = Fact(f"{kind[0]}{len(state.fact_records) + 1}", kind, attributes, mask)
        self.memory.add(fact)
        state.facts.setdefault(self.z, []).append(fact)
        state.fact_records[fact.id] = {"id": fact.id, "kind": kind, **self.describe(mask), **details}
        return fact.id
