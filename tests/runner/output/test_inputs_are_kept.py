import nibabel
import numpy as np
import pytest

import tumorules
from tumorules.kb.errors import InputError


def test_force_does_not_replace_a_segmentation_that_is_an_input(write_pack, tmp_path):
    rule = "{id: bright, because: Test., then: {label: {voxels: flair > 500 and not given_exclude, as: tumor}}}"
    pack, out = write_pack(f"stages: [{{name: only, rules: [{rule}]}}]"), tmp_path / "run"
    flair = nibabel.Nifti1Image(np.arange(1000, dtype=np.float32).reshape(10, 10, 10), np.eye(4))
    tumorules.segment(out=out, pack=pack, flair=flair)
    mask = out / "segmentation.nii.gz"
    before = mask.read_bytes()
    with pytest.raises(InputError, match="is the input exclude"):
        tumorules.segment(out=out, pack=pack, flair=flair, exclude=mask, force=True)
    assert mask.read_bytes() == before
