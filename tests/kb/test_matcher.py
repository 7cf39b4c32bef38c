import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tumorules.kb import matcher
from tumorules.kb.errors import InputError
from tumorules.kb.expressions import COMPARISONS
from tumorules.kb.matcher import Test as Comparison
from tumorules.kb.matcher import find_matches

Comparison.__test__ = False
NUMBERS = st.sampled_from([0.0, 1e-05, 1.0, 1.0 + 2**-52, -3.5, 1e300, float("inf"), float("nan")])
WORDS = st.sampled_from(["", "a", "ab", 'quo"te', "é\\"])


@st.composite
def problems(draw):
    sizes = draw(st.lists(st.integers(0, 5), min_size=1, max_size=4))
    tests = []
    for _ in range(draw(st.integers(0, 5))):
        pattern = draw(st.integers(0, len(sizes) - 1))
        other, values = draw(st.integers(0, pattern)), draw(st.sampled_from([NUMBERS, WORDS]))
        left, right = (draw(st.lists(values, min_size=sizes[p], max_size=sizes[p])) for p in (pattern, other))
        tests.append(Comparison(pattern, left, draw(st.sampled_from(list(COMPARISONS))), other, right))
    return [range(size) for size in sizes], tests


def passes(test, row):
    left, right = test.left[row[test.pattern]], test.right[row[test.other]]
    return left == left and right == right and COMPARISONS[test.symbol](left, right)


@settings(max_examples=500)
@given(problems())
def test_agrees_with_brute_force(problem):
    candidates, tests = problem
    expected = [row for row in product(*candidates) if all(passes(test, row) for test in tests)]
    assert find_matches(candidates, tests) == expected


def test_takes_as_many_joins_as_a_rule_may_have():
    tests = [Comparison(1, [1, 2], ">", 0, [1, 0])] * 24
    assert find_matches([range(2), range(2)], tests) == [(0, 1), (1, 0), (1, 1)]


def test_counts_a_join_after_each_pattern_is_narrowed():
    few = [Comparison(p, list(range(1000)), "<", p, [2] * 1000) for p in (0, 1)]
    assert len(find_matches([range(1000)] * 2, few)) == 4
    with pytest.raises(InputError, match="limit of 250,000"):
        find_matches([range(1000)] * 2, [])


def test_a_broken_build_gets_the_command_that_mends_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "durable_rules_engine", None)
    with pytest.raises(InputError, match=r"CPPFLAGS=-DPyEval_CallObject=PyObject_CallObject .* pip install"):
        matcher._engine.__wrapped__()
