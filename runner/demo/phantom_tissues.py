"""What each tissue of the phantom looks like, and the canvas on which tissues are painted."""

from typing import NamedTuple

import numpy as np

from tumorules.runner.demo.phantom_shapes import Field


class Tissue(NamedTuple):
    """Brightness in each sequence, where white matter is 1."""

    t1: float
    t1c: float
    pd: float
    t2: float
    flair: float


WHITE = Tissue(1.00, 1.00, 1.00, 1.00, 1.00)
GRAY = Tissue(0.76, 0.79, 1.17, 1.40, 1.20)
DEEP_GRAY = Tissue(0.86, 0.88, 1.12, 1.20, 1.11)
CSF = Tissue(0.33, 0.34, 1.10, 3.20, 0.25)
VESSEL = Tissue(0.65, 1.90, 0.70, 0.70, 0.60)
CHOROID = Tissue(0.65, 1.35, 1.10, 1.90, 1.05)
DURA = Tissue(0.55, 0.95, 0.70, 0.80, 0.70)
BONE = Tissue(0.10, 0.10, 0.10, 0.10, 0.08)
MARROW = Tissue(0.85, 0.88, 0.60, 0.70, 0.65)
FAT = Tissue(1.85, 1.85, 1.30, 1.50, 1.45)
MUSCLE = Tissue(0.62, 0.72, 0.80, 0.50, 0.58)
AIR = Tissue(0.0, 0.0, 0.0, 0.0, 0.0)
EDEMA = Tissue(0.80, 0.81, 1.33, 1.90, 1.72)
ENHANCING = Tissue(0.78, 1.75, 1.42, 1.80, 1.62)
NECROSIS = Tissue(0.55, 0.57, 1.36, 2.80, 1.45)
NON_ENHANCING = Tissue(0.64, 0.66, 1.40, 2.45, 1.80)


class Canvas:
    """One row of voxels for each sequence. Later tissues cover earlier ones."""

    def __init__(self, voxels: int, blur: float) -> None:
        self.rows: Field = np.zeros((len(Tissue._fields), voxels), np.float32)
        self.blur = blur  # The width in mm over which a surface fades: the partial volume.

    def paint(self, tissue: Tissue, shape: Field, texture: Field | None = None) -> None:
        """Fill `shape`, with the brightness multiplied by `texture`."""
        depth = shape.ravel()
        touched = np.flatnonzero(depth > -self.blur / 2)
        share = np.minimum(0.5 + depth[touched] / self.blur, 1)
        kept, added = 1 - share, share if texture is None else share * texture.ravel()[touched]
        for row, brightness in zip(self.rows, tissue, strict=True):
            row[touched] = row[touched] * kept + added * brightness

    def paint_sheet(self, tissue: Tissue, away: Field, half_width: float, within: Field) -> None:
        """Fill what is within `half_width` of a surface. One thinner than a voxel comes out fainter, not wider."""
        deepest = 2 * half_width - self.blur / 2  # The depth at which the share is the sheet's width over the blur.
        self.paint(tissue, np.minimum(np.minimum(half_width - np.abs(away), deepest), within))
