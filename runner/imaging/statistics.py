"""Statistics of a map in a voxel set. Each gets at least one value, and those that use ranks get them sorted."""

from math import prod

import numpy as np

from tumorules.runner.imaging.patch import Map, Spacing

MAD_TO_SIGMA = 1.4826


def mean(values: Map) -> float:
    return float(values.sum(dtype=np.float64)) / len(values)


def std(values: Map) -> float:
    return float(values.std(dtype=np.float64))


def percentile(values: Map, percent: float) -> float:
    """Interpolated between the two nearest values.

    >>> percentile(np.array([0, 10, 20], np.float32), 75)
    15.0
    """
    position = percent / 100 * (len(values) - 1)
    low, high = float(values[int(position)]), float(values[min(int(position) + 1, len(values) - 1)])
    return low + position % 1 * (high - low)


def median(values: Map) -> float:
    return percentile(values, 50)


def mad(values: Map) -> float:
    return MAD_TO_SIGMA * median(np.sort(np.abs(values - median(values))))


def least(values: Map) -> float:
    return float(values.min())


def greatest(values: Map) -> float:
    return float(values.max())


def mass(values: Map, *, spacing: Spacing) -> float:
    return float(values.sum(dtype=np.float64)) * prod(spacing) / 1000
