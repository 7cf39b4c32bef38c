"""The operations behind skull removal and bias correction."""

import numpy as np
import pytest
from scipy import ndimage

from tumorules.runner.imaging.blend import blended_map
from tumorules.runner.imaging.flood import flood
from tumorules.runner.imaging.trend import trend


def joins(voxels, seeds):
    pieces, _ = ndimage.label(voxels | seeds)
    return np.isin(pieces, pieces[seeds])


@pytest.mark.parametrize("seed", range(10))
def test_flood_gives_a_voxel_to_the_side_that_it_joins_at_the_higher_level(seed):
    random = np.random.default_rng(seed)
    values = (random.integers(0, 10, (4, 7, 6)) / 10).astype(np.float32)
    seeds, rivals = random.permutation(values.size).reshape(values.shape) == np.arange(2)[:, None, None, None]
    ours = flood(values, seeds, rivals)
    for level in np.unique(values):
        to_seeds, to_rivals = joins(values >= level, seeds), joins(values >= level, rivals)
        assert ours[to_seeds & ~to_rivals & ~rivals].all()
        assert not ours[to_rivals & ~to_seeds & ~seeds].any()


@pytest.mark.parametrize("depth", [1, 50])
def test_trend_recovers_a_quadratic_under_a_lesion_that_is_left_out(depth):
    z, y, x = np.indices((depth, 60, 45), np.float32)
    field = 100 + z - 0.02 * (y - 20) ** 2 + 0.01 * x * y
    lesion = (abs(y - 40) < 5) & (abs(x - 20) < 5)
    fitted = trend(np.where(lesion, 999, field), ~lesion)
    np.testing.assert_allclose(fitted[lesion], field[lesion], rtol=1e-4)


@pytest.mark.parametrize("by", ["mean", "lowest", "highest"])
def test_a_blend_does_not_depend_on_the_scale_of_a_map(by):
    first, second = np.random.default_rng(0).random((2, 3, 5, 5), np.float32)
    reference = first > 0.5
    scaled = blended_map([first, 300 * second], reference, by)
    np.testing.assert_allclose(scaled, blended_map([first, second], reference, by), rtol=1e-5)
