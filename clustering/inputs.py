"""Check a caller's arrays and lay them out for the kernels."""

import math
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]
Labels = NDArray[np.int32]
Indices = NDArray[np.intp]

# Data of a range outside these bounds is rescaled, so that its squared distances fit float32.
_SAFE_RANGE = (1e-4, 1e9)
# Data farther from zero than this many times its range is shifted, so that float32 keeps its detail.
_SAFE_OFFSET = 100.0


@dataclass(frozen=True)
class Cloud:
    """Points as the kernels take them: `rows` is `(points - origin).T / scale`, C-ordered and read-only."""

    rows: Singles
    origin: Doubles
    scale: float

    def to_kernel(self, centers: NDArray[np.floating]) -> Singles:
        return np.ascontiguousarray((centers - self.origin) / self.scale, dtype=np.float32)

    def from_kernel(self, centers: Singles) -> Doubles:
        return centers.astype(np.float64) * self.scale + self.origin


def prepare(points: ArrayLike, centers: ArrayLike | None) -> tuple[Cloud, Singles]:
    """Return the points and the (k, d) centers, of which there may be none, in the kernels' units."""
    table = _table("points", points)
    count, features = table.shape
    if count == 0 or features == 0:
        raise ValueError(f"points has shape {table.shape}; give at least one point with at least one feature")
    given = np.empty((0, features)) if centers is None or np.size(centers) == 0 else _table("centers", centers)
    if given.shape[1] != features:
        raise ValueError(f"centers has {given.shape[1]} features but points has {features}; give one row a center")
    if not np.isfinite(given).all():
        raise ValueError("centers contains NaN or infinity; give finite starting centers")

    rows = np.ascontiguousarray(table.T)
    bounds = np.vstack([rows.min(axis=1), rows.max(axis=1), given], dtype=np.float64)
    if not np.isfinite(bounds).all():
        raise ValueError("points contains NaN or infinity; drop or fill those points first")
    low, high = bounds.min(axis=0), bounds.max(axis=0)
    extent = float((high - low).max())
    origin, scale = np.zeros(features), 1.0
    if not _SAFE_RANGE[0] < extent < _SAFE_RANGE[1] or np.abs(low).max() > _SAFE_OFFSET * extent:
        origin, scale = low, extent or 1.0
        rows = (rows - origin[:, None]) / scale
    # Always a read-only view: Numba would compile once for writable arrays and again for the others.
    rows = rows.astype(np.float32, copy=False).view()
    rows.flags.writeable = False
    cloud = Cloud(rows, origin, scale)
    return cloud, cloud.to_kernel(given)


def _table(name: str, values: ArrayLike) -> NDArray[np.floating]:
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked values, which would be taken as data; drop or fill them first")
    table = np.asarray(values)
    if table.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {table.dtype}")
    if table.ndim != 2:
        raise ValueError(
            f"{name} must have shape (count, features), not {table.shape}; for one feature use {name}.reshape(-1, 1)"
        )
    return table


def whole_number(name: str, value: object, *, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def point_weights(weights: ArrayLike | None, count: int) -> tuple[Singles, float]:
    """A new array of one weight a point, and the unit that it counts in, chosen so that any weights fit float32."""
    if weights is None:
        return np.ones(count, np.float32), 1.0
    checked = np.asarray(weights, dtype=np.float64)
    if checked.shape != (count,):
        raise ValueError(f"weights must have shape ({count},), one for each point, not {checked.shape}")
    if not (checked.min() >= 0 and 0 < checked.max() < np.inf):
        raise ValueError("weights must be finite and not negative, and at least one must be above zero")
    unit = math.ldexp(0.5, math.frexp(checked.max())[1])  # A power of two, which leaves whole weights exact.
    return (checked / unit).astype(np.float32), unit


def class_members(name: str, classes: ArrayLike | None, count: int, clusters: int) -> tuple[Indices, Indices]:
    """From one cluster index or -1 a point, the points that have a cluster, and their clusters."""
    if classes is None:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    checked = np.asarray(classes)
    if checked.shape != (count,) or checked.dtype.kind not in "iu":
        raise ValueError(
            f"{name} must be {count} integers, a cluster index or -1 for each point, "
            f"not {checked.dtype} of shape {checked.shape}"
        )
    if checked.min() < -1 or checked.max() >= clusters:
        raise ValueError(
            f"{name} runs from {checked.min()} to {checked.max()}; use a cluster from 0 to {clusters - 1}, or -1"
        )
    members = np.flatnonzero(checked >= 0)
    return members, checked[members].astype(np.intp)
