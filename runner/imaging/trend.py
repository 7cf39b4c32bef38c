"""The slow drift of a map across the exam, such as the bias field of a coil."""

from dataclasses import dataclass
from itertools import product
from math import ceil, nan

import numpy as np
from numpy.typing import NDArray

from tumorules.runner.imaging.patch import Map, Mask, Patch

SAMPLES_PER_AXIS = 36


@dataclass(frozen=True)
class _Polynomial:
    weights: NDArray[np.float64]  # by the exponents of z, y and x
    powers: list[NDArray[np.float64]]  # for each axis, (position, exponent)
    fitted: NDArray[np.float64]  # its values at the voxels that it was fitted to


def _fit(values: Map, part: Patch, degree: float) -> _Polynomial:
    """Least squares on a lattice of the patch's voxels. It uses einsum, as BLAS sums depend on the thread count."""
    terms = round(degree) + 1
    steps = [ceil(length / SAMPLES_PER_AXIS) for length in part.data.shape]
    sample = part.data[:: steps[0], :: steps[1], :: steps[2]]
    if not sample.any():
        steps, sample = [1, 1, 1], part.data
    voxels = tuple(start + step * at for start, step, at in zip(part.origin, steps, sample.nonzero(), strict=True))
    powers = [
        np.vander((np.arange(length) - (side.start + side.stop - 1) / 2) / (side.stop - side.start), terms, True)
        for length, side in zip(values.shape, part.box, strict=True)
    ]
    z, y, x = (table[at] for table, at in zip(powers, voxels, strict=True))
    exponents = tuple(np.array([each for each in product(range(terms), repeat=3) if sum(each) < terms]).T)
    design = z[:, exponents[0]] * y[:, exponents[1]] * x[:, exponents[2]]
    moments = np.einsum("ni,nj->ij", design, design), np.einsum("ni,n->i", design, values[voxels])
    weights = np.zeros((terms,) * 3)
    weights[exponents] = np.linalg.lstsq(*moments, rcond=1e-10)[0]
    return _Polynomial(weights, powers, np.einsum("ni,i->n", design, weights[exponents]))


def trend(values: Map, voxels: Mask, degree: float = 2) -> Map:
    """The polynomial in position that fits the map best in `voxels`, held within the range that it has there.

    >>> values = np.array([[[1, 2, 50, 4, 9]]], np.float32)
    >>> trend(values, values < 5, 1).round(3).tolist()
    [[[1.0, 2.0, 3.0, 4.0, 4.0]]]
    """
    part = Patch.tight(voxels)
    if not part.data.size:
        return np.zeros(values.shape, np.float32)
    fit = _fit(values, part, degree)
    z, y, x = fit.powers
    rows = np.einsum("zqr,yq->zyr", np.einsum("pqr,zp->zqr", fit.weights, z), y).astype(np.float32)
    field: Map = rows @ np.ascontiguousarray(x.T, np.float32)
    return np.clip(field, float(fit.fitted.min()), float(fit.fitted.max()), out=field)


def drift(subject: Patch, values: Map) -> float:
    """The span of the trend from its 5th to its 95th percentile, as a share of its median.

    >>> values = np.linspace(0.5, 1.5, 21, dtype=np.float32).reshape(1, 1, -1)
    >>> round(drift(Patch.tight(values > 0), values), 3)
    0.9
    """
    low, middle, high = np.percentile(_fit(values, subject, 2).fitted, [5, 50, 95])
    return float((high - low) / middle) if middle else nan
