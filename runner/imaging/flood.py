"""A watershed between two sets of seeds."""

import numpy as np
from numpy.typing import NDArray

from tumorules.clustering.execution import kernel
from tumorules.runner.imaging.patch import Map, Mask

LEVELS = 64
FREE, OURS, THEIRS, BORDER = 0, 1, 2, 3


def flood(values: Map, seeds: Mask, rivals: Mask) -> Mask:
    """The voxels whose brightest path leads to `seeds` rather than to `rivals`. Values count from 0 to 1.

    A path is as bright as its darkest voxel, so the two sides meet in the darkest valley between them.
    On level ground they meet halfway.

    >>> values = np.array([[[1, 0.9, 0.6, 1, 0.2, 0.1, 1]]], np.float32)
    >>> place = np.arange(7).reshape(1, 1, 7)
    >>> flood(values, place == 0, place == 6).astype(int).tolist()
    [[[1, 1, 1, 1, 1, 0, 0]]]
    """
    depths = np.pad((np.clip(1 - values, 0, 1) * (LEVELS - 1)).astype(np.uint8), 1)
    owners = np.pad(np.where(seeds, np.uint8(OURS), rivals * np.uint8(THEIRS)), 1, constant_values=BORDER)
    owners, ends = np.ascontiguousarray(owners), np.full((2, LEVELS), -1, np.int64)
    steps = np.array([sign * stride for stride in owners.strides for sign in (-1, 1)])
    _rise(depths.ravel(), owners.ravel(), steps, np.empty(owners.size, np.int32), ends[0], ends[1])
    return np.asarray(owners[1:-1, 1:-1, 1:-1] == OURS)


@kernel
def _rise(
    depths: NDArray[np.uint8],
    owners: NDArray[np.uint8],
    steps: NDArray[np.int64],
    behind: NDArray[np.int32],
    heads: NDArray[np.int64],
    tails: NDArray[np.int64],
) -> None:
    """Each level has a queue, linked through `behind`. A voxel takes the owner of the neighbor that queues it."""
    for voxel in range(len(owners)):
        if owners[voxel] == OURS or owners[voxel] == THEIRS:
            _enqueue(voxel, 0, behind, heads, tails)
    for level in range(LEVELS):
        voxel = heads[level]
        while voxel >= 0:
            for step in steps:
                if owners[voxel + step] == FREE:
                    owners[voxel + step] = owners[voxel]
                    _enqueue(voxel + step, max(level, depths[voxel + step]), behind, heads, tails)
            voxel = behind[voxel]


@kernel
def _enqueue(
    voxel: int, level: int, behind: NDArray[np.int32], heads: NDArray[np.int64], tails: NDArray[np.int64]
) -> None:
    if heads[level] < 0:
        heads[level] = voxel
    else:
        behind[tails[level]] = voxel
    tails[level], behind[voxel] = voxel, -1
