import nibabel
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tumorules import InputError, load_pack
from tumorules.runner.exams.exam import Exam
from tumorules.runner.imaging.patch import Patch
from tumorules.runner.run.session import Session
from tumorules.runner.run.store import Packed

PACK = """
format: 1
sequences: {needs: [flair]}
labels: {1: {name: tumor}, 2: {name: rim}}
params: {level: {value: 0.7}, width: {value: 1}}
stages:
  - name: per-slice
    scope: slice
    when: signal.volume > 0
    rules:
      - id: brightest
        because: Test.
        then:
          - measure: {top: signal.flair.max}
          - compute: {relative: flair / top}
          - split: {voxels: relative > level, as: bright}
  - name: again
    scope: slice
    rules:
      - id: largest
        because: Test.
        when: {r: region where flair.max == top}
        then: [{add: {voxels: r, to: seed}}]
  - name: around
    within: grow(seed, 4)
    rules:
      - id: paint
        because: Test.
        then:
          - compute: {relative: relative * 2}
          - label: {voxels: "signal and grow(seed, width)", as: rim}
          - label: {voxels: seed, as: tumor}
"""
FLAIR = np.random.default_rng(1).random((9, 11, 5)).astype(np.float32) + 0.1
EXAM = Exam({"flair": FLAIR}, np.diag([1.0, 1, 3, 1]))


def pack(**params):
    return load_pack("pack.yaml", params, text=PACK)


def test_slice_stages_see_their_own_facts_and_values():
    run = Session(EXAM).run(pack())
    assert sorted(e["slice"] for e in run.events if e["event"] == "fire" and e["rule"] == "largest") == [0, 1, 2, 3, 4]
    assert (run.segmentation[FLAIR.max(axis=(0, 1)) == FLAIR] == 1).all()
    assert set(np.unique(run.segmentation)) == {0, 1, 2}


@given(st.permutations(range(3)), st.tuples(*[st.sampled_from([1, -1])] * 3), st.integers(0, 3))
def test_axis_order_flips_and_padding_change_nothing(order, signs, padding):
    expected = nibabel.Nifti1Image(np.pad(Session(EXAM).run(pack()).segmentation, padding), EXAM.affine)
    turn = np.column_stack([order, signs])
    image = nibabel.Nifti1Image(np.pad(FLAIR, padding), EXAM.affine).as_reoriented(turn)
    run = Session(Exam({"flair": np.asarray(image.dataobj)}, image.affine)).run(pack())
    assert np.array_equal(run.segmentation, expected.as_reoriented(turn).dataobj)
    assert run.grid.slice_axis == order[2]
    voxel = np.argwhere(run.segmentation == 1)[0].tolist()
    assert Patch((0, 0, 0), run.labels).at(run.grid.working_voxel(voxel)) == 1
    assert run.grid.file_voxel(run.grid.working_voxel(voxel)) == voxel


def test_an_edit_reruns_only_from_the_stage_that_it_reaches():
    session = Session(EXAM, reuse=True)
    for params, reused in [({}, 0), ({}, 3), ({"width": 2}, 2), ({"level": 0.9}, 0), ({"level": 0.9, "width": 3}, 2)]:
        run, fresh = session.run(pack(**params)), Session(EXAM).run(pack(**params))
        assert (run.reused, run.events, run.facts) == (reused, fresh.events, fresh.facts)
        assert np.array_equal(run.segmentation, fresh.segmentation)


def test_a_missing_sequence_is_named():
    with pytest.raises(InputError, match="needs flair, and the input has t2"):
        Session(Exam({"t2": FLAIR}, np.eye(4))).run(pack())


@pytest.mark.parametrize("size", [1e-9, 1, 1e9])
def test_stored_maps_keep_three_digits_at_any_scale(size):
    np.testing.assert_allclose(Packed.of(Patch((0, 0, 0), FLAIR * size)).unpack().data, FLAIR * size, rtol=1e-3)
