"""The convex hull of a mask in each slice."""

import numpy as np

from tumorules.runner.imaging.patch import Mask, Patch

SLACK = 1e-6  # keeps voxels whose centers lie on a side


def hull(mask: Mask) -> Mask:
    """In each slice, the voxels whose centers lie in the convex hull of the mask's.

    >>> hull(np.array([[[1, 0, 1], [0, 0, 0], [1, 0, 0]]], bool)).astype(int).tolist()
    [[[1, 1, 1], [1, 1, 0], [1, 0, 0]]]
    """
    part, result = Patch.tight(mask), mask.copy()
    for plane in result[part.box]:
        if len(rows := plane.any(axis=1).nonzero()[0]):
            columns, between = np.arange(plane.shape[1]), np.arange(rows[0], rows[-1] + 1)
            left, from_right = (
                np.interp(between, *_lower_chain(rows.tolist(), side.argmax(axis=1).tolist()))[:, None] - SLACK
                for side in (plane[rows], plane[rows, ::-1])
            )
            plane[between] = (columns >= left) & (columns[::-1] >= from_right)
    return result


def _lower_chain(xs: list[int], ys: list[int]) -> tuple[list[int], list[int]]:
    """The corners of the highest convex function under points that are sorted by x."""
    x: list[int] = []
    y: list[int] = []
    for new_x, new_y in zip(xs, ys, strict=True):
        while len(x) > 1 and (y[-1] - y[-2]) * (new_x - x[-2]) >= (new_y - y[-2]) * (x[-1] - x[-2]):
            del x[-1], y[-1]
        x.append(new_x)
        y.append(new_y)
    return x, y
