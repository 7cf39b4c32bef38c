"""NIfTI-1 and NIfTI-2 files, and nibabel images in memory."""

import math
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from isal import igzip
from numpy.typing import NDArray

from tumorules.kb.errors import InputError
from tumorules.runner.exams.volume import Volume, checked_shape

_CHUNK = 1 << 18  # bytes; reading all at once would hold a second copy
_MM_PER_UNIT = {1: 1000.0, 3: 0.001}  # the header's codes for meters and microns


def nifti_shape(path: Path) -> tuple[int, ...]:
    image: Any = nibabel.load(path)
    return tuple(image.shape)


def read_nifti(path: Path, name: str) -> Volume:
    """nibabel reads the header. The voxels are inflated by isal straight into their array, which is much faster."""
    image: Any = nibabel.load(path)
    if path.suffix.lower() == ".hdr":  # its voxels are in an .img file
        return from_nibabel(image, name)
    shape = checked_shape(image.shape, name)
    stored = image.dataobj
    raw = np.empty(math.prod(shape) * stored.dtype.itemsize, np.uint8)
    opener: Any = igzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as stream:
        stream.seek(stored.offset)
        count = sum(stream.readinto(raw.data[start : start + _CHUNK]) for start in range(0, raw.size, _CHUNK))
        if count < raw.size:
            raise EOFError(f"it holds {count:,} of the {raw.size:,} bytes that its header promises")
        stream.read(1)  # reaching the end makes gzip verify its checksum
    voxels: NDArray[Any] = raw.view(stored.dtype).reshape(shape, order="F")
    if (stored.slope, stored.inter) != (1, 0):
        voxels = voxels * np.float32(stored.slope) + np.float32(stored.inter)
    return _place(voxels, image)


def from_nibabel(image: Any, name: str) -> Volume:
    if not isinstance(image, nibabel.spatialimages.SpatialImage) or image.affine is None:
        raise InputError(f"{name} must be a path or a nibabel image with an affine, not {type(image).__name__}.")
    shape = checked_shape(image.shape, name)
    return _place(np.asarray(image.dataobj).reshape(shape), image)


def _place(voxels: NDArray[Any], image: Any) -> Volume:
    affine = np.array(image.affine, np.float64)
    if isinstance(image.header, nibabel.Nifti1Header):
        scale = _MM_PER_UNIT.get(int(image.header["xyzt_units"]) % 8, 1.0)
        # Some writers set the unit wrongly, so it counts only if it gives voxels of a size that MRI has.
        if 0.01 < scale * np.abs(affine[:3, :3]).max() < 50:
            affine[:3] *= scale
    return Volume(voxels.astype(voxels.dtype.newbyteorder("="), copy=False), affine)
