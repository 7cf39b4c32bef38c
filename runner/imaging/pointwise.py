"""Arithmetic that works alike on a number and on each voxel of a map."""

from typing import Any

import numpy as np

from tumorules.runner.imaging.patch import Map, Mask


def constant(value: float, *, shape: tuple[int, ...]) -> Map:
    return np.full(shape, value, np.float32)


def where(mask: Mask, inside: Map, outside: Map) -> Map:
    return np.where(mask, inside, outside)


def between(low: Any, high: Any, share: Any) -> Any:
    return low + share * (high - low)


def ramp(value: Any, low: Any, high: Any) -> Any:
    return np.clip(np.divide(value - low, high - low), 0, 1)
