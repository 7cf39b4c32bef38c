"""Intensities on the scale of some reference voxels."""

import numpy as np

from tumorules.runner.imaging.patch import Map, Mask
from tumorules.runner.imaging.statistics import mad, median, std

SAMPLE = 50_000


def zscore(values: Map, within: Mask) -> Map:
    """0 everywhere if `within` is empty or has only one value.

    >>> values = np.array([[[9, 10, 11, 20]]], np.float32)
    >>> (zscore(values, values < 20) * 1.4826).round().tolist()
    [[[-1.0, 0.0, 1.0, 10.0]]]
    """
    step = max(int(np.sqrt(np.count_nonzero(within) / SAMPLE)), 1)
    sample = np.sort(values[:, ::step, ::step][within[:, ::step, ::step]])
    spread = len(sample) and (mad(sample) or std(sample))  # the MAD is 0 when most values are equal
    if not spread:
        return np.zeros_like(values)
    scores = values - np.float32(median(sample))
    scores /= spread
    return scores
