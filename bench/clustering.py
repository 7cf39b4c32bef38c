"""FCM, ssFCM and the online SOM beside scikit-fuzzy, scikit-learn, numbasom and MiniSom."""

import contextlib
import io
from functools import partial
from typing import Any

import numba
import numbasom
import numpy as np
import skfuzzy
from minisom import MiniSom
from numpy.typing import NDArray
from sklearn.cluster import KMeans

from bench.timing import Row, best_seconds, require, seconds_per_iteration, seconds_per_iteration_of_each
from tumorules.clustering.fcm import FCMResult, assign, ssfcm
from tumorules.clustering.som import som

ITERATIONS = 20
LATTICE, SOM_STEPS = (8, 8), 100_000


class Problem:
    """Overlapping Gaussian blobs in the unit cube, as tissues overlap, with one start for every contender."""

    def __init__(self, count: int, features: int, clusters: int) -> None:
        random = np.random.default_rng(0)
        means = random.uniform(0.2, 0.8, (features, clusters))
        rows = means[:, random.integers(clusters, size=count)] + random.normal(0, 0.08, (features, count))
        self.rows = np.ascontiguousarray(rows, np.float32)
        self.start = self.rows[:, :clusters].T.astype(np.float64)
        self.is_large = count > 100_000
        self.repeats = 15 if self.is_large else 500
        self.size = f"{count:,} points, {features} features, {clusters} clusters"

    def ours(self, iterations: int, **options: Any) -> FCMResult:
        options |= {"centers": self.start, "tolerance": 0, "max_iterations": iterations}
        result = ssfcm(self.rows.T, len(self.start), **options)
        require(result.iterations == iterations, "FCM stopped before the iterations that were timed")
        return result

    def our_seconds(self, **options: Any) -> float:
        return seconds_per_iteration(partial(self.ours, **options), ITERATIONS, repeats=self.repeats)

    def check(self, peer: str, centers: NDArray[Any], iterations: int, *, within: float = 1e-4, **options: Any) -> None:
        gap = np.abs(self.ours(iterations, **options).centers - centers).max()
        require(gap < within, f"centers differ from {peer}'s by {gap:.2g} ({self.size})")


def measure() -> list[Row]:
    volume, one_slice = Problem(1_500_000, 4, 10), Problem(20_000, 3, 7)
    return [
        _beside_skfuzzy(volume, fuzzifier=2.0, target=150),
        _beside_kmeans(volume),
        _beside_skfuzzy(one_slice, fuzzifier=2.0, target=80),
        _ssfcm_beside_fcm(volume),
        _ssfcm_beside_fcm(one_slice),
        _beside_skfuzzy(volume, fuzzifier=1.7, target=25),
        _beside_skfuzzy(one_slice, fuzzifier=1.7, target=25),
        *_som_beside_peers(Problem(20_000, 4, 10).rows.T),
    ]


def _beside_skfuzzy(problem: Problem, *, fuzzifier: float, target: float) -> Row:
    # scikit-fuzzy starts from memberships, so it gets those of our starting centers.
    shares = assign(problem.rows.T, problem.start, fuzzifier=fuzzifier, memberships=True).memberships
    assert shares is not None
    rows, first = problem.rows.astype(np.float64), shares.T.astype(np.float64)
    centers = {}

    def peer(iterations: int) -> None:
        centers[iterations] = skfuzzy.cmeans(rows, len(first), fuzzifier, error=0, maxiter=iterations, init=first)[0]

    iterations, repeats = (4, 2) if problem.is_large else (10, 5)
    seconds = seconds_per_iteration(peer, iterations, repeats=repeats)
    problem.check("scikit-fuzzy", centers[max(centers)], max(centers), fuzzifier=fuzzifier)
    work = f"One FCM iteration, fuzzifier {fuzzifier:g}: {problem.size}"
    return Row(work, "scikit-fuzzy", seconds, problem.our_seconds(fuzzifier=fuzzifier), target)


def _beside_kmeans(problem: Problem) -> Row:
    points = np.ascontiguousarray(problem.rows.T)

    def peer(iterations: int) -> NDArray[Any]:
        model = KMeans(len(problem.start), init=problem.start, n_init=1, max_iter=iterations, tol=0).fit(points)
        require(model.n_iter_ == iterations, "k-means stopped before the iterations that were timed")
        return np.asarray(model.cluster_centers_)

    # FCM becomes k-means as the fuzzifier nears 1.
    problem.check("k-means", peer(3), 3, within=1e-3, fuzzifier=1.001)
    work = f"One FCM iteration, fuzzifier 2: {problem.size}"
    return Row(work, "scikit-learn k-means", seconds_per_iteration(peer, 10), problem.our_seconds(), 2)


def _ssfcm_beside_fcm(problem: Problem) -> Row:
    """A tenth of the points train the cluster that they start nearest to."""
    shares = assign(problem.rows.T, problem.start, memberships=True)
    assert shares.memberships is not None
    trained = np.arange(len(shares.labels)) % 10 == 0
    options = {"training": np.where(trained, shares.labels, -1), "training_weight": 3.0}
    pull = np.where(trained[:, None], 3.0 * np.eye(len(problem.start))[shares.labels], shares.memberships**2)
    problem.check("the update equation", (problem.rows @ pull / pull.sum(axis=0)).T, 1, **options)
    work = f"One ssFCM iteration: {problem.size}"
    runs = [problem.ours, partial(problem.ours, **options)]
    plain, supervised = seconds_per_iteration_of_each(runs, ITERATIONS, repeats=problem.repeats)
    return Row(work, "our FCM", plain, supervised, 1 / 1.2)


@numba.njit
def _seed_numba(seed: int) -> None:
    np.random.seed(seed)  # noqa: NPY002 - numbasom draws from Numba's global generator.


def _som_beside_peers(points: NDArray[np.float32]) -> list[Row]:
    """Whole calls. Ours also labels the points and measures both errors, which the peers leave undone."""
    table = np.ascontiguousarray(points, np.float64)
    # numbasom takes no start, but this is the one that it draws from this seed.
    start = np.random.RandomState(0).random((*LATTICE, table.shape[1]))
    trained = {}

    def ours(steps: int, nodes: NDArray[Any]) -> float:
        return som(points, LATTICE, steps=steps, centers=nodes.reshape(-1, table.shape[1])).quantization_error

    def with_numbasom() -> None:
        _seed_numba(0)
        with contextlib.redirect_stdout(io.StringIO()):
            trained["numbasom"] = numbasom.SOM(LATTICE).train(table, SOM_STEPS)

    def with_minisom() -> None:
        peer = MiniSom(*LATTICE, table.shape[1], random_seed=0)
        peer.get_weights()[:] = start
        peer.train_random(table, SOM_STEPS)
        trained["MiniSom"] = peer.get_weights()

    peers = {"numbasom": best_seconds(with_numbasom, repeats=10), "MiniSom": best_seconds(with_minisom, repeats=1)}
    error, seconds = ours(SOM_STEPS, start), best_seconds(lambda: ours(SOM_STEPS, start), repeats=10)
    rows = []
    for peer, peer_seconds in peers.items():
        theirs = ours(0, trained[peer])
        require(error <= theirs, f"our quantization error of {error:.4f} is above {peer}'s {theirs:.4f}")
        work = f"Online SOM: 8x8 nodes, 4 features, {SOM_STEPS:,} steps (quantization error {error:.4f})"
        rows.append(Row(work, f"{peer} ({theirs:.4f})", peer_seconds, seconds, 2))
    return rows
