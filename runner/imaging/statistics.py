"""Statistics of a map in a voxel set. Each gets the values sorted, and at least one."""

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
    return float(values[0])


def greatest(values: Map) -> float:
    return float(values[-1])


def mass(values: Map, *, spacing: Spacing) -> float:
    return float(values.sum(dtype=np.float64)) * prod(spacing) / 1000
