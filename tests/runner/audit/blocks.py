"""An exam of blocks, and a pack for it, whose every decision can be worked out by hand. A voxel is 0.016 mL."""

import nibabel
import numpy as np

AFFINE = np.diag([-2.0, 2.0, 4.0, 1.0])  # i rises toward the patient's left
MASS = np.s_[6:16, 8:18, 3:7]  # 6.4 mL, on the patient's right
SMALL = np.s_[26:32, 22:28, 8:11]  # 1.728 mL
IN_MASS, IN_HOT_SPOT, IN_SMALL, IN_SPECK, IN_NORMAL = (7, 9, 4), (10, 12, 4), (28, 24, 9), (30, 6, 2), (22, 30, 5)
IN_FLUID, IN_TINY_SPOT, OUTSIDE = (15, 17, 6), (10, 12, 5), (0, 0, 0)

PACK = """\
# A pack for blocks.
format: 1
title: Blocks
sequences: {needs: [flair, t2], uses: [t1c]}
labels:
  1: {name: tumor}
  2: {name: hot, title: hot spot}
params:
  level: {value: 150, range: [100, 400], doc: How bright a lesion is.}
  min_size: {value: 1.8, range: [0, 8], unit: mL, doc: The smallest lesion.}  # just over the small block
  heat: {value: 250, range: [200, 400]}
stages:
  - name: brain
    rules:
      - id: take-signal
        because: There is no skull.
        then: [{define: {brain: signal}}]
  - name: find
    rules:
      - id: find-bright
        because: Lesions are bright.
        then:
          - compute: {excess: flair - 100}
          - split: {voxels: brain and flair > level, as: bright, min_volume: 0.1}
      - id: accept-large
        because: Lesions are large.
        when: {r: region where source == "bright" and volume >= min_size}
        then: [{add: {voxels: r, to: seed}}]
      - id: note-small
        because: It may still matter.
        when: {r: region where source == "bright" and volume < min_size}
        then: [{flag: {name: small-lesion, says: A small lesion was left out., voxels: r}}]
      - id: use-contrast
        because: Lesions enhance.
        then: [{compute: {gain: t1c - flair}}]
  - name: outline
    within: grow(seed, 4)
    rules:
      - id: group-voxels
        because: Lesions have parts.
        then:
          - cluster: {voxels: seed, as: parts, features: [excess, t2], clusters: 2}
      - id: label-lesion
        because: A lesion is all that is bright around a seed.
        then:
          - define: {lesion: "connected(brain and excess > 20, seed)"}
      - id: paint
        because: It is tumor, but for fluid.
        then:
          - label: {voxels: lesion, as: tumor}
          - label: {voxels: lesion and t2 < 50, as: none}
  - name: spots
    scope: slice
    when: seed.volume > 0
    rules:
      - id: find-spots
        because: Some parts are hot.
        then: [{split: {voxels: lesion and t2 > heat, as: spots}}]
      - id: accept-spot
        because: One voxel is noise.
        when: {s: region where source == "spots" and volume > 0.1}
        then: [{label: {voxels: s, as: hot}}]
"""


def volumes():
    flair = np.zeros((40, 36, 12), np.int16)
    flair[2:38, 2:34, 1:11] = np.random.default_rng(0).integers(95, 106, (36, 32, 10))
    t2 = flair.copy()
    flair[MASS] = flair[SMALL] = flair[IN_SPECK] = 200
    flair[8:14, 10:16, 4:6] = 260
    t2[9:13, 11:15, 4] = t2[IN_TINY_SPOT] = 300
    t2[IN_FLUID] = 10
    return {"flair": flair, "t2": t2}


def truth():
    labels = np.zeros((40, 36, 12), np.uint8)
    labels[MASS] = labels[SMALL] = 1
    return labels


def save(folder, **extra):
    """Writes the exam into `folder`/exam and the pack beside it. Returns both paths."""
    (folder / "exam").mkdir(parents=True)
    for name, voxels in (volumes() | extra).items():
        nibabel.Nifti1Image(voxels, AFFINE).to_filename(folder / "exam" / f"{name}.nii.gz")
    (folder / "blocks.yaml").write_text(PACK)
    return folder / "exam", folder / "blocks.yaml"
