format: 1
title: A tumor in one 2D image
scope: One MR image of the head, in any plane.
sequences: {needs: [[image, t1c, flair, t2, t1, pd]]}
labels:
  1: {name: tumor}
stages:
  - include: brain-2d
  - name: find
    rules:
      - id: map-shades
        because: A SOM orders the shades of the brain.
        then:
          - cluster: {voxels: brain, as: shades, features: [shade], method: batch_som, clusters: 6}
      - id: take-bright-nodes
        because: Most tumors are brighter than the brain.
        when: {c: cluster where shade.mean > 1.25}
        then:
          - add: {voxels: c, to: bright}
      - id: split-bright
        because: A tumor is one thick mass.
        then:
          - split: {voxels: "open(fill_slices(bright), 3)", as: bright}
      - id: accept-mass
        because: The largest mass is the tumor.
        when: {r: region where area > 100}
        pick: {highest: area}
        then:
          - label: {voxels: r, as: tumor}
  - include: corrections
