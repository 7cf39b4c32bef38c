"""Kohonen's self-organizing map, trained online or in batches, on a line or a rectangular lattice."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from tumorules.clustering.execution import chunk_count, run_chunks
from tumorules.clustering.inputs import Doubles, Labels, Singles, prepare, whole_number
from tumorules.clustering.som_kernel import train_online, two_nearest
from tumorules.clustering.start import careful_start

__all__ = ["SOMResult", "som"]

_ONLINE_STEPS_PER_NODE = 500
_LEAST_ONLINE_STEPS = 20_000
_BATCH_STEPS = 40
_STEPS_AT_ONCE = 16_384  # Keeps memory flat however many steps are asked for.


@dataclass(frozen=True, eq=False)
class SOMResult:
    """A trained map.

    Attributes:
        centers: (rows * columns, d), the nodes row by row.
        labels: (n,), each point's nearest node.
        shape: The lattice's rows and columns; a line has one row.
        quantization_error: The mean distance from a point to its nearest node.
        topographic_error: The share of points whose nearest two nodes do not touch, by a side or a corner.
    """

    centers: Doubles
    labels: Labels
    shape: tuple[int, int]
    quantization_error: float
    topographic_error: float


def som(
    points: ArrayLike,
    shape: int | tuple[int, int],
    *,
    algorithm: Literal["online", "batch"] = "online",
    steps: int | None = None,
    rate: float = 0.5,
    final_rate: float = 0.01,
    radius: float | None = None,
    final_radius: float = 0.2,
    seed: int = 0,
    centers: ArrayLike | None = None,
) -> SOMResult:
    """Train a self-organizing map.

    The rate and the radius shrink geometrically to their final values, and never grow.

    Args:
        points: (n, d). The transpose of a C-ordered float32 array is used without a copy.
        shape: The number of nodes on a line, or the rows and columns of a lattice.
        algorithm: "online" pulls the nodes toward one random point a step. "batch" moves each node to the mean of
            the points in its neighborhood; it has no use for the rate or the seed.
        steps: Online, the points drawn (default 500 a node, at least 20,000). Batch, the passes (default 40).
        rate: The share of the way that the winner moves at the first step.
        radius: The first standard deviation of the Gaussian neighborhood, in nodes (default half the longer side).
        seed: Fixes the points drawn.
        centers: (k, d) with k <= nodes, the starts of the first k nodes.

    >>> result = som([[0], [1], [10], [11]], 2, algorithm="batch", centers=[[0]])
    >>> result.labels.tolist(), result.centers.round(1).tolist()
    ([0, 0, 1, 1], [[0.5], [10.5]])
    """
    lattice = _lattice(shape)
    count = math.prod(lattice)
    if algorithm not in ("online", "batch"):
        raise ValueError(f"algorithm must be 'online' or 'batch', not {algorithm!r}")
    if steps is None:
        steps = _BATCH_STEPS if algorithm == "batch" else max(_LEAST_ONLINE_STEPS, _ONLINE_STEPS_PER_NODE * count)
    steps = whole_number("steps", steps, least=0)
    rates = _Schedule.checked("rate", rate, final_rate, steps, most=1)
    radii = _Schedule.checked("radius", max(lattice) / 2 if radius is None else radius, final_radius, steps, most=1e6)
    random = np.random.default_rng(whole_number("seed", seed, least=0))
    cloud, given = prepare(points, centers)
    if len(given) > count:
        raise ValueError(f"centers has {len(given)} rows for {count} nodes; give at most one for each")

    places = np.indices(lattice, np.float32).reshape(2, count)
    if algorithm == "online":
        nodes = _online(cloud.rows, given, places, rates, radii, random)
    else:
        nodes = _batch(cloud.rows, given, lattice, radii)
    winners, seconds, gaps = _match(cloud.rows, nodes)
    apart = np.abs(places.take(winners, axis=1) - places.take(seconds, axis=1)).max(axis=0) > 1
    quantization_error = float(gaps.mean(dtype=np.float64)) * cloud.scale
    return SOMResult(cloud.from_kernel(nodes), winners, lattice, quantization_error, float(apart.mean()))


@dataclass(frozen=True)
class _Schedule:
    """A value that shrinks geometrically from `first` at the first step to `last` at the last."""

    first: float
    last: float
    steps: int

    @classmethod
    def checked(cls, name: str, first: float, last: float, steps: int, *, most: float) -> "_Schedule":
        for label, value in ((name, first), (f"final_{name}", last)):
            if not 1e-6 <= value <= most:
                raise ValueError(f"{label} must be from 0.000001 to {most:,.0f}, not {value}")
        return cls(first, min(first, last), steps)

    def between(self, start: int, stop: int) -> Singles:
        progress = np.arange(start, stop) / max(self.steps - 1, 1)
        values: Doubles = self.first * np.exp(progress * math.log(self.last / self.first))
        return values.astype(np.float32)


def _lattice(shape: int | tuple[int, int]) -> tuple[int, int]:
    sides = list(np.ravel(shape).tolist())
    if len(sides) not in (1, 2):
        raise ValueError(f"shape must be a number of nodes or (rows, columns), not {shape!r}")
    rows, columns = (whole_number("shape", side, least=1) for side in [1, *sides][-2:])
    return rows, columns


def _online(
    rows: Singles, given: Singles, places: Singles, rates: _Schedule, radii: _Schedule, random: np.random.Generator
) -> Singles:
    def draw(count: int) -> Singles:
        return rows.take(random.integers(rows.shape[1], size=count), axis=1)

    nodes = np.ascontiguousarray(np.hstack([given.T, draw(places.shape[1] - len(given))]))
    for start in range(0, rates.steps, _STEPS_AT_ONCE):
        stop = min(start + _STEPS_AT_ONCE, rates.steps)
        train_online(draw(stop - start), rates.between(start, stop), radii.between(start, stop), places, nodes)
    return np.ascontiguousarray(nodes.T)


def _batch(rows: Singles, given: Singles, lattice: tuple[int, int], radii: _Schedule) -> Singles:
    # Random points could all be the same background value, and batch training never separates equal nodes.
    count = math.prod(lattice)
    nodes = np.ascontiguousarray(np.vstack([given, careful_start(rows, None, given, count - len(given))]))
    for radius in radii.between(0, radii.steps).tolist():
        winners = _match(rows, nodes)[0].astype(np.intp)
        won = np.array([np.bincount(winners, values, count) for values in (None, *rows)], dtype=np.float64)
        down, across = (np.exp(-0.5 * ((np.arange(side)[:, None] - np.arange(side)) / radius) ** 2) for side in lattice)
        # einsum rather than @, whose rounding can depend on the BLAS thread count.
        spread = np.einsum("fic,cj->fij", np.einsum("frc,ri->fic", won.reshape(-1, *lattice), down), across)
        mass, moments = spread[0].reshape(count, 1), spread[1:].reshape(-1, count).T
        np.divide(moments, mass, out=nodes, where=mass > 1e-200)
    return nodes


def _match(rows: Singles, nodes: Singles) -> tuple[Labels, Labels, Singles]:
    count = rows.shape[1]
    winners, seconds, gaps = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, np.float32)
    run_chunks(two_nearest, chunk_count(count), rows, nodes, winners, seconds, gaps)
    return winners, seconds, gaps
