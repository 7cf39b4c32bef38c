"""How far a voxel is surrounded by a set, even one with gaps."""

from itertools import product
from math import hypot

import numpy as np

from tumorules.runner.imaging.patch import Map, Mask, Spacing


def _steps(shape: tuple[int, ...], spacing: Spacing) -> list[list[int]]:
    """In voxels, toward the faces, edges and corners of a cube in mm. A single slice has only the 8 in its plane."""
    steps = []
    for signs in product(*((-1, 0, 1) if length > 1 else (0,) for length in shape)):
        if longest := max(abs(sign) * size for sign, size in zip(signs, spacing, strict=True)):
            steps.append([sign * round(longest / size) for sign, size in zip(signs, spacing, strict=True)])
    return steps


def _meets(mask: Mask, step: list[int], count: int) -> Mask:
    """Whether the mask is at most `count` steps ahead. Each pass doubles the length that has been looked along."""
    met, seen = mask, 1
    while seen <= count:
        jump = min(seen, count + 1 - seen)
        here = tuple(slice(max(-jump * each, 0), -jump * each if each > 0 else None) for each in step)
        ahead = tuple(slice(max(jump * each, 0), jump * each if each < 0 else None) for each in step)
        before, met = met, met.copy()
        met[here] |= before[ahead]
        seen += jump
    return met


def enclosure(mask: Mask, mm: float, *, spacing: Spacing) -> Map:
    """The share of rays from each voxel that meet the mask within `mm`.

    >>> enclosure(np.array([[[0, 1, 0, 0, 1]]], bool), 5, spacing=(1, 1, 1)).tolist()
    [[[0.5, 1.0, 1.0, 1.0, 1.0]]]
    """
    steps = _steps(mask.shape, spacing)
    if not (steps and mask.any()):
        return mask.astype(np.float32)
    hits = np.zeros(mask.shape, np.uint8)
    for step in steps:
        length = hypot(*(each * size for each, size in zip(step, spacing, strict=True)))
        hits += _meets(mask, step, int(mm / length)).view(np.uint8)
    return np.divide(hits, len(steps), dtype=np.float32)
