"""The first decision in which two runs of one exam part."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import zip_longest
from math import isclose
from typing import Any

from tumorules.runner.audit.decisions import Narrator
from tumorules.runner.audit.record import Record, RunRecord, checksum

TOLERANCE = 2e-5  # the last of the trace's six digits may differ between processors

View = Callable[[RunRecord, Record], Any]  # what counts of an event; None if nothing does


@dataclass(frozen=True)
class Divergence:
    step: int  # in the run that has the decision
    rule: str
    first: str  # what each run did, in words
    second: str


def every_detail(record: RunRecord, event: Record) -> Any:
    """For runs of one pack, which should agree in every value."""
    return event


def outcome(record: RunRecord, event: Record) -> Any:
    """For runs of two packs: what a firing did to voxels, facts and findings, whatever the numbers that led to it."""

    def voxels(described: Record) -> Any:
        patch = record.array(described["array"])
        return [record.grid.file_voxel(patch.origin), list(patch.data.shape), checksum(patch.data.tobytes())]

    def essence(effect: Record) -> Any:
        if effect["effect"] == "layer":
            changes = {key: voxels(effect[key]) for key in ("added", "removed") if key in effect}
            return changes and [effect["layer"], changes]
        if effect["effect"] == "facts":
            return [voxels(record.fact[name]) for name in effect["facts"]]
        if effect["effect"] == "map" or effect["action"] == "measure":
            return None
        return [effect.get(key) for key in ("effect", "name", "value", "labels", "groups")]

    effects = list(filter(None, map(essence, event.get("effects", ()))))
    return [event.get("slice"), effects, [e["fact"] for e in event["effects"] if "fact" in e]] if effects else None


def first_divergence(first: RunRecord, second: RunRecord, view: View = every_detail) -> Divergence | None:
    def seen(record: RunRecord) -> Any:
        return ((event, part) for event in record.events if (part := view(record, event)) is not None)

    for (one, a), (other, b) in zip_longest(seen(first), seen(second), fillvalue=(None, None)):
        if not _agree(a, b):
            lead = one or other
            if view is not every_detail:
                # One run may have a firing that the other lacks. The other's word on the same matter says why.
                is_shared = one and (twin := _same_matter(second, one)) and _agree(a, view(second, twin))
                lead = other if other and (is_shared or not one) else one
                one, other = _same_matter(first, lead), _same_matter(second, lead)
            absent = "The run had ended." if view is every_detail else f"{lead['rule']} did not run."
            words = [_told(record, event) if event else absent for record, event in ((first, one), (second, other))]
            return Divergence(lead["step"], lead.get("rule", ""), *words)
    return None


def _same_matter(record: RunRecord, event: Record) -> Record | None:
    """What a run decided on the same rule and facts, or else on that rule, or else on its stage."""
    here = [each for each in record.events if each.get("slice") == event.get("slice")]
    of_rule = [each for each in here if each.get("rule") == event["rule"]]
    skips = [each for each in here if each["event"] == "skip" and each["stage"] == event["stage"]]
    return next(iter([each for each in of_rule if each["facts"] == event["facts"]] or of_rule or skips), None)


def _agree(old: Any, new: Any) -> bool:
    if old == new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        # A margin is a difference of values that are compared anyway, and can lose every digit near 0.
        return old.keys() == new.keys() and all(_agree(old[key], new[key]) for key in old if key != "margin")
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_agree, old, new))
    return isinstance(old, float) and isinstance(new, float) and isclose(old, new, rel_tol=TOLERANCE)


def _told(record: RunRecord, event: Record) -> str:
    decision = Narrator(record).decision(event)
    where = f" on slice {event['slice']}" if "slice" in event else ""
    conditions = ", and ".join(each["says"] for each in decision["conditions"])
    headline = f"{decision['says']}{where}{': ' * bool(conditions)}{conditions}"
    return ". ".join([headline, *decision.get("effects", ())]) + "."
