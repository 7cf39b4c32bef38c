"""Measures of shapes whose answers geometry gives, through the rule language."""

import numpy as np
import pytest

from tumorules.runner.imaging.patch import Patch
from tumorules.runner.imaging.relations import distance_to

SPACING = (1, 1, 2)
X, Y, Z = (axis * step for axis, step in zip(np.indices((81, 61, 31)), SPACING, strict=True))
BALL = (X - 60) ** 2 + (Y - 30) ** 2 + (Z - 30) ** 2 <= 12**2
BAR = (abs(X - 20) <= 2) & (abs(Y - 30) <= 20) & (abs(Z - 30) <= 2)
PACK = """
stages:
  - name: all
    rules:
      - id: measure
        because: Test.
        then:
          - define: {ball: flair == 2, bar: flair == 3, nothing: flair > 9}
          - measure: {answer: "TEXT"}
"""


@pytest.mark.parametrize(
    ("text", "expected", "tolerance"),
    [
        ("ball.volume", 4 / 3 * np.pi * 1.2**3, 0.3),
        ("ball.area", np.pi * 12**2, 15),
        ("ball.diameter", 24, 1.1),
        ("ball.thickness", 24, 1.1),
        ("ball.density(4)", (8 / 12) ** 3, 0.06),
        ("ball.roundness", 1, 0.03),
        ("ball.elongation", 1, 0.05),
        ("bar.elongation", 41 / 5, 0.01),
        ("bar.roundness", 0.1, 0.05),
        ("bar.distance_to(ball)", 26, 0),
        ("(ball or bar).piece_count", 2, 0),
        ("ball.overlap(shrink(ball, 4))", (8 / 12) ** 3, 0.06),
        ("ball.contact(t2 > 60)", 0.48, 0.03),
        ("ball.rightward(signal)", 60.5 / 81, 1e-5),
        ("ball.forward(signal) + ball.upward(signal)", 1, 1e-5),
        ("(ball or bar).symmetry(signal)", 0.16, 0.05),
        ("ball.t2.median + ball.t2.mean + ball.t2.max", 60 + 60 + 72, 1e-4),
        ("bar.t2.mad", 1.4826, 1e-4),
        ("bar.flair.mass / bar.volume", 3, 1e-4),
        ("nothing.volume + first(nothing.flair.mean, 5)", 5, 0),
    ],
)
def test_measure(run_pack, text, expected, tolerance):
    run = run_pack(PACK.replace("TEXT", text), spacing=SPACING, flair=1 + BALL + 2 * BAR, t2=X)
    assert run.events[0]["effects"][-1]["value"] == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize("seed", range(8))
def test_looking_ever_farther_finds_the_nearest_voxel(seed):
    points = np.random.default_rng(seed).integers(0, 40, (5, 3))
    other = np.zeros((40, 40, 40), bool)
    other[tuple(points[1:].T)] = True
    subject = Patch(tuple(points[0].tolist()), np.ones((1, 1, 1), bool))
    nearest = np.linalg.norm((points[1:] - points[0]) * SPACING, axis=1).min()
    assert distance_to(subject, other, spacing=SPACING, charge=lambda _: None) == pytest.approx(nearest)
