"""Bringing a sequence onto the reference grid."""

from typing import Any

from numpy.typing import NDArray

from tumorules.runner.exams.exam import Step
from tumorules.runner.exams.resample import resample_signal, same_grid
from tumorules.runner.exams.volume import Volume


def align(
    role: str, volume: Volume, reference_role: str, reference: Volume, *, trust: bool
) -> tuple[NDArray[Any], list[Step]]:
    shape = reference.voxels.shape
    if same_grid(volume, shape, reference.affine):
        return volume.voxels, []
    return resample_signal(volume, shape, reference.affine), [
        Step("resample", role, f"Its grid is not that of {reference_role}.")
    ]
