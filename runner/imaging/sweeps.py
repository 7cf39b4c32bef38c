"""Separable filters: one kernel slides weights along an axis, and either sums or takes the minimum."""

from collections.abc import Sequence
from math import prod

import numpy as np

from tumorules.clustering.execution import kernel, run_chunks
from tumorules.runner.imaging.patch import Map

BLOCK = 2048  # voxels updated by all the weights in turn, while they are in the L1 cache
VOXELS_PER_CHUNK = 65_536


def sweep(values: Map, weights: Sequence[Map], *, minimum: bool = False, overwrite: bool = False) -> Map:
    """Along each axis, the sum of `weights[axis] * neighbors`, or the minimum of `weights[axis] + neighbors`.

    Each set of weights has an odd length and is centered. Neighbors beyond the array are left out. With `overwrite`,
    `values` may be used as scratch space.

    >>> one = np.ones(1, np.float32)
    >>> sweep(np.array([[[0, 1, 0, 0]]], np.float32), [one, one, np.array([1, 2, 1], np.float32)]).tolist()
    [[[1.0, 2.0, 1.0, 0.0]]]
    """
    source = np.ascontiguousarray(values, np.float32)
    given, spare = None if overwrite else source, None
    chunks = source.size // VOXELS_PER_CHUNK + 1
    for axis, taps in enumerate(weights):
        if len(taps) == 1 or not source.size:
            continue
        target = np.empty_like(source) if spare is None else spare
        stride = prod(source.shape[axis + 1 :])
        lines = (-1, stride * source.shape[axis])
        run_chunks(_slide, chunks, chunks, source.reshape(lines), target.reshape(lines), taps, stride, minimum)
        source, spare = target, None if source is given else source
    return source.copy() if source is given else source


@kernel
def _slide(first: int, stop: int, chunks: int, source: Map, target: Map, taps: Map, stride: int, minimum: bool) -> None:
    lines, length = source.shape
    reach, per_line = len(taps) // 2, (length + BLOCK - 1) // BLOCK
    for block in range(lines * per_line * first // chunks, lines * per_line * stop // chunks):
        line, start = block // per_line, block % per_line * BLOCK
        end = min(start + BLOCK, length)
        target[line, start:end] = 1e30 if minimum else 0
        for tap in range(len(taps)):
            shift, weight = (tap - reach) * stride, taps[tap]
            low, high = max(start, -shift), min(end, length - shift)
            if high <= low:
                continue
            out, neighbors = target[line, low:high], source[line, low + shift : high + shift]
            if minimum:
                for index in range(high - low):
                    out[index] = min(out[index], neighbors[index] + weight)
            else:
                for index in range(high - low):
                    out[index] += neighbors[index] * weight
