"""Solid geometry for the phantom.

A shape is a field of depths: about how many mm each point lies inside its surface, negative outside. The maximum of
two shapes is their union, the minimum their intersection, and adding to a shape grows it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Field = NDArray[np.floating[Any]]  # float32 in practice
Triple = tuple[float, float, float]

_WAVES = 48


@dataclass(frozen=True)
class Space:
    """RAS coordinates in mm that broadcast against each other: the axes of a grid, or a list of points."""

    x: Field
    y: Field
    z: Field

    def mirrored(self) -> "Space":
        """A space in which a shape on the right also appears on the left."""
        return Space(np.abs(self.x), self.y, self.z)

    def ellipsoid(self, center: Triple, radii: Triple) -> Field:
        scaled = [
            (axis - at) / radius for axis, at, radius in zip((self.x, self.y, self.z), center, radii, strict=True)
        ]
        level = np.sqrt(reduce(np.add, [part**2 for part in scaled]) + 1e-10)
        slope = reduce(np.add, [(part / radius) ** 2 for part, radius in zip(scaled, radii, strict=True)])
        depth: Field = (1 - level) * level / np.sqrt(slope + 1e-10 / min(radii) ** 2)
        return depth

    def tube(self, path: Sequence[tuple[float, float, float, float]]) -> Field:
        """A tube through points (x, y, z, radius)."""
        pieces = []
        for start, end in pairwise(path):
            dx, dy, dz, widening = (b - a for a, b in zip(start, end, strict=True))
            x, y, z = self.x - start[0], self.y - start[1], self.z - start[2]
            along = np.clip((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz), 0, 1)
            away = np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2 + (z - along * dz) ** 2)
            pieces.append(start[3] + along * widening - away)
        return union(*pieces)

    def ripples(self, random: np.random.Generator, wavelength: float) -> Field:
        """A smooth random field of variance 1: a sum of plane waves, so that it is the same on any grid."""
        directions = random.normal(size=(3, _WAVES))
        directions *= 2 * np.pi / wavelength * random.uniform(0.75, 1.25, _WAVES) / np.linalg.norm(directions, axis=0)
        kx, ky, kz = directions.astype(np.float32)
        phases = random.uniform(0, 2 * np.pi, _WAVES).astype(np.float32)
        if self.x.ndim == 1:
            waves = (
                np.cos(a * self.x + b * self.y + c * self.z + d) for a, b, c, d in zip(kx, ky, kz, phases, strict=True)
            )
            total = reduce(np.add, waves)
        else:  # On a grid, cos(a + b) = cos a cos b - sin a sin b makes the sum one matrix product.
            plane, height = self.x * kx + self.y * ky + phases, self.z.ravel() * kz[:, None]
            left = np.concatenate([np.cos(plane), -np.sin(plane)], axis=2)
            total = left @ np.vstack([np.cos(height), np.sin(height)])
        field: Field = total * (2 / _WAVES) ** 0.5
        return field


def union(*shapes: Field, rounding: float = 0.0) -> Field:
    """Join shapes, filling the creases between them over `rounding` mm."""

    def join(a: Field, b: Field) -> Field:
        joined: Field = np.maximum(a, b)
        if rounding:
            joined += np.maximum(rounding - np.abs(a - b), 0) ** 2 / (4 * rounding)
        return joined

    return reduce(join, shapes)


def intersection(*shapes: Field, rounding: float = 0.0) -> Field:
    return -union(*(-shape for shape in shapes), rounding=rounding)
