"""Each operation against SciPy, on random arrays with unequal spacing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from tumorules.runner.imaging import components, filters, morphology
from tumorules.runner.imaging.patch import Patch, box_at

SPACINGS = st.sampled_from([(1.0, 1.0, 1.0), (3.0, 1.0, 1.2), (0.7, 2.0, 0.5)])
LENGTHS = st.sampled_from([0.0, 1.0, 1.55, 3.0, 40.0])


@st.composite
def masks(draw):
    shape = (draw(st.sampled_from([1, 2, 7])), draw(st.integers(3, 12)), draw(st.integers(3, 12)))
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    return random.random(shape) < draw(st.sampled_from([0, 0.02, 0.5, 0.9, 1]))


def distance(mask, spacing):
    return (
        ndimage.distance_transform_edt(~mask, sampling=spacing) if mask.any() else np.full(mask.shape, morphology.FAR)
    )


@given(masks(), LENGTHS, SPACINGS)
def test_growing_and_shrinking_use_a_ball_in_mm(mask, mm, spacing):
    assert np.array_equal(morphology.grow(mask, mm, spacing=spacing), distance(mask, spacing) <= mm * morphology.SLACK)
    assert np.array_equal(
        morphology.shrink(mask, mm, spacing=spacing), distance(~mask, spacing) > mm * morphology.SLACK
    )
    assert (morphology.opened(mask, mm, spacing=spacing) <= mask).all()
    assert (morphology.closed(mask, min(mm, 3), spacing=spacing) >= mask).all()


@given(masks(), LENGTHS, SPACINGS)
def test_distances(mask, mm, spacing):
    np.testing.assert_allclose(morphology.distance(mask, spacing=spacing), distance(mask, spacing), rtol=1e-5)
    expected = np.minimum(distance(~mask, spacing), mm)
    np.testing.assert_allclose(morphology.depth(mask, mm, spacing=spacing), expected, rtol=1e-5)


def test_closing_does_not_stick_to_the_border():
    mask = np.zeros((1, 9, 9), bool)
    mask[0, 1:8, 1:8] = True
    assert np.array_equal(morphology.closed(mask, 4, spacing=(1, 1, 1)), mask)


@given(masks(), st.sampled_from([0.0, 0.8, 2.0]), SPACINGS)
def test_smoothing_averages_only_what_is_inside(mask, mm, spacing):
    values = np.random.default_rng(0).random(mask.shape, np.float32)

    def expected(inside):
        blur = [
            ndimage.gaussian_filter(a, mm / np.array(spacing), mode="constant", truncate=3)
            for a in (values * inside, inside)
        ]
        return inside * blur[0] / np.maximum(blur[1], 1e-20)

    np.testing.assert_allclose(filters.smooth(values, mm, mask, spacing=spacing), expected(mask * 1.0), atol=1e-5)
    np.testing.assert_allclose(filters.smooth(values, mm, spacing=spacing), expected(np.ones(mask.shape)), atol=1e-5)


def test_smoothing_is_the_same_at_any_thread_count(monkeypatch):
    values, results = np.random.default_rng(0).random((60, 101, 103), np.float32), []
    for threads in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        results.append(filters.smooth(values, 2, spacing=(1, 1, 1)))
    assert np.array_equal(*results)


@given(masks())
def test_pieces_and_holes(mask):
    labels, count = ndimage.label(mask)
    found, total = components.pieces(mask)
    assert (total, [piece.count for piece in found]) == (count, sorted(np.bincount(labels.ravel())[1:], reverse=True))
    assert np.array_equal(sum((piece.cut(box_at((0, 0, 0), mask.shape)) for piece in found), mask * 0), mask)
    planes = np.array([ndimage.binary_fill_holes(plane) for plane in mask])
    assert np.array_equal(components.fill_slices(mask), planes)
    assert np.array_equal(components.fill_holes(mask), ndimage.binary_fill_holes(mask) if len(mask) > 1 else planes)


@given(masks(), st.tuples(*[st.integers(-4, 12)] * 3))
def test_a_patch_is_zero_all_around(mask, origin):
    padded = np.pad(mask, 20)
    expected = padded[box_at([start + 20 for start in origin], (3, 4, 5))]
    assert np.array_equal(Patch.tight(mask).cut(box_at(origin, (3, 4, 5))), expected)


def test_residual_removes_the_fitted_line():
    on = np.arange(12, dtype=np.float32).reshape(1, 3, 4)
    values = 3 * on + 7 + 50 * (on == 11)
    assert filters.residual(values, on, on < 11).ravel() == pytest.approx([0] * 11 + [50], abs=1e-4)
