"""A careful start with no random numbers: greedy k-means++ on an even sample of the points."""

import numpy as np

from tumorules.clustering.inputs import Singles

_SAMPLE = 2048
_CANDIDATES = 8
# Steps of the golden ratio cover an interval evenly, and unlike a stride they cannot fall in step with image rows.
_DRAWS = np.sort((0.5 + np.arange(_SAMPLE) * (np.sqrt(5) - 1) / 2) % 1)
_QUANTILES = (np.arange(_CANDIDATES) + 0.5) / _CANDIDATES


def careful_start(rows: Singles, weights: Singles | None, known: Singles, wanted: int) -> Singles:
    """Choose `wanted` centers that cover what the `known` ones leave uncovered in the (d, n) `rows`.

    With too few distinct points, the last centers repeat earlier ones.
    """
    if wanted == 0:
        return known[:0]
    chosen, ran_out = _choose(_even_sample(rows, weights), known, wanted)
    if ran_out:  # The sample may have missed rare points.
        chosen, _ = _choose(rows if weights is None else rows[:, weights > 0], known, wanted)
    return chosen


def _even_sample(rows: Singles, weights: Singles | None) -> Singles:
    """Draw points in proportion to weight, so that a weight of w is drawn as w adjacent copies would be."""
    if weights is None:
        drawn = (_DRAWS * rows.shape[1]).astype(np.intp)
    else:
        reached = np.cumsum(weights, dtype=np.float64)
        drawn = reached.searchsorted(_DRAWS * reached[-1], side="right")
    sample: Singles = rows.take(drawn, axis=1)
    return sample


def _choose(sample: Singles, known: Singles, wanted: int) -> tuple[Singles, bool]:
    """Add centers one by one, each the best of a few candidates. Also tell whether distinct points ran out."""
    chosen = np.empty((wanted, len(sample)), np.float32)
    gaps = _squared_distances(sample, known).min(axis=0, initial=np.inf)
    owners = np.full(len(gaps), -1)
    ran_out = False
    for index in range(wanted):
        reached = np.cumsum(gaps if index or len(known) else np.ones_like(gaps), dtype=np.float64)
        ran_out |= reached[-1] == 0
        candidates = sample[:, reached.searchsorted(_QUANTILES * reached[-1])].T
        gaps_after = np.minimum(_squared_distances(sample, candidates), gaps)
        best = gaps_after.sum(axis=1).argmin()
        owners[gaps_after[best] < gaps] = index
        chosen[index], gaps = candidates[best], gaps_after[best]
    # Move to the mean of the points won: with a large fuzzifier, a center on top of a point would stay there.
    counts = np.bincount(owners + 1, minlength=wanted + 1)[1:]
    for feature, values in enumerate(sample):
        sums = np.bincount(owners + 1, values, minlength=wanted + 1)[1:]
        np.divide(sums, counts, out=chosen[:, feature], where=counts > 0)
    return chosen, bool(ran_out)


def _squared_distances(rows: Singles, centers: Singles) -> Singles:
    distances = np.zeros((len(centers), rows.shape[1]), np.float32)
    for values, coordinates in zip(rows, centers.T, strict=True):
        differences = values - coordinates[:, None]
        distances += np.square(differences, out=differences)
    return distances
