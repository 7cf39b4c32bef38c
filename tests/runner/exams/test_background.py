import numpy as np
import pytest
from scipy import ndimage

from tumorules.runner.exams.background import zero_background


def z_scored(voxels, among):
    return (voxels - voxels[among].mean()) / voxels[among].std()


SPELLINGS = {
    "NaN outside": lambda voxels, brain: np.where(brain, voxels, np.nan),
    "infinite outside": lambda voxels, brain: np.where(brain, voxels, np.inf),
    "negative outside": lambda voxels, brain: np.where(brain, voxels, -1000).astype(np.int16),
    "positive outside": lambda voxels, brain: voxels + 100,
    "z-scored in the brain": lambda voxels, brain: np.where(brain, z_scored(voxels, brain), 0),
    "z-scored, NaN outside": lambda voxels, brain: np.where(brain, z_scored(voxels, brain), np.nan),
    "z-scored by the brain": z_scored,
    "z-scored as a whole": lambda voxels, brain: z_scored(voxels, np.ones_like(brain)),
    "from -1 to 1": lambda voxels, brain: 2 * voxels / voxels.max() - 1,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_stripped_brain_is_positive_on_exactly_zero(head, spelling):
    voxels = np.maximum(head.sequences["flair"], 1) * head.brain
    result, change = zero_background(SPELLINGS[spelling](voxels, head.brain))
    assert change
    assert not result[~head.brain].any()
    assert result[head.brain].min() > 0
    assert np.corrcoef(result[head.brain], voxels[head.brain])[0, 1] == pytest.approx(1)


def test_a_z_scored_head_with_noisy_air_becomes_positive(head):
    voxels = head.sequences["t2"]
    result, _ = zero_background(z_scored(voxels, voxels >= 0))
    assert result.min() >= 0
    assert np.corrcoef(result.ravel(), voxels.ravel())[0, 1] > 0.999


def test_the_ripples_that_splines_leave_are_background(head):
    result, _ = zero_background(ndimage.shift(head.sequences["t2"] * head.brain, 0.4))
    assert not result[~ndimage.binary_dilation(head.brain, np.ones((3, 3, 3)), iterations=3)].any()
    assert result[ndimage.binary_erosion(head.brain, iterations=2)].all()


def test_ordinary_voxels_are_not_copied(head):
    voxels = head.sequences["t2"] * head.brain
    assert zero_background(voxels)[0] is voxels
