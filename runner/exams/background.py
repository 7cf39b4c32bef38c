"""Making "no signal" exactly 0, however the file wrote it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MIN_BACKGROUND_SHARE = 0.05
_MAX_OVERSHOOT_SHARE = 0.01  # interpolation leaves a few negative voxels; more means that the scale was shifted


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
    offset = 0.0
    if signal.size and fill is not None and fill == lowest and _is_centered(voxels):
        offset = -fill  # z-scored as a whole, so this restores the scanner's zero
    elif np.count_nonzero(signal < 0) > _MAX_OVERSHOOT_SHARE * signal.size:
        low, high = float(signal.min()), float(signal.max())
        offset = (high - low) / 1000 - low  # keeps the darkest voxel apart from the background
    if all_finite and not fill and not offset:
        return voxels, {}
    shifted = voxels.astype(np.float32) + np.float32(offset) if offset else voxels
    return np.where(is_signal, shifted, 0), {"background": fill or 0.0, "offset": offset}


def _fill_value(voxels: NDArray[Any]) -> float | None:
    corners = voxels[np.ix_(*[[0, -1]] * 3)]
    values, counts = np.unique(corners[np.isfinite(corners)], return_counts=True)
    if not values.size or counts.max() < corners.size / 2:
        return None
    value = values[counts.argmax()]
    return float(value) if np.count_nonzero(voxels == value) >= _MIN_BACKGROUND_SHARE * voxels.size else None


def _is_centered(voxels: NDArray[Any]) -> bool:
    mean = float(voxels.mean(dtype=np.float64))
    return abs(mean) < -0.01 * float(voxels.min())
