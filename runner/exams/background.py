"""Making "no signal" exactly 0, however the file wrote it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MIN_BACKGROUND_SHARE = 0.05
_MAX_OVERSHOOT = 0.05  # interpolation leaves faint negative values; more weight below 0 means a shifted scale
_MIN_RIPPLE_SHARE = 0.02
_RIPPLE_HEIGHT = 0.04  # relative to the typical signal


def zero_background(voxels: NDArray[Any]) -> tuple[NDArray[Any], dict[str, float]]:
    """Voxels with a background of 0 and a positive signal, and the values that describe the change, if any.

    The background is whatever is not finite, and the one value that fills the corners of the volume.

    >>> zero_background(np.array([-9.0, -9, 2, 5, np.nan, -9]).reshape(6, 1, 1))[0].ravel().tolist()
    [0.0, 0.0, 2.0, 5.0, 0.0, 0.0]
    """
    lowest = voxels.min()
    if lowest == 0 and (voxels.dtype.kind != "f" or np.isfinite(voxels.max())):
        return voxels, {}
    is_signal = np.isfinite(voxels)
    all_finite = bool(is_signal.all())
    fill = _fill_value(voxels)
    if fill is not None:
        is_signal &= voxels != fill
    signal = voxels[is_signal]
    negative = signal[signal < 0]
    weight = float(np.abs(signal).sum(dtype=np.float64))
    offset = 0.0
    has_ripples = False
    if signal.size and fill is not None and fill == lowest and _is_centered(voxels):
        offset = -fill  # z-scored as a whole, so this restores the scanner's zero
    elif negative.size and (fill or -negative.sum(dtype=np.float64) > _MAX_OVERSHOOT * weight):
        low, high = float(signal.min()), float(signal.max())
        offset = (high - low) / 1000 - low  # keeps the darkest voxel apart from the background
    elif negative.size > _MIN_RIPPLE_SHARE * signal.size and np.median(np.abs(_corners(voxels))) < 1e-4 * signal.max():
        # A stripped brain that was resampled with splines has ripples of both signs around it.
        has_ripples = True
        is_signal &= voxels > _RIPPLE_HEIGHT * signal[signal > signal.mean()].mean()
    if all_finite and not (fill or offset or has_ripples):
        return voxels, {}
    shifted = voxels.astype(np.float32) + np.float32(offset) if offset else voxels
    return np.where(is_signal, shifted, 0), {"background": fill or 0.0, "offset": offset}


def _corners(voxels: NDArray[Any]) -> NDArray[Any]:
    return voxels[np.ix_(*[[0, -1]] * 3)]


def _fill_value(voxels: NDArray[Any]) -> float | None:
    corners = _corners(voxels)
    values, counts = np.unique(corners[np.isfinite(corners)], return_counts=True)
    if not values.size or counts.max() < corners.size / 2:
        return None
    value = values[counts.argmax()]
    return float(value) if np.count_nonzero(voxels == value) >= _MIN_BACKGROUND_SHARE * voxels.size else None


def _is_centered(voxels: NDArray[Any]) -> bool:
    mean = float(voxels.mean(dtype=np.float64))
    return abs(mean) < -0.01 * float(voxels.min())
