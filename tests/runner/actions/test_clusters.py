import numpy as np
import pytest

LEVELS = np.repeat([10, 50, 90], 400).reshape(30, 10, 4)
FLAIR = LEVELS + np.random.default_rng(0).normal(0, 1, LEVELS.shape)
PACK = """
stages:
  - name: all
    rules:
      - {id: make, because: Test., then: [{cluster: {voxels: signal, as: all, features: [flair, t2], OPTIONS}}]}
      - {id: t, because: Test., when: {c: cluster}, pick: {highest: flair.mean}, then: {label: {voxels: c, as: tumor}}}
"""


@pytest.mark.parametrize(
    "options", ["method: fcm", "method: ssfcm", "method: som", "method: batch_som", "sample: 100", "standardize: true"]
)
def test_one_word_changes_the_method(run_pack, options):
    run = run_pack(PACK.replace("OPTIONS", f"clusters: 3, {options}"), flair=FLAIR)
    assert np.array_equal(run.segmentation, LEVELS == 90)
    assert sorted(fact["center"]["flair"] for fact in run.facts) == pytest.approx([10, 50, 90], abs=1)


def test_classes_come_first_and_give_memberships(run_pack):
    classes = (
        "[{name: absent, train: flair > 999}, {name: high, train: flair > 91, prototypes: 2, membership: degree},"
        " {name: low, initial: flair < 9}]"
    )
    run = run_pack(PACK.replace("OPTIONS", f"method: ssfcm, classes: {classes}, start: [{{flair: 45}}]"), flair=FLAIR)
    assert [fact["attributes"].get("seeded_as") for fact in run.facts] == ["high", "high", "low", None]
    degree = run.state.log.get(run.events[0]["effects"][1]["array"])
    assert np.array_equal(run.grid.to_file(degree) > 0.5, LEVELS == 90)


@pytest.mark.parametrize(("voxels", "facts"), [("signal", 1), ("flair > 999", 0)])
def test_constant_data_and_no_voxels(run_pack, voxels, facts):
    text = PACK.replace("OPTIONS", "clusters: 5").replace("voxels: signal", f"voxels: {voxels}")
    assert len(run_pack(text, flair=np.ones((2, 1, 2))).facts) == facts
