"""A few slices of a voxel set, for decisions that need no more."""

import numpy as np

from tumorules.runner.imaging.patch import Mask, Spacing


def slab(mask: Mask, below_top: float, mm: float, *, spacing: Spacing) -> Mask:
    """The mask in at least one slice, `below_top` under its top but no lower than its middle.

    >>> slab(np.ones((9, 1, 1), bool), 4, 6, spacing=(2, 1, 1)).ravel().astype(int).tolist()
    [0, 0, 0, 0, 0, 1, 1, 1, 0]
    """
    result = np.zeros_like(mask)
    planes = np.flatnonzero(mask.any(axis=(1, 2)))
    if len(planes):
        center = max(planes[-1] - round(below_top / spacing[0]), planes[len(planes) // 2])
        count = max(round(mm / spacing[0]), 1)
        first = max(center - count // 2, 0)
        result[first : first + count] = mask[first : first + count]
    return result
