"""How the time of matching grows with the number of rules and of facts."""

import numpy as np

from bench.timing import Row, best_seconds
from tumorules import load_pack
from tumorules.runner.exams.exam import Exam
from tumorules.runner.run.session import Session

RULES, FACTS = 60, 100  # about what the largest shipped pack has on a busy exam
MOST_GROWTH = 15  # for ten times the work
HEAD = """
format: 1
sequences: {needs: [flair]}
labels: {1: {name: tumor}}
stages:
  - {name: make, rules: [{id: split, because: Test., then: [{split: {voxels: flair > 0, as: all, most: 5000}}]}]}
  - name: match
    rules:
      - {id: top, because: Test., when: {r: region}, pick: {highest: flair.mean}, then: [{set: {fact: r, role: top}}]}
"""
CONDITIONS = (
    "when: {{r: region where flair.mean > {low} and flair.mean < {high} and volume > 0}}",
    'when: {{top: region where role == "top", r: region where {low} < flair.mean < {high} * top.flair.mean}}',
    'when: {{r: region where {low} < flair.max < {high}}}, unless: {{o: region where role == "top" and area > r.area}}',
)


def seconds(rules: int, facts: int) -> float:
    """Each rule fires for a tenth of the facts."""
    text = HEAD
    for number in range(rules):
        low = number % 10 / 10
        condition = CONDITIONS[number % len(CONDITIONS)].format(low=low, high=low + 0.1)
        text += f"      - {{id: r{number}, because: Test., {condition}, then: {{set: {{fact: r, seen: true}}}}}}\n"
    flair = np.zeros((2 * facts, 2, 2), np.float32)
    flair[::2] = np.linspace(0.001, 1, facts)[:, None, None]
    pack, exam = load_pack("matching.yaml", text=text), Exam({"flair": flair}, np.eye(4))
    return best_seconds(lambda: Session(exam).run(pack), repeats=3)


def measure() -> list[Row]:
    base, peer = seconds(RULES, FACTS), f"{RULES} rules on {FACTS} facts"
    return [
        Row("Matching ten times the rules", peer, base, seconds(10 * RULES, FACTS), 1 / MOST_GROWTH),
        Row("Matching ten times the facts", peer, base, seconds(RULES, 10 * FACTS), 1 / MOST_GROWTH),
    ]
