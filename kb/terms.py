"""Fuzzy terms, computed by scikit-fuzzy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

POINTS = {"smf": 2, "zmf": 2, "trimf": 3, "trapmf": 4, "gaussmf": 2, "sigmf": 2}


@dataclass(frozen=True)
class Term:
    name: str
    shape: str

    def complaint(self, points: Sequence[float]) -> str | None:
        """What is wrong with these points, if anything."""
        if len(points) != POINTS[self.shape]:
            return f"{self.shape} takes {POINTS[self.shape]} points."
        if any(point != point for point in points):
            return "A point has no value."
        if self.shape == "gaussmf":
            return None if points[1] > 0 else "The width of gaussmf must be above 0."
        if self.shape != "sigmf" and (list(points) != sorted(points) or points[0] == points[-1]):
            return f"The points of {self.shape} must rise."
        return None

    def degree(self, value: Any, points: Sequence[float]) -> Any:
        """How far a number, or each voxel of a map, fits the term: 0 to 1."""
        if not isinstance(value, int | float):
            return _membership(self.shape, value.ravel(), points).reshape(value.shape).astype("float32")
        if value != value or self.complaint(points):
            return 0.0
        return _degree(self.shape, float(value), tuple(points))


@lru_cache(maxsize=4096)
def _degree(shape: str, value: float, points: tuple[float, ...]) -> float:
    return float(_membership(shape, [value], points)[0])


def _membership(shape: str, values: Any, points: Sequence[float]) -> Any:
    import numpy as np  # only now, so that checking a pack loads no numerical library
    from skfuzzy import membership

    arguments = [list(points)] if shape in ("trimf", "trapmf") else points
    with np.errstate(over="ignore"):
        return getattr(membership, shape)(np.asarray(values), *arguments)
