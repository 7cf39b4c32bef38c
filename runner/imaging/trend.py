"""The slow drift of a map across the exam, such as the bias field of a coil."""

from itertools import product
from math import ceil

import numpy as np

from tumorules.runner.imaging.patch import Map, Mask, Patch

SAMPLES_PER_AXIS = 36


def trend(values: Map, voxels: Mask, degree: float = 2) -> Map:
    """The polynomial in position that fits the map best in `voxels`, held within the range that it has there.

    >>> values = np.array([[[1, 2, 50, 4, 9]]], np.float32)
    >>> trend(values, values < 5, 1).round(3).tolist()
    [[[1.0, 2.0, 3.0, 4.0, 4.0]]]
    """
    part, terms = Patch.tight(voxels), round(degree) + 1
    if not part.data.size:
        return np.zeros(values.shape, np.float32)
    lattice = tuple(
        slice(side.start, side.stop, ceil((side.stop - side.start) / SAMPLES_PER_AXIS)) for side in part.box
    )
    if not voxels[lattice].any():
        lattice = part.box
    powers = [
        np.vander((np.arange(length) - (side.start + side.stop - 1) / 2) / (side.stop - side.start), terms, True)
        for length, side in zip(values.shape, part.box, strict=True)
    ]
    chosen = np.nonzero(voxels[lattice])
    z, y, x = (table[side][index] for table, side, index in zip(powers, lattice, chosen, strict=True))
    exponents = tuple(np.array([each for each in product(range(terms), repeat=3) if sum(each) < terms]).T)
    design = z[:, exponents[0]] * y[:, exponents[1]] * x[:, exponents[2]]
    # einsum rather than BLAS, whose sums depend on the number of threads.
    moments = np.einsum("ni,nj->ij", design, design), np.einsum("ni,n->i", design, values[lattice][chosen])
    weights = np.zeros((terms,) * 3)
    weights[exponents] = np.linalg.lstsq(*moments, rcond=1e-10)[0]
    fitted = np.einsum("ni,i->n", design, weights[exponents])
    rows = np.einsum("zqr,yq->zyr", np.einsum("pqr,zp->zqr", weights, powers[0]), powers[1]).astype(np.float32)
    field: Map = np.einsum("zyr,rx->zyx", rows, np.ascontiguousarray(powers[2].T, np.float32))
    return np.clip(field, float(fitted.min()), float(fitted.max()), out=field)
