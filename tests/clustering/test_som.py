import numpy as np
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose, assert_array_equal

from tumorules.clustering.som import som

both = pytest.mark.parametrize("algorithm", ["online", "batch"])


def square(count=2000):
    return np.random.default_rng(0).random((count, 2))


def test_one_online_step_worked_out_by_hand():
    # The point 10 is nearest to the last node; the others lie 2 and 1 nodes away from that.
    start = np.array([0.0, 2.0, 6.0])
    result = som([[10]], 3, centers=start[:, None], steps=1, rate=0.5, radius=1)
    assert_allclose(result.centers.ravel(), start + 0.5 * np.exp([-2, -0.5, 0]) * (10 - start), atol=0.025)
    assert result.centers[2, 0] == 8


def test_the_rate_shrinks_geometrically():
    result = som([[1]], 1, centers=[[0]], steps=3, rate=0.8, final_rate=0.2)
    assert result.centers[0, 0] == pytest.approx(1 - 0.2 * 0.6 * 0.8)


def test_one_batch_step_matches_the_equation():
    points, start = square(), square(6)
    places = np.indices((2, 3)).reshape(2, 6).T
    winners = np.linalg.norm(points[:, None] - start, axis=2).argmin(axis=1)
    pull = np.exp(-((places[:, None] - places[winners]) ** 2).sum(axis=2) / (2 * 0.8**2))
    result = som(points, (2, 3), algorithm="batch", centers=start, steps=1, radius=0.8)
    assert_allclose(result.centers, pull @ points / pull.sum(axis=1, keepdims=True), atol=1e-6)


@both
def test_a_line_puts_gray_levels_in_order(algorithm):
    result = som(square()[:, :1], 6, algorithm=algorithm)
    gaps = np.diff(result.centers.ravel())
    assert_allclose(gaps * np.sign(gaps[0]), 1 / 6, atol=0.03)
    assert (result.shape, result.topographic_error) == ((1, 6), 0)


@both
def test_labels_and_errors_are_minisoms_and_the_map_is_as_good(algorithm):
    points = square()
    result = som(points, (4, 6), algorithm=algorithm)
    peer = MiniSom(4, 6, 2, sigma=1.5, random_seed=0)
    peer.random_weights_init(points)
    peer.train_random(points, 10_000)
    assert result.quantization_error <= peer.quantization_error(points)
    assert result.topographic_error <= peer.topographic_error(points) + 0.02

    for scored in (result, som(points, (4, 6), steps=0)):  # An untrained map has a large topographic error.
        peer.get_weights()[:] = scored.centers.reshape(4, 6, 2)
        assert scored.quantization_error == pytest.approx(peer.quantization_error(points), rel=1e-5)
        assert scored.topographic_error == pytest.approx(peer.topographic_error(points), abs=1e-3)
        assert_array_equal(scored.labels, np.linalg.norm(points[:, None] - scored.centers, axis=2).argmin(axis=1))


def test_the_seed_fixes_the_result():
    first, again, other = (som(square(), (3, 3), seed=seed).centers for seed in (4, 4, 5))
    assert_array_equal(first, again)
    assert (first != other).any()


@both
def test_a_large_background_does_not_take_every_node(algorithm):
    points = np.repeat([0, 80, 200], [9400, 400, 200])[:, None]
    result = som(points, 4, algorithm=algorithm)
    assert len(set(result.labels[[0, 9500, 9900]])) == 3


@both
@pytest.mark.parametrize("shape", [1, 5, (3, 3), [40, 2]])
@pytest.mark.parametrize("points", [[[3, 3]], [[3, 3]] * 9, [[1e30, 0], [-1e30, 1]]])
def test_degenerate_points_give_a_finite_map(algorithm, shape, points):
    result = som(points, shape, algorithm=algorithm, steps=30)
    assert result.centers.shape == (np.prod(shape), 2)
    assert np.abs(result.centers).max() <= 1.001 * np.abs(points).max()
    assert np.isfinite(result.quantization_error) and 0 <= result.topographic_error <= 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shape": 0}, "shape must be a whole number"),
        ({"shape": (2, 2, 2)}, r"\(rows, columns\)"),
        ({"algorithm": "fast"}, "'online' or 'batch'"),
        ({"steps": -1}, "steps"),
        ({"rate": 1.5}, "rate must be from"),
        ({"final_radius": 0}, "final_radius must be from"),
        ({"seed": None}, "seed"),
        ({"centers": [[1], [2], [3]]}, "3 rows for 2 nodes"),
        ({"points": [[np.nan]]}, "NaN"),
    ],
)
def test_bad_input_names_its_cause(change, message):
    with pytest.raises(ValueError, match=message):
        som(**{"points": [[1], [2]], "shape": 2} | change)
