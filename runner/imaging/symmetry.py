"""Left against right, about the plane through the center of a mask."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tumorules.runner.imaging.patch import Map, Mask, Patch, Spacing, whole
from tumorules.runner.imaging.relations import center


def _midline(about: Mask) -> float:
    return center(Patch((0, 0, 0), about), 2) if about.any() else (about.shape[2] - 1) / 2


def mirror(values: NDArray[Any], about: Mask) -> NDArray[Any]:
    """What lies opposite each voxel.

    >>> mirror(np.array([[[1, 2, 3, 4]]]), np.array([[[1, 1, 1, 0]]], bool)).tolist()
    [[[3, 2, 1, 0]]]
    """
    shift = round(2 * _midline(about)) - (values.shape[2] - 1)
    return np.ascontiguousarray(Patch((0, 0, shift), values[..., ::-1]).cut(whole(values)))


def from_midline(about: Mask, *, spacing: Spacing) -> Map:
    offsets = np.abs(np.arange(about.shape[2]) - _midline(about)) * spacing[2]
    return np.broadcast_to(offsets, about.shape).astype(np.float32)


def symmetry(subject: Patch, about: Mask) -> float:
    """The share of the subject whose mirror image is in it too."""
    own = subject.cut(whole(about))
    return int(np.count_nonzero(own & mirror(own, about))) / subject.count
