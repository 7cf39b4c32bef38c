"""Where a voxel set lies among others. Each measure gets a tight patch with at least one voxel."""

from collections.abc import Callable
from math import nan

import numpy as np

from tumorules.runner.imaging import morphology
from tumorules.runner.imaging.patch import Mask, Patch, Spacing, enclosing, origin_of, whole, widened
from tumorules.runner.vocabulary.arguments import SLOW_PASSES

FIRST_LOOK_MM = 4.0


def overlap(subject: Patch, other: Mask) -> float:
    return int(np.count_nonzero(subject.data & other[subject.box])) / subject.count


def contact(subject: Patch, other: Mask, mm: float | None = None, *, spacing: Spacing) -> float:
    """The share of the shell around the subject that lies in `other`."""
    mm = max(mm or 0, *(step for step, length in zip(spacing, other.shape, strict=True) if length > 1), 0)
    box = widened(subject.box, [int(mm / step) + 1 for step in spacing], other.shape)
    own = subject.cut(box)
    shell = morphology.grow(own, mm, spacing=spacing) & ~own
    return int(np.count_nonzero(shell & other[box])) / int(np.count_nonzero(shell)) if shell.any() else nan


def distance_to(subject: Patch, other: Mask, *, spacing: Spacing, charge: Callable[[float], None]) -> float:
    """Looks ever farther around the subject, so that the cost follows the distance and not the size of `other`."""
    mm = FIRST_LOOK_MM
    while True:
        box = widened(subject.box, [int(mm / step) + 1 for step in spacing], other.shape)
        near, found = Patch.tight(other[box], origin_of(box)), nan
        if near.data.size:
            both = enclosing([subject.box, near.box])
            charge(SLOW_PASSES["distance"] * other[both].size)
            found = float(morphology.distance(other[both], spacing=spacing)[subject.cut(both)].min())
        if found <= mm or box == whole(other):
            return found
        mm = found if found > mm else 2 * mm


def center(subject: Patch, axis: int) -> float:
    counts = np.count_nonzero(subject.data, axis=tuple(other for other in range(3) if other != axis))
    return subject.origin[axis] + float(np.average(np.arange(len(counts)), weights=counts))


def _position(subject: Patch, frame: Mask, axis: int) -> float:
    side = Patch.tight(frame).box[axis]
    return (center(subject, axis) + 0.5 - side.start) / (side.stop - side.start) if side.stop > side.start else nan


def upward(subject: Patch, frame: Mask) -> float:
    return _position(subject, frame, 0)


def forward(subject: Patch, frame: Mask) -> float:
    return _position(subject, frame, 1)


def rightward(subject: Patch, frame: Mask) -> float:
    return _position(subject, frame, 2)
