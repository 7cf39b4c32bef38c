import pytest

from tumorules.runner.authoring.rule_tests import run_tests, shipped_files

PACK = """
params:
  min_density: {value: 0.4}
stages:
  - name: judge
    rules:
      - {id: find, because: Test., then: [{split: {voxels: flair > 1, as: bright}}]}
      - id: accept
        because: Test.
        when: {r: region where source == "bright" and density(2) >= min_density}
        then: [{set: {fact: r, role: main}}, {label: {voxels: r, as: tumor}}]
      - {id: warn, because: Test., when: not has(t1c), then: [{flag: {name: no-contrast, says: None.}}]}
"""
TESTS = """
tests:
  - name: compact
    without: t1c
    facts:
      mass: {source: bright, density(2): 0.7}
      rim: {source: bright, density(2): 0.31}
    fires: {accept: mass, warn: }
    does_not_fire: {accept: rim}
    concludes: {mass.role: main, rim.role: unknown}
    adds: {tumor: [mass]}
    flags: [no-contrast]
"""


def outcome(write_pack, tests):
    write_pack(tests, "pack.tests.yaml", head="")
    return run_tests(write_pack(PACK))


def test_passing_tests_report_coverage(write_pack):
    found = outcome(write_pack, TESTS)
    assert (found.tests, found.failures) == (1, [])
    assert (found.coverage.rules, found.coverage.without_silence) == (["accept", "warn"], ["warn"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "0.7",
            "0.2",
            "did not fire for mass: it needs density(2) >= min_density (density(2) is 0.2, min_density is 0.4)",
        ),
        ("0.31", "0.5", "'accept' fired for rim"),
        (", density(2): 0.31", "", "silent only for want of a value"),
        ("density(2): 0.31", "densty(2): 0.31", "Did you mean 'density(2)'"),
        ("role: main", "role: second", "mass.role is main, not second"),
        ("[mass]", "[rim]", "'tumor' got ['mass']"),
        ("[no-contrast]", "[]", "The flags are ['no-contrast']"),
        ("{accept: rim}", "{acept: rim}", "Did you mean 'accept'"),
        ("adds: {tumor:", "adds: {tumr:", "Unknown layer or label 'tumr'"),
        ("0.7", "high", "Give a number"),
    ],
)
def test_a_failure_shows_the_values(write_pack, old, new, words):
    assert words in "\n".join(map(str, outcome(write_pack, TESTS.replace(old, new)).failures))


@pytest.mark.parametrize("path", shipped_files(), ids=lambda path: path.stem)
def test_every_shipped_decision_has_a_firing_and_a_non_firing_test(path):
    found = run_tests(path)
    assert (found.failures, found.coverage.without_firing, found.coverage.without_silence) == ([], [], [])
