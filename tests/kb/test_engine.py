"""The agenda, on a row of bright bars whose lengths are 5, 4, 3, 2 and 1 voxels."""

import numpy as np
import pytest

from tumorules import PackError

BARS = np.array([9] * 5 + [1] + [8] * 4 + [1] + [7] * 3 + [1] + [6] * 2 + [1] + [5]).reshape(-1, 1, 1)
PACK = """
params:
  least: {value: 3, range: [0, 20]}
terms:
  long: {shape: trapmf, points: [0, 5, 9, 10]}
stages:
  - name: only
    rules:
      - {id: bars, because: Test., priority: 9, then: [{split: {voxels: flair > 2, as: bars}}]}
"""
SEEN = "{set: {fact: r, seen: true}}"


@pytest.fixture
def events(run_pack):
    def run(*rules):
        text = PACK + "".join(f"      - {{because: Test., {rule}}}\n" for rule in rules)
        return [event for event in run_pack(text, flair=BARS).events if event["rule"] != "bars"]

    return run


def fired(events):
    return [" ".join([e["rule"], *e["facts"].values()]) for e in events if e["event"] == "fire"]


def test_order_is_priority_then_file_then_fact(events):
    rules = [
        f"id: {n}, priority: {p}, when: {{r: region where voxel_count > 3}}, then: {SEEN}"
        for n, p in ("a0", "b1", "c0")
    ]
    assert fired(events(*rules)) == ["b r1", "b r2", "a r1", "a r2", "c r1", "c r2"]


def test_an_earlier_rule_fires_when_a_later_one_enables_it(events):
    early = "id: early, when: {r: region where seen}, then: {set: {done: true}}"
    late = f"id: late, when: {{r: region where voxel_count == 2}}, then: {SEEN}"
    assert fired(events(early, late, "id: last, then: {set: {end: true}}")) == ["late r4", "early r4", "last"]


def test_a_match_is_tested_again_before_it_fires(events):
    rule = "id: a, when: {r: region where taken.voxel_count < 8}, then: {add: {voxels: r, to: taken}}"
    assert fired(events(rule)) == ["a r1", "a r2"]
    rule = f"id: a, when: {{r: region}}, unless: {{o: region where seen}}, then: {SEEN}"
    assert fired(events(rule)) == ["a r1"]


def test_joins_pair_different_facts(events):
    when = "{a: region where voxel_count <= 2, r: region where voxel_count <= a.voxel_count + 1}"
    assert fired(events(f"id: j, when: {when}, then: {SEEN}")) == ["j r4 r3", "j r4 r5", "j r5 r4"]
    when = "{a: region where voxel_count == 3, r: region where distance_to(a) < 3 or flair.mean < a.flair.mean - 1}"
    assert fired(events(f"id: j, when: {when}, then: {SEEN}")) == ["j r3 r2", "j r3 r4", "j r3 r5"]


def test_negation_names_what_blocked_it(events):
    found = events(f"id: top, when: {{r: region}}, unless: {{o: region where volume > r.volume}}, then: {SEEN}")
    assert fired(found) == ["top r1"]
    assert {event["blocker"]["o"] for event in found if event["event"] == "miss"} == {"r1"}


def test_pick_fires_no_more_than_it_keeps(events):
    found = events(f"id: p, when: {{r: region where not seen}}, pick: {{lowest: flair.mean, keep: 2}}, then: {SEEN}")
    assert fired(found) == ["p r5", "p r4"]
    assert [e["pick"]["rank"] for e in found if e["event"] == "miss"] == [3, 4, 5]


def test_fuzzy_conditions_give_a_certainty(events):
    found = events(f"id: f, min_certainty: 0.6, when: {{r: region where voxel_count is long}}, then: {SEEN}")
    assert [event["certainty"] for event in found if event["event"] == "fire"] == [1, 0.8, 0.6]


def test_the_trace_has_values_margins_and_flips(events):
    found = events(f"id: a, when: {{r: region where voxel_count > least}}, then: {SEEN}")
    checks = {event["facts"]["r"]: event["checks"][0] for event in found}
    assert [checks["r2"][key] for key in ("value", "threshold", "margin", "passed")] == [4, 3, 1, True]
    assert checks["r2"]["flips"]["least"] == pytest.approx(4, abs=0.01)
    assert checks["r4"]["flips"]["least"] == pytest.approx(2, abs=0.01)
    assert [e["facts"]["r"] for e in found if e.get("nearness") == 1] == ["r3"]


def test_aggregates_and_missing_values(events):
    values = {
        "count(r for r in region if r.voxel_count > 2)": 3,
        "highest(flair.mean for r in region if voxel_count < 5)": 8,
        "lowest(r.volume for r in region if r.volume > 1)": None,
        "first(signal.t2.mean, 1 / 0, -2 ** 2)": -4,
        "between(10, 20, 0.25)": 12.5,
    }
    found = events(*(f"id: m{n}, then: {{measure: {{v{n}: '{text}'}}}}" for n, text in enumerate(values)))
    assert [event["effects"][0]["value"] for event in found] == list(values.values())


def test_a_rule_waits_for_its_inputs_and_says_so(events):
    (miss,) = events("id: a, then: {compute: {twice: t2 * 2}}")
    assert (miss["reason"], miss["missing"]) == ("missing", ["t2"])


def test_a_loop_is_stopped_by_name(events):
    with pytest.raises(PackError, match=r"pack.yaml:\d+: The rule 'again' was stopped.*limit of 25 rounds"):
        events("id: again, when: {r: region}, then: {split: {voxels: r, as: more}}")


def test_a_computed_length_is_bounded_too(events):
    with pytest.raises(PackError, match=r"'huge' was stopped.*limits are 0 to 100"):
        events("id: huge, then: {define: {big: 'grow(signal, signal.voxel_count * 1000)'}}")


def test_no_voxel_differs_from_a_number_without_a_value(run_pack):
    rule = "{id: a, because: Test., then: {label: {voxels: flair != (flair > 9).flair.mean, as: tumor}}}"
    assert not run_pack(f"stages: [{{name: only, rules: [{rule}]}}]", flair=np.ones((3, 3, 3))).segmentation.any()
