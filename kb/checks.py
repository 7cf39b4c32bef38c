"""Reports a test for the trace: the values that it compared, its margin, and which param would flip it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from tumorules.kb import expressions as x
from tumorules.kb.memory import Record, Scope, plain
from tumorules.kb.nudge import nudged
from tumorules.kb.schema import Param

BISECTIONS = 11


def check(test: x.Node, scope: Scope, cut: float) -> Record:
    """The outcome of a test. Its margin is positive where it passes with room to spare."""
    if isinstance(test, x.Comparison):
        left, right = test.children
        value, threshold = left.evaluate(scope), right.evaluate(scope)
        passed = bool(test.compare(value, threshold))
        record = {"test": test.text, "passed": passed, "left": left.text, "value": plain(value)}
        record |= {"op": test.symbol, "right": right.text, "threshold": plain(threshold)}
        if left.type == "number" and test.symbol[0] in "<>":
            record["margin"] = plain(float(value - threshold if test.symbol[0] == ">" else threshold - value))
        return record
    degree = float(test.evaluate(scope))
    record = {"test": test.text, "passed": degree >= cut}
    if 0 < degree < 1 or isinstance(test, x.Fuzzy):
        record |= {"degree": plain(degree), "margin": plain(degree - cut)}
    if isinstance(test, x.Fuzzy):
        value, *points = (plain(child.evaluate(scope)) for child in test.children)
        record |= {"left": test.children[0].text, "value": value, "op": "is", "right": test.term.name, "points": points}
    elif isinstance(test, x.And | x.Or | x.Not):
        record |= {"op": type(test).__name__.lower(), "parts": [check(part, scope, cut) for part in test.children]}
    return record


def check_all(tests: Sequence[x.Node], scope: Scope, cut: float, params: Mapping[str, Param]) -> list[Record]:
    """The outcome of each test, with flips on those that decide the whole by themselves."""
    checks = [check(test, scope, cut) for test in tests]
    failures = sum(not record["passed"] for record in checks)
    for record, test in zip(checks, tests, strict=True):
        if failures == (not record["passed"]):
            _add_flips(record, test, scope, cut, params)
    return checks


def shortfall(record: Record) -> float:
    """How far a test is from passing, from 0 to 1."""
    if record["passed"]:
        return 0.0
    if record.get("op") == "or":
        return min(map(shortfall, record["parts"]))
    if record.get("margin") is None:
        return 1.0
    if record["op"] == "is":  # the degree is flat far from the term, so use the distance to its nearest point
        gaps = (abs(record["value"] - point) for point in record["points"]) if record["value"] is not None else ()
        gap = min(gaps, default=1e9) if not record["degree"] else 0
        return float(0.5 * -record["margin"] + 0.5 * gap / (gap + 1))
    size = max(abs(record.get("value") or 0), abs(record.get("threshold") or 0), abs(record["margin"]))
    return float(abs(record["margin"]) / size) if size else 0.0


@lru_cache(maxsize=8192)
def _cheap_params(test: x.Node) -> tuple[str, ...]:
    """The params that can be varied without measuring anything again."""
    nodes = test.walk(stop=(x.Measure, x.Aggregate))
    return tuple(dict.fromkeys(node.name for node in nodes if isinstance(node, x.Param)))


def _add_flips(record: Record, test: x.Node, scope: Scope, cut: float, params: Mapping[str, Param]) -> None:
    """Note in `record` the value of each param, within a small change, at which the test goes the other way."""
    for name in _cheap_params(test):
        param = params[name]

        def flips(value: float, name: str = name) -> bool:
            changed = replace(scope, params={**scope.params, name: value})
            return bool((test.evaluate(changed) >= cut) != record["passed"])

        for far in nudged(param.value, param.range):
            if flips(far):
                near = param.value
                for _ in range(BISECTIONS):
                    middle = (near + far) / 2
                    near, far = (near, middle) if flips(middle) else (middle, far)
                record.setdefault("flips", {})[name] = plain(far)
                break
