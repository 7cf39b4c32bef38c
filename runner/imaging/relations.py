"""Where a voxel set lies among others. Each measure gets a tight patch with at least one voxel."""

from math import nan

import numpy as np

from tumorules.runner.imaging import morphology
from tumorules.runner.imaging.patch import Mask, Patch, Spacing, enclosing, widened


def overlap(subject: Patch, other: Mask) -> float:
    return int(np.count_nonzero(subject.data & other[subject.box])) / subject.count


def contact(subject: Patch, other: Mask, mm: float | None = None, *, spacing: Spacing) -> float:
    """The share of the shell around the subject that lies in `other`."""
    mm = max(mm or 0, *(step for step, length in zip(spacing, other.shape, strict=True) if length > 1), 0)
    box = widened(subject.box, [int(mm / step) + 1 for step in spacing], other.shape)
    own = subject.cut(box)
    shell = morphology.grow(own, mm, spacing=spacing) & ~own
    return int(np.count_nonzero(shell & other[box])) / int(np.count_nonzero(shell)) if shell.any() else nan


def distance_to(subject: Patch, other: Mask, *, spacing: Spacing) -> float:
    target = Patch.tight(other)
    if not target.data.size:
        return nan
    box = enclosing([subject.box, target.box])
    return float(morphology.distance(other[box], spacing=spacing)[subject.cut(box)].min())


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
