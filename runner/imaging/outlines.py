"""Smooth closed outlines around a center, found in each slice as the best path through polar coordinates."""

from math import log, pi

import numpy as np
from numpy.typing import NDArray

from tumorules.runner.imaging.patch import Map, Mask, Spacing

RAYS = 120
RADIUS_STEP = 0.015  # each radius is this much longer than the last, so that a shape costs the same at any size
LONGEST_JUMP = 8  # radii, from one ray to the next

Floats = NDArray[np.float64]


def _offsets(plane: Mask, spacing: Spacing) -> tuple[Floats, Floats]:
    """mm from the center of the voxels, as a column of rows and a row of columns."""
    rows, columns = (
        (np.arange(length) - at.mean()) * step
        for length, at, step in zip(plane.shape, plane.nonzero(), spacing[1:], strict=True)
    )
    return rows[:, None], columns[None, :]


def outward(values: Map, center: Mask, *, spacing: Spacing) -> Map:
    """The rise of a map per mm, going away from the center of the voxels in each slice.

    >>> values = np.array([[[5, 3, 1, 3, 5]] * 3], np.float32)
    >>> outward(values, values == 1, spacing=(1, 1, 1))[0, 1].tolist()
    [2.0, 2.0, 0.0, 2.0, 2.0]
    """
    result = np.zeros(values.shape, np.float32)
    for z in np.flatnonzero(center.any(axis=(1, 2))) if min(values.shape[1:]) > 1 else ():
        y, x = _offsets(center[z], spacing)
        along_y, along_x = np.gradient(values[z], *spacing[1:])
        result[z] = (along_y * y + along_x * x) / np.maximum(np.hypot(y, x), 1e-6)
    return result


def outline(center: Mask, inside: Map, edge: Map, stiffness: float, mm: float, *, spacing: Spacing) -> Mask:
    """In each slice, what the best closed outline within `mm` of the center of the voxels encloses.

    Each ray from the center earns the sum of `inside` per mm up to the outline, and `edge` on it. It pays `stiffness`
    times the squared tangent of the angle between the outline and a circle.
    """
    from scipy import ndimage

    result = np.zeros(center.shape, bool)
    shortest = min(spacing[1:])
    radii = shortest * np.exp(np.arange(0, log(max(mm / shortest, 2)), RADIUS_STEP))
    angles = np.arange(RAYS) * 2 * pi / RAYS
    for z in np.flatnonzero(center.any(axis=(1, 2))):
        y, x = _offsets(center[z], spacing)
        points = [
            (np.outer(np.sin(angles), radii) - y[0, 0]) / spacing[1],
            (np.outer(np.cos(angles), radii) - x[0, 0]) / spacing[2],
        ]
        gains, edges = (ndimage.map_coordinates(map_[z], points, order=1) for map_ in (inside, edge))
        path = _best_loop(np.cumsum(gains * np.diff(radii, prepend=0), axis=1) + edges, stiffness)
        result[z] = np.hypot(y, x) <= np.interp(np.arctan2(y, x), angles, radii[path], period=2 * pi)
    return result


def _best_loop(scores: Floats, stiffness: float) -> NDArray[np.intp]:
    """A radius for each ray. The path goes around twice, and its middle lap has forgotten the loose ends."""
    jumps = np.arange(-LONGEST_JUMP, LONGEST_JUMP + 1)
    costs = stiffness * (jumps * RADIUS_STEP * RAYS / (2 * pi)) ** 2
    count = scores.shape[1]
    totals = np.full(count + 2 * LONGEST_JUMP, -np.inf)
    reached = totals[LONGEST_JUMP:-LONGEST_JUMP]
    reached[:] = 0
    windows = np.lib.stride_tricks.sliding_window_view(totals, len(jumps))
    radii, origins = np.arange(count), []
    for step in range(2 * RAYS):
        options = windows - costs
        best = options.argmax(axis=1)
        origins.append(radii + jumps[best])
        reached[:] = options[radii, best] + scores[step % RAYS]
    path, at = np.empty(2 * RAYS, np.intp), reached.argmax()
    for step in reversed(range(2 * RAYS)):
        path[step], at = at, origins[step][at]
    return np.roll(path[RAYS // 2 :][:RAYS], RAYS // 2)
